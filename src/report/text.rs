//! The report for a terminal: worst first, grouped by rule and node.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::conclusion::conclusion;
use super::overview::Overview;
use super::section::groups;
use super::wording::{self, GroupNotes, facts, level_word, repairs, sentence, sign};
use super::{Report, ReportKind, Section, Style};
use crate::finding::{Direction, Finding, Level, NodeTally, Rule, Verdict};
use crate::text::{pluralize, printable};
use crate::yaml::scalar;

// How many findings of one rule, and names under one finding, are shown without `--all`.
const FAILING_SHOWN: usize = 25;
const PASSING_SHOWN: usize = 10;
const NAMES_SHOWN: usize = 5;
const REPAIRS_SHOWN: usize = 3;
/// The most that a column of names is padded to.
const NAME_COLUMN_WIDTH: usize = 60;

pub fn render(report: &Report, style: Style) -> String {
    let mut page = Page { out: String::new(), style };
    let overview = Overview::of(report, style.all);
    for section in &report.sections {
        if let Some(findings) = overview.own_findings(section) {
            page.section(section, &findings, report.kind);
        }
    }
    if !overview.shared.is_empty() {
        page.styled(0, anstyle::Style::new().bold(), "In many libraries");
        page.blank_line();
        for group in groups(&overview.shared) {
            page.group(group);
        }
    }
    let passed_over = wording::passed_over(&report.passed_over, style.all);
    for files in &passed_over {
        page.line(0, &format!("passed over: {files}"));
    }
    if !passed_over.is_empty() {
        page.blank_line();
    }
    page.table(&overview);
    page.styled(0, colour_of(report.verdict()).bold(), &format!("verdict: {}", conclusion(report)));
    page.out
}

/// Findings of one rule under their heading, as `accept --interactive` shows them one by one.
pub fn group(findings: &[Finding], style: Style) -> String {
    let mut page = Page { out: String::new(), style };
    page.group(findings);
    page.out
}

struct Page {
    out: String,
    style: Style,
}

impl Page {
    fn section(&mut self, section: &Section, findings: &[Finding], kind: ReportKind) {
        let library = &section.comparison.library;
        let title = match (&*section.old, &*section.new) {
            ("", "") => library.clone(),
            ("", only) | (only, "") => format!("{library}: {only}"),
            (old, new) => format!("{library}: {old} -> {new}"),
        };
        self.styled(0, anstyle::Style::new().bold(), &title);
        self.blank_line();
        for group in groups(findings) {
            self.group(group);
        }
        if kind == ReportKind::DropIn {
            self.provided_exports(&section.comparison.nodes);
        }

        let length_before = self.out.len();
        for note in section.notes() {
            self.line(0, &format!("note: {note}"));
        }
        for (label, text) in section.account(self.style.all) {
            self.line(0, &format!("{label}: {text}"));
        }
        if let Some(next_step) = section.next_step() {
            self.line(0, &format!("next: {next_step}"));
        }
        if self.out.len() > length_before {
            self.blank_line();
        }
    }

    fn group(&mut self, group: &[Finding]) {
        let Some(first) = group.first() else { return };
        self.heading(first, group.len());

        let limit =
            self.style.limit(if first.level.fails() { FAILING_SHOWN } else { PASSING_SHOWN });
        let shown = &group[..group.len().min(limit)];
        let notes = GroupNotes::of(shown);
        for findings in shown.chunk_by(|a, b| a.node == b.node) {
            if let (Some(node), Some(_)) = (&findings[0].node, findings[0].subject.symbol()) {
                self.styled(2, anstyle::Style::new().dimmed(), &format!("in {node}"));
            }
            for finding in findings {
                self.finding(finding);
                for note in notes.only_of(finding) {
                    self.line(6, &note);
                }
            }
        }
        if group.len() > shown.len() {
            self.line(2, &format!("and {} more (--all lists them)", group.len() - shown.len()));
        }

        for note in notes.shared(self.style.limit(NAMES_SHOWN)) {
            self.line(2, &format!("= {note}"));
        }
        if first.level > Level::Compatible {
            self.advice("at run time", first.rule.describe().effect);
            for repair in repairs(shown, self.style.limit(REPAIRS_SHOWN)) {
                self.advice("repair", &repair);
            }
        }
        if self.style.all && first.level.fails() {
            for finding in shown.iter().flat_map(Finding::with_repeats) {
                self.advice("waiver", &waiver_for(finding));
            }
        }
        self.blank_line();
    }

