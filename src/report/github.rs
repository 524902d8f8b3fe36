//! Workflow commands, which GitHub Actions shows as annotations.

use std::fmt::Write;

use super::Report;
use super::wording::paragraph;
use crate::finding::{Level, Verdict};

/// GitHub shows only a few annotations for each step, so the worst must come first.
const ANNOTATIONS: usize = 50;

pub fn render(report: &Report) -> String {
    let mut annotations = Vec::new();
    for section in &report.sections {
        let locate = section.locator();
        let notable = section
            .comparison
            .findings
            .iter()
            .filter(|f| f.level > Level::Compatible || f.excuse.is_some());
        for finding in notable.take(ANNOTATIONS) {
            let verdict = Verdict::of_finding(finding);
            let command = match finding.level {
                _ if verdict > Verdict::Compatible => "error",
                Level::Warning => "warning",
                _ => "notice",
            };
            let (file, line) = locate(finding);
            let title = format!("{} in {}", finding.rule.name(), section.comparison.library);
            let message = data(&paragraph(finding).join("\n"));
            let text = format!(
                "::{command} file={},line={line},title={}::{message}\n",
                property(file),
                property(&title)
            );
            annotations.push((std::cmp::Reverse((verdict, finding.level)), text));
        }
    }
    annotations.sort_by_key(|(rank, _)| *rank);
    let mut out: String = annotations.into_iter().take(ANNOTATIONS).map(|(_, text)| text).collect();
    for error in &report.errors {
        let _ = writeln!(out, "::error::{}", data(&error.to_string()));
    }
    out + "verdict: " + &report.conclusion() + "\n"
}

/// The runner also acts on `##[command]` anywhere in a line.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(&crate::text::printable(text)).replace(':', "%3A").replace(',', "%2C")
}
