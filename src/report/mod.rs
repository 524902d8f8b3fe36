//! Results as text, in each format. Every renderer returns a string and escapes what users wrote.

mod conclusion;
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
mod wording;

use clap::ValueEnum;
pub use wording::{no_types, remark};

use crate::baseline::LineIndex;
use crate::error::Error;
use crate::finding::{Comparison, Finding, Verdict};
use crate::release::advice::{Advice, Bump};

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
    pub kind: ReportKind,
}

/// What a report is about, which decides how its verdict is put.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ReportKind {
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
    pub baseline: Option<BaselineFile>,
    pub texts: Option<BaselineTexts>,
}

/// The committed baseline, into which annotations point.
pub struct BaselineFile {
    pub path: String,
    pub text: std::sync::Arc<str>,
}

/// Both sides as baselines, for `Format::Diff`.
pub struct BaselineTexts {
    pub old: String,
    pub new: String,
}

/// The exit status for bad arguments or input.
pub const ERROR_EXIT_CODE: u8 = 2;

impl Style {
    /// How many of a list to show.
    fn limit(self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }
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
                let BaselineTexts { old, new } = section.texts.as_ref()?;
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
    let [from, to] = labels.map(crate::text::printable);
    diff.unified_diff().header(&from, &to).to_string()
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.sections.iter().flat_map(|section| &section.comparison.findings)
    }

    pub fn verdict(&self) -> Verdict {
        let least = match self.kind {
            _ if !self.errors.is_empty() => Verdict::Inconclusive,
            // With only one input, nothing can be said to be unchanged.
            ReportKind::Program | ReportKind::Lint => Verdict::Compatible,
            ReportKind::Change | ReportKind::DropIn => Verdict::Unchanged,
        };
        Verdict::of(self.findings()).max(least)
    }

    pub fn exit_code(&self) -> u8 {
        if self.errors.is_empty() { self.verdict().exit_code() } else { 2 }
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
        let soname = match advice.bump {
            _ if advice.soname_must_change => "the soname must change",
            Bump::Major => "no further change of soname is needed",
            _ => "the soname can stay",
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
        let lines =
            self.baseline.as_ref().map(|BaselineFile { path, text }| (path, LineIndex::new(text)));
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
