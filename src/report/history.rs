//! The ABI over many releases, in each format.

use std::collections::BTreeMap;

use serde_json::json;

use super::json::pretty;
use super::markdown::escape;
use super::{Section, Style, html, wording};
use crate::finding::{Level, Rule};
use crate::names::demangle::readable;
use crate::release::timeline::{Lifetime, Step, Timeline, Timelines};
use crate::text::{list_truncated, pluralize, printable, shortened};

const NAMES_SHOWN: usize = 5;
const DETAILS_IN_SENTENCE: usize = 200;
const HEADINGS: [&str; 8] =
    ["release", "soname", "verdict", "types", "exports", "added", "removed", "re-versioned"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Json,
    /// One page with a timeline
    Html,
}

/// What the comparison with the release before says. The exports are for `Timeline::add`.
pub fn step_of(release: &str, section: &Section) -> Step {
    let mut failures = Vec::new();
    for finding in section.findings().iter().filter(|finding| !finding.verdict().passes()) {
        let mut sentence = wording::sentence(finding);
        if finding.change.has_details() {
            let details = wording::details(&finding.change).join("; ");
            sentence += &format!(": {}", shortened(&details, DETAILS_IN_SENTENCE));
        }
        failures.push(sentence);
    }
    let breaks = section.findings().iter().any(|finding| finding.level == Level::Breaking);
    let is_announced = section
        .findings()
        .iter()
        .any(|finding| matches!(finding.rule, Rule::SonameChanged | Rule::LibraryRemoved));
    Step {
        release: release.to_owned(),
        verdict: Some(section.comparison.verdict()),
        breaks_without_new_soname: breaks && !is_announced,
        failures,
        has_compared_types: section.comparison.coverage.includes_types(),
        not_seen: section.not_seen(),
        ..Step::default()
    }
}

pub fn render(timelines: &Timelines, format: Format, style: Style) -> String {
    let libraries = timelines.libraries.iter();
    match format {
        Format::Text => Vec::from_iter(libraries.map(|it| text(it, style))).join("\n"),
        Format::Markdown => Vec::from_iter(libraries.map(|it| markdown(it, style))).join("\n"),
        Format::Json => pretty(timelines),
        Format::Html => page(timelines),
    }
}

