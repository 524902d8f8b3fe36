//! `check --base`: the project as it was before the change under review.

mod search;
mod settings;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Observer;
use super::checker::PairResult;
use super::library_check::LibraryCheck;
use super::project::{ConfiguredLibrary, Project};
use super::tags::VersionTags;
use crate::config::{self, CONFIG_FILE, Config};
use crate::error::{Error, Result};
use crate::finding::{Finding, Observation, verdict_of};
use crate::input::git::{FETCH_HISTORY, Repository, Revision};
use crate::input::{files, glob};
use crate::release::{advice, base_check, tampering};

/// How far back a readable version of a broken file is sought.
const MOST_EARLIER_VERSIONS: usize = 20;

pub struct BaseProject<'a> {
    revision: Revision,
    current: &'a Project,
    /// The config at the base, or an empty one, in the place of the current config.
    project: Project,
    /// Where the config was, if there was one.
    config_path: Option<PathBuf>,
    /// The baselines at the base that a build has been compared with.
    paired: RefCell<BTreeSet<PathBuf>>,
}

/// A file at the base.
struct AtBase<T> {
    /// `None` if there is no such file, or no version of it can be read.
    contents: Option<T>,
    /// Why it cannot be read, and which earlier commit stands in.
    fault: Option<(Error, Option<String>)>,
}

/// Whether the change under review keeps a library in the config.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    InConfig,
    OnlyAtBase,
}

impl<'a> BaseProject<'a> {
    pub fn open(current: &'a Project, name: &str, observer: &dyn Observer) -> Result<Self> {
        let repository = Repository::around(files::folder_of(&current.path))?;
        let mut base = Self {
            revision: repository.revision(name)?.merge_base(),
            current,
            project: Project {
                path: current.path.clone(),
                config: Config::default(),
                packages: current.packages.clone(),
            },
            config_path: None,
            paired: RefCell::default(),
        };
        let config = base.read(&current.path, &|label, text| {
            config::parse(&text).map_err(|error| error.in_file(label))
        })?;
        if let Some((error, instead)) = config.fault {
            let instead = instead.map_or("no settings".to_owned(), |c| format!("those of {c}"));
            observer.warning(&format!("the settings are compared with {instead}: {error}"));
        }
        if let Some(config) = config.contents {
            base.project.config = config;
            base.config_path = Some(current.path.clone());
        } else if let Some((path, config)) = base.moved_config()? {
            base.project.config = config;
            base.config_path = Some(path);
        }
        Ok(base)
    }

    /// A config of the base that is gone now, and had a library of the current one.
    fn moved_config(&self) -> Result<Option<(PathBuf, Config)>> {
        let mut paths = self.revision.files_with("libraries", "*.y*ml")?;
        paths.retain(|path| !path.exists());
        paths.sort_by_key(|path| !path.ends_with(CONFIG_FILE));
        for path in paths {
            let text = self.revision.text_of(&path)?.unwrap_or_default();
            let Ok(config) = config::parse(&text) else { continue };
            let old = Project { path, config, packages: self.project.packages.clone() };
            if self.current.libraries().any(|library| counterpart(&library, &old).is_some()) {
                return Ok(Some((old.path, old.config)));
            }
        }
        Ok(None)
    }

    /// Where a path of the config led before the config moved.
    fn path_at_base(&self, path: &Path) -> PathBuf {
        let from_config = glob::relative_to(path, files::folder_of(&self.current.path));
        let config = self.config_path.as_ref().unwrap_or(&self.current.path);
        glob::relative_to(&config.with_file_name("").join(from_config), Path::new("."))
    }

