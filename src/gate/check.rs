//! `check`: each configured library against its baseline.

use std::mem;
use std::path::PathBuf;
use std::thread;

use super::base::{BaseProject, Listed};
use super::checker::{Checker, Mode, PairResult, settings_section};
use super::library_check::LibraryCheck;
use super::project::{ConfiguredLibrary, Project, Selection};
use super::targets::targets_of;
use super::{Observer, Writes, dumps};
use crate::config::Options;
use crate::error::Result;
use crate::finding::change::GateFault;
use crate::finding::{Finding, Observation, Rule, Subject, verdict_of};
use crate::input::InputReader;
use crate::names::ReleaseNumber;
use crate::policy::{Scope, WaiverTally, unused_settings};
use crate::read::Detail;
use crate::release::advice::{Bump, Versioning};
use crate::report::{BaselineFile, BaselineTexts, Report, Section};

#[derive(Debug, Clone, Default)]
pub struct CheckRequest {
    pub selection: Selection,
    /// A baseline that does not describe the build exactly fails too.
    pub locked: bool,
    /// A git revision whose baselines count, rather than the present ones.
    pub base: Option<String>,
    /// The report can be rendered in the `diff` format.
    pub keeps_baseline_texts: bool,
    /// A folder that gets a dump of each build, for `accept --from`.
    pub dumps: Option<PathBuf>,
}

/// A library that cannot be checked is one of the report's errors, and hides no other.
pub fn check(request: &CheckRequest, observer: &dyn Observer) -> Result<Report> {
    let selection = &request.selection;
    let project = Project::find(selection)?;
    let base = match &request.base {
        Some(revision) => Some(BaseProject::open(&project, revision, observer)?),
        None => None,
    };
    let mut run = Run {
        request,
        mode: Mode::new(observer),
        base: base.as_ref(),
        report: Report::default(),
        settings_findings: Vec::new(),
        waivers: WaiverTally::default(),
        dumps: Writes::default(),
    };

    for library in project.select(&selection.names)? {
        run.check_library(library, Listed::InConfig);
    }
    if let Some(base) = &base
        && selection.names.is_empty()
    {
        for library in base.dropped_libraries() {
            let finding = Finding::new(
                Rule::SettingsLoosened,
                Subject::library(library.name),
                GateFault::LibraryUnlisted,
            );
            run.settings_findings.push(finding);
            // A library that is still built stays guarded although the change drops its entry.
            if !library.built_files(selection.target.as_deref().or(Some("*"))).is_empty() {
                run.check_library(library, Listed::OnlyAtBase);
            }
        }
    }
    if run.report.errors.is_empty() {
        run.add_vanished_libraries(&project)?;
    } else if run.report.sections.is_empty() && run.report.errors.len() == 1 {
        return Err(run.report.errors.swap_remove(0));
    }
    run.dumps.apply()?;
    Ok(run.finish(&project))
}

/// What is gathered over all libraries.
struct Run<'a> {
    request: &'a CheckRequest,
    mode: Mode<'a>,
    base: Option<&'a BaseProject<'a>>,
    report: Report,
    settings_findings: Vec<Finding>,
    waivers: WaiverTally,
    dumps: Writes,
}

