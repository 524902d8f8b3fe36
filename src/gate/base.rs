//! `check --base`: the project as it was before the change under review.

use std::mem;

use super::checker::PairResult;
use super::library_check::{Baseline, LibraryCheck};
use super::project::{ConfiguredLibrary, Project};
use crate::config::{self, Config, Options};
use crate::error::Result;
use crate::finding::change::{GateFault, Loosening};
use crate::finding::{Finding, Observation, Rule, Subject};
use crate::input::files;
use crate::input::git::Revision;
use crate::release::{advice, base_check};

pub struct BaseProject {
    revision: Revision,
    /// With an empty config if there was none.
    project: Project,
}

/// Whether the change under review keeps a library in the config.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    InConfig,
    OnlyAtBase,
}

impl BaseProject {
    pub fn open(current: &Project, revision_name: &str) -> Result<Self> {
        let path = current.path.clone();
        let revision = Revision::find(files::folder_of(&path), revision_name)?;
        let config = match revision.text_of(&path)? {
            Some(text) => {
                config::parse(&text).map_err(|error| error.in_file(revision.label(&path)))?
            }
            None => Config::default(),
        };
        Ok(Self { revision, project: Project { path, config } })
    }

    /// The libraries that the current config no longer has, under any name.
    pub fn dropped_from(&self, current: &Project) -> Vec<ConfiguredLibrary<'_>> {
        self.project.libraries().filter(|old| counterpart(old, current).is_none()).collect()
    }

    /// Compares a build with its baseline at the base. `against_current` are the results against
    /// its present baseline: what fails there fails here too.
    pub fn compare(
        &self,
        check: &LibraryCheck,
        listed: Listed,
        mut against_current: Vec<PairResult>,
    ) -> Result<Vec<PairResult>> {
        let Some(base_baseline) = self.baseline_of(check)? else {
            check.require_baseline()?;
            for result in &mut against_current {
                let revision = self.revision.name.clone();
                result
                    .section
                    .comparison
                    .observations
                    .push(Observation::NoBaselineAtBase { revision });
            }
            return Ok(against_current);
        };

        let mut results = check.compare_with(&base_baseline)?;
        for result in &mut results {
            let Some(at_base) = base_baseline.library_of(result) else { continue };
            let mut current = None;
            let mut current_findings = Vec::new();
            if let Some(index) = result.pairing.new_index()
                && let Some(same_build) =
                    against_current.iter_mut().find(|r| r.pairing.new_index() == Some(index))
            {
                current = check.recorded(same_build);
                current_findings = mem::take(&mut same_build.section.comparison.findings);
            }

            let findings = &mut result.section.comparison.findings;
            if let Some(recorded) = current.or(check.first_recorded()) {
                base_check::exempt_accepted(findings, at_base, recorded);
            }
            add_failures(findings, current_findings);

            let mut tampering = Vec::new();
            if listed == Listed::InConfig
                && let Some(built) = check.built(result)
            {
                tampering.extend(base_check::baseline_tampering(at_base, current, built));
            }
            check.add_findings(result, tampering);

            let section = &mut result.section;
            section.advice = Some(advice::advise(&section.comparison, Some(at_base)));
            // Annotations point into the file as it is now.
            if let (Some(current), Some(shown)) = (&check.baseline, &mut section.baseline) {
                shown.text = current.text.clone();
            }
        }
        Ok(results)
    }

    /// Looks where the base's config had the baseline, and then where it is now.
    fn baseline_of(&self, check: &LibraryCheck) -> Result<Option<Baseline>> {
        let mut paths = Vec::new();
        if let Some(old) = counterpart(&check.configured, &self.project) {
            paths.push(old.baseline_path(check.target.as_deref()));
        }
        paths.push(check.baseline_path.clone());
        for path in &paths {
            if let Some(text) = self.revision.text_of(path)? {
                return Baseline::parse(self.revision.label(path), text, &check.options).map(Some);
            }
        }
        Ok(None)
    }

    /// A finding if the config is less strict with this library than it was at the base.
    pub fn loosened_settings(&self, check: &LibraryCheck) -> Result<Option<Finding>> {
        let new = check.configured;
        let Some(old) = counterpart(&new, &self.project) else { return Ok(None) };
        let target = check.target.as_deref();
        let mut old_settings = old.settings(target);
        // A change that repairs a malformed ceiling must be able to pass.
        old_settings.max_requires.retain(|ceiling| config::is_ceiling(ceiling));
        let old_options = Options::new(old_settings)?;
        let new_options = Options::new(new.settings(target))?;

        let mut loosenings = config::loosened(&old_options, &new_options);
        for path in &new_options.policy.suppressions {
            if old_options.policy.suppressions.contains(path)
                && self.revision.text_of(path)? != Some(files::read_text(path)?)
            {
                loosenings.push(Loosening::SuppressionsEdited { path: path.display().to_string() });
            }
        }
        if !old.has_same_input(&new) {
            loosenings.push(Loosening::InputChanged { path: check.build.label.clone() });
        }
        if old.entry.version_script.is_some() && new.entry.version_script.is_none() {
            loosenings.push(Loosening::VersionScriptDropped);
        }
        if loosenings.is_empty() {
            return Ok(None);
        }
        let fault = GateFault::SettingsLoosened { settings: loosenings };
        Ok(Some(Finding::new(Rule::SettingsLoosened, Subject::library(new.name), fault)))
    }
}

/// The same library in another config: by its name, or else by what it is read from.
fn counterpart<'a>(
    library: &ConfiguredLibrary,
    other: &'a Project,
) -> Option<ConfiguredLibrary<'a>> {
    let same_name = other.libraries().find(|candidate| candidate.name == library.name);
    same_name.or_else(|| other.libraries().find(|candidate| candidate.has_same_input(library)))
}

/// Adds those of `others` that fail, each in the place of a passing finding of its rule and
/// subject.
fn add_failures(findings: &mut Vec<Finding>, others: Vec<Finding>) {
    for failure in others {
        if failure.verdict().passes() {
            continue;
        }
        match findings.iter_mut().find(|finding| finding.has_rule_and_subject_of(&failure)) {
            Some(same) if same.verdict().passes() => *same = failure,
            Some(_) => {}
            None => findings.push(failure),
        }
    }
}
