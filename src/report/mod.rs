//! Results as text, in each format. Every renderer returns a string and escapes what users wrote.

pub mod dump;
pub mod explain;
pub mod export;
mod github;
mod html;
pub mod json;
mod junit;
mod markdown;
pub mod needs;
pub mod notes;
mod sarif;
pub mod text;
pub mod usage;

use std::collections::BTreeMap;

use clap::ValueEnum;

use crate::baseline::LineIndex;
use crate::compare::{Comparison, Finding, Level, NodeTally, Rule, Use};
use crate::error::Error;
use crate::model::demangle::readable;
use crate::model::text::{count, some_of};
use crate::policy::Verdict;
use crate::policy::advice::Advice;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// The unified diff of the two baselines
    Diff,
    /// A pull-request comment
    Markdown,
    /// GitHub Actions annotations, and the step summary
    Github,
    Sarif,
    Junit,
    Html,
}

#[derive(Default)]
pub struct Report {
    pub sections: Vec<Section>,
    /// Inputs that could not be read, while others could.
    pub errors: Vec<Error>,
    pub subject: Subject,
}

/// What a report is about, which decides how its verdict is put.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Change,
    DropIn,
    Lint,
    Program,
}

/// One library's part of a report.
#[derive(Default)]
pub struct Section {
    pub comparison: Comparison,
    pub old: String,
    pub new: String,
    pub advice: Option<Advice>,
    /// The path and the text of the committed baseline.
    pub baseline: Option<(String, std::sync::Arc<str>)>,
    /// Both sides as baselines, for `Format::Diff`.
    pub texts: Option<[String; 2]>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Style {
    /// List everything, however long.
    pub all: bool,
    pub colour: bool,
}

pub fn render(report: &Report, format: Format, style: Style) -> String {
    match format {
        Format::Text => text::render(report, style),
        Format::Json => json::render(report, style),
        Format::Diff => report
            .sections
            .iter()
            .filter_map(|section| {
                let [old, new] = section.texts.as_ref()?;
                Some(unified_diff([old, new], [&section.old, &section.new]))
            })
            .collect(),
        Format::Markdown => markdown::render(report),
        Format::Github => github::render(report),
        Format::Sarif => sarif::render(report),
        Format::Junit => junit::render(report),
        Format::Html => html::render(report),
    }
}

pub fn unified_diff([old, new]: [&str; 2], labels: [&str; 2]) -> String {
    // Past the deadline the diff is still right, only not the shortest.
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(2))
        .diff_lines(old, new);
    let [from, to] = labels.map(crate::model::text::printable);
    diff.unified_diff().header(&from, &to).to_string()
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.sections.iter().flat_map(|section| &section.comparison.findings)
    }

    pub fn verdict(&self) -> Verdict {
        let least = match self.subject {
            _ if !self.errors.is_empty() => Verdict::Inconclusive,
            // With only one input, nothing can be said to be unchanged.
            Subject::Program | Subject::Lint => Verdict::Compatible,
            Subject::Change | Subject::DropIn => Verdict::Unchanged,
        };
        Verdict::of(self.findings()).max(least)
    }

    pub fn exit_code(&self) -> u8 {
        if self.errors.is_empty() { self.verdict().exit_code() } else { 2 }
    }

    /// What follows the verdict on the closing line.
    fn summary(&self) -> String {
        let number = |test: &dyn Fn(&Finding) -> bool| {
            self.findings().filter(|finding| test(finding)).count()
        };
        let tallies = || self.sections.iter().flat_map(|section| &section.comparison.nodes);
        let sum = |part: fn(&NodeTally) -> usize| tallies().map(part).sum::<usize>();
        let phrase = |parts: &[(usize, &str)], joint: &str| {
            parts
                .iter()
                .filter(|(n, _)| *n > 0)
                .map(|(n, noun)| count(*n, noun))
                .collect::<Vec<_>>()
                .join(joint)
        };
        let levels = [
            (number(&|finding| finding.level == Level::Breaking), "break"),
            (number(&|finding| finding.level == Level::Violation), "violation"),
            (number(&|finding| finding.level == Level::Warning), "warning"),
            (self.errors.len(), "unreadable file"),
        ];
        let changes = [
            (
                phrase(
                    &[(sum(|t| t.removed), "export"), (sum(|t| t.is_gone.into()), "node")],
                    " and ",
                ),
                "removed",
            ),
            (phrase(&[(sum(|t| t.reversioned), "export")], ""), "re-versioned"),
            (
                phrase(
                    &[(sum(|t| t.added), "export"), (sum(|t| t.is_new.into()), "node")],
                    " and ",
                ),
                "added",
            ),
        ];
        let changes: Vec<String> = changes
            .iter()
            .filter(|(what, _)| !what.is_empty())
            .map(|(what, verb)| format!("{what} {verb}"))
            .collect();
        let outcome = match (self.subject, self.verdict()) {
            (Subject::Program, Verdict::Breaking) => "it will not run".to_owned(),
            (Subject::Program, Verdict::Compatible) => {
                let is_partial =
                    self.findings().any(|finding| finding.rule == Rule::DependencyNotChecked);
                if is_partial { "it will load, as far as could be checked" } else { "it will load" }
                    .to_owned()
            }
            (Subject::Lint, _) if self.findings().next().is_none() => {
                "nothing to report".to_owned()
            }
            _ if self.sections.len() > 1 => format!(
                "{} compared",
                count(self.sections.iter().filter(|s| !s.old.is_empty()).count(), "library")
            ),
            _ => String::new(),
        };
        let parts = [outcome, phrase(&levels, ", "), changes.join(", ")];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// The closing line without its `verdict:` label.
    pub fn conclusion(&self) -> String {
        let word = self.verdict().name();
        match self.summary() {
            summary if summary.is_empty() => word.to_owned(),
            summary => format!("{word} ({summary})"),
        }
    }
}

