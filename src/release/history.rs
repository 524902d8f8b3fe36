//! What a baseline remembers between releases: what has not shipped, and what was let through.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::soname;
use crate::baseline::Outline;
use crate::finding::change::GateFault;
use crate::finding::{Change, Comparison, Direction, Exemption, Finding, Level, Rule};
use crate::model::{Abi, Accepted, History, Library, Release, Removed, Symbol};
use crate::names::{ReleaseNumber, without_version};

const UNUSED_REASON: &str = "no program under `used-by` is affected";

/// The changes accepted since the last release.
pub fn pending(baseline: &Library) -> impl Iterator<Item = &Accepted> {
    baseline.history.accepted.iter().filter(|entry| entry.release.is_none())
}

/// Whether it has taken in anything since the last release.
pub fn has_unreleased(baseline: &Library) -> bool {
    pending(baseline).next().is_some() || has_additions(baseline)
}

/// Whether it has gained a symbol or a node since the last release.
pub fn has_additions(baseline: &Library) -> bool {
    baseline.abi.symbols.iter().any(|symbol| symbol.unreleased)
        || baseline.abi.nodes.iter().any(|node| node.unreleased)
}

/// The subjects of the entries that have a reason, each symbol without its version.
pub fn names_with_reason<'a>(
    entries: impl IntoIterator<Item = &'a Accepted>,
) -> FxHashSet<&'a str> {
    let with_reason = entries.into_iter().filter(|entry| entry.reason.is_some());
    with_reason.map(|entry| without_version(&entry.subject)).collect()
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
        waived: false,
        edit: None,
    }
}

/// The baseline that follows `old`, and describes `abi`. `reason_for` gives the reason for a
/// finding that needs one.
pub fn advance(
    old: &Library,
    abi: Abi,
    comparison: &Comparison,
    reason_for: &dyn Fn(&Finding) -> Option<String>,
) -> Library {
    let mut next = Library { history: old.history.clone(), ..Library::from(abi) };
    mark_unreleased_symbols(&mut next.abi, &old.abi, comparison);
    mark_unreleased_nodes(&mut next.abi, &old.abi, comparison);
    restore_returned(&mut next);
    remember_removed(&mut next, &old.abi, comparison);
    // Without a soname, there is nothing that the list could be told from.
    if next.abi.soname().is_some() {
        soname::set_shipped(&mut next, soname::shipped(old));
    }

    // What such a soname had is forgotten, so any export may have been among it.
    if soname::returns_to_earlier_release(old, &next.abi) {
        mark_all_shipped(&mut next.abi);
    }

    let is_announced = soname::announces_break(old, &next.abi);
    let waived_before: FxHashSet<&Accepted> = pending(old).filter(|entry| entry.waived).collect();
    let outlines = LazyCell::new(|| [&old.abi, &next.abi].map(Outline::of));
    for finding in &comparison.findings {
        let Some(mut entry) = entry_for(finding, is_announced, reason_for) else { continue };
        if matches!(finding.change, Change::Gate(GateFault::BreaksUnannounced { .. })) {
            give_reason_to_announced_breaks(&mut next.history, entry.reason.as_deref());
            continue;
        }
        if soname::is_change(&entry) && !is_announced {
            give_reason_to_announced_breaks(&mut next.history, entry.reason.as_deref());
        }
        if entry.rule != Rule::SymbolRemoved.name() {
            let [before, after] = outlines.each_ref().map(|side| side.checksum(&entry.subject));
            if before != after {
                entry.edit = Some(format!("{before}..{after}"));
            }
        }
        // A finding that no baseline can take in comes again with each `accept`.
        if !(entry.waived && waived_before.contains(&entry)) {
            next.history.accepted.push(entry);
        }
    }
    next
}

fn entry_for(
    finding: &Finding,
    is_announced: bool,
    reason_for: &dyn Fn(&Finding) -> Option<String>,
) -> Option<Accepted> {
    if finding.rule == Rule::SonameChanged {
        let reason = reason_for(finding).unwrap_or_else(|| soname::REASON.to_owned());
        return Some(entry(finding, Some(reason)));
    }
    if needs_reason(finding, is_announced) {
        return Some(entry(finding, Some(reason_for(finding)?)));
    }
    let waiver_reason = match &finding.exemption {
        Some(Exemption::Waived(reason)) => Some(reason.clone()),
        Some(Exemption::Unused) => Some(UNUSED_REASON.to_owned()),
        _ => None,
    };
    if waiver_reason.is_some() && finding.rule.describe().level.fails() {
        return Some(Accepted { waived: true, ..entry(finding, waiver_reason) });
    }
    // The settings lower its rule, which is no reason.
    if finding.exemption.is_none()
        && !finding.level.fails()
        && finding.rule.describe().level == Level::Breaking
    {
        return Some(Accepted { waived: true, ..entry(finding, None) });
    }
    // A break under a new soname needs no reason, unless the soname is taken back.
    let is_worth_an_entry = finding.level.fails() || belongs_in_release_notes(finding);
    if is_worth_an_entry { Some(entry(finding, None)) } else { None }
}

