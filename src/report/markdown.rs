//! A pull-request comment: the verdict first, details folded, and short enough for GitHub.

use std::fmt::Write;

use super::wording::{level_word, particulars, repairs, sentence};
use super::{Report, Section};
use crate::finding::{Finding, Level};
use crate::text::{pluralize, printable, shortened};

/// GitHub refuses a comment of more than 65,536 characters.
const BYTES: usize = 60_000;
const LINE_CHARS: usize = 400;
const FINDINGS_SHOWN: usize = 50;

pub fn render(report: &Report) -> String {
    let mut out = format!("## symgate: {}\n", escape(&report.conclusion()));
    let mut left_out = 0;
    for error in report.errors.iter().take(10) {
        let _ = write!(out, "\nCould not read: {}\n", escape(&error.to_string()));
    }
    let mut sections: Vec<&Section> = report.sections.iter().collect();
    sections
        .retain(|section| report.sections.len() <= 8 || !section.comparison.findings.is_empty());
    sections.sort_by_key(|section| {
        std::cmp::Reverse(crate::finding::Verdict::of(&section.comparison.findings))
    });
    for section in sections {
        let heading = heading(section);
        if out.len() + heading.len() > BYTES {
            left_out += section.comparison.findings.len();
            continue;
        }
        out += &heading;
        for group in section.groups() {
            let sizes = [FINDINGS_SHOWN, 10, 1].map(|size| size.min(group.len()));
            let fitting = sizes
                .into_iter()
                .map(|size| (size, fold(group, size)))
                .find(|(_, text)| out.len() + text.len() <= BYTES);
            let (shown, text) = fitting.unwrap_or_default();
            left_out += group.len() - shown;
            out += &text;
        }
    }
    if left_out > 0 {
        let _ = write!(
            out,
            "\n{} left out here; the text, JSON and HTML reports have all.\n",
            pluralize(left_out, "finding")
        );
    }
    out
}

fn heading(section: &Section) -> String {
    let mut out = format!("\n### {}\n\n", escape(&section.comparison.library));
    let notes = section.comparison.notes.iter().take(5).map(|note| ("Note", Some(note.clone())));
    for (label, text) in
        [("Compared", section.coverage()), ("Next", section.next_step())].into_iter().chain(notes)
    {
        out.extend(text.map(|text| format!("- {label}: {}\n", escape(&text))));
    }
    out
}

fn fold(group: &[Finding], shown: usize) -> String {
    let (first, rule) = (&group[0], group[0].rule.describe());
    let excuse =
        first.excuse.as_ref().map(|excuse| format!(", {}", excuse.kind())).unwrap_or_default();
    let mut out = format!(
        "\n<details><summary><b>{}{excuse}</b>: {} ({}) <code>{}</code></summary>\n\n",
        level_word(first),
        rule.summary,
        group.len(),
        rule.name
    );
    let lines = group[..shown].iter().flat_map(|finding| {
        let head = format!("{} {}", rule.sign, sentence(finding));
        [head]
            .into_iter()
            .chain(particulars(finding, 5).into_iter().map(|line| format!("    {line}")))
    });
    out += &code_block("diff", lines);
    if first.level > Level::Compatible {
        let _ = write!(out, "\n**At run time:** {}\n", escape(rule.effect));
        for repair in repairs(&group[..shown], 2) {
            let mut lines = repair.lines();
            let _ = write!(out, "\n**Repair:** {}\n", escape(lines.next().unwrap_or_default()));
            if repair.contains('\n') {
                out += &code_block("", lines.map(str::to_owned));
            }
        }
    }
    out + "\n</details>\n"
}

/// Within a fence longer than any run of backticks in them, lines are text and nothing else.
fn code_block(language: &str, lines: impl Iterator<Item = String>) -> String {
    let body: String =
        lines.map(|line| printable(&shortened(&line, LINE_CHARS)).into_owned() + "\n").collect();
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

/// Text outside a code block, with nothing that Markdown, HTML or GitHub would act on.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    let text = printable(text);
    let text = shortened(&text, 2 * LINE_CHARS);
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let is_inside_word =
            || previous.is_alphanumeric() && text[at + 1..].starts_with(char::is_alphanumeric);
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '_' if is_inside_word() => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => {
                out.extend(['\\', c])
            }
            // An empty comment keeps GitHub from taking it for a mention.
            '@' if !previous.is_alphanumeric() && previous != '@' => out.push_str("@<!---->"),
            _ => out.push(c),
        }
        previous = c;
    }
    out
}
