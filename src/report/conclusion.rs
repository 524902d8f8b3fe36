//! The closing line of a report.

use rustc_hash::FxHashSet;

use super::{Report, ReportKind};
use crate::finding::{Exemption, Gap, Level, NodeTally, Rule, Verdict};
use crate::text::pluralize;

/// The verdict and what led to it, as in `breaking (1 break; 2 exports added)`.
pub fn conclusion(report: &Report) -> String {
    let mut parts = vec![outcome(report), findings_by_level(report), changed_exports(report)];
    parts.push(unseen(report));
    parts.extend(report.shard.as_ref().map(|it| format!("shard {}/{}", it.number, it.count)));
    parts.retain(|part| !part.is_empty());
    let verdict = report.verdict().name();
    if parts.is_empty() { verdict.to_owned() } else { format!("{verdict} ({})", parts.join("; ")) }
}

fn outcome(report: &Report) -> String {
    match (report.kind, report.verdict()) {
        (ReportKind::Program, Verdict::Breaking) => "it will not run".to_owned(),
        (ReportKind::Program, Verdict::Compatible) => {
            if report.findings().any(|finding| finding.rule == Rule::DependencyNotChecked) {
                "it will load, as far as could be checked".to_owned()
            } else {
                "it will load".to_owned()
            }
        }
        (ReportKind::Lint, _) if report.findings().next().is_none() => {
            "nothing to report".to_owned()
        }
        (ReportKind::Change | ReportKind::DropIn, _) if report.sections.len() > 1 => {
            format!("{} compared", pluralize(compared_libraries(report), "library"))
        }
        _ => String::new(),
    }
}

#[derive(Default)]
struct FindingCounts {
    breaks: usize,
    violations: usize,
    warnings: usize,
    accepted_breaks: usize,
    waived_breaks: usize,
}

fn findings_by_level(report: &Report) -> String {
    let mut counts = FindingCounts::default();
    for finding in report.findings() {
        let would_break = finding.rule.describe().level == Level::Breaking;
        match (finding.level, &finding.exemption) {
            (Level::Breaking, _) => counts.breaks += 1,
            (Level::Violation, _) => counts.violations += 1,
            (Level::Warning, _) => counts.warnings += 1,
            (_, Some(Exemption::Accepted(_))) if would_break => counts.accepted_breaks += 1,
            (_, Some(Exemption::Waived(_))) if would_break => counts.waived_breaks += 1,
            _ => {}
        }
    }
    let amounts = [
        (counts.breaks, "break"),
        (counts.violations, "violation"),
        (counts.warnings, "warning"),
        (counts.accepted_breaks, "accepted break"),
        (counts.waived_breaks, "waived break"),
        (report.errors.len(), "unreadable file"),
    ];
    nonzero(&amounts).join(", ")
}

#[derive(Default)]
struct ExportCounts {
    exports: usize,
    nodes: usize,
}

fn changed_exports(report: &Report) -> String {
    let mut removed = ExportCounts::default();
    let mut reversioned = ExportCounts::default();
    let mut added = ExportCounts::default();
    for tally in distinct_tallies(report) {
        removed.exports += tally.removed;
        removed.nodes += usize::from(tally.is_gone);
        reversioned.exports += tally.reversioned;
        added.exports += tally.added;
        added.nodes += usize::from(tally.is_new);
    }
    let mut phrases = Vec::new();
    for (counts, verb) in [(removed, "removed"), (reversioned, "re-versioned"), (added, "added")] {
        let amounts = nonzero(&[(counts.exports, "export"), (counts.nodes, "node")]);
        if !amounts.is_empty() {
            phrases.push(format!("{} {verb}", amounts.join(" and ")));
        }
    }
    phrases.join(", ")
}

/// What several targets of a library have in common counts once.
fn distinct_tallies(report: &Report) -> Vec<&NodeTally> {
    let mut seen = FxHashSet::default();
    let mut tallies = Vec::new();
    for section in &report.sections {
        for tally in &section.comparison.nodes {
            let counts = (tally.removed, tally.reversioned, tally.added);
            if section.target.is_none()
                || seen.insert((&section.comparison.library, &tally.name, counts))
            {
                tallies.push(tally);
            }
        }
    }
    tallies
}

/// What no verdict covers, so that `unchanged` is not taken for more than it says.
fn unseen(report: &Report) -> String {
    let mut untyped_libraries = 0;
    let mut exports = 0;
    let mut types = 0;
    let mut headers = 0;
    let mut imports = 0;
    let mut has_other_gap = false;
    for gap in report.sections.iter().flat_map(|section| &section.comparison.coverage.gaps) {
        match gap {
            Gap::NoTypes { .. } | Gap::TypesNotWanted => untyped_libraries += 1,
            Gap::UntypedExports { exports: names } | Gap::OtherLanguage { exports: names, .. } => {
                exports += names.len()
            }
            Gap::UndescribedTypes { types: names } | Gap::UnfollowedTypes { places: names } => {
                types += names.len();
            }
            Gap::UndecidedImports(undecided) => imports += undecided.imports.len(),
            Gap::UnreadHeaders { headers: unread, .. } => headers += unread.len(),
            other => has_other_gap |= !other.is_private(),
        }
    }
    let mut parts = Vec::new();
    if untyped_libraries > 0 && untyped_libraries == compared_libraries(report) {
        parts.push("types".to_owned());
    } else if untyped_libraries > 0 {
        parts.push(format!("the types of {}", pluralize(untyped_libraries, "library")));
    }
    if exports > 0 {
        parts.push(format!("the types of {}", pluralize(exports, "export")));
    }
    parts.extend(nonzero(&[(types, "type"), (headers, "header"), (imports, "import")]));
    if has_other_gap {
        parts.push("what an input leaves out".to_owned());
    }
    if parts.is_empty() { String::new() } else { format!("not seen: {}", parts.join(", ")) }
}

fn compared_libraries(report: &Report) -> usize {
    report.sections.iter().filter(|section| !section.old.is_empty()).count()
}

/// Each number with its noun, leaving out those that are zero.
fn nonzero(amounts: &[(usize, &str)]) -> Vec<String> {
    let present = amounts.iter().filter(|(number, _)| *number > 0);
    present.map(|(number, noun)| pluralize(*number, noun)).collect()
}
