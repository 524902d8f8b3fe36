//! The report for programs. Fields may be added; none is removed or changes its meaning.

use std::borrow::Cow;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::conclusion::conclusion;
use super::{NAMES_IN_ACCOUNT, Report, Section, Style, wording};
use crate::finding::{
    Change, Coverage, Exemption, Finding, LayoutView, Level, NodeTally, Subject, SymbolName, Use,
    Verdict,
};
use crate::model::{Location, PassedOver};
use crate::program::needs::{Need, ProgramNeeds};
use crate::release::advice::Advice;
use crate::text::{escape_command_markers, shortened};

/// How many of a finding's symbols are listed without `--all`.
const SYMBOLS_LISTED: usize = 1_000;
/// How many characters of its details go into a finding's `message`.
const DETAILS_IN_MESSAGE: usize = 400;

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
    /// The files of folders and packages that were not compared.
    #[serde(skip_serializing_if = "<[PassedOver]>::is_empty")]
    passed_over: &'a [PassedOver],
    /// For `needs`: what each program requires.
    #[serde(skip_serializing_if = "<[ProgramNeeds]>::is_empty")]
    pub programs: &'a [ProgramNeeds],
    /// For `needs` of one program: what it requires.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<&'a [Need]>,
    /// For `diff --shard`.
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<&'a ShardEntry>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ShardEntry {
    /// From 1 to `count`.
    pub number: usize,
    pub count: usize,
    /// The version that wrote it.
    pub symgate: String,
    /// For `symgate join` of that version, and for nothing else.
    pub state: String,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<String>,
    /// The details as a waiver's `change` takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    /// The exports under a node, or those that reach a type; at most 1,000 without `--all`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    symbols: Vec<&'a str>,
    #[serde(skip_serializing_if = "is_zero")]
    symbol_count: usize,
    /// A shortest way from an export to the type.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    path: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<Cow<'static, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<&'a Location>,
    /// The type in OLD and in NEW.
    #[serde(skip_serializing_if = "Option::is_none")]
    shapes: Option<[&'a LayoutView; 2]>,
    /// Why it does not count at its rule's level: private, unreleased, waived, accepted or unused.
    #[serde(skip_serializing_if = "Option::is_none")]
    excuse: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "<[Use]>::is_empty")]
    used_by: &'a [Use],
    /// What `{target}` stood for, wherever it holds.
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    targets: &'a [String],
    /// The same edit in other variants of a constructor, or in other instances of a template.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<FindingEntry<'a>>,
    /// The subject in its parts.
    subject_data: &'a Subject,
    /// What `message` and `details` put into words. Later releases may add kinds.
    change_data: &'a Change,
}

#[derive(Serialize, JsonSchema)]
struct LibraryEntry<'a> {
    name: &'a str,
    /// What `{target}` stood for.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    /// The Debian or RPM package that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<&'a str>,
    /// Programs open it by its path.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    plugin: bool,
    old: &'a str,
    new: &'a str,
    verdict: Verdict,
    compared: Vec<String>,
    /// What is private, and what was not seen.
    not_compared: Vec<String>,
    /// Those of `not_compared` for which evidence is lacking, each with its cure.
    not_seen: Vec<String>,
    notes: Vec<String>,
    nodes: &'a [NodeTally],
    /// For the next release, once what fails is mended. Null where the verdict is inconclusive.
    advice: Option<&'a Advice>,
    /// What `compared` and `not_compared` put into words. Later releases may add kinds.
    coverage: &'a Coverage,
}

pub fn render(report: &Report, style: Style) -> String {
    pretty(&Document::of(report, style))
}

pub fn pretty(value: &impl Serialize) -> String {
    escape_command_markers(serde_json::to_string_pretty(value).unwrap_or_default()) + "\n"
}

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl<'a> Document<'a> {
    pub fn of(report: &'a Report, style: Style) -> Self {
        let mut findings = Vec::new();
        for section in &report.sections {
            let library = &section.comparison.library;
            // Demangling the subjects is most of the work.
            let entries = section.findings().par_iter();
            findings.par_extend(entries.map(|finding| FindingEntry::of(library, finding, style)));
        }
        Self {
            verdict: report.verdict(),
            summary: conclusion(report),
            findings,
            libraries: report.sections.iter().map(LibraryEntry::of).collect(),
            errors: report.errors.iter().map(ToString::to_string).collect(),
            passed_over: &report.passed_over,
            programs: &[],
            needs: None,
            shard: report.shard.as_ref(),
        }
    }
}

impl<'a> FindingEntry<'a> {
    fn of(library: &'a str, finding: &'a Finding, style: Style) -> Self {
        let details = wording::details(&finding.change);
        let mut message = wording::sentence(finding);
        let mut change = None;
        if finding.change.has_details() {
            message += &format!(": {}", shortened(&details.join("; "), DETAILS_IN_MESSAGE));
            change = Some(finding.change.key());
        }
        let listed_symbols = finding.symbols.iter().take(style.limit(SYMBOLS_LISTED));
        Self {
            library,
            rule: finding.rule.name(),
            level: finding.level,
            subject: finding.subject.key(),
            message,
            node: finding.node.as_deref(),
            details,
            change,
            notes: wording::notes(finding),
            symbols: listed_symbols.map(SymbolName::spelled).collect(),
            symbol_count: finding.symbols.len(),
            path: finding.path.iter().map(wording::path_step).collect(),
            repair: if finding.level > Level::Compatible {
                Some(wording::repair(finding))
            } else {
                None
            },
            location: finding.location.as_ref(),
            shapes: finding.layouts.as_ref().map(|layouts| [&layouts.old, &layouts.new]),
            excuse: finding.exemption.as_ref().map(Exemption::name),
            reason: finding.exemption.as_ref().map(wording::exemption_reason),
            used_by: &finding.used_by,
            targets: &finding.targets,
            also: finding.repeats.iter().map(|repeat| Self::of(library, repeat, style)).collect(),
            subject_data: &finding.subject,
            change_data: &finding.change,
        }
    }
}

impl<'a> LibraryEntry<'a> {
    fn of(section: &'a Section) -> Self {
        let comparison = &section.comparison;
        let gaps = comparison.coverage.gaps.iter();
        Self {
            name: &comparison.library,
            target: section.target.as_deref(),
            package: section.package.as_deref(),
            plugin: section.is_plugin,
            old: &section.old,
            new: &section.new,
            verdict: comparison.verdict(),
            compared: comparison.coverage.compared.iter().map(wording::compared).collect(),
            not_compared: gaps.map(|gap| wording::gap(gap, NAMES_IN_ACCOUNT)).collect(),
            not_seen: section.not_seen(),
            notes: section.notes(),
            nodes: &comparison.nodes,
            advice: section.advice(),
            coverage: &comparison.coverage,
        }
    }
}
