//! The order of findings in a report.

use std::cmp::Ordering;

use crate::finding::{Finding, Note};
use crate::names::version_order;

/// Worst first; then rule by rule: a type before those that hold it, what is most used first, and
/// by node.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| {
        worst_first(a, b)
            .then_with(|| a.exemption.is_none().cmp(&b.exemption.is_none()))
            .then_with(|| a.rule.cmp(&b.rule))
            .then_with(|| follows_a_part(a).cmp(&follows_a_part(b)))
            .then_with(|| use_weight(b).total_cmp(&use_weight(a)))
            .then_with(|| by_node(a, b))
            .then_with(|| a.subject.key().cmp(b.subject.key()))
    });
}

fn worst_first(a: &Finding, b: &Finding) -> Ordering {
    b.verdict().cmp(&a.verdict()).then(b.level.cmp(&a.level))
}

fn follows_a_part(finding: &Finding) -> bool {
    finding.notes.iter().any(|note| matches!(note, Note::HoldsResizedType { .. }))
}

/// A program that is hurt weighs as much as the whole of a profile. What a profile saw at 0% still
/// comes before what nothing saw.
fn use_weight(finding: &Finding) -> f64 {
    if finding.used_by.is_empty() {
        return -1.0;
    }
    finding.used_by.iter().map(|user| user.share.unwrap_or(100.0)).sum()
}

fn by_node(a: &Finding, b: &Finding) -> Ordering {
    match (&a.node, &b.node) {
        (Some(a), Some(b)) if a != b => version_order(a, b),
        (a, b) => a.is_some().cmp(&b.is_some()),
    }
}
