//! One library's part of a report.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::wording;
use crate::baseline::LineIndex;
use crate::finding::{Compared, Comparison, Coverage, Finding, Gap, Verdict};
use crate::release::advice::Advice;
use crate::text::{join, printable};

/// How many names a line of the account has without `--all`.
pub const NAMES_IN_ACCOUNT: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Section {
    pub comparison: Comparison,
    /// What the user calls each side; empty if there is none.
    pub old: String,
    pub new: String,
    /// What `{target}` stood for.
    pub target: Option<String>,
    /// The name of the Debian or RPM package that it is in.
    pub package: Option<String>,
    pub is_plugin: bool,
    pub advice: Option<Advice>,
    #[serde(skip)]
    pub baseline: Option<BaselineFile>,
    pub texts: Option<BaselineTexts>,
    /// The files that it names, from the top of the repository. `None` if there is no repository.
    pub repository_paths: Option<FxHashMap<String, String>>,
}

/// The committed baseline, into which annotations point.
pub struct BaselineFile {
    pub path: String,
    pub text: Arc<str>,
}

/// Both sides as baselines, for `Format::Diff`.
#[derive(Serialize, Deserialize)]
pub struct BaselineTexts {
    /// For `old` and `new`.
    pub labels: [String; 2],
    pub old: String,
    pub new: String,
}

impl Section {
    pub fn findings(&self) -> &[Finding] {
        &self.comparison.findings
    }

    /// The library, with its target if it has one.
    pub(super) fn title(&self) -> String {
        match &self.target {
            Some(target) => format!("{} for {target}", self.comparison.library),
            None => self.comparison.library.clone(),
        }
    }

    /// With its package, and whether it is a plugin.
    pub(super) fn full_title(&self) -> String {
        match (self.is_plugin, &self.package) {
            (true, Some(package)) => format!("{} (plugin in {package})", self.title()),
            (true, None) => format!("{} (plugin)", self.title()),
            (false, Some(package)) => format!("{} ({package})", self.title()),
            (false, None) => self.title(),
        }
    }

    /// One about the settings has none.
    pub(super) fn has_sides(&self) -> bool {
        !self.old.is_empty() || !self.new.is_empty()
    }

    /// What was compared, then what is private, then what was not seen, each after its label.
    pub(super) fn account(&self, is_whole: bool) -> Vec<(&'static str, String)> {
        let Coverage { compared, gaps } = &self.comparison.coverage;
        let mut lines = Vec::new();
        if !compared.is_empty() {
            lines.push(("compared", join(compared, wording::compared, ", ")));
        }
        for what in compared {
            if is_whole && let Compared::Definitions { types } = what {
                lines.push(("compared types", types.join(", ")));
            }
        }
        let shown = if is_whole { usize::MAX } else { NAMES_IN_ACCOUNT };
        let (private, unseen): (Vec<&Gap>, Vec<&Gap>) =
            gaps.iter().partition(|gap| gap.is_private());
        for gap in private.into_iter().chain(unseen) {
            lines.push((wording::gap_label(gap), wording::gap(gap, shown)));
        }
        lines
    }

    /// The same in short, as one text.
    pub(super) fn account_text(&self) -> String {
        let lines = self.account(false);
        join(&lines, |(label, text)| format!("{label}: {}", printable(text)), "\n")
    }

    /// The gaps for which evidence is lacking, in words.
    pub(super) fn not_seen(&self) -> Vec<String> {
        let unseen = self.comparison.coverage.gaps.iter().filter(|gap| !gap.is_private());
        unseen.map(|gap| wording::gap(gap, NAMES_IN_ACCOUNT)).collect()
    }

    /// What could not be compared may hold a break, which any advice would then contradict.
    pub(super) fn advice(&self) -> Option<&Advice> {
        if self.comparison.verdict() == Verdict::Inconclusive { None } else { self.advice.as_ref() }
    }

    pub(super) fn next_step(&self) -> Option<String> {
        let advice = self.advice()?;
        if self.old.is_empty() || self.new.is_empty() {
            // A library that came or went has no soname or node to advise on.
            return Some(wording::next_release(advice));
        }
        Some(wording::next_step(advice, self.comparison.verdict()))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        self.comparison.observations.iter().map(wording::observation).collect()
    }

    /// What is said of the library apart from its findings, each after a label.
    pub(super) fn labelled_facts(&self, notes_shown: usize) -> Vec<(&'static str, String)> {
        let mut facts = self.account(false);
        if let Some(next_step) = self.next_step() {
            facts.push(("next", next_step));
        }
        for note in self.notes().into_iter().take(notes_shown) {
            facts.push(("note", note));
        }
        facts
    }
}

/// Findings that share a heading.
pub(super) fn groups(findings: &[Finding]) -> impl Iterator<Item = &[Finding]> {
    findings.chunk_by(|a, b| {
        a.rule == b.rule && a.level == b.level && a.exemption.is_some() == b.exemption.is_some()
    })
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

    /// In the source if the repository has that, or else in the baseline.
    pub fn locate(&self, finding: &'a Finding) -> FileLine<'a> {
        let baseline = self.section.baseline.as_ref();
        if let Some(location) = &finding.location {
            let line = (location.line as usize).max(1);
            if let Some(file) = self.path_of(&location.file) {
                return FileLine { file, line };
            }
            if baseline.is_none() {
                return FileLine { file: &location.file, line };
            }
        }
        let own_line = self.baseline_lines.line_of(finding.subject.key());
        let line = own_line.or_else(|| self.baseline_lines.line_of(finding.node.as_ref()?));
        let file = baseline.map_or(&self.section.new, |baseline| &baseline.path);
        FileLine { file: self.path_of(file).unwrap_or(file), line: line.unwrap_or(1) }
    }

    fn path_of(&self, file: &'a str) -> Option<&'a str> {
        match &self.section.repository_paths {
            Some(paths) => paths.get(file).map(String::as_str),
            None => Some(file),
        }
    }
}
