//! Faults that only a baseline's memory shows, and no comparison of two builds.

use super::{history, soname};
use crate::finding::change::{GateFault, SymbolChange};
use crate::finding::{Finding, Note, Repair, Rule, Subject};
use crate::model::{Abi, Library, LoaderRules, Removed, Symbol};

/// The exports of the build to which a program that was built before their removal binds again,
/// and finds something else.
pub fn reused_names(baseline: &Library, build: &Abi) -> Vec<Finding> {
    let mut findings = Vec::new();
    if soname::announces_break(baseline, build) {
        return findings;
    }
    for old in &baseline.history.removed {
        let Some(symbol) = bound_by(old, build) else { continue };
        let new = history::as_removed(symbol, build);
        let was_accepted = baseline.abi.symbol(symbol.key()).is_some_and(|recorded| {
            // It may have come back without a type, and so without a finding.
            let recorded = history::as_removed(recorded, &baseline.abi);
            difference(old, &recorded).is_some() && difference(&recorded, &new).is_none()
        });
        if let Some(change) = difference(old, &new)
            && !was_accepted
        {
            findings.push(Finding::of_symbol(Rule::NameReused, symbol, change));
        }
    }
    findings
}

/// The breaks that needed no reason under a new soname, if a merge has taken that soname away.
pub fn unannounced_breaks(baseline: &Library, build: &Abi) -> Option<Finding> {
    // Going back within one branch is a finding of its own, and format 1 did not ask for a reason.
    if baseline.abi.is_format_1
        || soname::is_new(baseline)
        || baseline.abi.soname() != build.soname()
    {
        return None;
    }
    let since_change = history::pending(baseline).skip_while(|entry| !soname::is_change(entry));
    let breaks = since_change.filter(|entry| history::is_break_without_reason(entry));
    let subjects: Vec<String> = breaks.map(|entry| entry.subject.clone()).collect();
    if subjects.is_empty() {
        return None;
    }
    let change = GateFault::BreaksUnannounced { subjects };
    let finding = Finding::new(Rule::BaselineEdited, Subject::library(build.label()), change);
    Some(finding.with_repair(Repair::AnnounceOrGiveReason))
}

/// A reference without a version takes the default one, and a definition without one serves any.
fn bound_by<'a>(old: &Removed, build: &'a Abi) -> Option<&'a Symbol> {
    let versions = build.versions_of(&old.name);
    build.symbol((&old.name, old.node.as_deref())).or_else(|| match old.node {
        Some(_) => build.symbol((&old.name, None)),
        None => versions.iter().find(|symbol| symbol.default_mark() == Some(true)),
    })
}

fn difference(old: &Removed, new: &Removed) -> Option<SymbolChange> {
    let (old, new) = match ((&old.ty, &new.ty), (old.kind, new.kind)) {
        ((Some(old), Some(new)), _) if old != new => (old.clone(), new.clone()),
        (_, (Some(old), Some(new))) if old != new && (old.is_data() || new.is_data()) => {
            (old.name().to_owned(), new.name().to_owned())
        }
        _ => return None,
    };
    Some(SymbolChange::NameReused { old, new })
}

/// The unreleased exports in nodes that have shipped, for which no reason is on record. `accept`
/// writes no such baseline, but a merge does.
pub fn additions_to_shipped_nodes(baseline: &Library, build: &Abi) -> Vec<Finding> {
    let abi = &baseline.abi;
    let mut findings = Vec::new();
    // Format 1 has no record of what was waived.
    if abi.is_format_1
        || abi.loader_rules() != LoaderRules::Glibc
        || soname::announces_break(baseline, build)
    {
        return findings;
    }
    let excused = history::names_with_reason(history::pending(baseline));
    for symbol in abi.offered().filter(|symbol| symbol.unreleased) {
        let can_be_missed = symbol.can_be_missed() && abi.symbol((&symbol.name, None)).is_none();
        if let Some(node) = symbol.node().and_then(|name| abi.node(name))
            && let Some(built) = build.symbol(symbol.key())
            && can_be_missed
            && !node.unreleased
            && !node.private
            && !excused.contains(symbol.name.as_str())
        {
            let change = SymbolChange::AddedToReleasedNode { node: node.name.clone() };
            let finding = Finding::of_symbol(Rule::AddedToReleasedNode, built, change);
            findings.push(finding.with_note(Note::MergedAfterRelease));
        }
    }
    findings
}
