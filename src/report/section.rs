//! One library's part of a report.

use std::sync::Arc;

use super::wording;
use crate::baseline::LineIndex;
use crate::finding::{Comparison, Finding};
use crate::release::advice::Advice;

#[derive(Default)]
pub struct Section {
    pub comparison: Comparison,
    /// What the user calls each side; empty if there is none.
    pub old: String,
    pub new: String,
    pub advice: Option<Advice>,
    pub baseline: Option<BaselineFile>,
    pub texts: Option<BaselineTexts>,
}

/// The committed baseline, into which annotations point.
pub struct BaselineFile {
    pub path: String,
    pub text: Arc<str>,
}

/// Both sides as baselines, for `Format::Diff`.
pub struct BaselineTexts {
    pub old: String,
    pub new: String,
}

impl Section {
    pub fn findings(&self) -> &[Finding] {
        &self.comparison.findings
    }

    /// Findings that share a heading.
    pub(super) fn groups(&self) -> impl Iterator<Item = &[Finding]> {
        self.findings().chunk_by(|a, b| {
            a.rule == b.rule && a.level == b.level && a.exemption.is_some() == b.exemption.is_some()
        })
    }

    pub(super) fn coverage(&self) -> Option<String> {
        wording::coverage(&self.comparison.coverage)
    }

    pub(super) fn next_step(&self) -> Option<String> {
        self.advice.as_ref().map(wording::next_step)
    }

    pub(super) fn notes(&self) -> Vec<String> {
        self.comparison.observations.iter().map(wording::observation).collect()
    }

    /// What is said of the library apart from its findings, each after a label.
    pub(super) fn labelled_facts(&self, notes_shown: usize) -> Vec<(&'static str, String)> {
        let mut facts = Vec::new();
        if let Some(coverage) = self.coverage() {
            facts.push(("Compared", coverage));
        }
        if let Some(next_step) = self.next_step() {
            facts.push(("Next", next_step));
        }
        for note in self.notes().into_iter().take(notes_shown) {
            facts.push(("Note", note));
        }
        facts
    }
}

/// Finds a file and a line for each finding of a section, for formats that annotate files.
pub struct Locator<'a> {
    section: &'a Section,
    baseline_lines: LineIndex<'a>,
}

pub struct FileLine<'a> {
    pub file: &'a str,
    pub line: usize,
}

impl<'a> Locator<'a> {
    pub fn new(section: &'a Section) -> Self {
        let text = section.baseline.as_ref().map_or("", |baseline| &baseline.text);
        Self { section, baseline_lines: LineIndex::new(text) }
    }

    /// In the source if that is known, or else in the baseline.
    pub fn locate(&self, finding: &'a Finding) -> FileLine<'a> {
        if let Some(location) = &finding.location {
            return FileLine { file: &location.file, line: (location.line as usize).max(1) };
        }
        let Some(baseline) = &self.section.baseline else {
            return FileLine { file: &self.section.new, line: 1 };
        };
        let own_line = self.baseline_lines.line_of(finding.subject.key());
        let line = own_line.or_else(|| self.baseline_lines.line_of(finding.node.as_ref()?));
        FileLine { file: &baseline.path, line: line.unwrap_or(1) }
    }
}