fn text(timeline: &Timeline, style: Style) -> String {
    let mut lines = vec![timeline.name.clone(), String::new()];
    let mut rows = vec![HEADINGS.map(str::to_owned)];
    rows.extend(timeline.releases.iter().map(row));
    let mut widths = [0; HEADINGS.len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    for row in &rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        lines.push(Vec::from_iter(cells).join("  ").trim_end().to_owned());
    }
    for (heading, items) in parts(timeline, style) {
        lines.extend([String::new(), heading]);
        lines.extend(items.iter().map(|item| format!("  {item}")));
    }
    lines.extend([String::new(), conclusion(timeline)]);
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn markdown(timeline: &Timeline, style: Style) -> String {
    let mut out = format!("## {}\n\n{}\n\n", escape(&timeline.name), escape(&conclusion(timeline)));
    out += &format!("| {} |\n{}|\n", HEADINGS.join(" | "), "|---".repeat(HEADINGS.len()));
    for step in &timeline.releases {
        out += &format!("| {} |\n", row(step).map(|cell| escape(&cell)).join(" | "));
    }
    for (heading, items) in parts(timeline, style) {
        out += &format!("\n### {}\n\n", escape(&heading));
        out.extend(items.iter().map(|item| format!("- {}\n", escape(item))));
    }
    out
}

fn row(step: &Step) -> [String; HEADINGS.len()] {
    let types = match step.verdict {
        Some(_) if step.has_compared_types => "yes",
        Some(_) => "no",
        None => "",
    };
    let [added, removed, reversioned] = [&step.added, &step.removed, &step.reversioned]
        .map(|names| if names.is_empty() { String::new() } else { names.len().to_string() });
    [
        step.release.clone(),
        step.soname.clone().unwrap_or("(none)".to_owned()),
        step.verdict.map_or("(new)", |verdict| verdict.name()).to_owned(),
        types.to_owned(),
        step.exports.to_string(),
        added,
        removed,
        reversioned,
    ]
}

/// What each release changed, and then the exports by their first and last release.
fn parts(timeline: &Timeline, style: Style) -> Vec<(String, Vec<String>)> {
    let mut parts = Vec::new();
    for step in &timeline.releases {
        let mut items = Vec::new();
        for (label, keys) in [
            ("added", &step.added),
            ("removed", &step.removed),
            ("re-versioned", &step.reversioned),
        ] {
            items.extend(listed(label, keys.iter(), style));
        }
        let shown = style.limit(NAMES_SHOWN);
        items.extend(step.failures.iter().take(shown).map(|failure| format!("fails: {failure}")));
        if step.failures.len() > shown {
            items.push(format!("and {} more (--all lists them)", step.failures.len() - shown));
        }
        if style.all {
            items.extend(step.not_seen.iter().map(|gap| format!("not seen: {gap}")));
        }
        if !items.is_empty() {
            parts.push((step.release.clone(), items));
        }
    }
    let mut items = Vec::new();
    for (span, keys) in by_lifetime(timeline) {
        items.extend(listed(&span, keys.into_iter(), style));
    }
    parts.push(("First and last release".to_owned(), items));
    parts
}

/// With `--all`, each is on a line of its own.
fn listed<'a>(label: &str, keys: impl Iterator<Item = &'a String>, style: Style) -> Vec<String> {
    let names = Vec::from_iter(keys.map(|key| readable(key)));
    if style.all || names.is_empty() {
        return names.iter().map(|name| format!("{label}: {name}")).collect();
    }
    vec![format!("{label}: {}", list_truncated(&names, NAMES_SHOWN))]
}

fn by_lifetime(timeline: &Timeline) -> Vec<(String, Vec<&String>)> {
    let positions: BTreeMap<&String, usize> =
        timeline.releases.iter().map(|step| &step.release).zip(0..).collect();
    let mut spans: BTreeMap<_, Vec<&String>> = BTreeMap::new();
    for (key, Lifetime { first, last, missing_in }) in &timeline.symbols {
        let mut span =
            if first == last { format!("only {first}") } else { format!("{first} to {last}") };
        if !missing_in.is_empty() {
            span += &format!(" but for {}", missing_in.join(", "));
        }
        spans.entry((positions.get(first), positions.get(last), span)).or_default().push(key);
    }
    spans.into_iter().map(|((.., span), keys)| (span, keys)).collect()
}

fn conclusion(timeline: &Timeline) -> String {
    let broken = timeline.releases.iter().filter(|step| step.breaks_without_new_soname);
    let broken = Vec::from_iter(broken.map(|step| step.release.as_str()));
    let mut text = match broken[..] {
        [] => "no release broke without a new soname".to_owned(),
        _ => format!("broke without a new soname: {}", broken.join(", ")),
    };
    let compared = timeline.releases.iter().filter(|step| step.verdict.is_some());
    let untyped = compared.filter(|step| !step.has_compared_types).count();
    if untyped > 0 {
        text += &format!(" (not seen: the types of {})", pluralize(untyped, "release"));
    }
    text
}

fn page(timelines: &Timelines) -> String {
    let mut libraries = Vec::new();
    for timeline in &timelines.libraries {
        let demangled = timeline.symbols.keys().map(|key| (key, readable(key)));
        let demangled = BTreeMap::from_iter(demangled.filter(|(key, name)| *key != name));
        libraries.push(json!({
            "timeline": timeline,
            "conclusion": conclusion(timeline),
            "demangled": demangled,
        }));
    }
    let body = include_str!("html/history.html");
    html::page("history", body, include_str!("html/history.js"), &json!(libraries))
}
