//! Workflow commands, which GitHub Actions shows as annotations.

use std::cmp::Reverse;

use super::Report;
use super::conclusion::conclusion;
use super::section::{FileLine, Locator};
use super::wording::paragraph;
use crate::finding::{Finding, Level};
use crate::text::printable;

/// GitHub shows only a few annotations for each step, so the worst must come first.
const MOST_ANNOTATIONS: usize = 50;

struct Annotation<'a> {
    finding: &'a Finding,
    library: &'a str,
    place: FileLine<'a>,
}

pub fn render(report: &Report) -> String {
    let mut annotations = Vec::new();
    for section in &report.sections {
        let locator = Locator::new(section);
        let library = &section.comparison.library;
        let notable = section.findings().iter().filter(|finding| finding.is_notable());
        for finding in notable.take(MOST_ANNOTATIONS) {
            annotations.push(Annotation { finding, library, place: locator.locate(finding) });
        }
    }
    annotations
        .sort_by_key(|Annotation { finding, .. }| Reverse((finding.verdict(), finding.level)));

    let mut out: String = annotations.iter().take(MOST_ANNOTATIONS).map(command).collect();
    for error in &report.errors {
        out += &format!("::error::{}\n", escape_data(&error.to_string()));
    }
    out + &format!("verdict: {}\n", conclusion(report))
}

fn command(Annotation { finding, library, place }: &Annotation) -> String {
    let name = if !finding.verdict().passes() {
        "error"
    } else if finding.level == Level::Warning {
        "warning"
    } else {
        "notice"
    };
    let file = escape_property(place.file);
    let title = escape_property(&format!("{} in {library}", finding.rule.name()));
    let message = escape_data(&paragraph(finding).join("\n"));
    format!("::{name} file={file},line={},title={title}::{message}\n", place.line)
}

/// The runner also acts on `##[command]` anywhere in a line.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "## [")
}

fn escape_property(text: &str) -> String {
    escape_data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
