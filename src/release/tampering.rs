//! Edits by which a baseline forgets what had shipped at the base, or claims a release.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::advice::{Bump, Versioning, last_release};
use super::{history, soname};
use crate::finding::change::{GateFault, Tampering};
use crate::finding::{Finding, Rule, Subject};
use crate::model::{Abi, Accepted, Library, Release, Removed, Symbol};
use crate::policy::added_declarations;

/// A finding if something that had shipped at the base, and is still built, is no longer guarded
/// by the `current` baseline.
pub fn baseline_tampering(
    base: &Library,
    current: Option<&Library>,
    build: &Library,
    versioning: Versioning,
) -> Option<Finding> {
    let subject = Subject::library(build.abi.label());
    let Some(current) = current else {
        return Some(Finding::new(Rule::BaselineEdited, subject, GateFault::BaselineRemoved));
    };
    let mut edits = Vec::new();
    let mut symbols = unguarded_symbols(&base.abi, &current.abi, &build.abi);
    symbols.extend(forgotten_optional_symbols(base, current, &build.abi));
    symbols.extend(unshipped_declarations(base, current));
    if !symbols.is_empty() {
        edits.push(Tampering::SymbolsUnguarded { symbols });
    }
    let nodes = unshipped_nodes(&base.abi, &current.abi);
    if !nodes.is_empty() {
        edits.push(Tampering::NodesUnreleased { nodes });
    }
    let types = types_made_opaque(&base.abi, &current.abi, &build.abi);
    if !types.is_empty() {
        edits.push(Tampering::TypesMadeOpaque { types });
    }
    edits.extend(edited_release(base, current, versioning));
    edits.extend(dropped_breaks(base, current));
    edits.extend(dropped_history(base, current));
    if edits.is_empty() {
        return None;
    }
    Some(Finding::new(Rule::BaselineEdited, subject, GateFault::BaselineEdited { edits }))
}

fn unguarded_symbols(base: &Abi, current: &Abi, build: &Abi) -> Vec<String> {
    let mut symbols = Vec::new();
    for shipped in base.interface().filter(|symbol| !symbol.unreleased) {
        if let Some(built) = build.symbol(shipped.key())
            && !built.is_toolchain_artifact()
            && !current.symbol(shipped.key()).is_some_and(|recorded| {
                let was_made_internal =
                    base.api.is_some() && shipped.internal.is_none() && recorded.internal.is_some();
                guards(recorded, shipped, built) && !was_made_internal
            })
        {
            symbols.push(shipped.spelled());
        }
    }
    symbols
}

/// A build may lack an optional export, so only the baseline shows that it is gone.
fn forgotten_optional_symbols(base: &Library, current: &Library, build: &Abi) -> Vec<String> {
    let mut symbols = Vec::new();
    if soname::announces_break(base, build) {
        return symbols;
    }
    let excused = history::names_with_reason(&current.history.accepted);
    for shipped in base.abi.interface().filter(|symbol| symbol.is_optional && !symbol.unreleased) {
        if build.versions_of(&shipped.name).is_empty()
            && current.abi.symbol(shipped.key()).is_none_or(|recorded| recorded.unreleased)
            && !excused.contains(shipped.name.as_str())
        {
            symbols.push(shipped.spelled());
        }
    }
    symbols
}

/// Whether a baseline's entry says all that both the base and the build say.
fn guards(recorded: &Symbol, shipped: &Symbol, built: &Symbol) -> bool {
    let was_made_optional = recorded.optionality.is_some()
        && shipped.optionality.is_none()
        && built.optionality.is_none();
    let lost_its_type = recorded.ty.is_none() && shipped.ty.is_some() && built.ty.is_some();
    !recorded.unreleased && !was_made_optional && !lost_its_type
}

/// The constants and types that had shipped at the base, and are now recorded as added since.
fn unshipped_declarations(base: &Library, current: &Library) -> Vec<String> {
    let Some(api) = &base.abi.api else { return Vec::new() };
    let mut shipped: FxHashSet<&str> =
        api.constants.iter().map(|constant| &*constant.name).collect();
    shipped.extend(api.callbacks.iter().map(|callback| &*callback.name));
    let definitions = base.abi.types.definitions();
    shipped.extend(
        definitions.filter(|definition| definition.in_headers).map(|definition| &*definition.name),
    );
    for name in added_declarations(&base.history) {
        shipped.remove(name);
    }
    added_declarations(&current.history)
        .filter(|name| shipped.contains(name))
        .map(str::to_owned)
        .collect()
}

fn unshipped_nodes(base: &Abi, current: &Abi) -> Vec<String> {
    let mut nodes = Vec::new();
    for node in base.nodes.iter().filter(|node| !node.unreleased) {
        if current.node(&node.name).is_some_and(|recorded| recorded.unreleased) {
            nodes.push(node.name.to_string());
        }
    }
    nodes
}

fn types_made_opaque(base: &Abi, current: &Abi, build: &Abi) -> Vec<String> {
    let open_at_base = names_of_open_types(base);
    let open_in_build = names_of_open_types(build);
    let mut names = BTreeSet::new();
    for definition in current.types.definitions() {
        let name = definition.name.as_str();
        if definition.public_body().is_opaque()
            && open_at_base.contains(name)
            && open_in_build.contains(name)
        {
            names.insert(name.to_owned());
        }
    }
    names.into_iter().collect()
}

fn names_of_open_types(abi: &Abi) -> FxHashSet<&str> {
    let definitions = abi.types.definitions();
    let open = definitions.filter(|definition| !definition.public_body().is_opaque());
    open.map(|definition| definition.name.as_str()).collect()
}

