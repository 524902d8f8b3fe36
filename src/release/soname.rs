//! Which sonames have shipped. A break is announced only under one that has not.

use crate::finding::Rule;
use crate::model::{Abi, Accepted, Library};

/// The reason that a baseline records for a new soname, unless the user gives one.
pub const REASON: &str = "the new soname announces the break";

pub fn shipped(baseline: &Library) -> Vec<String> {
    if !baseline.history.shipped_sonames.is_empty() {
        return baseline.history.shipped_sonames.clone();
    }
    // Format 1 tells only by the entry for the change, whose subject is the old soname.
    if baseline.abi.is_format_1
        && let Some(first) = baseline
            .history
            .accepted
            .iter()
            .find(|entry| entry.release.is_none() && is_change(entry))
    {
        return vec![first.subject.clone()];
    }
    Vec::from_iter(baseline.abi.soname().map(str::to_owned))
}

pub fn set_shipped(baseline: &mut Library, sonames: impl IntoIterator<Item = String>) {
    let mut shipped: Vec<String> = Vec::new();
    for soname in sonames {
        if !shipped.contains(&soname) {
            shipped.push(soname);
        }
    }
    if shipped.iter().map(String::as_str).eq(baseline.abi.soname()) {
        shipped.clear();
    }
    baseline.history.shipped_sonames = shipped;
}

pub fn add_shipped(baseline: &mut Library, soname: Option<String>) {
    let mut sonames = shipped(baseline);
    sonames.extend(soname);
    set_shipped(baseline, sonames);
}

/// Records that the present soname has shipped.
pub fn ship(baseline: &mut Library) {
    // What was removed had shipped under another.
    if is_new(baseline) {
        baseline.history.removed.clear();
    }
    add_shipped(baseline, baseline.abi.soname().map(str::to_owned));
}

/// Whether nothing has shipped under the baseline's soname.
pub fn is_new(baseline: &Library) -> bool {
    announces_break(baseline, &baseline.abi)
}

/// Whether the soname of `build` keeps away every program that was built for a release.
pub fn announces_break(baseline: &Library, build: &Abi) -> bool {
    let shipped = shipped(baseline);
    !shipped.is_empty() && build.soname().is_some_and(|new| shipped.iter().all(|old| old != new))
}

/// Whether `build` goes back to a soname after which another has shipped.
pub fn returns_to_earlier_release(baseline: &Library, build: &Abi) -> bool {
    let shipped = shipped(baseline);
    let earlier = &shipped[..shipped.len().saturating_sub(1)];
    build.soname() != baseline.abi.soname()
        && earlier.iter().any(|soname| Some(soname.as_str()) == build.soname())
}

pub fn is_change(entry: &Accepted) -> bool {
    entry.rule == Rule::SonameChanged.name()
}

/// Leaves out the changes of soname if they end where they began, at that of `abi`.
pub fn without_undone_changes<'a>(abi: &Abi, mut entries: Vec<&'a Accepted>) -> Vec<&'a Accepted> {
    let first = entries.iter().find(|entry| is_change(entry));
    if first.is_some_and(|first| Some(&*first.subject) == abi.soname()) {
        entries.retain(|entry| !is_change(entry));
    }
    entries
}
