//! Results as text, in each format. Every sentence about a finding is in `wording`. A renderer
//! returns a string, and escapes what users wrote.

mod conclusion;
pub mod dump;
pub mod explain;
mod export;
mod github;
pub mod history;
mod html;
pub mod json;
mod junit;
mod markdown;
pub mod needs;
pub mod notes;
mod overview;
mod sarif;
mod section;
mod targets;
pub mod text;
pub mod topics;
pub mod usage;
pub mod wording;
pub mod workflow;

use std::time::Duration;

pub use section::{BaselineFile, BaselineTexts, NAMES_IN_ACCOUNT, Section};

use crate::error::Error;
use crate::finding::{Finding, Verdict, verdict_of};
use crate::model::{PassedOver, SettingUse};
use crate::policy;
use crate::text::printable;

/// The exit status for bad arguments or input.
pub const ERROR_EXIT_CODE: u8 = 2;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    pub passed_over: Vec<PassedOver>,
    pub kind: ReportKind,
    /// If it is only one part of a comparison.
    pub shard: Option<json::ShardEntry>,
}

/// What a report is about, which decides how its verdict is put.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ReportKind {
    /// The change from OLD to NEW.
    #[default]
    Change,
    /// Whether NEW can stand in for OLD.
    DropIn,
    /// One binary by itself.
    Lint,
    /// Whether a program loads.
    Program,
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
        Format::Diff => baseline_diffs(report),
        Format::Markdown => markdown::render(report),
        Format::Github => github::render(report),
        Format::Sarif => sarif::render(report),
        Format::Junit => junit::render(report),
        Format::Html => html::render(report),
    }
}

fn baseline_diffs(report: &Report) -> String {
    let mut out = String::new();
    for section in &report.sections {
        if let Some(texts) = &section.texts {
            out += &unified_diff(&texts.labels[0], &texts.old, &texts.labels[1], &texts.new);
        }
    }
    out
}

pub fn unified_diff(old_label: &str, old_text: &str, new_label: &str, new_text: &str) -> String {
    // Past the deadline the diff is still right, only not the shortest.
    let diff = similar::TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(old_text, new_text);
    diff.unified_diff().header(&printable(old_label), &printable(new_label)).to_string()
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.sections.iter().flat_map(Section::findings)
    }

    /// Shows the findings of one edit as one. Nothing may be added or decided afterwards.
    pub fn fold_repeats(&mut self) {
        for section in &mut self.sections {
            policy::fold_repeats(&mut section.comparison.findings);
        }
    }

    /// Shows each finding once for the sections from `first` on, which are one library's targets.
    pub fn fold_targets(&mut self, first: usize) {
        targets::fold(&mut self.sections[first..]);
    }

    /// What the settings matched in each library.
    pub fn setting_uses(&self) -> impl Iterator<Item = &SettingUse> {
        self.sections.iter().flat_map(|section| &section.comparison.settings)
    }

    pub fn verdict(&self) -> Verdict {
        let least = match self.kind {
            _ if !self.errors.is_empty() => Verdict::Inconclusive,
            // With only one input, nothing can be said to be unchanged.
            ReportKind::Program | ReportKind::Lint => Verdict::Compatible,
            ReportKind::Change | ReportKind::DropIn => Verdict::Unchanged,
        };
        verdict_of(self.findings()).max(least)
    }

    pub fn exit_code(&self) -> u8 {
        if self.errors.is_empty() { self.verdict().exit_code() } else { ERROR_EXIT_CODE }
    }
}

impl Style {
    /// How many of a list to show.
    fn limit(self, usual: usize) -> usize {
        if self.all { usize::MAX } else { usual }
    }
}
