//! What `diff` has found, before the steps that need every library.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::checker::settings_section;
use crate::compare::pairing;
use crate::error::Error;
use crate::finding::Rule;
use crate::model::PassedOver;
use crate::policy::{Action, WaiverTally, unused_settings};
use crate::report::{Report, ReportKind, Section};

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// A checksum of the libraries and the options, on which the shards of one comparison agree.
    pub inputs: u32,
    /// Each with the position of its pair among all.
    pub results: Vec<(usize, Result<Section, Fault>)>,
    pub unread: Vec<Fault>,
    pub passed_over: Vec<PassedOver>,
    pub waivers: WaiverTally,
    pub levels: BTreeMap<Rule, Action>,
    pub is_drop_in: bool,
}

/// An error that can be stored.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "FaultParts", into = "FaultParts")]
pub struct Fault(pub Error);

#[derive(Serialize, Deserialize)]
struct FaultParts {
    file: Option<String>,
    line: Option<usize>,
    message: String,
    help: Option<String>,
}

impl Outcome {
    /// What is not about a pair is the same in every shard.
    pub fn merge(&mut self, other: Self) {
        self.results.extend(other.results);
        self.results.sort_by_key(|(position, _)| *position);
        self.waivers.merge(other.waivers);
    }

    pub fn into_report(mut self) -> Report {
        let mut idle = self.waivers.idle_findings();
        let levels = std::mem::take(&mut self.levels);
        let mut report = self.into_partial_report();
        idle.extend(unused_settings(report.setting_uses()));
        report.sections.extend(settings_section(idle, levels));
        report
    }

    /// It says nothing of unused settings, which may be for the libraries of another shard.
    pub fn into_partial_report(self) -> Report {
        let mut report = Report { passed_over: self.passed_over, ..Report::default() };
        report.errors.extend(self.unread.into_iter().map(|fault| fault.0));
        for (_, result) in self.results {
            match result {
                Ok(section) => report.sections.push(section),
                Err(fault) => report.errors.push(fault.0),
            }
        }
        pairing::note_moves(report.sections.iter_mut().map(|it| &mut it.comparison).collect());
        if self.is_drop_in {
            report.kind = ReportKind::DropIn;
            report.sections.iter_mut().for_each(keep_what_is_not_provided);
        }
        report.fold_repeats();
        report
    }
}

/// A replacement may have another soname, other needs, and more exports.
fn keep_what_is_not_provided(section: &mut Section) {
    const BESIDE_THE_POINT: [Rule; 4] = [
        Rule::SonameChanged,
        Rule::SonamePresenceChanged,
        Rule::RequirementRaised,
        Rule::NodeParentsChanged,
    ];
    let comparison = &mut section.comparison;
    comparison
        .findings
        .retain(|finding| !finding.rule.is_addition() && !BESIDE_THE_POINT.contains(&finding.rule));
    comparison.nodes.retain(|tally| !tally.is_new);
    for tally in &mut comparison.nodes {
        tally.added = 0;
    }
    section.advice = None;
}

impl From<Fault> for FaultParts {
    fn from(Fault(error): Fault) -> Self {
        Self {
            file: error.file().map(str::to_owned),
            line: error.line(),
            message: error.message().to_owned(),
            help: error.hint().map(str::to_owned),
        }
    }
}

impl From<FaultParts> for Fault {
    fn from(parts: FaultParts) -> Self {
        let mut error = Error::new(parts.message);
        if let Some(file) = parts.file {
            error = error.in_file(file);
        }
        if let Some(line) = parts.line {
            error = error.at_line(line);
        }
        if let Some(help) = parts.help {
            error = error.help(help);
        }
        Self(error)
    }
}