    fn heading(&mut self, first: &Finding, findings: usize) {
        let rule = first.rule.describe();
        let mut heading = format!("{}[{}]: {}", level_word(first), rule.name, rule.summary);
        if findings > 1 {
            heading += &format!(" ({findings})");
        }
        let colour = match first.level {
            Level::Warning => AnsiColor::Yellow.on_default(),
            _ => colour_of(first.verdict()),
        };
        self.styled(0, colour.bold(), &heading);
    }

    fn finding(&mut self, finding: &Finding) {
        let mut text = match finding.rule {
            // The sign says it all for these.
            Rule::SymbolAdded | Rule::SymbolRemoved | Rule::NodeAdded => {
                wording::subject(&finding.subject)
            }
            _ => sentence(finding),
        };
        if finding.rule != Rule::SymbolAdded
            && let Some(location) = &finding.location
        {
            text += &format!("  ({location})");
        }
        let colour = match finding.rule.describe().direction {
            Direction::Added => AnsiColor::Green,
            Direction::Removed => AnsiColor::Red,
            Direction::Changed => AnsiColor::Yellow,
        };
        self.styled(2, colour.on_default(), &format!("{} {text}", sign(finding.rule)));
        for line in facts(finding, self.style.limit(NAMES_SHOWN)) {
            self.line(6, &line);
        }
    }

    fn advice(&mut self, label: &str, text: &str) {
        let mut lines = text.lines();
        self.line(2, &format!("= {label}: {}", lines.next().unwrap_or_default()));
        for line in lines {
            self.line(4, line);
        }
    }

    fn table(&mut self, overview: &Overview) {
        if overview.rows.is_empty() {
            return;
        }
        let longest_name = overview.shown_rows().map(|row| row.name.chars().count()).max();
        if let Some(longest_name) = longest_name {
            let width = longest_name.clamp("library".len(), NAME_COLUMN_WIDTH);
            let heading = format!("{:12}  {:width$}  types  findings", "result", "library");
            self.styled(0, anstyle::Style::new().bold(), &heading);
            for row in overview.shown_rows() {
                let (verdict, types) = (row.verdict_word(), row.types_word());
                let line =
                    format!("{verdict:12}  {:width$}  {types:5}  {}", row.name, row.findings);
                self.styled(
                    0,
                    colour_of(row.verdict().unwrap_or(Verdict::Breaking)),
                    line.trim_end(),
                );
            }
        }
        if let Some(quiet) = overview.quiet_libraries() {
            self.line(0, &format!("{quiet} (--all lists them)"));
        }
        self.blank_line();
    }

    /// How much of each of OLD's nodes NEW provides.
    fn provided_exports(&mut self, nodes: &[NodeTally]) {
        let tallies: Vec<&NodeTally> =
            nodes.iter().filter(|tally| tally.exports_in_old() > 0).collect();
        let kept: usize = tallies.iter().map(|tally| tally.kept).sum();
        let total: usize = tallies.iter().map(|tally| tally.exports_in_old()).sum();
        self.line(0, &format!("provided: {kept} of {}", pluralize(total, "export")));

        let longest_name = tallies.iter().map(|tally| node_name(tally).len()).max().unwrap_or(0);
        let width = longest_name.min(NAME_COLUMN_WIDTH);
        for tally in tallies {
            let name = node_name(tally);
            let kept = tally.kept;
            let total = tally.exports_in_old();
            let percent = 100 * kept / total;
            let remark = if tally.is_gone { "  the node is missing" } else { "" };
            self.line(2, &format!("{name:width$}  {kept:>5} of {total:<5} {percent:>3}%{remark}"));
        }
        self.blank_line();
    }

    fn blank_line(&mut self) {
        self.out.push('\n');
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.styled(indent, anstyle::Style::new(), text);
    }

    fn styled(&mut self, indent: usize, style: anstyle::Style, text: &str) {
        let style = if self.style.colour { style } else { anstyle::Style::new() };
        let _ = writeln!(self.out, "{:indent$}{style}{}{style:#}", "", printable(text));
    }
}

fn colour_of(verdict: Verdict) -> anstyle::Style {
    let colour = match verdict {
        Verdict::Breaking | Verdict::Violation => AnsiColor::Red,
        Verdict::Inconclusive => AnsiColor::Yellow,
        Verdict::Compatible | Verdict::Unchanged => AnsiColor::Green,
    };
    colour.on_default()
}

fn node_name(tally: &NodeTally) -> &str {
    tally.name.as_deref().unwrap_or("(no version)")
}

/// A waiver for exactly this finding, as a line of the config.
fn waiver_for(finding: &Finding) -> String {
    let mut keys =
        format!("rule: {}, subject: {}", finding.rule.name(), scalar(finding.subject.key()));
    if finding.change.has_details() {
        keys += &format!(", change: {}", scalar(&finding.change.key()));
    }
    format!("{{{keys}, reason: \"…\"}}")
}
