//! `release`: records that the baselines have shipped, if the version is large enough.

use std::path::PathBuf;

use semver::Version;

use super::checker::{Mode, PairResult};
use super::library_check::LibraryCheck;
use super::project::{Project, Selection};
use super::{Observer, Writes};
use crate::baseline;
use crate::error::Result;
use crate::finding::verdict_of;
use crate::model::Library;
use crate::release::advice::{Bump, last_release};
use crate::release::{Refusal, history};
use crate::report::{Report, notes};

#[derive(Default)]
pub struct ReleasePlan {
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
}

pub fn plan(
    selection: &Selection,
    version: &Version,
    observer: &dyn Observer,
) -> Result<ReleasePlan> {
    let project = Project::find(selection)?;
    let mode = Mode { release: Some(version), ..Mode::new(observer) };
    let mut plan = ReleasePlan::default();
    for library in project.select(&selection.names)? {
        for check in LibraryCheck::all_of(library, selection, mode)? {
            plan.add(&check, version)?;
        }
    }
    // The targets of one library mostly have the same notes.
    plan.notes.dedup();
    plan.differing.fold_repeats();
    Ok(plan)
}

impl ReleasePlan {
    fn add(&mut self, check: &LibraryCheck, version: &Version) -> Result<()> {
        let name = check.configured.name;
        let current = check.require_baseline()?;
        let mut results = check.compare_with(current)?;
        let is_stale = check.is_stale(&results);
        // Only the build has what a later format adds.
        let mut libraries: Vec<Library> = if current.is_format_1() {
            self.upgraded.push(check.baseline_path.clone());
            check.next_baseline(&results, &|_| None)
        } else {
            current.input.loaded().cloned().collect()
        };
        check.add_build_findings(&mut results)?;
        if is_stale || !verdict_of(results.iter().flat_map(PairResult::findings)).passes() {
            self.refusals.push(if is_stale {
                Refusal::BaselineStale { path: check.baseline_path.display().to_string() }
            } else {
                Refusal::CheckFails { library: name.to_owned() }
            });
            self.differing.sections.extend(results.into_iter().map(|result| result.section));
            return Ok(());
        }

        for library in &mut libraries {
            let bump = Bump::pending(library);
            if let Some(last) = last_release(library)
                && !bump.allows(&last, version)
            {
                let library = name.to_owned();
                let version = version.clone();
                self.refusals.push(Refusal::VersionTooSmall { library, version, last, bump });
            }
            if bump == Bump::Major && !history::has_new_soname(library) {
                self.unannounced_breaks.push(name.to_owned());
            }
            self.notes.push(notes::render(name, &version.to_string(), library));
            history::release(library, version);
        }
        self.writes.add(check.baseline_path.clone(), baseline::write(&libraries));
        Ok(())
    }
}
