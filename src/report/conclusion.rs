//! The closing line of a report.

use super::{Report, ReportKind};
use crate::finding::{Finding, Level, NodeTally, Rule, Verdict};
use crate::text::pluralize;

impl Report {
    /// What follows the verdict on the closing line.
    fn summary(&self) -> String {
        let number = |test: &dyn Fn(&Finding) -> bool| {
            self.findings().filter(|finding| test(finding)).count()
        };
        let tallies = || self.sections.iter().flat_map(|section| &section.comparison.nodes);
        let sum = |part: fn(&NodeTally) -> usize| tallies().map(part).sum::<usize>();
        let phrase = |parts: &[(usize, &str)], joint: &str| {
            parts
                .iter()
                .filter(|(n, _)| *n > 0)
                .map(|(n, noun)| pluralize(*n, noun))
                .collect::<Vec<_>>()
                .join(joint)
        };
        let let_through = |how: &str| {
            number(&|finding| {
                finding.rule.describe().level == Level::Breaking
                    && finding.excuse.as_ref().is_some_and(|excuse| excuse.kind() == how)
            })
        };
        let levels = [
            (number(&|finding| finding.level == Level::Breaking), "break"),
            (number(&|finding| finding.level == Level::Violation), "violation"),
            (number(&|finding| finding.level == Level::Warning), "warning"),
            (let_through("accepted"), "accepted break"),
            (let_through("waived"), "waived break"),
            (self.errors.len(), "unreadable file"),
        ];
        let changes = [
            (
                phrase(
                    &[(sum(|t| t.removed), "export"), (sum(|t| t.is_gone.into()), "node")],
                    " and ",
                ),
                "removed",
            ),
            (phrase(&[(sum(|t| t.reversioned), "export")], ""), "re-versioned"),
            (
                phrase(
                    &[(sum(|t| t.added), "export"), (sum(|t| t.is_new.into()), "node")],
                    " and ",
                ),
                "added",
            ),
        ];
        let changes: Vec<String> = changes
            .iter()
            .filter(|(what, _)| !what.is_empty())
            .map(|(what, verb)| format!("{what} {verb}"))
            .collect();
        let outcome = match (self.kind, self.verdict()) {
            (ReportKind::Program, Verdict::Breaking) => "it will not run".to_owned(),
            (ReportKind::Program, Verdict::Compatible) => {
                let is_partial =
                    self.findings().any(|finding| finding.rule == Rule::DependencyNotChecked);
                if is_partial { "it will load, as far as could be checked" } else { "it will load" }
                    .to_owned()
            }
            (ReportKind::Lint, _) if self.findings().next().is_none() => {
                "nothing to report".to_owned()
            }
            _ if self.sections.len() > 1 => format!(
                "{} compared",
                pluralize(self.sections.iter().filter(|s| !s.old.is_empty()).count(), "library")
            ),
            _ => String::new(),
        };
        let parts = [outcome, phrase(&levels, ", "), changes.join(", ")];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// The closing line without its `verdict:` label.
    pub fn conclusion(&self) -> String {
        let word = self.verdict().name();
        match self.summary() {
            summary if summary.is_empty() => word.to_owned(),
            summary => format!("{word} ({summary})"),
        }
    }
}
