//! What a version tag shows to have shipped, whether or not a release was recorded.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{history, soname};
use crate::finding::change::{NodeChange, SymbolChange};
use crate::finding::{Finding, Note, Rule, Subject};
use crate::model::{Abi, Accepted, Library, Symbol};

/// Whether tags can tell anything about a baseline and its build.
pub fn may_matter(baseline: &Library, build: &Abi) -> bool {
    history::has_unreleased(baseline)
        || build.nodes.iter().any(|node| baseline.abi.node(&node.name).is_none())
}

/// Marks what `tagged` has as shipped in the release `name`, and returns what that was.
pub fn ship(baseline: &mut Library, tagged: &Library, name: &str) -> Vec<String> {
    let mut shipped = Vec::new();
    if soname::is_new(baseline) && baseline.abi.soname() == tagged.abi.soname() {
        soname::ship(baseline);
        shipped.push(baseline.abi.label().to_owned());
    }
    let since = Some(Arc::from(name));
    for node in baseline.abi.nodes.iter_mut().filter(|node| node.unreleased) {
        if tagged.abi.node(&node.name).is_some() {
            (node.unreleased, node.since) = (false, since.clone());
            shipped.push(node.name.to_string());
        }
    }
    for symbol in baseline.abi.symbols.iter_mut().filter(|symbol| symbol.unreleased) {
        if tagged.abi.symbol(symbol.key()).is_some() {
            (symbol.unreleased, symbol.since) = (false, since.clone());
            shipped.push(symbol.spelled());
        }
    }
    // A break stays pending: it counts for the next number that `release` records.
    let in_tag: FxHashSet<Accepted> =
        tagged.history.accepted.iter().map(Accepted::without_release).collect();
    for entry in &mut baseline.history.accepted {
        if entry.reason.is_none() && in_tag.contains(entry) {
            entry.release = Some(name.to_owned());
            shipped.push(entry.subject.clone());
        }
    }
    shipped
}

/// The exports of `tagged` that neither the baseline nor the build has, with no reason on record.
pub fn forgotten_exports(baseline: &Library, build: &Abi, tagged: &Abi, tag: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Format 1 has no record of what was waived.
    if baseline.abi.is_format_1 || build.soname() != tagged.soname() {
        return findings;
    }
    let excused = history::names_with_reason(&baseline.history.accepted);
    for symbol in tagged.offered() {
        let node = symbol.node().and_then(|name| tagged.node(name));
        let may_go = symbol.may_be_absent()
            || excused.contains(symbol.name.as_str())
            || node.is_some_and(|node| node.private || excused.contains(&*node.name));
        let is_gone =
            [&baseline.abi, build].iter().all(|abi| abi.versions_of(&symbol.name).is_empty());
        if is_gone && !may_go {
            let finding =
                Finding::of_symbol(Rule::SymbolRemoved, symbol, SymbolChange::SymbolRemoved);
            findings.push(finding.with_note(Note::ShippedInTag { tag: tag.to_owned() }));
        }
    }
    findings
}

/// The nodes of the build that are new on this branch, and that had more exports in `tagged`.
pub fn incomplete_nodes(baseline: &Library, build: &Abi, tagged: &Abi, tag: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    if build.soname() != tagged.soname() {
        return findings;
    }
    for node in &build.nodes {
        let is_accepted = history::pending(baseline)
            .any(|entry| entry.rule == Rule::NodeIncomplete.name() && *entry.subject == *node.name);
        if node.private || is_accepted || baseline.abi.has_shipped(&node.name) {
            continue;
        }
        let mut missing: Vec<&Symbol> =
            tagged.offered().filter(|symbol| symbol.node() == Some(&node.name)).collect();
        // One that the baseline has is reported as removed.
        missing.retain(|symbol| {
            !symbol.may_be_absent()
                && build.symbol(symbol.key()).is_none()
                && baseline.abi.symbol(symbol.key()).is_none()
        });
        if !missing.is_empty() {
            let change = NodeChange::NodeIncomplete { symbols: missing.len(), tag: tag.to_owned() };
            let subject = Subject::node(node.name.clone());
            findings
                .push(Finding::new(Rule::NodeIncomplete, subject, change).with_symbols(missing));
        }
    }
    findings
}
