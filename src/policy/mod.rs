//! From findings and settings to a verdict and advice. No I/O happens here.

pub mod abignore;
pub mod advice;
pub mod config;
pub mod ledger;
pub mod review;
pub mod sighting;
pub mod usage;
mod waiver;

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

pub use config::{Action, Settings};
pub use waiver::{Waiver, Waivers};

use crate::compare::{Finding, Level};
use crate::names::version_order;

/// What a comparison comes to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing that was compared differs.
    Unchanged,
    /// Programs built against the old library run on the new one.
    Compatible,
    /// Nothing broke in what could be compared, but evidence was lost.
    Inconclusive,
    /// Old programs run, but a versioning rule is broken.
    Violation,
    /// A program built against the old library can fail to load, or misbehave.
    Breaking,
}

impl Verdict {
    /// The exit status of `symgate` for this verdict: 0, 1 or 3.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Unchanged | Self::Compatible => 0,
            Self::Violation | Self::Breaking => 1,
            Self::Inconclusive => 3,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Compatible => "compatible",
            Self::Inconclusive => "inconclusive",
            Self::Violation => "violation",
            Self::Breaking => "breaking",
        }
    }

    pub(crate) fn of_finding(finding: &Finding) -> Self {
        match finding.level {
            Level::Breaking => Self::Breaking,
            Level::Violation => Self::Violation,
            _ if finding.inconclusive => Self::Inconclusive,
            _ => Self::Compatible,
        }
    }

    pub(crate) fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        findings.into_iter().map(Self::of_finding).max().unwrap_or(Self::Unchanged)
    }
}

/// Gives each finding the level that the settings ask for. One that is excused stays so.
pub fn set_levels(findings: &mut [Finding], settings: &Settings) {
    for finding in findings.iter_mut().filter(|finding| finding.excuse.is_none()) {
        if let Some(action) = settings.rules.get(&finding.rule) {
            finding.inconclusive = false;
            finding.level = match action {
                Action::Allow => Level::Compatible,
                Action::Warn => Level::Warning,
                Action::Deny => finding.rule.describe().level.max(Level::Violation),
            };
        }
    }
}

/// Worst first; then rule by rule, what is most used first, and by node.
pub fn sort(findings: &mut [Finding]) {
    let group = |finding: &Finding| {
        (
            Reverse((Verdict::of_finding(finding), finding.level)),
            finding.excuse.is_none(),
            finding.rule,
        )
    };
    let weight = |finding: &Finding| finding.weight().unwrap_or(-1.0);
    let by_node = |a: &Finding, b: &Finding| match (&a.node, &b.node) {
        (Some(a), Some(b)) if a != b => version_order(a, b),
        (a, b) => a.is_some().cmp(&b.is_some()),
    };
    findings.sort_by(|a, b| {
        group(a)
            .cmp(&group(b))
            .then_with(|| weight(b).total_cmp(&weight(a)))
            .then_with(|| by_node(a, b))
            .then_with(|| a.subject.cmp(&b.subject))
    });
}
