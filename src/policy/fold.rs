//! One cause is one finding: a finding that another one explains is folded into it.

use std::collections::BTreeMap;

use super::level::Action;
use crate::finding::{Cause, Finding, Rule};

/// A cause whose rule is allowed or only warns cannot stand for a finding of another rule: to allow
/// a type's change is not to allow an exported object's change of size.
pub fn fold(findings: &mut Vec<Finding>, levels: &BTreeMap<Rule, Action>) {
    findings
        .retain(|finding| !finding.caused_by.iter().any(|&cause| stands_for_effect(cause, levels)));
}

fn stands_for_effect(cause: Cause, levels: &BTreeMap<Rule, Action>) -> bool {
    match cause {
        Cause::Break(rule) => matches!(levels.get(&rule), None | Some(Action::Deny)),
        Cause::PermittedGrowth => true,
    }
}