impl Section {
    /// Findings that share a heading.
    fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        let key = |finding: &Finding| (finding.rule, finding.level, finding.excuse.is_some());
        self.comparison.findings.chunk_by(move |a, b| key(a) == key(b))
    }

    /// What was compared and what was not.
    fn coverage(&self) -> Option<String> {
        let Comparison { compared, not_compared, .. } = &self.comparison;
        let parts: Vec<String> =
            [compared.join(", ")].into_iter().chain(not_compared.iter().cloned()).collect();
        (!compared.is_empty()).then(|| parts.join("; "))
    }

    fn next_step(&self) -> Option<String> {
        let advice = self.advice.as_ref()?;
        let version = advice.next_version.as_ref().map_or_else(
            || format!("a {} release", advice.bump.name()),
            |version| format!("{version} or later ({})", advice.bump.name()),
        );
        let soname = if advice.soname_must_change {
            "the soname must change"
        } else {
            "the soname can stay"
        };
        let node = advice
            .next_node
            .as_ref()
            .map(|node| format!("; new symbols go in {node}"))
            .unwrap_or_default();
        Some(format!("{version}; {soname}; libtool {}{node}", advice.libtool))
    }

    /// For each finding, a file and line: in the source if known, else in the baseline.
    fn locator<'a>(&'a self) -> impl Fn(&'a Finding) -> (&'a str, usize) {
        let lines = self.baseline.as_ref().map(|(path, text)| (path, LineIndex::new(text)));
        move |finding| match (&finding.location, &lines) {
            (Some(location), _) => (&*location.file, (location.line as usize).max(1)),
            (None, Some((path, lines))) => {
                let line = lines
                    .line_of(&finding.subject)
                    .or_else(|| lines.line_of(finding.node.as_ref()?));
                (path.as_str(), line.unwrap_or(1))
            }
            (None, None) => (self.new.as_str(), 1),
        }
    }
}

/// The level as a heading shows it.
fn level_word(finding: &Finding) -> &'static str {
    if finding.inconclusive { "inconclusive" } else { finding.level.name() }
}

fn sentence(finding: &Finding) -> String {
    format!("{} {}", readable(&finding.subject), finding.message)
}

/// The lines under a finding: what changed, how it is reached, and whom it hurts.
fn particulars(finding: &Finding, shown: usize) -> Vec<String> {
    let mut lines: Vec<String> =
        finding.details.iter().take(shown.saturating_mul(4)).cloned().collect();
    if finding.details.len() > lines.len() {
        lines.push(format!("and {} more", finding.details.len() - lines.len()));
    }
    let some_symbols = || {
        let names: Vec<String> =
            finding.symbols.iter().take(shown).map(|symbol| readable(symbol)).collect();
        match finding.symbols.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    };
    if !finding.path.is_empty() {
        lines.push(format!("via {}", finding.path.join(" -> ")));
        if finding.symbols.len() > 1 {
            lines.push(format!(
                "reached from {}: {}",
                count(finding.symbols.len(), "export"),
                some_symbols()
            ));
        } else {
            lines.push("reached from 1 export".to_owned());
        }
    } else if !finding.symbols.is_empty() {
        lines.push(format!("symbols: {}", some_symbols()));
    }
    let (profiles, programs): (Vec<&Use>, Vec<&Use>) =
        finding.used_by.iter().partition(|usage| usage.share.is_some());
    if !programs.is_empty() {
        lines.push(format!(
            "used by {}",
            some_of(&programs.iter().map(|usage| &usage.by).collect::<Vec<_>>(), shown)
        ));
    }
    lines.extend(profiles.iter().map(|Use { by, share, measure }| {
        format!(
            "seen in use: {:.1}% of the {} in {by}",
            share.unwrap_or(0.0),
            measure.unwrap_or("time")
        )
    }));
    lines.extend(finding.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(
        finding.excuse.iter().map(|excuse| format!("{}: {}", excuse.kind(), excuse.reason())),
    );
    lines
}

/// A finding in full, for formats that show each on its own.
fn paragraph(finding: &Finding) -> Vec<String> {
    let mut lines = vec![sentence(finding)];
    lines.extend(particulars(finding, 10));
    if finding.level > Level::Compatible {
        lines.push(format!("At run time: {}", finding.rule.describe().effect));
        lines.extend(format!("Repair: {}", finding.repair_text()).lines().map(str::to_owned));
    }
    lines.iter().map(|line| crate::model::text::printable(line).into_owned()).collect()
}

/// The different repairs of a group, the first few.
fn repairs(group: &[Finding], shown: usize) -> Vec<&str> {
    let mut first_seen = BTreeMap::new();
    for (position, finding) in group.iter().enumerate() {
        first_seen.entry(finding.repair_text()).or_insert(position);
    }
    let mut repairs: Vec<&str> = first_seen.keys().copied().collect();
    // They are sorted, so one that only adds to another comes right after it.
    repairs.dedup_by(|longer, shorter| {
        longer.starts_with(*shorter) && {
            *shorter = *longer;
            true
        }
    });
    repairs.sort_by_key(|repair| first_seen[repair]);
    repairs.truncate(shown);
    repairs
}
