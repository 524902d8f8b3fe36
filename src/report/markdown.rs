//! A pull-request comment: the verdict first, details folded, and short enough for GitHub.

use std::cmp::Reverse;

use super::conclusion::conclusion;
use super::overview::{Overview, Row};
use super::section::groups;
use super::wording::{GroupNotes, facts, level_word, passed_over, repairs, sentence, sign};
use super::{Report, Section};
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
    let overview = Overview::of(report, false);
    let ending = ending(report, &overview);
    let room = MOST_BYTES.saturating_sub(ending.len());
    let mut sections: Vec<&Section> = report.sections.iter().collect();
    sections.sort_by_key(|section| Reverse(section.comparison.verdict()));

    let mut left_out = 0;
    if !overview.shared.is_empty() {
        // These must not crowd out what each library has for itself.
        left_out += append("\n### In many libraries\n", &overview.shared, room / 4, &mut out);
    }
    for section in sections {
        if let Some(findings) = overview.own_findings(section) {
            left_out += append(&heading(section), &findings, room, &mut out);
        }
    }
    if left_out > 0 {
        let findings = pluralize(left_out, "finding");
        out += &format!("\n{findings} left out here; the text, JSON and HTML reports have all.\n");
    }
    out + &ending
}

/// The table of libraries, which takes its room before any detail does.
fn ending(report: &Report, overview: &Overview) -> String {
    let mut out = table(overview.shown_rows());
    let mut others = overview.quiet_libraries();
    if out.len() > MOST_BYTES / 2 {
        out = table(overview.failures());
        let passing = overview.rows.len() - overview.failures().count();
        others = Some(format!("{} passed", pluralize(passing, "more library")));
    }
    if out.len() > MOST_BYTES / 2 {
        // Even past GitHub's limit, no failure goes unnamed.
        let failures = overview.failures();
        let names =
            failures.map(|row| escape(&row.section.map_or(row.name.clone(), Section::title)));
        out = format!("\nFailed: {}\n", Vec::from_iter(names).join(", "));
    }
    out.extend(others.map(|others| format!("\n{others}.\n")));
    for files in passed_over(&report.passed_over, false) {
        out += &format!("\nPassed over: {}\n", escape(&files));
    }
    out
}

fn table<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> String {
    let mut out = String::new();
    for row in rows {
        let (name, findings) = (escape(&row.name), escape(&row.findings));
        out +=
            &format!("| {} | {name} | {} | {findings} |\n", row.verdict_word(), row.types_word());
    }
    if out.is_empty() {
        return out;
    }
    format!("\n| result | library | types | findings |\n|---|---|---|---|\n{out}")
}

/// Returns how many of the findings there was no room for, if `out` is to stay within `room` bytes.
fn append(heading: &str, findings: &[Finding], room: usize, out: &mut String) -> usize {
    let mut left_out = findings.len();
    if out.len() + heading.len() <= room {
        out.push_str(heading);
        for group in groups(findings) {
            left_out -= append_what_fits(group, room, out);
        }
    }
    left_out
}

fn heading(section: &Section) -> String {
    let mut out = format!("\n### {}\n\n", escape(&section.title()));
    for (label, text) in section.labelled_facts(NOTES_SHOWN) {
        out += &format!("- {label}: {}\n", escape(&text));
    }
    out
}

/// Returns how many of the findings there was room for.
fn append_what_fits(group: &[Finding], room: usize, out: &mut String) -> usize {
    for most in FINDINGS_SHOWN {
        let shown = most.min(group.len());
        let text = folded_group(&group[..shown], group.len());
        if out.len() + text.len() <= room {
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
