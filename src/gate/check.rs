//! `check`: each configured library against its baseline.

use std::thread;

use super::Observer;
use super::base::{BaseProject, Listed};
use super::checker::{Mode, PairResult, settings_section};
use super::library_check::LibraryCheck;
use super::project::{ConfiguredLibrary, Project, Selection};
use crate::error::Result;
use crate::finding::change::GateFault;
use crate::finding::{Finding, Rule, Subject, verdict_of};
use crate::input::glob;
use crate::policy::{WaiverTally, unused_settings};
use crate::report::Report;

#[derive(Debug, Clone, Default)]
pub struct CheckRequest {
    pub selection: Selection,
    /// A baseline that does not describe the build exactly fails too.
    pub locked: bool,
    /// A git revision whose baselines count, rather than the present ones.
    pub base: Option<String>,
    /// The report can be rendered in the `diff` format.
    pub keeps_baseline_texts: bool,
}

pub fn check(request: &CheckRequest, observer: &dyn Observer) -> Result<Report> {
    let selection = &request.selection;
    let project = Project::find(selection)?;
    let base = match &request.base {
        Some(revision) => Some(BaseProject::open(&project, revision)?),
        None => None,
    };
    let mut run = Run {
        request,
        mode: Mode { keeps_baseline_texts: request.keeps_baseline_texts, ..Mode::new(observer) },
        base: base.as_ref(),
        report: Report::default(),
        settings_findings: Vec::new(),
        waivers: WaiverTally::default(),
    };

    for library in project.select(&selection.names)? {
        run.check_library(library, Listed::InConfig)?;
    }
    if let Some(base) = &base
        && selection.names.is_empty()
    {
        for library in base.dropped_from(&project) {
            let finding = Finding::new(
                Rule::SettingsLoosened,
                Subject::library(library.name),
                GateFault::LibraryUnlisted,
            );
            run.settings_findings.push(finding);
            // A library that is still built stays guarded although the change drops its entry.
            if is_built(library, selection.target.as_deref()) {
                run.check_library(library, Listed::OnlyAtBase)?;
            }
        }
    }
    Ok(run.finish(&project))
}

/// What is gathered over all libraries.
struct Run<'a> {
    request: &'a CheckRequest,
    mode: Mode<'a>,
    base: Option<&'a BaseProject>,
    report: Report,
    settings_findings: Vec<Finding>,
    waivers: WaiverTally,
}

impl Run<'_> {
    fn check_library(&mut self, library: ConfiguredLibrary, listed: Listed) -> Result<()> {
        for check in LibraryCheck::all_of(library, &self.request.selection, self.mode)? {
            for result in self.results_of(&check, listed)? {
                self.report.sections.push(result.section);
            }
            if let Some(base) = self.base
                && listed == Listed::InConfig
            {
                self.settings_findings.extend(base.loosened_settings(&check)?);
            }
            check.checker.policy.tally_waivers(&mut self.waivers);
            free_in_background(check);
        }
        Ok(())
    }

    fn results_of(&self, check: &LibraryCheck, listed: Listed) -> Result<Vec<PairResult>> {
        if self.base.is_none() {
            check.require_baseline()?;
        }
        let mut results = check.compare_with_current()?;
        // A failure says already that the baseline does not describe the build.
        let reports_staleness = self.request.locked
            && listed == Listed::InConfig
            && verdict_of(results.iter().flat_map(PairResult::findings)).passes()
            && check.is_stale(&results);
        if let Some(base) = self.base {
            results = base.compare(check, listed, results)?;
        }
        if reports_staleness && let Some(first) = results.first_mut() {
            check.add_findings(first, vec![check.stale_finding()]);
        }
        check.add_build_findings(&mut results)?;
        Ok(results)
    }

    fn finish(mut self, project: &Project) -> Report {
        let shared = project.shared_settings();
        if !self.request.selection.names.is_empty() {
            // A waiver at the top of the config may be for a library that was not checked.
            self.waivers.forget(&shared.waivers);
        }
        let mut findings = self.settings_findings;
        findings.extend(self.waivers.idle_findings());
        if project.is_all_selected(&self.request.selection) {
            findings.extend(unused_settings(self.report.setting_uses()));
        }
        // Each target of a library finds the same.
        findings.dedup_by(|a, b| a.has_rule_and_subject_of(b) && a.change == b.change);
        let levels = shared.with(self.request.selection.settings.clone()).rules;
        self.report.sections.extend(settings_section(findings, levels));
        self.report.fold_repeats();
        self.report
    }
}

fn is_built(library: ConfiguredLibrary, target: Option<&str>) -> bool {
    let Some(path) = &library.entry.path else { return false };
    let matches = glob::expand(&library.project.locate(path, target)).unwrap_or_default();
    matches.first().is_some_and(|path| path.exists())
}

/// Freeing a large model piece by piece takes a while, and nothing has to wait for it.
fn free_in_background(check: LibraryCheck) {
    let models = (check.build, check.baseline);
    // If no thread can be started, the closure is dropped here, and the models with it.
    let _ = thread::Builder::new().spawn(move || drop(models));
}
