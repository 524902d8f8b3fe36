//! Findings in words, which every format arranges in its own way. Nothing reads these texts again
//! or stores them, so they are free to improve.

mod advice;
mod change;
mod coverage;
mod files;
mod loader;
mod notes;
mod types;

pub use advice::{next_release, next_step, repair, repairs};
pub use change::{details, no_types};
pub use coverage::{compared, gap, gap_label, observation, remark, unread_header};
pub use files::passed_over;
pub use notes::GroupNotes;

use crate::finding::{Direction, Exemption, Finding, Level, PathStep, Rule, Subject, Through, Use};
use crate::names::demangle::{demangle, readable};
use crate::text::{join, list_truncated, pluralize, printable};

/// How many names are listed where a finding is shown on its own.
const NAMES_IN_PARAGRAPH: usize = 10;
/// A line of detail matters more than a name, so this many times more of them are shown.
const DETAILS_PER_NAME: usize = 4;

/// The level as a heading shows it.
pub fn level_word(finding: &Finding) -> &'static str {
    if finding.inconclusive { "inconclusive" } else { finding.level.name() }
}

/// The mark before a finding, as in a diff.
pub fn sign(rule: Rule) -> char {
    match rule.describe().direction {
        Direction::Added => '+',
        Direction::Removed => '-',
        Direction::Changed => '~',
    }
}

/// With a symbol's name demangled.
pub fn subject(subject: &Subject) -> String {
    match subject {
        Subject::Symbol(symbol) => symbol.readable(),
        Subject::Waiver { pattern } => readable(pattern),
        other => other.key().to_owned(),
    }
}

fn demangled(name: &str) -> String {
    demangle(name).unwrap_or_else(|| name.to_owned())
}

pub fn sentence(finding: &Finding) -> String {
    format!("{} {}", subject(&finding.subject), change::predicate(finding.rule, &finding.change))
}

/// A finding in full, for formats that show each on its own.
pub fn paragraph(finding: &Finding) -> Vec<String> {
    let mut lines = vec![sentence(finding)];
    lines.extend(particulars(finding, NAMES_IN_PARAGRAPH));
    if finding.level > Level::Compatible {
        lines.push(format!("At run time: {}", finding.rule.describe().effect));
        lines.extend(format!("Repair: {}", repair(finding)).lines().map(str::to_owned));
    }
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

/// All the lines under a finding.
pub fn particulars(finding: &Finding, names_shown: usize) -> Vec<String> {
    let mut lines = facts(finding, names_shown);
    lines.extend(labelled_notes(finding));
    lines
}

/// What changed, how it is reached, and whom it hurts.
pub fn facts(finding: &Finding, names_shown: usize) -> Vec<String> {
    let mut lines = details(&finding.change);
    let details_shown = names_shown.saturating_mul(DETAILS_PER_NAME);
    if lines.len() > details_shown {
        let left_out = lines.len() - details_shown;
        lines.truncate(details_shown);
        lines.push(format!("and {left_out} more"));
    }
    if let Some(start) = finding.path.first() {
        lines.push(format!("via {}", join(&finding.path, path_step, " -> ")));
        if *start != PathStep::Headers {
            lines.push(reached_from(finding, names_shown));
        }
    } else if !finding.symbols.is_empty() {
        lines.push(format!("symbols: {}", symbol_list(finding, names_shown)));
    }
    let instances = other_instances(finding);
    if !instances.is_empty() {
        lines.push(format!(
            "likewise in {}: {}",
            pluralize(instances.len(), "other instance"),
            list_truncated(&instances, names_shown)
        ));
    }
    lines.extend(users(&finding.used_by, names_shown));
    if !finding.targets.is_empty() {
        lines.push(format!("targets: {}", finding.targets.join(", ")));
    }
    lines
}

fn reached_from(finding: &Finding, names_shown: usize) -> String {
    match finding.symbols.len() {
        0 | 1 => "reached from 1 export".to_owned(),
        exports => format!(
            "reached from {}: {}",
            pluralize(exports, "export"),
            symbol_list(finding, names_shown)
        ),
    }
}

/// The variants of a constructor or destructor read the same, and are not among them.
fn other_instances(finding: &Finding) -> Vec<String> {
    if finding.repeats.is_empty() {
        return Vec::new();
    }
    let mut names: Vec<String> =
        finding.with_repeats().map(|instance| subject(&instance.subject)).collect();
    names.dedup();
    names.split_off(1)
}

/// Its notes, and why it is exempt.
fn labelled_notes(finding: &Finding) -> Vec<String> {
    let mut lines = Vec::new();
    for note in notes(finding) {
        lines.push(format!("note: {note}"));
    }
    if let Some(exemption) = &finding.exemption {
        lines.push(format!("{}: {}", exemption.name(), exemption_reason(exemption)));
    }
    lines
}

pub fn notes(finding: &Finding) -> Vec<String> {
    finding.notes.iter().map(|note| advice::note(note, finding)).collect()
}

pub fn exemption_reason(exemption: &Exemption) -> &str {
    match exemption {
        Exemption::PrivateNode => "its node promises nothing",
        Exemption::Unreleased => "it has not shipped",
        Exemption::Waived(reason) | Exemption::Accepted(reason) => reason,
        Exemption::Unused => "none of the given programs is affected",
    }
}

pub fn path_step(step: &PathStep) -> String {
    let (name, through) = match step {
        PathStep::Export { name, through } => (demangled(name), through),
        PathStep::Type { name, through } => (name.clone(), through),
        PathStep::Headers => return "the headers".to_owned(),
        PathStep::Omitted => return "…".to_owned(),
    };
    let part = match through {
        None => "",
        Some(Through::Parameter(Some(part)) | Through::Member(part)) => part,
        Some(Through::Parameter(None)) => "a parameter",
        Some(Through::ReturnValue) => "return value",
        Some(Through::VirtualBase) => "a virtual base",
        Some(Through::Element) => "element",
    };
    if part.is_empty() { name } else { format!("{name} ({part})") }
}

fn symbol_list(finding: &Finding, shown: usize) -> String {
    let mut names: Vec<String> =
        finding.symbols.iter().take(shown).map(|symbol| symbol.readable()).collect();
    // The variants of a constructor or destructor read the same.
    names.dedup();
    match finding.symbols.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

fn users(used_by: &[Use], programs_shown: usize) -> Vec<String> {
    let mut programs = Vec::new();
    let mut lines = Vec::new();
    for Use { by, share, measure } in used_by {
        match (share, measure) {
            (Some(share), Some(measure)) => {
                lines.push(format!("seen in use: {share:.1}% of the {measure} in {by}"));
            }
            _ => programs.push(by),
        }
    }
    if !programs.is_empty() {
        lines.insert(0, format!("used by {}", list_truncated(&programs, programs_shown)));
    }
    lines
}
