//! One edit of the source often changes many symbols or types: the variants of a constructor, or
//! the instances of a template. A report shows one of them, which holds the others.

use std::hash::Hash;
use std::mem;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::finding::change::{Difference, DifferenceKind, TypedPart};
use crate::finding::{Change, Exemption, Finding, Rule, Subject};
use crate::names::demangle::source_path;
use crate::names::mangling;
use crate::names::type_spelling::without_template_arguments;

/// What the findings of one edit have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Edit {
    rule: Rule,
    subject: String,
    change: String,
}

/// A change to one instance of a template.
struct InstanceEdit {
    edit: Edit,
    instance: String,
}

/// This is the last step before a report. Baselines, waivers and the check against a base take
/// findings one by one.
pub fn fold_repeats(findings: &mut Vec<Finding>) {
    let variant_edits = findings.iter().map(variant_edit).collect();
    fold_equal(findings, variant_edits);

    let instance_edits: Vec<Option<InstanceEdit>> =
        findings.par_iter().map(instance_edit).collect();
    fold_equal(findings, numbered_overloads(instance_edits));
}

/// A waiver names a finding as the report shows it, and so covers all variants of a constructor.
pub fn waive_variants(findings: &mut [Finding]) {
    let mut waived = FxHashMap::default();
    for finding in findings.iter() {
        if let Some(exemption @ Exemption::Waived(_)) = &finding.exemption
            && let Some(edit) = variant_edit(finding)
        {
            waived.insert(edit, exemption.clone());
        }
    }
    if waived.is_empty() {
        return;
    }
    for finding in findings {
        if let Some(exemption) = variant_edit(finding).and_then(|edit| waived.get(&edit)) {
            finding.exempt(exemption.clone());
        }
    }
}

/// `keys` has an entry for each finding. Findings that count differently stay apart.
fn fold_equal<Key: Eq + Hash>(findings: &mut Vec<Finding>, keys: Vec<Option<Key>>) {
    let mut first_with = FxHashMap::default();
    for (finding, key) in mem::take(findings).into_iter().zip(keys) {
        let Some(key) = key else {
            findings.push(finding);
            continue;
        };
        let key = (key, finding.level, finding.exemption.clone());
        let first = *first_with.entry(key).or_insert(findings.len());
        match findings.get_mut(first) {
            Some(first) => absorb(first, finding),
            None => findings.push(finding),
        }
    }
}

fn absorb(first: &mut Finding, mut repeat: Finding) {
    for user in &repeat.used_by {
        if !first.used_by.iter().any(|known| known.by == user.by) {
            first.used_by.push(user.clone());
        }
    }
    let its_repeats = mem::take(&mut repeat.repeats);
    first.repeats.push(repeat);
    first.repeats.extend(its_repeats);
}

fn variant_edit(finding: &Finding) -> Option<Edit> {
    let symbol = finding.subject.symbol()?;
    let variant_at = mangling::parts_of(symbol.name())?.variant_at?;
    Some(Edit {
        rule: finding.rule,
        subject: mangling::with_variant(symbol.spelled(), variant_at, '_'),
        change: finding.change.key().replace(symbol.name(), ""),
    })
}

fn instance_edit(finding: &Finding) -> Option<InstanceEdit> {
    // A new instance is no change to its template, and reviewers want to see each.
    if !finding.is_notable() {
        return None;
    }
    let (template, instance) = match &finding.subject {
        Subject::Type { name, .. } => (without_template_arguments(name)?, name.as_str()),
        Subject::Symbol(symbol) => {
            let parts = mangling::parts_of(symbol.name())?;
            if !parts.is_template && !parts.scope_is_template {
                return None;
            }
            let instance = if parts.is_template { symbol.name() } else { parts.scope };
            (source_path(symbol.name())?.join("::") + symbol.version_suffix(), instance)
        }
        _ => return None,
    };
    let change = match &finding.change {
        Change::Type(change) => outline(&change.differences),
        _ => String::new(),
    };
    let edit = Edit { rule: finding.rule, subject: template, change };
    Some(InstanceEdit { edit, instance: instance.to_owned() })
}

/// The overloads in one instance of a class have one path, and are an edit each.
fn numbered_overloads(edits: Vec<Option<InstanceEdit>>) -> Vec<Option<(Edit, usize)>> {
    let mut overloads_seen: FxHashMap<(Edit, String), usize> = FxHashMap::default();
    let mut numbered = Vec::new();
    for edit in edits {
        numbered.push(edit.map(|InstanceEdit { edit, instance }| {
            let overloads = overloads_seen.entry((edit.clone(), instance)).or_default();
            *overloads += 1;
            (edit, *overloads)
        }));
    }
    numbered
}

/// The parts that were edited. Their types, and the sizes and offsets that follow, depend on the
/// template's arguments.
fn outline(differences: &[Difference]) -> String {
    let mut parts = Vec::new();
    for difference in differences {
        parts.push(match &difference.kind {
            DifferenceKind::MemberAdded { member, .. } => format!("+{}", member.name),
            DifferenceKind::MemberRemoved { member } => format!("-{}", member.name),
            DifferenceKind::VirtualAdded { slot, .. } => format!("+slot {slot}"),
            DifferenceKind::VirtualRemoved { slot, .. } => format!("-slot {slot}"),
            DifferenceKind::Retyped { part, .. } => match part {
                TypedPart::Member { name } => format!("~{name}"),
                TypedPart::Parameter { number, .. } => format!("~{number}"),
                _ => "~".to_owned(),
            },
            _ => continue,
        });
    }
    parts.join(" ")
}
