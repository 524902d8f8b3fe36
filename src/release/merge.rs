//! Merges what two branches have made of one baseline.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::advice::last_release;
use super::soname;
use crate::baseline::Outline;
use crate::model::{Abi, Accepted, History, Library};
use crate::names::without_version;

/// Why two baselines cannot be merged.
pub enum Conflict {
    /// Each side changed these entries in its own way.
    BothChanged { names: Vec<String> },
    /// Each side recorded a release, and their names tell no order.
    BothReleased { ours: String, theirs: String },
    /// The entries do not fit together, as when one side removed a type that the other took up.
    Inconsistent { cause: String },
    /// The files describe other libraries.
    OtherLibraries,
    /// One side changed what the other has released. This is the finding in words.
    AgainstRelease { finding: String },
}

/// There is no `base` if both sides added the file.
pub fn merge(
    base: Option<&Library>,
    ours: &Library,
    theirs: &Library,
) -> Result<Library, Conflict> {
    let base_outline = base.map(|base| Outline::of(&base.abi)).unwrap_or_default();
    let outline = Outline::merge(&base_outline, &Outline::of(&ours.abi), &Outline::of(&theirs.abi))
        .map_err(|names| Conflict::BothChanged { names })?;
    let mut abi = outline
        .to_abi(ours.abi.name.as_deref())
        .map_err(|error| Conflict::Inconsistent { cause: error.message().to_owned() })?;
    mark_what_has_shipped(&mut abi, [&ours.abi, &theirs.abi]);

    let base_history = base.map(|base| base.history.clone()).unwrap_or_default();
    let history = merge_history(&base_history, ours, theirs)?;
    let mut merged = Library { history, ..Library::from(abi) };
    soname::set_shipped(&mut merged, [soname::shipped(ours), soname::shipped(theirs)].concat());
    Ok(merged)
}

/// What has shipped on either side has shipped.
fn mark_what_has_shipped(abi: &mut Abi, sides: [&Abi; 2]) {
    for symbol in &mut abi.symbols {
        let known = sides.map(|side| side.symbol(symbol.key()));
        let shipped = known.into_iter().flatten().find(|known| !known.unreleased);
        symbol.unreleased = shipped.is_none();
        symbol.since = shipped.and_then(|shipped| shipped.since.clone());
    }
    for node in &mut abi.nodes {
        let known = sides.map(|side| side.node(&node.name));
        let shipped = known.into_iter().flatten().find(|known| !known.unreleased);
        node.unreleased = shipped.is_none();
        node.since = shipped.and_then(|shipped| shipped.since.clone());
    }
}

fn merge_history(base: &History, ours: &Library, theirs: &Library) -> Result<History, Conflict> {
    let release = later_release(base, ours, theirs)?;
    let (ours, theirs) = (&ours.history, &theirs.history);
    let mut releases = merge_lists(&base.releases, &ours.releases, &theirs.releases);
    releases.sort_by_key(|entry| Some(&entry.name) == release.as_ref());

    let mut removed = merge_lists(&base.removed, &ours.removed, &theirs.removed);
    removed.sort_by(|a, b| (&a.name, &a.node).cmp(&(&b.name, &b.node)));

    // A release rewrites an entry, which is a removal and an addition.
    let mut accepted = merge_lists(&base.accepted, &ours.accepted, &theirs.accepted);
    if ours.release != base.release && theirs.release != base.release {
        let later = if ours.release == release { ours } else { theirs };
        reopen_breaks(&mut accepted, later);
    }
    accepted.sort_by_key(|entry: &Accepted| entry.release.is_none());
    Ok(History { release, accepted, releases, removed, shipped_sonames: Vec::new() })
}

/// A break that only a maintenance release has shipped is new to the users of the `later` one.
fn reopen_breaks(accepted: &mut [Accepted], later: &History) {
    // Of a backport they know already, though its reason may be worded otherwise.
    let known: FxHashSet<[&str; 2]> =
        later.accepted.iter().map(|entry| [&*entry.subject, &*entry.change]).collect();
    let removed: FxHashSet<(&str, Option<&str>)> =
        later.removed.iter().map(|export| (&*export.name, export.node.as_deref())).collect();
    for entry in accepted.iter_mut().filter(|entry| entry.reason.is_some()) {
        let node = entry.subject.rsplit_once('@').map(|(_, node)| node);
        if entry.release.as_ref().is_some_and(|release| !later.has_release(release))
            && !known.contains(&[&*entry.subject, &*entry.change])
            && !removed.contains(&(without_version(&entry.subject), node))
        {
            entry.release = None;
        }
    }
}

fn later_release(
    base: &History,
    ours: &Library,
    theirs: &Library,
) -> Result<Option<String>, Conflict> {
    let (our_name, their_name) = (&ours.history.release, &theirs.history.release);
    if our_name == &base.release {
        return Ok(their_name.clone());
    }
    if their_name == &base.release || their_name == our_name {
        return Ok(our_name.clone());
    }
    match (last_release(ours), last_release(theirs)) {
        (Some(ours), Some(theirs)) => Ok(if ours > theirs { our_name } else { their_name }.clone()),
        _ => Err(Conflict::BothReleased {
            ours: our_name.clone().unwrap_or_default(),
            theirs: their_name.clone().unwrap_or_default(),
        }),
    }
}

/// What neither side dropped, and then what either added.
fn merge_lists<T: Clone + Eq + Hash>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<T> {
    let [in_base, in_ours, in_theirs] = [base, ours, theirs].map(FxHashSet::from_iter);
    let mut merged = Vec::new();
    for item in ours {
        if in_theirs.contains(item) || !in_base.contains(item) {
            merged.push(item.clone());
        }
    }
    for item in theirs {
        if !in_ours.contains(item) && !in_base.contains(item) {
            merged.push(item.clone());
        }
    }
    merged
}