fn give_reason_to_announced_breaks(history: &mut History, reason: Option<&str>) {
    let pending = history.accepted.iter_mut().filter(|entry| entry.release.is_none());
    for entry in pending.skip_while(|entry| !soname::is_change(entry)) {
        if is_break_without_reason(entry) {
            entry.reason = reason.map(str::to_owned);
        }
    }
}

pub fn is_break_without_reason(entry: &Accepted) -> bool {
    entry.reason.is_none()
        && !entry.waived
        && Rule::named(&entry.rule).is_ok_and(|rule| rule.describe().level.fails())
}

/// An export that went under a new soname, and is back as it was before that shipped, never left.
fn restore_returned(next: &mut Library) {
    let Library { abi, history, .. } = next;
    let entries = history.accepted.iter().filter(|entry| is_announced_removal(entry));
    let gone: FxHashSet<&str> = entries.map(|entry| entry.subject.as_str()).collect();
    if gone.is_empty() {
        return;
    }
    let mut returned = FxHashSet::default();
    history.removed.retain(|export| match abi.symbol((&export.name, export.node.as_deref())) {
        Some(symbol) if gone.contains(&*symbol.spelled()) && as_removed(symbol, abi) == *export => {
            returned.insert(symbol.spelled());
            false
        }
        _ => true,
    });
    for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.unreleased) {
        symbol.unreleased = !returned.contains(&symbol.spelled());
    }
    history
        .accepted
        .retain(|entry| !(is_announced_removal(entry) && returned.contains(&entry.subject)));
}

fn is_announced_removal(entry: &Accepted) -> bool {
    entry.rule == Rule::SymbolRemoved.name() && entry.reason.is_none() && entry.release.is_none()
}

/// Adds the exports that had shipped and are gone.
fn remember_removed(next: &mut Library, old: &Abi, comparison: &Comparison) {
    let removed = &mut next.history.removed;
    for finding in &comparison.findings {
        let is_loss = matches!(
            finding.rule,
            Rule::SymbolRemoved | Rule::SymbolReversioned | Rule::NodeRemoved | Rule::NodeRenamed
        );
        if !is_loss || finding.exemption == Some(Exemption::PrivateNode) {
            continue;
        }
        for name in finding.affected_symbols() {
            let key = (name.name(), name.node());
            if let Some(symbol) = old.symbol(key)
                && !symbol.unreleased
                && next.abi.symbol(key).is_none()
            {
                removed.push(as_removed(symbol, old));
            }
        }
    }
    removed.sort_by(|a, b| (&a.name, &a.node).cmp(&(&b.name, &b.node)));
    removed.dedup();
}

pub fn as_removed(symbol: &Symbol, abi: &Abi) -> Removed {
    Removed {
        name: symbol.name.clone(),
        node: symbol.node().map(str::to_owned),
        kind: symbol.kind,
        ty: symbol.ty.as_ref().map(|ty| abi.types.show_bare(ty)),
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

/// Marks everything as shipped. The accepted changes stay for one release more, so that its notes
/// can be written again, and a pull request that both accepts and releases can be checked.
pub fn release(baseline: &mut Library, release: Release) {
    soname::ship(baseline);
    let Library { abi, history, .. } = baseline;
    // A branch may go through several pre-releases before it is merged.
    let last = history.release.as_deref().and_then(ReleaseNumber::read);
    if !last.is_some_and(|last| last.is_pre_release()) {
        history.accepted.retain(|entry| entry.release.is_none());
    }
    for entry in &mut history.accepted {
        entry.release.get_or_insert_with(|| release.name.clone());
    }
    // One that is back without a type has yet to be compared with what it was.
    history.removed.retain(|export| {
        let returned = abi.symbol((&export.name, export.node.as_deref()));
        returned.is_none_or(|symbol| symbol.ty.is_none() && export.ty.is_some())
    });
    let since = Some(Arc::from(release.name.as_str()));
    for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.unreleased) {
        symbol.unreleased = false;
        symbol.since = since.clone();
    }
    for node in abi.nodes.iter_mut().filter(|node| node.unreleased) {
        node.unreleased = false;
        node.since = since.clone();
    }
    let last = history.release.replace(release.name.clone());
    // Format 1 had no list.
    if history.releases.is_empty() {
        history.releases.extend(last.map(|name| Release { name, reason: None }));
    }
    history.releases.push(release);
}

/// For a plain comparison, in which all of OLD has shipped.
pub fn forget(baseline: &mut Library) {
    baseline.history.accepted.clear();
    baseline.history.shipped_sonames.clear();
    mark_all_shipped(&mut baseline.abi);
}

fn mark_all_shipped(abi: &mut Abi) {
    for symbol in &mut abi.symbols {
        symbol.unreleased = false;
    }
    for node in &mut abi.nodes {
        node.unreleased = false;
    }
}
