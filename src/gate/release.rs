//! `release`: records that the baselines have shipped, if the version is large enough.

use std::path::PathBuf;

use super::baseline_file::Baseline;
use super::checker::{Mode, PairResult};
use super::library_check::LibraryCheck;
use super::project::{ConfiguredLibrary, Project, Selection};
use super::targets::targets_with_baseline;
use super::{Observer, Writes};
use crate::baseline;
use crate::error::{Error, Result};
use crate::finding::verdict_of;
use crate::model::{Library, Release};
use crate::names::ReleaseNumber;
use crate::read::Detail;
use crate::release::advice::{Bump, Versioning, last_release};
use crate::release::{Refusal, history, soname};
use crate::report::{Report, Section, notes};

pub struct ReleaseRequest {
    pub selection: Selection,
    /// A number, or a label where `versioning` is `none`.
    pub name: String,
    /// Why the number may be smaller than semver wants.
    pub reason: Option<String>,
}

#[derive(Default)]
pub struct ReleasePlan {
    /// As the baselines record it.
    pub name: String,
    /// Why the release cannot be made. With any, the writes must not be applied.
    pub refusals: Vec<Refusal>,
    /// The libraries that differ from their baselines, or fail.
    pub differing: Report,
    /// The names of the libraries that break programs and keep their soname.
    pub unannounced_breaks: Vec<String>,
    /// The release notes of each library, in Markdown.
    pub notes: Vec<String>,
    pub writes: Writes,
    /// The baselines among the writes that had format 1.
    pub upgraded: Vec<PathBuf>,
    /// The baselines that have this release already.
    pub recorded_before: Vec<PathBuf>,
}

struct Planner<'a> {
    request: &'a ReleaseRequest,
    /// `None` for a label.
    number: Option<&'a ReleaseNumber>,
    plan: ReleasePlan,
}

pub fn plan(request: &ReleaseRequest, observer: &dyn Observer) -> Result<ReleasePlan> {
    let selection = &request.selection;
    let number = ReleaseNumber::read(&request.name);
    let name = number.as_ref().map_or(request.name.trim().to_owned(), ToString::to_string);
    if name.is_empty() {
        return Err(Error::settings("the release has no name").help("give one, such as 1.2.3"));
    }
    let project = Project::find(selection)?;
    let mode = Mode { release: number.as_ref(), ..Mode::new(observer) };
    let plan = ReleasePlan { name, ..ReleasePlan::default() };
    let mut planner = Planner { request, number: number.as_ref(), plan };
    for library in project.select(&selection.names)? {
        if library.options(None, selection)?.versioning == Versioning::Semver {
            ReleaseNumber::parse(&request.name)?;
        }
        let mut unbuilt = targets_with_baseline(library)?;
        let first = planner.plan.differing.sections.len();
        for check in LibraryCheck::all_of(library, selection, mode)? {
            let path = &check.baseline_path;
            unbuilt.retain(|target| library.baseline_path(target.as_deref()) != *path);
            planner.add_built(&check)?;
        }
        planner.plan.differing.fold_targets(first);
        for target in unbuilt.iter().flatten() {
            planner.add_unbuilt(library, target, observer)?;
        }
    }
    let mut plan = planner.plan;
    // The targets of one library mostly have the same notes.
    plan.notes.dedup();
    plan.unannounced_breaks.dedup();
    plan.differing.fold_repeats();
    Ok(plan)
}

impl Planner<'_> {
    fn add_built(&mut self, check: &LibraryCheck) -> Result<()> {
        let current = check.require_baseline()?;
        let mut results = check.compare_with_current()?;
        let is_stale = check.is_stale(&results)?;
        // Only the build has what a later format adds.
        let libraries: Vec<Library> = if current.is_format_1() {
            check.next_baseline(&results, &|_| None)?
        } else {
            current.input.loaded().cloned().collect()
        };
        check.add_build_findings(&mut results)?;
        if is_stale || !verdict_of(results.iter().flat_map(PairResult::findings)).passes() {
            self.plan.refusals.push(if is_stale {
                Refusal::BaselineStale { path: check.baseline_path.display().to_string() }
            } else {
                Refusal::CheckFails { library: check.configured.name.to_owned() }
            });
            for result in results {
                let section = Section { target: check.target.clone(), ..result.section };
                self.plan.differing.sections.push(section);
            }
            return Ok(());
        }
        if check.options.read.detail != Detail::Types && libraries.iter().any(|l| l.abi.has_types())
        {
            check.mode.observer.warning(&format!(
                "the types of {} were not compared, so they are released as its baseline has them",
                check.configured.name
            ));
        }
        self.record(check.configured, check.target.as_deref(), current, libraries)
    }

    /// The release ships on this target too, and what stayed unreleased could be removed unnoticed.
    fn add_unbuilt(
        &mut self,
        library: ConfiguredLibrary,
        target: &str,
        observer: &dyn Observer,
    ) -> Result<()> {
        let path = library.baseline_path(Some(target));
        let options = library.options(Some(target), &self.request.selection)?;
        let Some(current) = Baseline::read_if_present(&path, &options)? else { return Ok(()) };
        observer.warning(&format!(
            "{} was not checked for {target}, so its baseline is released as it stands",
            library.name
        ));
        self.record(library, Some(target), &current, current.input.loaded().cloned().collect())
    }

    fn record(
        &mut self,
        configured: ConfiguredLibrary,
        target: Option<&str>,
        current: &Baseline,
        mut libraries: Vec<Library>,
    ) -> Result<()> {
        let path = configured.baseline_path(target);
        let name = match target {
            Some(target) => format!("{} for {target}", configured.name),
            None => configured.name.to_owned(),
        };
        let versioning = configured.options(None, &self.request.selection)?.versioning;
        let is_repeated = libraries.iter().all(|library| self.is_recorded(library));
        for library in &mut libraries {
            if !is_repeated {
                if Bump::pending(library) == Bump::Major && !soname::is_new(library) {
                    self.plan.unannounced_breaks.push(configured.name.to_owned());
                }
                let release = self.judge(&name, library, versioning);
                history::release(library, release);
            }
            self.plan.notes.push(notes::render(configured.name, library));
        }
        if is_repeated {
            self.plan.recorded_before.push(path);
            return Ok(());
        }
        if current.is_upgraded_by(&libraries) {
            self.plan.upgraded.push(path.clone());
        }
        self.plan.writes.add(path, baseline::write_over(&current.text, &libraries));
        Ok(())
    }

    /// Whether an earlier run has made this very release.
    fn is_recorded(&self, library: &Library) -> bool {
        let is_last = library.history.release.as_ref() == Some(&self.plan.name)
            || (self.number.is_some() && last_release(library).as_ref() == self.number);
        is_last && !history::has_unreleased(library)
    }

    /// The release as the baseline is to record it, unless this adds a refusal.
    fn judge(&mut self, name: &str, library: &Library, versioning: Versioning) -> Release {
        let mut release = Release { name: self.plan.name.clone(), reason: None };
        let bump = Bump::pending(library);
        if versioning == Versioning::Semver
            && let (Some(last), Some(version)) = (last_release(library), self.number)
            && !bump.allows(&last, version)
        {
            release.reason.clone_from(&self.request.reason);
            if release.reason.is_none() {
                let (library, version) = (name.to_owned(), version.clone());
                self.plan.refusals.push(Refusal::VersionTooSmall { library, version, last, bump });
                return release;
            }
        }
        if library.history.has_release(&release.name) {
            let (library, name) = (name.to_owned(), release.name.clone());
            self.plan.refusals.push(Refusal::NameTaken { library, name });
        }
        release
    }
}
