//! What a baseline remembers between releases: what has not shipped, and what was let through.

use rustc_hash::FxHashSet;
use semver::Version;

use crate::finding::{Comparison, Excuse, Finding, Level, Rule};
use crate::model::{Accepted, Library};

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

pub fn entry(finding: &Finding, reason: Option<String>) -> Accepted {
    let (rule, subject) = (finding.rule.name().to_owned(), finding.subject.clone());
    Accepted { rule, subject, change: finding.change(), reason, release: None }
}

pub fn needs_reason(finding: &Finding, is_announced: bool) -> bool {
    finding.inconclusive || (finding.level.fails() && !is_announced)
}

/// The baseline that follows `old` for the build `new`. `reason` gives the one for a finding that
/// needs it.
pub fn advance(
    old: &Library,
    new: &Library,
    comparison: &Comparison,
    reason: impl Fn(&Finding) -> Option<String>,
) -> Library {
    let mut next = Library { history: old.history.clone(), ..new.clone() };
    let added: FxHashSet<(&str, Option<&str>)> =
        comparison.added.iter().map(|(name, node)| (&**name, node.as_deref())).collect();
    for symbol in &mut next.abi.symbols {
        let known = old.abi.symbol(symbol.key());
        symbol.unreleased =
            known.map_or_else(|| added.contains(&symbol.key()), |known| known.unreleased);
        symbol.since = symbol.since.take().or_else(|| known?.since.clone());
    }
    let new_nodes: FxHashSet<&str> = comparison
        .nodes
        .iter()
        .filter(|tally| tally.is_new)
        .filter_map(|tally| tally.name.as_deref())
        .collect();
    for node in &mut next.abi.nodes {
        let known = old.abi.node(&node.name);
        node.unreleased =
            known.map_or_else(|| new_nodes.contains(&*node.name), |known| known.unreleased);
        node.since = node.since.take().or_else(|| known?.since.clone());
    }
    let is_announced = is_announced(old, comparison);
    let record = |finding: &Finding| {
        let reason = if finding.rule == Rule::SonameChanged {
            Some(reason(finding).unwrap_or_else(|| "the new soname announces the break".to_owned()))
        } else if needs_reason(finding, is_announced) {
            Some(reason(finding)?)
        } else {
            // The marks on symbols and nodes record plain additions.
            let is_news = finding.rule.is_addition() && finding.rule.describe().sign != '+';
            let is_worth_noting =
                is_news || matches!(finding.rule, Rule::SourceChanged | Rule::DefaultRetired);
            let counts = finding.level <= Level::Warning
                && !matches!(finding.excuse, Some(Excuse::PrivateNode | Excuse::Unreleased));
            (is_worth_noting && counts && !is_announced).then_some(None)?
        };
        Some(entry(finding, reason))
    };
    next.history.accepted.extend(comparison.findings.iter().filter_map(record));
    next
}

/// Marks everything as shipped. Accepted changes stay for one release more, so that a pull
/// request that both accepts and releases can still be checked against its base.
pub fn release(baseline: &mut Library, version: &Version) {
    let version = version.to_string();
    baseline.history.accepted.retain(|entry| entry.release.is_none() && entry.reason.is_some());
    baseline.history.accepted.iter_mut().for_each(|entry| entry.release = Some(version.clone()));
    // Only a baseline that began as a Debian symbols file keeps versions for its symbols.
    let since = baseline
        .abi
        .symbols
        .iter()
        .any(|symbol| symbol.since.is_some())
        .then(|| version.as_str().into());
    for symbol in baseline.abi.symbols.iter_mut().filter(|symbol| symbol.unreleased) {
        (symbol.unreleased, symbol.since) = (false, since.clone());
    }
    for node in baseline.abi.nodes.iter_mut().filter(|node| node.unreleased) {
        (node.unreleased, node.since) = (false, since.clone());
    }
    baseline.history.release = Some(version);
}

/// For a plain comparison, in which all of OLD has shipped.
pub fn forget(baseline: &mut Library) {
    baseline.history.accepted.clear();
    baseline.abi.symbols.iter_mut().for_each(|symbol| symbol.unreleased = false);
    baseline.abi.nodes.iter_mut().for_each(|node| node.unreleased = false);
}
