//! A release in words: its ABI notes in Markdown, and why one, or a merge, is refused.

use std::collections::BTreeSet;

use super::markdown::escape;
use crate::finding::SymbolName;
use crate::model::{Accepted, Library};
use crate::names::demangle::readable;
use crate::release::advice::Bump;
use crate::release::merge::Conflict;
use crate::release::{Refusal, soname};
use crate::text::{list_truncated, pluralize};

/// The notes of the last release that `baseline` has recorded.
pub fn render(name: &str, baseline: &Library) -> String {
    let Library { abi, history, .. } = baseline;
    let version = history.release.as_deref();
    let entries = history.accepted.iter().filter(|entry| entry.release.as_deref() == version);
    let entries = soname::without_undone_changes(abi, entries.collect());
    let mut breaks = Vec::new();
    let mut waived = Vec::new();
    let mut changes = Vec::new();
    for entry in &entries {
        if entry.waived {
            waived.push(accepted_item(entry));
        } else if Bump::of_accepted(entry) == Bump::Major {
            breaks.push(accepted_item(entry));
        } else {
            changes.push(accepted_item(entry));
        }
    }
    let mut additions = Vec::new();
    for node in abi.nodes.iter().filter(|node| node.since.as_deref() == version) {
        additions.push(format!("the version node {}", escape(&node.name)));
    }
    for symbol in abi.interface().filter(|symbol| symbol.since.as_deref() == version) {
        additions.push(escape(&SymbolName::of(symbol).readable()));
    }
    // The variants of a constructor or destructor read the same.
    for items in [&mut breaks, &mut waived, &mut changes, &mut additions] {
        let mut seen = BTreeSet::new();
        items.retain(|item| seen.insert(item.clone()));
    }

    let title = escape(abi.soname().unwrap_or(name));
    let promise = promise(baseline, &entries, !additions.is_empty());
    let mut out = format!("## {title} {}\n\n{promise}\n", escape(version.unwrap_or_default()));
    if let Some(reason) = history.releases.last().and_then(|release| release.reason.as_deref()) {
        out += &format!("\nIts number is smaller than semver wants. Reason: {}\n", escape(reason));
    }
    out + &list("Accepted breaks", &breaks)
        + &list("Waived breaks", &waived)
        + &list("Added", &additions)
        + &list("Changed", &changes)
}

/// What the release means for programs that are built.
fn promise(baseline: &Library, entries: &[&Accepted], has_additions: bool) -> String {
    let last = baseline.history.releases.iter().nth_back(1).map(|release| escape(&release.name));
    match (Bump::of_changes(&baseline.abi, entries.to_vec(), has_additions), last) {
        (Bump::Major, last) => {
            let last = last.as_deref().unwrap_or("earlier versions");
            let soname = if entries.iter().any(|entry| soname::is_change(entry)) {
                "The soname is new, so both can be installed."
            } else {
                "**The soname is unchanged**, so they will load it and may fail."
            };
            format!("Programs built against {last} must be rebuilt. {soname}")
        }
        (_, None) => {
            let exports = pluralize(baseline.abi.interface().count(), "export");
            format!("The first recorded release, with {exports}.")
        }
        (_, Some(last)) if entries.iter().any(|entry| entry.waived) => {
            format!("Programs built against {last} keep working, unless a waived break hits them.")
        }
        (Bump::Minor, Some(last)) => format!("Programs built against {last} keep working."),
        (Bump::Patch, Some(last)) => {
            format!("Programs built against {last} keep working, and nothing was added.")
        }
    }
}

fn accepted_item(entry: &Accepted) -> String {
    let item = format!("{}: {}.", escape(&readable(&entry.subject)), escape(&entry.change));
    match &entry.reason {
        Some(reason) => format!("{item} Reason: {}", escape(reason)),
        None => item,
    }
}

fn list(heading: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let lines: String = items.iter().map(|item| format!("- {item}\n")).collect();
    format!("\n### {heading}\n\n{lines}")
}

pub fn refusal(refusal: &Refusal) -> String {
    match refusal {
        Refusal::BaselineStale { path } => {
            format!(
                "the build differs from {path}: run `symgate accept`, or build what it describes"
            )
        }
        Refusal::CheckFails { library } => format!("{library} does not pass `symgate check`"),
        Refusal::VersionTooSmall { library, version, last, bump } => {
            let history = match bump {
                Bump::Major => "has an accepted break since",
                Bump::Minor => "has additions since",
                Bump::Patch => "was last released as",
            };
            let smallest = bump.smallest_after(last);
            format!(
                "{version} is too small: {library} {history} {last}, \
                 so the next release is {smallest} or later; to number it otherwise, \
                 give --reason TEXT, or set `versioning: none`"
            )
        }
        Refusal::NameTaken { library, name } => {
            format!("{library} was released as {name} already, and has changed since")
        }
    }
}

pub fn unannounced_break(library: &str) -> String {
    format!("{library} breaks programs under its old soname, so they will load it and may fail")
}

pub fn conflict(conflict: &Conflict) -> String {
    match conflict {
        Conflict::BothChanged { names } => {
            format!("both sides changed {}", list_truncated(names, 10))
        }
        Conflict::BothReleased { ours, theirs } => {
            format!("one side released {ours} and the other {theirs}, whose order is not known")
        }
        Conflict::Inconsistent { cause } => format!("the sides do not fit together: {cause}"),
        Conflict::OtherLibraries => "the sides describe different sets of libraries".to_owned(),
        Conflict::AgainstRelease { finding } => {
            format!(
                "one side changed what the other has released: {finding}; if that adds an export \
                 to a node, move it to a new node before you accept"
            )
        }
    }
}
