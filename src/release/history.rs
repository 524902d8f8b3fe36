//! What a baseline remembers between releases: what has not shipped, and what was let through.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use semver::Version;

use crate::finding::{Change, Comparison, Direction, Exemption, Finding, Level, Rule};
use crate::model::{Abi, Accepted, Library};

/// The reason that a baseline records for a new soname, unless the user gives one.
const SONAME_REASON: &str = "the new soname announces the break";

/// The changes accepted since the last release.
pub fn pending(baseline: &Library) -> impl Iterator<Item = &Accepted> {
    baseline.history.accepted.iter().filter(|entry| entry.release.is_none())
}

/// Whether the soname has changed since the last release, so that nothing has shipped under it.
pub fn has_new_soname(baseline: &Library) -> bool {
    pending(baseline).any(|entry| entry.rule == Rule::SonameChanged.name())
}

/// Whether a new soname tells programs that the library broke.
pub fn is_announced(old: &Library, comparison: &Comparison) -> bool {
    has_new_soname(old)
        || comparison.findings.iter().any(|finding| finding.rule == Rule::SonameChanged)
}

pub fn needs_reason(finding: &Finding, is_announced: bool) -> bool {
    finding.inconclusive || (finding.level.fails() && !is_announced)
}

pub fn entry(finding: &Finding, reason: Option<String>) -> Accepted {
    Accepted {
        rule: finding.rule.name().to_owned(),
        subject: finding.subject.key().to_owned(),
        change: finding.change.key(),
        reason,
        release: None,
    }
}

/// The baseline that follows `old` for the build `new`. `reason_for` gives the reason for a
/// finding that needs one.
pub fn advance(
    old: &Library,
    new: &Library,
    comparison: &Comparison,
    reason_for: &dyn Fn(&Finding) -> Option<String>,
) -> Library {
    let mut next = Library { history: old.history.clone(), ..Library::from(new.abi.clone()) };
    keep_what_was_not_found(&mut next.abi, &old.abi, new);
    mark_unreleased_symbols(&mut next.abi, &old.abi, comparison);
    mark_unreleased_nodes(&mut next.abi, &old.abi, comparison);

    let accepted = &mut next.history.accepted;
    let is_announced = is_announced(old, comparison);
    for finding in &comparison.findings {
        if finding.rule == Rule::SonameChanged {
            let reason = reason_for(finding).unwrap_or_else(|| SONAME_REASON.to_owned());
            accepted.push(entry(finding, Some(reason)));
        } else if needs_reason(finding, is_announced) {
            if let Some(reason) = reason_for(finding) {
                accepted.push(entry(finding, Some(reason)));
            }
        } else if !is_announced && belongs_in_release_notes(finding) {
            accepted.push(entry(finding, None));
        }
    }
    next
}

/// A machine that lacks a needed library changes nothing in the baseline.
fn keep_what_was_not_found(next: &mut Abi, old: &Abi, build: &Library) {
    if let (Some(next), Some(old), Some(undecided)) =
        (&mut next.loader, &old.loader, &build.evidence.undecided_imports)
    {
        let kept =
            old.from_host.iter().filter(|name| undecided.imports.binary_search(name).is_ok());
        next.from_host.extend(kept.cloned());
        next.from_host.sort();
    }
    for library in &next.reexports {
        if let Some(names) = old.reexported.get(library) {
            next.reexported.entry(library.clone()).or_insert_with(|| names.clone());
        }
    }
}

fn mark_unreleased_symbols(next: &mut Abi, old: &Abi, comparison: &Comparison) {
    let added: FxHashSet<(&str, Option<&str>)> =
        comparison.added.iter().map(|symbol| (symbol.name(), symbol.node())).collect();
    for symbol in &mut next.symbols {
        let Some(known) = old.symbol(symbol.key()) else {
            symbol.unreleased = added.contains(&symbol.key());
            continue;
        };
        symbol.unreleased = known.unreleased;
        // Programs that were built while a header declared it still use it.
        if old.api.is_some() && known.internal.is_none() && !known.unreleased {
            symbol.internal = None;
        }
        if symbol.since.is_none() {
            symbol.since = known.since.clone();
        }
    }
}

fn mark_unreleased_nodes(next: &mut Abi, old: &Abi, comparison: &Comparison) {
    let new_tallies = comparison.nodes.iter().filter(|tally| tally.is_new);
    let added: FxHashSet<&str> = new_tallies.filter_map(|tally| tally.name.as_deref()).collect();
    for node in &mut next.nodes {
        let Some(known) = old.node(&node.name) else {
            node.unreleased = added.contains(&*node.name);
            continue;
        };
        node.unreleased = known.unreleased;
        if node.since.is_none() {
            node.since = known.since.clone();
        }
    }
}

/// Whether a passing change is worth an entry. A plain addition is not: the `unreleased` mark on
/// its symbol or node records it. What only the headers have bears no such mark.
fn belongs_in_release_notes(finding: &Finding) -> bool {
    let rule = finding.rule;
    let extends_something = rule.is_addition() && rule.describe().direction != Direction::Added;
    let concerns_users =
        !matches!(finding.exemption, Some(Exemption::PrivateNode | Exemption::Unreleased));
    (extends_something
        || matches!(rule, Rule::SourceChanged | Rule::DefaultRetired)
        || matches!(finding.change, Change::Api(_)))
        && finding.level <= Level::Warning
        && concerns_users
}

/// Marks everything as shipped. Accepted breaks stay for one release more, so that a pull
/// request that both accepts and releases can still be checked against its base.
pub fn release(baseline: &mut Library, version: &Version) {
    let Library { abi, history, .. } = baseline;
    let version = version.to_string();
    history.accepted.retain(|entry| entry.release.is_none() && entry.reason.is_some());
    for entry in &mut history.accepted {
        entry.release = Some(version.clone());
    }
    // Only a baseline that began as a Debian symbols file keeps versions for its symbols.
    let keeps_versions = abi.symbols.iter().any(|symbol| symbol.since.is_some());
    let since = if keeps_versions { Some(Arc::from(version.as_str())) } else { None };
    for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.unreleased) {
        symbol.unreleased = false;
        symbol.since = since.clone();
    }
    for node in abi.nodes.iter_mut().filter(|node| node.unreleased) {
        node.unreleased = false;
        node.since = since.clone();
    }
    history.release = Some(version);
}

/// For a plain comparison, in which all of OLD has shipped.
pub fn forget(baseline: &mut Library) {
    baseline.history.accepted.clear();
    for symbol in &mut baseline.abi.symbols {
        symbol.unreleased = false;
    }
    for node in &mut baseline.abi.nodes {
        node.unreleased = false;
    }
}
