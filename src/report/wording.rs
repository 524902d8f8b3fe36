//! A finding in words, which every format arranges in its own way.

use std::collections::BTreeMap;

use crate::finding::{Finding, Level, Use};
use crate::model::{NoTypes, Remark};
use crate::names::demangle::readable;
use crate::text::{list_truncated, pluralize, printable};

/// The level as a heading shows it.
pub fn level_word(finding: &Finding) -> &'static str {
    if finding.inconclusive { "inconclusive" } else { finding.level.name() }
}

pub fn sentence(finding: &Finding) -> String {
    format!("{} {}", readable(&finding.subject), finding.message)
}

/// The lines under a finding: what changed, how it is reached, and whom it hurts.
pub fn particulars(finding: &Finding, shown: usize) -> Vec<String> {
    let mut lines: Vec<String> =
        finding.details.iter().take(shown.saturating_mul(4)).cloned().collect();
    if finding.details.len() > lines.len() {
        lines.push(format!("and {} more", finding.details.len() - lines.len()));
    }
    let some_symbols = || {
        let mut names: Vec<String> =
            finding.symbols.iter().take(shown).map(|symbol| readable(symbol)).collect();
        // The variants of a constructor or destructor read the same.
        names.dedup();
        match finding.symbols.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    };
    if !finding.path.is_empty() {
        lines.push(format!("via {}", finding.path.join(" -> ")));
        if finding.symbols.len() > 1 {
            lines.push(format!(
                "reached from {}: {}",
                pluralize(finding.symbols.len(), "export"),
                some_symbols()
            ));
        } else {
            lines.push("reached from 1 export".to_owned());
        }
    } else if !finding.symbols.is_empty() {
        lines.push(format!("symbols: {}", some_symbols()));
    }
    let (profiles, programs): (Vec<&Use>, Vec<&Use>) =
        finding.used_by.iter().partition(|usage| usage.share.is_some());
    if !programs.is_empty() {
        lines.push(format!(
            "used by {}",
            list_truncated(&programs.iter().map(|usage| &usage.by).collect::<Vec<_>>(), shown)
        ));
    }
    lines.extend(profiles.iter().map(|Use { by, share, measure }| {
        format!(
            "seen in use: {:.1}% of the {} in {by}",
            share.unwrap_or(0.0),
            measure.unwrap_or("time")
        )
    }));
    lines.extend(finding.notes.iter().map(|note| format!("note: {note}")));
    lines.extend(
        finding.excuse.iter().map(|excuse| format!("{}: {}", excuse.kind(), excuse.reason())),
    );
    lines
}

/// A finding in full, for formats that show each on its own.
pub fn paragraph(finding: &Finding) -> Vec<String> {
    let mut lines = vec![sentence(finding)];
    lines.extend(particulars(finding, 10));
    if finding.level > Level::Compatible {
        lines.push(format!("At run time: {}", finding.rule.describe().effect));
        lines.extend(format!("Repair: {}", finding.repair_text()).lines().map(str::to_owned));
    }
    lines.iter().map(|line| printable(line).into_owned()).collect()
}

/// The different repairs of a group, the first few.
pub fn repairs(group: &[Finding], shown: usize) -> Vec<&str> {
    let mut first_seen = BTreeMap::new();
    for (position, finding) in group.iter().enumerate() {
        first_seen.entry(finding.repair_text()).or_insert(position);
    }
    let mut repairs: Vec<&str> = first_seen.keys().copied().collect();
    // They are sorted, so one that only adds to another comes right after it.
    repairs.dedup_by(|longer, shorter| {
        longer.starts_with(*shorter) && {
            *shorter = *longer;
            true
        }
    });
    repairs.sort_by_key(|repair| first_seen[repair]);
    repairs.truncate(shown);
    repairs
}

/// Continues a sentence that starts with the input's name.
pub fn no_types(reason: &NoTypes) -> String {
    match reason {
        NoTypes::Listing => "is a listing".into(),
        NoTypes::AbiXml => "is libabigail's XML, whose types were not read".into(),
        NoTypes::MachO => "is Mach-O, whose debug info symgate does not read".into(),
        NoTypes::Dll => "is a DLL, whose debug info symgate does not read".into(),
        NoTypes::Baseline => "is a baseline without types".into(),
        NoTypes::NoDebugInfo => "has no debug info: build with -g, or pass --debug DIR".into(),
        NoTypes::DebugFileMissing(name) => {
            format!("is stripped, and {name} was not found: pass --debug DIR")
        }
        NoTypes::UnusableDebugInfo => "has debug info that cannot be used".into(),
        NoTypes::DebugInfoWithoutTypes => {
            "has debug info without types (-g1, or assembly): build with -g".into()
        }
    }
}

pub fn remark(remark: &Remark) -> String {
    match remark {
        Remark::OneRowMissing { expected } => format!("1 of its {expected} rows is missing"),
        Remark::TrailingText { line } => {
            format!("line {line} and those after it were not read as names")
        }
        Remark::HeadersDefineNoType => "the given headers define none of its types".into(),
    }
}
