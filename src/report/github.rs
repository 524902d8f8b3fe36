//! Workflow commands, which GitHub Actions shows as annotations.

use std::cmp::Reverse;

use super::Report;
use super::conclusion::conclusion;
use super::overview::Overview;
use super::section::{FileLine, Locator};
use super::wording::paragraph;
use crate::finding::{Finding, Level, Rule};
use crate::text::{printable, shortened};

/// GitHub shows this many errors, warnings and notices each for a step, so the worst come first.
const MOST_OF_A_KIND: usize = 10;
const MESSAGE_CHARACTERS: usize = 4_000;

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
        for finding in section.findings() {
            if finding.is_notable() || finding.rule == Rule::SettingsLoosened {
                annotations.push(Annotation { finding, library, place: locator.locate(finding) });
            }
        }
    }
    // A loosened setting may be why nothing else is shown.
    annotations.sort_by_key(|Annotation { finding, .. }| {
        Reverse((finding.rule == Rule::SettingsLoosened, finding.verdict(), finding.level))
    });

    let mut out = String::new();
    for error in report.errors.iter().take(MOST_OF_A_KIND) {
        out += &format!("::error::{}\n", escape_data(&error.to_string()));
    }
    for (name, taken) in [("error", report.errors.len()), ("warning", 0), ("notice", 0)] {
        let of_kind = annotations.iter().filter(|annotation| kind(annotation.finding) == name);
        out.extend(of_kind.take(MOST_OF_A_KIND.saturating_sub(taken)).map(command));
    }
    for row in Overview::of(report, true).failures() {
        out += &format!("{}: {}\n", row.verdict_word(), printable(&row.name));
    }
    out + &format!("verdict: {}\n", conclusion(report))
}

fn kind(finding: &Finding) -> &'static str {
    if !finding.verdict().passes() {
        "error"
    } else if finding.level == Level::Warning || finding.rule == Rule::SettingsLoosened {
        "warning"
    } else {
        "notice"
    }
}

fn command(Annotation { finding, library, place }: &Annotation) -> String {
    let name = kind(finding);
    let message = escape_data(&shortened(&paragraph(finding).join("\n"), MESSAGE_CHARACTERS));
    let title = escape_property(&format!("{} in {library}", finding.rule.name()));
    if place.file.is_empty() {
        return format!("::{name} title={title}::{message}\n");
    }
    let file = escape_property(place.file);
    format!("::{name} file={file},line={},title={title}::{message}\n", place.line)
}

/// The runner also acts on `##[command]` anywhere in a line.
fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace("##[", "## [")
}

fn escape_property(text: &str) -> String {
    escape_data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
