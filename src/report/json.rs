//! The report for programs. Fields may be added; none is removed or changes its meaning.

use std::sync::Arc;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Report, Section, Style};
use crate::finding::{Finding, Level, NodeTally, Shape, Use, Verdict};
use crate::model::Location;
use crate::names::demangle::readable;
use crate::program::needs::Need;
use crate::release::advice::Advice;

/// How many of a finding's symbols are listed without `--all`.
const SYMBOLS_LISTED: usize = 1_000;

/// The result of `diff`, `check`, `lint` or `needs`.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "symgate report")]
pub struct Document<'a> {
    verdict: Verdict,
    /// The closing line of the text report.
    summary: String,
    findings: Vec<FindingEntry<'a>>,
    libraries: Vec<LibraryEntry<'a>>,
    /// Inputs that could not be read.
    errors: Vec<String>,
    /// For `needs`: what the program requires.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<&'a [Need]>,
}

#[derive(Serialize, JsonSchema)]
struct FindingEntry<'a> {
    library: &'a str,
    rule: &'static str,
    level: Level,
    /// A symbol as `name@NODE` with its mangled name, a node, a type or a library.
    subject: &'a str,
    /// One sentence, with names demangled.
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<&'a str>,
    /// Exactly what changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<&'a [String]>,
    /// The details as a waiver's `change` takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<&'a [String]>,
    /// The exports under a node, or those that reach a type; at most 1,000 without `--all`.
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<&'a [Arc<str>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol_count: Option<usize>,
    /// A shortest way from an export to the type.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    /// The type in OLD and in NEW.
    #[serde(skip_serializing_if = "Option::is_none")]
    shapes: Option<&'a [Shape; 2]>,
    /// Why it does not count at its rule's level: private, unreleased, waived, accepted or unused.
    #[serde(skip_serializing_if = "Option::is_none")]
    excuse: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    used_by: Option<&'a [Use]>,
}

#[derive(Serialize, JsonSchema)]
struct LibraryEntry<'a> {
    name: &'a str,
    old: &'a str,
    new: &'a str,
    verdict: Verdict,
    compared: &'a [String],
    not_compared: &'a [String],
    notes: &'a [String],
    nodes: &'a [NodeTally],
    advice: Option<&'a Advice>,
}

pub fn render(report: &Report, style: Style) -> String {
    pretty(&Document::of(report, style))
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}

impl<'a> Document<'a> {
    pub fn of(report: &'a Report, style: Style) -> Self {
        let of_section = |section: &'a Section| {
            let findings = section.comparison.findings.par_iter();
            findings
                .map(move |finding| FindingEntry::of(&section.comparison.library, finding, style))
        };
        Self {
            verdict: report.verdict(),
            summary: report.conclusion(),
            findings: report.sections.par_iter().flat_map(of_section).collect(),
            libraries: report.sections.iter().map(LibraryEntry::of).collect(),
            errors: report.errors.iter().map(ToString::to_string).collect(),
            needs: None,
        }
    }
}

fn filled<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

impl<'a> FindingEntry<'a> {
    fn of(library: &'a str, finding: &'a Finding, style: Style) -> Self {
        let listed = if style.all { usize::MAX } else { SYMBOLS_LISTED };
        let change = filled(&finding.details).map(|_| finding.change());
        let details =
            change.as_ref().map(|change| format!(": {}", crate::text::shortened(change, 400)));
        Self {
            library,
            rule: finding.rule.name(),
            level: finding.level,
            subject: &finding.subject,
            message: format!(
                "{} {}{}",
                readable(&finding.subject),
                finding.message,
                details.unwrap_or_default()
            ),
            node: finding.node.as_deref(),
            details: filled(&finding.details),
            change,
            notes: filled(&finding.notes),
            symbols: filled(&finding.symbols[..finding.symbols.len().min(listed)]),
            symbol_count: filled(&finding.symbols).map(<[_]>::len),
            path: filled(&finding.path),
            repair: (finding.level > Level::Compatible).then(|| finding.repair_text()),
            location: finding.location.as_ref(),
            shapes: finding.shapes.as_deref(),
            excuse: finding.excuse.as_ref().map(|excuse| excuse.kind()),
            reason: finding.excuse.as_ref().map(|excuse| excuse.reason()),
            used_by: filled(&finding.used_by),
        }
    }
}

impl<'a> LibraryEntry<'a> {
    fn of(section: &'a Section) -> Self {
        let comparison = &section.comparison;
        Self {
            name: &comparison.library,
            old: &section.old,
            new: &section.new,
            verdict: Verdict::of(&comparison.findings),
            compared: &comparison.compared,
            not_compared: &comparison.not_compared,
            notes: &comparison.notes,
            nodes: &comparison.nodes,
            advice: section.advice.as_ref(),
        }
    }
}
