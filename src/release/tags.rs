//! What a version tag shows to have shipped, whether or not a release was recorded.

use std::mem;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{base_check, history, soname};
use crate::finding::change::NodeChange;
use crate::finding::{Finding, Level, Rule, Subject};
use crate::model::{Abi, Accepted, Library, Symbol};

/// Whether tags can tell anything about a baseline and its build.
pub fn may_matter(baseline: &Library, build: &Abi) -> bool {
    history::has_unreleased(baseline)
        || soname::announces_break(baseline, build)
        || build.nodes.iter().any(|node| baseline.abi.node(&node.name).is_none())
}

/// Marks what `tagged` has as shipped in the release `name`, and returns what that was.
pub fn ship(baseline: &mut Library, build: &Abi, tagged: &Library, name: &str) -> Vec<String> {
    let mut shipped = Vec::new();
    if soname::is_new(baseline) && baseline.abi.soname() == tagged.abi.soname() {
        soname::ship(baseline);
        shipped.push(baseline.abi.label().to_owned());
    }
    // Another branch has shipped the soname that this one is about to take.
    if soname::announces_break(baseline, build) && build.soname() == tagged.abi.soname() {
        soname::add_shipped(baseline, build.soname().map(str::to_owned));
        shipped.push(build.label().to_owned());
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

/// Marks all of a tag's own baseline as shipped.
pub fn ship_all(tagged: &mut Library) {
    let accepted = mem::take(&mut tagged.history.accepted);
    history::forget(tagged);
    // They tell which entries of a later baseline are new.
    tagged.history.accepted = accepted;
    for entry in &mut tagged.history.accepted {
        entry.release.get_or_insert_default();
    }
}

/// Of the findings against `tagged`, the breaks for which the baseline has no reason on record.
pub fn forgotten_breaks(
    mut findings: Vec<Finding>,
    tagged: &Library,
    baseline: &Library,
    build: &Abi,
) -> Vec<Finding> {
    // Format 1 has no record of what was waived.
    if baseline.abi.is_format_1 || build.soname() != tagged.abi.soname() {
        return Vec::new();
    }
    let excused = history::names_with_reason(base_check::accepted_since(tagged, baseline));
    findings.retain(|finding| finding.level == Level::Breaking && !is_excused(finding, &excused));
    findings
}

/// Many changes may lie between a tag and the build, so any reason about the subject counts.
fn is_excused(finding: &Finding, excused: &FxHashSet<&str>) -> bool {
    let mut symbols = finding.affected_symbols().peekable();
    let has_symbols = symbols.peek().is_some();
    let are_symbols_excused = symbols.all(|symbol| {
        excused.contains(symbol.name()) || symbol.node().is_some_and(|node| excused.contains(node))
    });
    excused.contains(finding.subject.key()) || (has_symbols && are_symbols_excused)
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