    /// A change that repairs a broken file must be able to pass, so the last readable version
    /// stands in for it. `parse` takes a label and a text.
    fn read<T>(
        &self,
        path: &Path,
        parse: &dyn Fn(String, String) -> Result<T>,
    ) -> Result<AtBase<T>> {
        let Some(text) = self.revision.text_of(path)? else {
            return Ok(AtBase { contents: None, fault: None });
        };
        let error = match parse(self.revision.label(path), text) {
            Ok(contents) => return Ok(AtBase { contents: Some(contents), fault: None }),
            Err(error) => error,
        };
        for earlier in self.revision.changes_to(path, MOST_EARLIER_VERSIONS)? {
            if let Some(text) = earlier.text_of(path)?
                && let Ok(contents) = parse(earlier.label(path), text)
            {
                let fault = Some((error, Some(earlier.name)));
                return Ok(AtBase { contents: Some(contents), fault });
            }
        }
        if self.revision.is_in_shallow_clone() {
            return Err(Error::tool(format!(
                "the base is broken, and this shallow clone has no earlier version: {error}"
            ))
            .help(FETCH_HISTORY));
        }
        Ok(AtBase { contents: None, fault: Some((error, None)) })
    }

    /// The libraries that the current config no longer has, under any name.
    pub fn dropped_libraries(&self) -> Vec<ConfiguredLibrary<'_>> {
        self.project.libraries().filter(|old| counterpart(old, self.current).is_none()).collect()
    }

    /// Compares a build with its baseline at the base. `against_current` are the results against
    /// its present baseline: what fails there fails here too.
    pub fn compare(
        &self,
        check: &LibraryCheck,
        listed: Listed,
        mut against_current: Vec<PairResult>,
    ) -> Result<Vec<PairResult>> {
        let (path, AtBase { contents, fault }) = self.baseline_of(check)?;
        let fault = fault.map(|(error, instead)| Observation::BaseUnreadable {
            error: error.to_string(),
            instead,
        });
        let Some(mut base_baseline) = contents else {
            check.require_baseline()?;
            let revision = self.revision.name.clone();
            let observation = fault.unwrap_or(Observation::NoBaselineAtBase { revision });
            for result in &mut against_current {
                result.section.comparison.observations.push(observation.clone());
            }
            return Ok(against_current);
        };
        if let Some(tags) = VersionTags::of(&base_baseline, &path, &check.options, check.mode)? {
            tags.mark_shipped(&mut base_baseline, &check.build);
        }
        self.paired.borrow_mut().insert(path);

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

            let built = check.built(result);
            result.section.comparison.observations.extend(fault.clone());
            let findings = &mut result.section.comparison.findings;
            if let Some(recorded) = current.or(check.first_recorded()) {
                base_check::exempt_accepted(findings, at_base, recorded, built.map(|b| &b.abi));
            }
            add_failures(findings, current_findings);

            let mut edits = Vec::new();
            if listed == Listed::InConfig
                && let Some(built) = built
            {
                let versioning = check.options.versioning;
                edits.extend(tampering::baseline_tampering(at_base, current, built, versioning));
            }
            check.add_findings(result, edits);

            let section = &mut result.section;
            section.advice = Some(advice::advise(&section.comparison, Some(at_base)));
            // Annotations point into the file as it is now.
            if let (Some(current), Some(shown)) = (&check.baseline, &mut section.baseline) {
                shown.text = current.text.clone();
            }
        }
        // The base may lack a library that a tag or the present baseline has.
        against_current.retain(|gone| {
            gone.pairing.new_index().is_none()
                && !verdict_of(gone.findings()).passes()
                && !results.iter().any(|result| result.is_same_removal(gone))
        });
        results.extend(against_current);
        Ok(results)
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
    let mut positions = FxHashMap::default();
    for (position, finding) in findings.iter().enumerate() {
        positions.entry((finding.rule, finding.subject.key().to_owned())).or_insert(position);
    }
    for failure in others {
        if failure.verdict().passes() {
            continue;
        }
        let key = (failure.rule, failure.subject.key().to_owned());
        let position = *positions.entry(key).or_insert(findings.len());
        match findings.get_mut(position) {
            Some(same) if same.verdict().passes() => *same = failure,
            Some(_) => {}
            None => findings.push(failure),
        }
    }
}
