//! The result of a comparison or a check, as values and as text.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::finding::Finding;
use crate::error::Error;
use crate::finding::Verdict;
use crate::gate::Observer;
use crate::report::{self, Style, wording};

/// What [`compare`](crate::compare()) or [`Gate::report`](crate::Gate::report) found. It displays
/// as the text report.
#[non_exhaustive]
pub struct Report {
    inner: report::Report,
    warnings: Vec<String>,
}

/// The formats of a report, as `--format` names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people, without colour.
    Text,
    /// For programs, with each subject and change in its parts.
    Json,
    /// The unified diff of the two sides as baselines.
    Diff,
    /// A pull-request comment.
    Markdown,
    /// GitHub Actions annotations.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// JUnit XML.
    Junit,
    /// One self-contained page.
    Html,
}

/// The report as the `symgate` command writes it. As there, long lists are cut short;
/// [`Report::findings`] has them whole.
pub fn render(report: &Report, format: Format) -> String {
    let format = match format {
        Format::Text => report::Format::Text,
        Format::Json => report::Format::Json,
        Format::Diff => report::Format::Diff,
        Format::Markdown => report::Format::Markdown,
        Format::Github => report::Format::Github,
        Format::Sarif => report::Format::Sarif,
        Format::Junit => report::Format::Junit,
        Format::Html => report::Format::Html,
    };
    report::render(&report.inner, format, Style::default())
}

impl Report {
    pub(super) fn new(inner: report::Report, warnings: Warnings) -> Self {
        Self { inner, warnings: warnings.0.into_inner().unwrap_or_else(PoisonError::into_inner) }
    }

    /// What the findings come to. With any [errors](Report::errors), it is inconclusive at best.
    pub fn verdict(&self) -> Verdict {
        self.inner.verdict()
    }

    /// The exit status of `symgate` for this report: that of its verdict, or 2 if it has
    /// [errors](Report::errors).
    pub fn exit_code(&self) -> u8 {
        self.inner.exit_code()
    }

    /// Whether types were compared for every library. Without debug info they are not, and the
    /// verdict is about symbols alone.
    pub fn covers_types(&self) -> bool {
        let sections = &self.inner.sections;
        !sections.is_empty()
            && sections.iter().all(|section| section.comparison.coverage.includes_types())
    }

    /// Library by library, and the worst of each first.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.inner.sections.iter().flat_map(|section| {
            let library = &section.comparison.library;
            section.findings().iter().map(|finding| Finding::new(library, finding))
        })
    }

    /// What the verdict does not cover, such as types where there is no debug info. Each is a
    /// line of text that starts with its library's name.
    pub fn not_compared(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for section in &self.inner.sections {
            for gap in &section.comparison.coverage.gaps {
                let text = wording::gap(gap, report::NAMES_IN_ACCOUNT);
                lines.push(format!("{}: {text}", section.comparison.library));
            }
        }
        lines
    }

    /// The files of a folder or a package that could not be read, while others could.
    pub fn errors(&self) -> &[Error] {
        &self.inner.errors
    }

    /// What was ignored in the files that the settings name, such as an unknown key of a
    /// suppression file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render(self, Format::Text))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let findings: Vec<Finding> = self.findings().collect();
        let mut fields = f.debug_struct("Report");
        fields
            .field("verdict", &self.verdict())
            .field("findings", &findings)
            .finish_non_exhaustive()
    }
}

/// Keeps for the report what the command would print on its way.
#[derive(Default)]
pub(super) struct Warnings(Mutex<Vec<String>>);

impl Observer for Warnings {
    fn warning(&self, text: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(text.to_owned());
    }
}
