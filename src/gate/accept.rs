//! `accept`: baselines that describe the builds, with a reason for each break.

use std::path::{Path, PathBuf};

use super::checker::{Mode, PairResult};
use super::library_check::LibraryCheck;
use super::project::{Project, Selection};
use super::{Observer, Writes, dumps};
use crate::baseline;
use crate::error::{Error, Result};
use crate::finding::{Finding, Note, Verdict};
use crate::model::SettingUse;
use crate::names::demangle::readable;
use crate::policy::{fold_repeats, unused_settings};
use crate::release::{history, soname};
use crate::report::{Report, Section, wording};
use crate::text::list_truncated;

#[derive(Default)]
pub struct AcceptPlan {
    pub writes: Writes,
    /// The baselines that describe their builds already.
    pub up_to_date: Vec<PathBuf>,
    /// The baselines among the writes that had format 1.
    pub upgraded: Vec<PathBuf>,
    /// The libraries whose changes were not accepted.
    pub refused: Report,
    /// What the settings matched in the builds.
    setting_uses: Vec<SettingUse>,
}

/// Decides on the findings of one baseline.
pub trait Reviewer {
    /// `None` keeps the baseline as it is.
    fn review(&self, baseline: &Path, items: &[ReviewItem]) -> Result<Option<Decisions>>;
}

pub struct ReviewItem {
    /// With its repeats, which share its fate.
    pub finding: Finding,
    pub needs_reason: bool,
}

#[derive(Default)]
pub struct Decisions {
    /// For each finding that has no reason of its own.
    pub common_reason: Option<String>,
    pub reasons: Vec<Reason>,
    /// Added symbols to leave out of the baseline, as `name@NODE`.
    pub declined_symbols: Vec<String>,
}

/// Why one finding is acceptable.
pub struct Reason {
    pub finding: Finding,
    pub text: String,
}

/// The reviewer that asks nothing: it accepts all, or refuses if a reason is needed and it has
/// none.
pub struct AcceptAll {
    pub reason: Option<String>,
}

/// `from` is a dump, or a folder of them, that stands in for the builds.
pub fn plan(
    selection: &Selection,
    from: Option<&Path>,
    reviewer: &dyn Reviewer,
    observer: &dyn Observer,
) -> Result<AcceptPlan> {
    let project = Project::find(selection)?;
    let mut plan = AcceptPlan::default();
    let mode = Mode::new(observer);
    if let Some(path) = from {
        for check in dumps::checks(path, &project, selection, mode)? {
            plan.add(check, reviewer)?;
        }
    } else {
        for library in project.select(&selection.names)? {
            let first = plan.refused.sections.len();
            for check in LibraryCheck::all_of(library, selection, mode)? {
                plan.add(check, reviewer)?;
            }
            plan.refused.fold_targets(first);
        }
    }
    if project.is_all_selected(selection) {
        for finding in unused_settings(&plan.setting_uses) {
            observer.warning(&wording::sentence(&finding));
        }
    }
    plan.refused.fold_repeats();
    Ok(plan)
}

impl AcceptPlan {
    /// It fails if changes were refused.
    pub fn verdict(&self) -> Verdict {
        let accepted =
            if self.writes.is_empty() { Verdict::Unchanged } else { Verdict::Compatible };
        self.refused.verdict().max(accepted)
    }

    fn add(&mut self, check: LibraryCheck, reviewer: &dyn Reviewer) -> Result<()> {
        for library in check.build.loaded() {
            baseline::require_sound(library, &check.build.label)?;
            self.setting_uses.extend_from_slice(&library.evidence.settings);
        }
        let results = check.compare_with_current()?;
        let items = review_items(&check, &results);
        let Some(decisions) = reviewer.review(&check.baseline_path, &items)? else {
            for result in results {
                self.refused
                    .sections
                    .push(Section { target: check.target.clone(), ..result.section });
            }
            return Ok(());
        };

        warn_of_undeclared_additions(&check, &results);
        let mut next = check.next_baseline(&results, &|finding| decisions.reason_for(finding))?;
        if !decisions.declined_symbols.is_empty() {
            for library in &mut next {
                let symbols = &mut library.abi.symbols;
                symbols.retain(|symbol| !decisions.declined_symbols.contains(&symbol.spelled()));
            }
        }
        let text = check.text_of(&next);
        if check.baseline.as_ref().is_some_and(|current| current.is_upgraded_by(&next)) {
            self.upgraded.push(check.baseline_path.clone());
        }
        if check.baseline.is_some_and(|current| *current.text == text) {
            self.up_to_date.push(check.baseline_path);
        } else {
            self.writes.add(check.baseline_path, text);
        }
        Ok(())
    }
}

/// A new header that `api` does not name would otherwise stay unguarded for good.
fn warn_of_undeclared_additions(check: &LibraryCheck, results: &[PairResult]) {
    let findings = results.iter().flat_map(PairResult::findings);
    let undeclared = findings.filter(|finding| finding.notes.contains(&Note::AddedUndeclared));
    let names = Vec::from_iter(undeclared.map(|finding| readable(finding.subject.key())));
    if !names.is_empty() {
        let names = list_truncated(&names, 5);
        check.mode.observer.warning(&format!(
            "no header under `api` declares {names}, so a change will only warn; \
             add a new public header there"
        ));
    }
}

fn review_items(check: &LibraryCheck, results: &[PairResult]) -> Vec<ReviewItem> {
    let mut items = Vec::new();
    for result in results {
        let is_announced = match (check.recorded(result), check.built(result)) {
            (Some(old), Some(built)) => soname::announces_break(old, &built.abi),
            (Some(old), None) => soname::is_new(old),
            (None, _) => false,
        };
        let mut findings = result.findings().to_vec();
        fold_repeats(&mut findings);
        for finding in findings {
            let needs_reason = history::needs_reason(&finding, is_announced);
            items.push(ReviewItem { finding, needs_reason });
        }
    }
    items
}

impl Decisions {
    fn reason_for(&self, finding: &Finding) -> Option<String> {
        match self.reasons.iter().find(|reason| reason.finding.has_rule_and_subject_of(finding)) {
            Some(reason) => Some(reason.text.clone()),
            None => self.common_reason.clone(),
        }
    }
}

impl Reviewer for AcceptAll {
    fn review(&self, _: &Path, items: &[ReviewItem]) -> Result<Option<Decisions>> {
        if self.reason.is_none() && items.iter().any(|item| item.needs_reason) {
            return Ok(None);
        }
        Ok(Some(Decisions { common_reason: self.reason.clone(), ..Decisions::default() }))
    }
}

pub fn validate_reason(reason: Option<&str>) -> Result<()> {
    if reason.is_some_and(|reason| reason.trim().is_empty()) {
        return Err(Error::settings("the reason is empty").help("say why the break is acceptable"));
    }
    Ok(())
}
