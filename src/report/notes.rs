//! A release in words: its ABI notes in Markdown, and why one is refused.

use std::collections::BTreeSet;

use super::markdown::escape;
use crate::finding::SymbolName;
use crate::model::{Accepted, Library};
use crate::names::demangle::readable;
use crate::release::advice::Bump;
use crate::release::{Refusal, history};
use crate::text::pluralize;

/// `baseline` is as it was before the release was recorded.
pub fn render(name: &str, version: &str, baseline: &Library) -> String {
    let abi = &baseline.abi;
    let mut breaks = Vec::new();
    let mut changes = Vec::new();
    for entry in history::pending(baseline) {
        if Bump::of_accepted(entry) == Bump::Major {
            breaks.push(accepted_item(entry));
        } else {
            changes.push(accepted_item(entry));
        }
    }
    let mut additions = Vec::new();
    for node in abi.nodes.iter().filter(|node| node.unreleased) {
        additions.push(format!("the version node {}", escape(&node.name)));
    }
    for symbol in abi.interface().filter(|symbol| symbol.unreleased) {
        additions.push(escape(&SymbolName::of(symbol).readable()));
    }
    // The variants of a constructor or destructor read the same.
    for items in [&mut breaks, &mut changes, &mut additions] {
        let mut seen = BTreeSet::new();
        items.retain(|item| seen.insert(item.clone()));
    }

    let title = escape(abi.soname().unwrap_or(name));
    format!("## {title} {version}\n\n{}\n", promise(baseline))
        + &list("Accepted breaks", &breaks)
        + &list("Added", &additions)
        + &list("Changed", &changes)
}

/// What the release means for programs that are built.
fn promise(baseline: &Library) -> String {
    let last = baseline.history.release.as_deref().map(escape);
    match (Bump::pending(baseline), last) {
        (Bump::Major, last) => {
            let last = last.as_deref().unwrap_or("earlier versions");
            let soname = if history::has_new_soname(baseline) {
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
                 so the next release is {smallest} or later"
            )
        }
    }
}

pub fn unannounced_break(library: &str) -> String {
    format!("{library} breaks programs under its old soname, so they will load it and may fail")
}
