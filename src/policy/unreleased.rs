//! Constants and types that were added to the headers since the last release may still change.

use rustc_hash::FxHashSet;

use crate::finding::{Exemption, Finding, PathStep, Rule, Subject};
use crate::model::History;

/// Symbols and nodes bear a mark for this. What only the headers have is known by its entry in the
/// history.
pub fn exempt(findings: &mut [Finding], old: &History) {
    let added: FxHashSet<&str> = added_declarations(old).collect();
    for finding in findings {
        // An export that has shipped may have led to the type before it had this name.
        let is_only_in_headers = match finding.subject {
            Subject::Constant { .. } => true,
            Subject::Type { .. } => matches!(finding.path.first(), None | Some(PathStep::Headers)),
            _ => false,
        };
        if is_only_in_headers && added.contains(finding.subject.key()) {
            finding.exempt(Exemption::Unreleased);
        }
    }
}

/// The names of those that have not shipped. One that was removed and came back has.
pub fn added_declarations(history: &History) -> impl Iterator<Item = &str> {
    let mut seen = FxHashSet::default();
    let mut added = Vec::new();
    for entry in &history.accepted {
        let is_first = seen.insert(entry.subject.as_str());
        let is_addition = [Rule::ConstantAdded, Rule::DeclarationAdded]
            .iter()
            .any(|rule| rule.name() == entry.rule);
        if is_first && is_addition && entry.release.is_none() {
            added.push(entry.subject.as_str());
        }
    }
    added.into_iter()
}
