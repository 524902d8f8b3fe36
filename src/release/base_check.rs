//! Judging a change against its base revision, so that it cannot talk the gate round by editing
//! the baseline or the config.

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::last_release;
use super::history;
use crate::finding::{Excuse, Finding, Rule};
use crate::model::{Accepted, Body, Library};
use crate::text::list_truncated;

/// Lets through what `accept` recorded in `current` since `base`.
pub fn exempt_accepted(findings: &mut [Finding], base: &Library, current: &Library) {
    let fresh = accepted_since(base, current);
    let mut by_subject: FxHashMap<&str, Vec<&Accepted>> = FxHashMap::default();
    fresh.iter().for_each(|entry| by_subject.entry(&entry.subject).or_default().push(entry));
    let about = |subject: &str| by_subject.get(subject).map_or(&[][..], Vec::as_slice);
    let is_renamed = findings.iter().any(|finding| finding.rule == Rule::SonameChanged);
    let announcement = fresh.iter().copied().filter(|_| is_renamed).chain(history::pending(base));
    let announcement = announcement
        .filter(|entry| entry.rule == Rule::SonameChanged.name())
        .find_map(|entry| entry.reason.as_ref());

    for finding in findings {
        let entries = about(&finding.subject);
        // Several steps add up to a change that none of them records word for word.
        let fits = |entry: &&&Accepted| {
            entry.rule == finding.rule.name()
                && (entries.len() > 1 || entry.change == finding.change())
        };
        let mut reason = entries.iter().filter(fits).rev().find_map(|entry| entry.reason.as_ref());
        if finding.rule == Rule::NodeRemoved {
            let of_symbols: Option<Vec<_>> =
                finding.symbols.iter().map(|s| about(s).last()?.reason.as_ref()).collect();
            reason = reason
                .or(entries.last().and_then(|entry| entry.reason.as_ref()))
                .or(of_symbols.and_then(|mut all| all.pop()));
        }
        let reason = reason.or(announcement.filter(|_| finding.level.fails()));
        if reason.is_none() && finding.level.fails() && !entries.is_empty() {
            finding.notes.push("the baseline accepts another change to it; restore the baseline from the base, and accept again".to_owned());
        }
        finding.excuse(reason.cloned().map(Excuse::Accepted));
    }
}

fn accepted_since<'a>(base: &'a Library, current: &'a Library) -> Vec<&'a Accepted> {
    // A release since then has changed nothing else in an entry.
    let key = |entry: &'a Accepted| (&entry.rule, &entry.subject, &entry.change, &entry.reason);
    let mut known: FxHashMap<_, Vec<&Accepted>> = FxHashMap::default();
    base.history.accepted.iter().for_each(|entry| known.entry(key(entry)).or_default().push(entry));
    current
        .history
        .accepted
        .iter()
        .filter(|entry| known.get_mut(&key(entry)).and_then(Vec::pop).is_none())
        .collect()
}

/// What had shipped at the base and is still built, but is no longer guarded by `current`.
pub fn baseline_tampering(
    base: &Library,
    current: Option<&Library>,
    build: &Library,
) -> Option<Finding> {
    let finding = |message: &str| Finding::new(Rule::BaselineEdited, build.abi.label(), message);
    let Some(current) = current else { return Some(finding("has no baseline any more")) };
    let mut details = Vec::new();
    let mut list = |what: &str, names: Vec<String>| {
        details
            .extend((!names.is_empty()).then(|| format!("{what}: {}", list_truncated(&names, 5))));
    };
    let is_unguarded = |shipped: &&crate::model::Symbol| {
        let Some(built) = build
            .abi
            .symbol(shipped.key())
            .filter(|built| !built.is_toolchain_artifact() && !shipped.unreleased)
        else {
            return false;
        };
        current.abi.symbol(shipped.key()).is_none_or(|kept| {
            kept.unreleased
                || (kept.optionality.is_some()
                    && shipped.optionality.is_none()
                    && built.optionality.is_none())
                || (kept.ty.is_none() && shipped.ty.is_some() && built.ty.is_some())
        })
    };
    list(
        "symbols missing, untyped or marked as not shipped",
        base.abi.interface().filter(is_unguarded).map(|s| s.spelled()).collect(),
    );
    let nodes =
        base.abi.nodes.iter().filter(|n| {
            !n.unreleased && current.abi.node(&n.name).is_some_and(|kept| kept.unreleased)
        });
    list("nodes marked as not shipped", nodes.map(|node| node.name.to_string()).collect());

    let names = |library: &Library, opaque: bool| -> FxHashSet<String> {
        let all = library.abi.types.ids().map(|id| &library.abi.types[id]);
        all.filter(|d| matches!(d.public_body(), Body::Opaque { .. }) == opaque)
            .map(|d| d.name.clone())
            .collect()
    };
    let mut closed: Vec<String> = (&(&names(base, false) & &names(build, false))
        & &names(current, true))
        .into_iter()
        .collect();
    closed.sort();
    list("types made opaque", closed);

    if last_release(current) < last_release(base) {
        list("the release that it went back from", base.history.release.iter().cloned().collect());
    } else if current.history.release == base.history.release {
        let kept = FxHashSet::from_iter(&current.history.accepted);
        let dropped =
            history::pending(base).filter(|entry| entry.reason.is_some() && !kept.contains(entry));
        list("accepted breaks dropped", dropped.map(|entry| entry.subject.clone()).collect());
    }
    (!details.is_empty()).then(|| Finding { details, ..finding("has a baseline that was edited") })
}
