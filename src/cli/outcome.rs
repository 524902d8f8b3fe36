//! Carries out a plan of `accept`, and says what came of a plan, for the commands and for `Gate`.

use std::path::PathBuf;

use super::output::{eprint_labelled, eprint_line, print_report};
use crate::error::Result;
use crate::finding::Verdict;
use crate::gate::accept::AcceptPlan;
use crate::model::{PassedOver, SettingUse};
use crate::policy::unused_settings;
use crate::report::wording;

/// Writes all baselines, or none if a change was refused.
pub fn accept_all_or_nothing(plan: &AcceptPlan) -> Result<Verdict> {
    if plan.refused.sections.is_empty() {
        return accept_what_was_agreed(plan);
    }
    list_up_to_date(plan);
    print_report(&plan.refused)?;
    let verdict = plan.refused.verdict();
    let cure = if verdict == Verdict::Inconclusive {
        "it would guard less than it does; make the repair above, \
         or give --reason TEXT to accept that"
    } else {
        "a break or a violation needs a new soname or --reason TEXT"
    };
    eprint_line(&format!("error: no baseline was written: {cure}"));
    Ok(verdict)
}

/// Writes the baselines whose changes were accepted, and leaves the others.
pub fn accept_what_was_agreed(plan: &AcceptPlan) -> Result<Verdict> {
    list_up_to_date(plan);
    plan.writes.apply()?;
    for path in plan.writes.paths() {
        eprint_labelled("wrote", &path.display().to_string());
    }
    list_upgraded(&plan.upgraded);
    Ok(plan.verdict())
}

/// For the commands that have no report to say it in.
pub fn warn_of_unused_settings<'a>(uses: impl IntoIterator<Item = &'a SettingUse>) {
    for finding in unused_settings(uses) {
        eprint_labelled("warning", &wording::sentence(&finding));
    }
}

pub fn note_passed_over(files: &[PassedOver]) {
    for files in wording::passed_over(files, false) {
        eprint_labelled("passed over", &files);
    }
}

pub fn list_upgraded(baselines: &[PathBuf]) {
    for path in baselines {
        let text = format!("{} to format 2, which older versions cannot read", path.display());
        eprint_labelled("upgraded", &text);
    }
}

fn list_up_to_date(plan: &AcceptPlan) {
    for path in &plan.up_to_date {
        eprint_labelled("up to date", &path.display().to_string());
    }
}