fn releases_since<'a>(base: &Library, current: &'a Library) -> Vec<&'a Release> {
    let releases = current.history.releases.iter();
    releases.filter(|release| !base.history.has_release(&release.name)).collect()
}

fn edited_release(base: &Library, current: &Library, versioning: Versioning) -> Option<Tampering> {
    if current.history.release == base.history.release {
        return None;
    }
    let lowered = base.history.release.clone().map(|old| Tampering::ReleaseLowered { old });
    let Some(new) = current.history.release.clone() else { return lowered };
    let releases = releases_since(base, current);
    let was_recorded = if current.abi.is_format_1 {
        // There is no list, but a release leaves nothing of the base pending.
        let was_pending: FxHashSet<&Accepted> = history::pending(base).collect();
        !history::pending(current).any(|entry| was_pending.contains(entry))
    } else {
        releases.last().is_some_and(|release| release.name == new)
    };
    let is_free =
        versioning == Versioning::None || releases.iter().any(|release| release.reason.is_some());
    let is_allowed = match (last_release(base), last_release(current)) {
        _ if is_free && was_recorded => true,
        (Some(old), Some(new)) if new < old => return lowered,
        (Some(old), Some(new)) => released_bump(base, current).allows(&old, &new),
        (_, number) => number.is_some(),
    };
    if was_recorded && is_allowed { None } else { Some(Tampering::ReleaseRaised { new }) }
}

/// What the releases since the base are known to have shipped.
fn released_bump(base: &Library, current: &Library) -> Bump {
    let still_pending: FxHashSet<&Accepted> = history::pending(current).collect();
    let mut entries: Vec<&Accepted> =
        history::pending(base).filter(|entry| !still_pending.contains(entry)).collect();
    for entry in &current.history.accepted {
        if entry.release == current.history.release {
            entries.push(entry);
        }
    }
    let has_additions = base
        .abi
        .symbols
        .iter()
        .filter(|old| old.unreleased)
        .any(|old| current.abi.symbol(old.key()).is_some_and(|symbol| !symbol.unreleased));
    Bump::of_changes(&current.abi, entries, has_additions)
}

fn dropped_breaks(base: &Library, current: &Library) -> Option<Tampering> {
    let is_released = current.history.release != base.history.release;
    // The second release drops the entries of the first, and format 1 does not count releases.
    if releases_since(base, current).len() > 1 || (is_released && current.abi.is_format_1) {
        return None;
    }
    let mut kept = FxHashSet::default();
    for entry in &current.history.accepted {
        kept.insert(if is_released { entry.without_release() } else { entry.clone() });
    }
    let restored = restored_exports(base, &current.abi);
    let mut subjects = Vec::new();
    for entry in history::pending(base).filter(|entry| entry.reason.is_some()) {
        let is_reverted =
            entry.rule == Rule::SymbolRemoved.name() && restored.contains(&entry.subject);
        if !kept.contains(entry) && !is_reverted {
            subjects.push(entry.subject.clone());
        }
    }
    if subjects.is_empty() { None } else { Some(Tampering::AcceptedBreaksDropped { subjects }) }
}

/// The exports that the base had removed, and that are guarded again just as they had shipped.
fn restored_exports(base: &Library, current: &Abi) -> FxHashSet<String> {
    let mut restored = FxHashSet::default();
    for export in &base.history.removed {
        if let Some(symbol) = current.symbol((&export.name, export.node.as_deref()))
            && !symbol.unreleased
            && history::as_removed(symbol, current) == *export
        {
            restored.insert(symbol.spelled());
        }
    }
    restored
}

/// The symbols whose first release has become another that the base knew of. One that it did not
/// know may come from a maintenance branch.
fn redated_symbols(base: &Library, current: &Abi) -> Vec<String> {
    let releases: FxHashSet<&str> =
        base.history.releases.iter().map(|release| release.name.as_str()).collect();
    let mut symbols = Vec::new();
    for shipped in &base.abi.symbols {
        if let Some(old) = shipped.since.as_deref()
            && let Some(new) = current.symbol(shipped.key()).and_then(|it| it.since.as_deref())
            && old != new
            && releases.contains(old)
            && releases.contains(new)
        {
            symbols.push(shipped.spelled());
        }
    }
    symbols
}

fn dropped_history(base: &Library, current: &Library) -> Vec<Tampering> {
    let mut sonames = Vec::new();
    let (shipped_at_base, shipped_now) = (soname::shipped(base), soname::shipped(current));
    // Format 1 forgets a soname at the release of the next.
    let may_forget = base.abi.is_format_1 && !soname::is_new(current);
    if current.abi.soname().is_some() && !may_forget {
        sonames.extend(shipped_at_base.iter().filter(|name| !shipped_now.contains(name)).cloned());
    }
    let mut releases = Vec::new();
    for release in &base.history.releases {
        if !current.history.releases.contains(release) {
            releases.push(release.name.clone());
        }
    }
    let mut removed = Vec::new();
    let kept: FxHashSet<&Removed> = current.history.removed.iter().collect();
    let has_shipped_new_soname = shipped_now.iter().any(|name| !shipped_at_base.contains(name));
    for export in base.history.removed.iter().filter(|export| !kept.contains(export)) {
        let is_back = current.abi.symbol((&export.name, export.node.as_deref())).is_some();
        if !is_back && !has_shipped_new_soname {
            removed.push(export.name.clone());
        }
    }
    let mut edits = Vec::new();
    for (key, items) in [
        ("shipped-sonames", sonames),
        ("releases", releases),
        ("removed", removed),
        ("since", redated_symbols(base, &current.abi)),
    ] {
        if !items.is_empty() {
            edits.push(Tampering::HistoryDropped { key, items });
        }
    }
    edits
}
