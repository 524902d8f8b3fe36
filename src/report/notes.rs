//! The ABI notes of a release, in Markdown.

use std::fmt::Write;

use super::markdown::escape;
use crate::model::{Accepted, Library};
use crate::names::demangle::readable;
use crate::release::Refusal;
use crate::release::advice::Bump;
use crate::release::history;
use crate::text::pluralize;

/// `baseline` is as it was before the release was recorded.
pub fn render(name: &str, version: &str, baseline: &Library) -> String {
    let mut out = format!("## {} {version}\n\n", escape(baseline.abi.soname().unwrap_or(name)));
    let bump = Bump::pending(baseline);
    out += &match (&baseline.history.release, bump) {
        (None, Bump::Patch | Bump::Minor) => {
            let exports = pluralize(baseline.abi.interface().count(), "export");
            format!("The first recorded release, with {exports}.\n")
        }
        (last, Bump::Major) => {
            let soname = if history::has_new_soname(baseline) {
                "The soname is new, so both can be installed."
            } else {
                "**The soname is unchanged**, so they will load it and may fail."
            };
            format!(
                "Programs built against {} must be rebuilt. {soname}\n",
                escape(last.as_deref().unwrap_or("earlier versions"))
            )
        }
        (Some(last), Bump::Minor) => {
            format!("Programs built against {} keep working.\n", escape(last))
        }
        (Some(last), Bump::Patch) => format!(
            "Programs built against {} keep working, and nothing was added.\n",
            escape(last)
        ),
    };
    let item = |entry: &Accepted| {
        let reason = entry
            .reason
            .as_ref()
            .map(|reason| format!(" Reason: {}", escape(reason)))
            .unwrap_or_default();
        format!("{}: {}.{reason}", escape(&readable(&entry.subject)), escape(&entry.change))
    };
    let (failing, passing): (Vec<&Accepted>, Vec<&Accepted>) =
        history::pending(baseline).partition(|entry| Bump::of_accepted(entry) == Bump::Major);
    let nodes = baseline
        .abi
        .nodes
        .iter()
        .filter(|node| node.unreleased)
        .map(|node| format!("the version node {}", escape(&node.name)));
    let symbols = baseline
        .abi
        .interface()
        .filter(|s| s.unreleased)
        .map(|symbol| escape(&readable(&symbol.spelled())));
    let lists: [(&str, Vec<String>); 3] = [
        ("Accepted breaks", failing.into_iter().map(item).collect()),
        ("Added", nodes.chain(symbols).collect()),
        ("Changed", passing.into_iter().map(item).collect()),
    ];
    for (heading, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
        let _ = write!(out, "\n### {heading}\n\n");
        items.iter().for_each(|item| out.extend(["- ", item, "\n"]));
    }
    out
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
