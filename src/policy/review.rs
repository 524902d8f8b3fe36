//! Judging a change against its base revision, so that it cannot talk the gate round by editing
//! the baseline or the config.

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::last_release;
use super::{Action, Settings, ledger};
use crate::compare::{Excuse, Finding, Level, Rule};
use crate::model::{Accepted, Body, Library};
use crate::text::list_truncated;

/// Lets through what `accept` recorded in `current` since `base`.
pub fn excuse_accepted(findings: &mut [Finding], base: &Library, current: &Library) {
    let fresh = accepted_since(base, current);
    let mut by_subject: FxHashMap<&str, Vec<&Accepted>> = FxHashMap::default();
    fresh.iter().for_each(|entry| by_subject.entry(&entry.subject).or_default().push(entry));
    let about = |subject: &str| by_subject.get(subject).map_or(&[][..], Vec::as_slice);
    let is_renamed = findings.iter().any(|finding| finding.rule == Rule::SonameChanged);
    let announcement = fresh.iter().copied().filter(|_| is_renamed).chain(ledger::pending(base));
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
pub fn forgotten(base: &Library, current: Option<&Library>, build: &Library) -> Option<Finding> {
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
            ledger::pending(base).filter(|entry| entry.reason.is_some() && !kept.contains(entry));
        list("accepted breaks dropped", dropped.map(|entry| entry.subject.clone()).collect());
    }
    (!details.is_empty()).then(|| Finding { details, ..finding("has a baseline that was edited") })
}

/// The ways in which `now` lets more pass than `base` did.
pub fn loosened(base: &Settings, now: &Settings) -> Vec<String> {
    fn gained<T: PartialEq>(base: &[T], now: &[T], show: impl Fn(&T) -> String) -> Vec<String> {
        now.iter().filter(|item| !base.contains(item)).map(show).collect()
    }
    let path = |path: &std::path::PathBuf| path.display().to_string();
    let mut changes = Vec::new();
    let mut list = |what: &str, items: Vec<String>| {
        changes.extend(items.into_iter().map(|item| format!("{what} {item}")))
    };
    list("opaque gains", gained(&base.opaque, &now.opaque, String::clone));
    list(
        "library-allocated gains",
        gained(&base.library_allocated, &now.library_allocated, String::clone),
    );
    list(
        "private-nodes gains",
        gained(&base.private_nodes().0, &now.private_nodes().0, String::clone),
    );
    list("suppressions gains", gained(&base.suppressions, &now.suppressions, path));
    list("public loses", gained(&now.public, &base.public, String::clone));
    list("max-requires loses", gained(&now.max_requires, &base.max_requires, String::clone));
    list(
        "a waiver is new or changed:",
        gained(&base.waivers, &now.waivers, |w| {
            format!("{} for {}: {}", w.rule.name(), w.subject, w.reason)
        }),
    );
    if base.headers.is_empty() {
        list("headers limits public types to", now.headers.iter().map(path).collect());
    } else if !now.headers.is_empty() {
        list("headers loses", gained(&now.headers, &base.headers, path));
    }
    if now.only_used {
        list("used-by loses", gained(&now.used_by, &base.used_by, path));
    }
    for (key, was, is) in [
        ("symbols-only", base.symbols_only, now.symbols_only),
        ("only-used", base.only_used, now.only_used),
    ] {
        changes.extend((is && !was).then(|| format!("{key} is switched on")));
    }
    for &rule in Rule::ALL {
        let action = |settings: &Settings| {
            settings.rules.get(&rule).copied().unwrap_or(match rule.describe().level {
                Level::Compatible => Action::Allow,
                Level::Warning if !rule.is_inconclusive() => Action::Warn,
                _ => Action::Deny,
            })
        };
        let word = |action: Action| format!("{action:?}").to_lowercase();
        let (was, is) = (action(base), action(now));
        changes.extend(
            (is < was).then(|| {
                format!("the rule {} goes from {} to {}", rule.name(), word(was), word(is))
            }),
        );
    }
    changes
}
