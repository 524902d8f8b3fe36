//! A pull-request comment: the verdict first, details folded, and short enough for GitHub.

use std::cmp::Reverse;

use super::conclusion::conclusion;
use super::wording::{GroupNotes, facts, level_word, repairs, sentence, sign};
use super::{MOST_LIBRARIES_IN_FULL, Report, Section};
use crate::finding::{Finding, Level};
use crate::text::{pluralize, printable, shortened};

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;
const LINE_CHARACTERS: usize = 400;
/// How many findings of a group are shown: the first of these numbers that there is room for.
const FINDINGS_SHOWN: [usize; 3] = [50, 10, 1];
const ERRORS_SHOWN: usize = 10;
const NOTES_SHOWN: usize = 5;
const NAMES_SHOWN: usize = 5;
const REPAIRS_SHOWN: usize = 2;

pub fn render(report: &Report) -> String {
    let mut out = format!("## symgate: {}\n", escape(&conclusion(report)));
    for error in report.errors.iter().take(ERRORS_SHOWN) {
        out += &format!("\nCould not read: {}\n", escape(&error.to_string()));
    }
    let mut sections: Vec<&Section> = report.sections.iter().collect();
    if sections.len() > MOST_LIBRARIES_IN_FULL {
        sections.retain(|section| !section.findings().is_empty());
    }
    sections.sort_by_key(|section| Reverse(section.comparison.verdict()));

    let mut left_out = report.findings().count();
    for section in sections {
        let heading = heading(section);
        if out.len() + heading.len() > MOST_BYTES {
            continue;
        }
        out += &heading;
        for group in section.groups() {
            left_out -= append_what_fits(group, &mut out);
        }
    }
    if left_out > 0 {
        let findings = pluralize(left_out, "finding");
        out += &format!("\n{findings} left out here; the text, JSON and HTML reports have all.\n");
    }
    out
}

fn heading(section: &Section) -> String {
    let mut out = format!("\n### {}\n\n", escape(&section.title()));
    for (label, text) in section.labelled_facts(NOTES_SHOWN) {
        out += &format!("- {label}: {}\n", escape(&text));
    }
    out
}

/// Returns how many of the findings there was room for.
fn append_what_fits(group: &[Finding], out: &mut String) -> usize {
    for most in FINDINGS_SHOWN {
        let shown = most.min(group.len());
        let text = folded_group(&group[..shown], group.len());
        if out.len() + text.len() <= MOST_BYTES {
            out.push_str(&text);
            return shown;
        }
    }
    0
}

fn folded_group(shown: &[Finding], total: usize) -> String {
    let first = &shown[0];
    let rule = first.rule.describe();
    let mut level = level_word(first).to_owned();
    if let Some(exemption) = &first.exemption {
        level += &format!(", {}", exemption.name());
    }
    let mut out = format!(
        "\n<details><summary><b>{level}</b>: {} ({total}) <code>{}</code></summary>\n\n",
        rule.summary, rule.name
    );

    let notes = GroupNotes::of(shown);
    let mut lines = Vec::new();
    for finding in shown {
        lines.push(format!("{} {}", sign(finding.rule), sentence(finding)));
        for line in [facts(finding, NAMES_SHOWN), notes.only_of(finding)].concat() {
            lines.push(format!("    {line}"));
        }
    }
    for note in notes.shared(NAMES_SHOWN) {
        lines.push(format!("= {note}"));
    }
    out += &code_block("diff", &lines.iter().map(String::as_str).collect::<Vec<&str>>());

    if first.level > Level::Compatible {
        out += &format!("\n**At run time:** {}\n", escape(rule.effect));
        for repair in repairs(shown, REPAIRS_SHOWN) {
            let lines: Vec<&str> = repair.lines().collect();
            let Some((opening, code)) = lines.split_first() else { continue };
            out += &format!("\n**Repair:** {}\n", escape(opening));
            if !code.is_empty() {
                out += &code_block("", code);
            }
        }
    }
    out + "\n</details>\n"
}

/// Within a fence longer than any run of backticks in them, lines are text and nothing else.
fn code_block(language: &str, lines: &[&str]) -> String {
    let mut body = String::new();
    for line in lines {
        body += &printable(&shortened(line, LINE_CHARACTERS));
        body += "\n";
    }
    let longest_run = body.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

/// Text outside a code block, with nothing that Markdown, HTML or GitHub would act on.
pub fn escape(text: &str) -> String {
    let text = printable(text);
    let text = shortened(&text, 2 * LINE_CHARACTERS);
    let mut out = String::new();
    let mut previous = ' ';
    for (position, character) in text.char_indices() {
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            // Inside a word it starts no emphasis.
            '_' if previous.is_alphanumeric()
                && text[position + 1..].starts_with(char::is_alphanumeric) =>
            {
                out.push(character);
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '!' => {
                out.extend(['\\', character])
            }
            // An empty comment keeps GitHub from taking it for a mention.
            '@' if !previous.is_alphanumeric() && previous != '@' => out.push_str("@<!---->"),
            _ => out.push(character),
        }
        previous = character;
    }
    out
}