impl Run<'_> {
    fn check_library(&mut self, library: ConfiguredLibrary, listed: Listed) {
        let targets = match targets_of(library, self.request.selection.target.as_deref()) {
            Ok(targets) => targets,
            Err(error) => return self.report.errors.push(error),
        };
        let first = self.report.sections.len();
        for target in targets {
            if let Err(error) = self.check_target(library, target, listed) {
                self.report.errors.push(error);
            }
        }
        self.report.fold_targets(first);
    }

    fn check_target(
        &mut self,
        library: ConfiguredLibrary,
        target: Option<String>,
        listed: Listed,
    ) -> Result<()> {
        let check = LibraryCheck::open(library, target, &self.request.selection, self.mode)?;
        if let Some(folder) = &self.request.dumps
            && listed == Listed::InConfig
        {
            dumps::add(&mut self.dumps, folder, &check);
        }
        for PairResult { mut section, .. } in self.results_of(&check, listed)? {
            section.target.clone_from(&check.target);
            if let Some(advice) = &mut section.advice
                && check.options.versioning == Versioning::None
            {
                advice.next_version = None;
            }
            advise_past_tags(&mut section);
            self.report.sections.push(section);
        }
        if let Some(base) = self.base
            && listed == Listed::InConfig
        {
            self.settings_findings.extend(base.loosened_settings(&check)?);
        }
        check.checker.policy.tally_waivers(&mut self.waivers);
        free_in_background(check);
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
            && check.is_stale(&results)?;
        let mut texts = None;
        if self.request.keeps_baseline_texts {
            texts = Some(edit_by_accept(check, &results)?);
        }
        if let Some(base) = self.base {
            results = base.compare(check, listed, results)?;
        }
        if let Some(first) = results.first_mut() {
            first.section.texts = texts;
            if reports_staleness {
                check.add_findings(first, vec![check.stale_finding()]);
            }
        }
        check.add_build_findings(&mut results)?;
        Ok(results)
    }

    /// Only what stands at the top of the config can waive them, since they have no entry.
    fn add_vanished_libraries(&mut self, project: &Project) -> Result<()> {
        let Some(base) = self.base else { return Ok(()) };
        let selection = &self.request.selection;
        let options = Options::new(project.shared_settings().with(selection.settings.clone()))?;
        let vanished = base.vanished(&selection.names, &options)?;
        if vanished.is_empty() {
            return Ok(());
        }
        let plain = InputReader::plain(Detail::Symbols)?;
        let policy = Checker::new(&options, &plain, self.mode)?.policy;
        for mut comparison in vanished {
            let findings = mem::take(&mut comparison.findings);
            policy.apply(findings, &Scope::Build { release: None }, &mut comparison);
            let baseline = Some(annotated_config(project));
            self.report.sections.push(Section { comparison, baseline, ..Section::default() });
        }
        policy.tally_waivers(&mut self.waivers);
        Ok(())
    }

    fn finish(mut self, project: &Project) -> Report {
        let mut shared = project.shared_settings();
        if let Some(base) = self.base {
            shared.rules.insert(Rule::SettingsLoosened, base.level_of_loosening());
        }
        let has_errors = !self.report.errors.is_empty();
        if !self.request.selection.names.is_empty() || has_errors {
            // A waiver at the top of the config may be for a library that was not checked.
            self.waivers.forget(&shared.waivers);
        }
        let mut findings = self.settings_findings;
        findings.extend(self.waivers.idle_findings());
        if project.is_all_selected(&self.request.selection) && !has_errors {
            findings.extend(unused_settings(self.report.setting_uses()));
        }
        // Each target of a library finds the same.
        findings.dedup_by(|a, b| a.has_rule_and_subject_of(b) && a.change == b.change);
        let levels = shared.with(self.request.selection.settings.clone()).rules;
        if let Some(mut section) = settings_section(findings, levels) {
            section.baseline = Some(annotated_config(project));
            self.report.sections.push(section);
        }
        self.report.fold_repeats();
        self.report
    }
}

/// What a tag has shipped is no longer pending, so the next version has to follow that tag.
fn advise_past_tags(section: &mut Section) {
    // A break stays pending, and the tag may be the very step that it asks for.
    let Some(advice) = section.advice.as_mut().filter(|it| it.bump != Bump::Major) else { return };
    for observation in &section.comparison.observations {
        if let Observation::ShippedInTag { tag, .. } = observation
            && let Some(tagged) = ReleaseNumber::in_tag(tag)
            && let Some(next) = &mut advice.next_version
            && ReleaseNumber::read(next).is_some_and(|next| next <= tagged)
        {
            *next = advice.bump.smallest_after(&tagged).to_string();
        }
    }
}

/// Annotations that have no baseline to point into point at the top of the config.
fn annotated_config(project: &Project) -> BaselineFile {
    BaselineFile { path: project.path.display().to_string(), text: "".into() }
}

/// The baseline's file as it is, and as `accept` would write it. `results` are those against it.
fn edit_by_accept(check: &LibraryCheck, results: &[PairResult]) -> Result<BaselineTexts> {
    let next = check.next_baseline(results, &|_| None)?;
    let path = check.baseline_path.display().to_string();
    Ok(BaselineTexts {
        labels: [path.clone(), path],
        old: check.baseline.as_ref().map(|current| current.text.to_string()).unwrap_or_default(),
        new: check.text_of(&next),
    })
}

/// Freeing a large model piece by piece takes a while, and nothing has to wait for it.
fn free_in_background(check: LibraryCheck) {
    let models = (check.build, check.baseline);
    // If no thread can be started, the closure is dropped here, and the models with it.
    let _ = thread::Builder::new().spawn(move || drop(models));
}
