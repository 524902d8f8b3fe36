//! The items of settings that matched nothing in any library.

use std::collections::BTreeMap;

use crate::finding::change::GateFault;
use crate::finding::{Finding, Rule, Subject};
use crate::model::{SettingOutcome, SettingUse};

pub fn unused_settings<'a>(uses: impl IntoIterator<Item = &'a SettingUse>) -> Vec<Finding> {
    let mut outcomes = BTreeMap::new();
    for SettingUse { key, item, outcome } in uses {
        let best = outcomes.entry((key, item)).or_insert(*outcome);
        *best = (*best).max(*outcome);
    }
    let mut findings = Vec::new();
    for ((key, item), outcome) in outcomes {
        let (rule, fault) = match outcome {
            SettingOutcome::Matched => continue,
            SettingOutcome::Unmatched => (Rule::SettingUnused, GateFault::SettingUnused),
            SettingOutcome::Insufficient => {
                (Rule::DebugInfoUnusable, GateFault::DebugFilesNotFound)
            }
        };
        let subject = Subject::Setting { name: format!("{key}: {item}") };
        findings.push(Finding::new(rule, subject, fault));
    }
    findings
}
