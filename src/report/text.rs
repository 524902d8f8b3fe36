//! The report for a terminal: worst first, grouped by rule and node.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::wording::{level_word, particulars, repairs, sentence};
use super::{Report, ReportKind, Section, Style};
use crate::finding::{Finding, Level, Rule, Verdict};
use crate::names::demangle::readable;
use crate::policy::Waiver;
use crate::text::{pluralize, printable};

/// How many findings of one rule, and names under one finding, are shown without `--all`.
const FAILING_SHOWN: usize = 25;
const PASSING_SHOWN: usize = 10;
const NAMES_SHOWN: usize = 5;
const REPAIRS_SHOWN: usize = 3;

pub fn render(report: &Report, style: Style) -> String {
    let mut page = Page { out: String::new(), style };
    // Among many libraries, the unchanged ones are only counted.
    let is_brief = report.sections.len() > 8 && !style.all;
    let (quiet, shown): (Vec<&Section>, Vec<&Section>) = report
        .sections
        .iter()
        .partition(|section| is_brief && section.comparison.findings.is_empty());
    for section in shown {
        page.section(section, report.kind);
    }
    if !quiet.is_empty() {
        let typed = quiet
            .iter()
            .filter(|s| s.comparison.compared.iter().any(|what| what.starts_with("types")))
            .count();
        let libraries = pluralize(quiet.len(), "library");
        page.line(
            0,
            &format!("unchanged: {libraries}, {typed} compared with types (--all lists them)"),
        );
    }
    let colour = page.paint(colour_of(report.verdict()).bold());
    let _ = writeln!(page.out, "{colour}verdict: {}{colour:#}", report.conclusion());
    page.out
}

/// Findings of one rule under their heading, as `accept --interactive` shows them one by one.
pub fn group(findings: &[Finding], style: Style) -> String {
    let mut page = Page { out: String::new(), style };
    page.group(findings);
    page.out
}

fn colour_of(verdict: Verdict) -> anstyle::Style {
    match verdict {
        Verdict::Breaking | Verdict::Violation => AnsiColor::Red,
        Verdict::Inconclusive => AnsiColor::Yellow,
        Verdict::Compatible | Verdict::Unchanged => AnsiColor::Green,
    }
    .on_default()
}

struct Page {
    out: String,
    style: Style,
}

impl Page {
    fn paint(&self, style: anstyle::Style) -> anstyle::Style {
        if self.style.colour { style } else { anstyle::Style::new() }
    }

    fn limit(&self, usual: usize) -> usize {
        if self.style.all { usize::MAX } else { usual }
    }

    fn line(&mut self, indent: usize, text: &str) {
        self.styled(indent, anstyle::Style::new(), text);
    }

    fn styled(&mut self, indent: usize, style: anstyle::Style, text: &str) {
        let style = self.paint(style);
        let _ = writeln!(self.out, "{:indent$}{style}{}{style:#}", "", printable(text));
    }

    fn section(&mut self, section: &Section, subject: ReportKind) {
        let library = &section.comparison.library;
        let title = match (&*section.old, &*section.new) {
            ("", "") => library.clone(),
            ("", only) | (only, "") => format!("{library}: {only}"),
            (old, new) => format!("{library}: {old} -> {new}"),
        };
        self.styled(0, anstyle::Style::new().bold(), &title);
        self.out.push('\n');
        section.groups().for_each(|group| self.group(group));
        if subject == ReportKind::DropIn {
            self.provision(section);
        }
        let before = self.out.len();
        let notes = section.comparison.notes.iter().map(|note| ("note", Some(note.clone())));
        for (label, text) in
            notes.chain([("compared", section.coverage()), ("next", section.next_step())])
        {
            text.inspect(|text| self.line(0, &format!("{label}: {text}")));
        }
        if self.out.len() > before {
            self.out.push('\n');
        }
    }

