//! `--allow`, `--warn` and `--deny`: a level of the user's own for a rule.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Level, Rule};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Allow,
    Warn,
    Deny,
}

impl Action {
    /// The action that is closest to what a rule does when the settings do not name it.
    pub fn default_for(rule: Rule) -> Self {
        match rule.describe().level {
            Level::Compatible => Self::Allow,
            Level::Warning if !rule.is_inconclusive() => Self::Warn,
            _ => Self::Deny,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Deny => "deny",
        }
    }

    fn level(self, rule: Rule) -> Level {
        match self {
            Self::Allow => Level::Compatible,
            Self::Warn => Level::Warning,
            Self::Deny => rule.describe().level.max(Level::Violation),
        }
    }
}

/// Gives each finding the level that the settings ask for. One that is exempt stays so.
pub fn set_levels(findings: &mut [Finding], levels: &BTreeMap<Rule, Action>) {
    for finding in findings {
        if finding.exemption.is_none()
            && let Some(action) = levels.get(&finding.rule)
        {
            finding.level = action.level(finding.rule);
            finding.inconclusive = false;
        }
    }
}

/// For those who only use a library, and have no part in how it is versioned.
pub fn lower_violations(findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.level == Level::Violation) {
        finding.level = Level::Warning;
    }
}