    fn group(&mut self, group: &[Finding]) {
        let Some(first) = group.first() else { return };
        let rule = first.rule.describe();
        let colour = if first.level == Level::Warning {
            AnsiColor::Yellow.on_default()
        } else {
            colour_of(Verdict::of_finding(first))
        };
        let times = if group.len() > 1 { format!(" ({})", group.len()) } else { String::new() };
        self.styled(
            0,
            colour.bold(),
            &format!("{}[{}]: {}{times}", level_word(first), rule.name, rule.summary),
        );

        let shown = &group[..group.len().min(self.limit(if first.level.fails() {
            FAILING_SHOWN
        } else {
            PASSING_SHOWN
        }))];
        for findings in shown.chunk_by(|a, b| a.node == b.node) {
            let node = findings[0].node.as_deref().filter(|node| *node != findings[0].subject);
            node.inspect(|node| {
                self.styled(2, anstyle::Style::new().dimmed(), &format!("in {node}"))
            });
            findings.iter().for_each(|finding| self.finding(finding));
        }
        if group.len() > shown.len() {
            self.line(2, &format!("and {} more (--all lists them)", group.len() - shown.len()));
        }
        if first.level > Level::Compatible {
            self.advice("at run time", rule.effect);
            repairs(shown, self.limit(REPAIRS_SHOWN))
                .into_iter()
                .for_each(|repair| self.advice("repair", repair));
        }
        if self.style.all && first.level.fails() {
            shown.iter().for_each(|finding| self.advice("waiver", &Waiver::text_for(finding)));
        }
        self.out.push('\n');
    }

    fn finding(&mut self, finding: &Finding) {
        let sign = finding.rule.describe().sign;
        let colour = match sign {
            '+' => AnsiColor::Green,
            '-' => AnsiColor::Red,
            _ => AnsiColor::Yellow,
        };
        // The sign says it all for these.
        let is_plain =
            matches!(finding.rule, Rule::SymbolAdded | Rule::SymbolRemoved | Rule::NodeAdded);
        let mut text = if is_plain { readable(&finding.subject) } else { sentence(finding) };
        if let Some(location) =
            finding.location.as_ref().filter(|_| finding.rule != Rule::SymbolAdded)
        {
            let _ = write!(text, "  ({location})");
        }
        self.styled(2, colour.on_default(), &format!("{sign} {text}"));
        particulars(finding, self.limit(NAMES_SHOWN)).iter().for_each(|line| self.line(6, line));
    }

    fn advice(&mut self, label: &str, text: &str) {
        let mut lines = text.lines();
        self.line(2, &format!("= {label}: {}", lines.next().unwrap_or_default()));
        lines.for_each(|line| self.line(4, line));
    }

    /// How much of each of OLD's nodes NEW provides.
    fn provision(&mut self, section: &Section) {
        let total =
            |tally: &crate::finding::NodeTally| tally.kept + tally.removed + tally.reversioned;
        let tallies: Vec<_> =
            section.comparison.nodes.iter().filter(|tally| total(tally) > 0).collect();
        let name = |tally: &crate::finding::NodeTally| {
            tally.name.as_deref().unwrap_or("(no version)").to_owned()
        };
        let width = tallies.iter().map(|tally| name(tally).len()).max().unwrap_or(0).min(60);
        let (kept, all): (usize, usize) =
            (tallies.iter().map(|t| t.kept).sum(), tallies.iter().map(|t| total(t)).sum());
        self.line(0, &format!("provided: {kept} of {}", pluralize(all, "export")));
        for tally in tallies {
            let remark = if tally.is_gone { "  the node is missing" } else { "" };
            let share = 100 * tally.kept / total(tally);
            self.line(
                2,
                &format!(
                    "{:width$}  {:>5} of {:<5} {share:>3}%{remark}",
                    name(tally),
                    tally.kept,
                    total(tally)
                ),
            );
        }
        self.out.push('\n');
    }
}
