//! Which baseline of the base belongs to a build, and which have no successor. A library is known
//! by its soname, since a change may move or rename everything else.

use std::path::{Path, PathBuf};

use super::{AtBase, BaseProject, counterpart};
use crate::compare::pairing;
use crate::config::Options;
use crate::error::Result;
use crate::finding::change::GateFault;
use crate::finding::{Comparison, Finding, Rule, Subject};
use crate::gate::baseline_file::Baseline;
use crate::gate::library_check::LibraryCheck;
use crate::gate::project::ConfiguredLibrary;
use crate::gate::targets::{possible_baseline_targets, targets_with_baseline};
use crate::input::{Input, glob};
use crate::model::{Abi, Target};
use crate::names::library_stem;

#[derive(Clone, Copy)]
enum Likeness {
    Soname,
    /// The soname without its version.
    Stem,
}

impl BaseProject<'_> {
    /// The baseline at the base, with its path there.
    pub(super) fn baseline_of(&self, check: &LibraryCheck) -> Result<(PathBuf, AtBase<Baseline>)> {
        let old = counterpart(&check.configured, &self.project).unwrap_or(check.configured);
        let mut path = self.path_at_base(&old.baseline_path(check.target.as_deref()));
        let mut by_path = self.read_baseline(&path, &check.options)?;
        if by_path.contents.is_none() && by_path.fault.is_none() {
            path = glob::relative_to(&check.baseline_path, Path::new("."));
            by_path = self.read_baseline(&path, &check.options)?;
        }
        // A project that takes up `{target}` had a baseline for only one of its machines.
        if check.configured.has_baseline_per_target() && !old.has_baseline_per_target() {
            by_path.contents.take_if(|found| !share_machine(&found.input, &check.build));
        }
        let likenesses: &[Likeness] = match &by_path.contents {
            Some(found) if share_library(&found.input, &check.build, Likeness::Soname) => &[],
            Some(_) => &[Likeness::Soname],
            None if by_path.fault.is_some() => &[],
            None => &[Likeness::Soname, Likeness::Stem],
        };
        if likenesses.is_empty() {
            return Ok((path, by_path));
        }
        let candidates = self.unguarded_baselines(&check.build)?;
        for &likeness in likenesses {
            for candidate in &candidates {
                let found = self.read_baseline(candidate, &check.options)?;
                if let Some(baseline) = &found.contents
                    && share_library(&baseline.input, &check.build, likeness)
                {
                    return Ok((candidate.clone(), found));
                }
            }
        }
        Ok((path, by_path))
    }

    fn read_baseline(&self, path: &Path, options: &Options) -> Result<AtBase<Baseline>> {
        self.read(path, &|label, text| Baseline::parse(label, text, options))
    }

    /// The paths of what may have been the baseline of `build`, and is not that of another build.
    fn unguarded_baselines(&self, build: &Input) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for old in self.project.libraries() {
            let is_kept =
                counterpart(&old, self.current).is_some_and(|new| new.has_same_input(&old));
            for target in self.targets_at_base(old)? {
                let target = target.as_deref();
                let is_built = old.entry.cargo.is_some() || !old.built_files(target).is_empty();
                if !(is_kept && is_built) {
                    paths.push(self.path_at_base(&old.baseline_path(target)));
                }
            }
        }
        for soname in build.loaded().filter_map(|library| library.abi.soname()) {
            let mut found = self.revision.files_with(library_stem(soname), "*.y*ml")?;
            found.retain(|path| self.config_path.is_none() || !path.exists());
            paths.extend(found);
        }
        Ok(paths)
    }

    fn targets_at_base(&self, library: ConfiguredLibrary) -> Result<Vec<Option<String>>> {
        possible_baseline_targets(library, &|folder| {
            self.revision.names_in(&self.path_at_base(folder))
        })
    }

    /// A comparison for each library of the base that nothing guards any more. It is to be called
    /// after all builds were compared. `names` are the selected libraries.
    pub fn vanished(&self, names: &[String], options: &Options) -> Result<Vec<Comparison>> {
        let mut comparisons = Vec::new();
        for old in self.project.libraries() {
            let new = counterpart(&old, self.current);
            if !names.is_empty() && !new.is_some_and(|new| names.iter().any(|n| n == new.name)) {
                continue;
            }
            for target in self.targets_at_base(old)? {
                let target = target.as_deref();
                let path = self.path_at_base(&old.baseline_path(target));
                let is_kept = new.is_some_and(|new| {
                    new.has_baseline_per_target() == target.is_some()
                        && new.baseline_path(target).exists()
                });
                if is_kept || self.paired.borrow().contains(&path) {
                    continue;
                }
                let Some(baseline) = self.read_baseline(&path, options)?.contents else { continue };
                if self.has_moved(&baseline, options)? {
                    continue;
                }
                for library in baseline.input.loaded() {
                    let mut comparison = pairing::removed(&library.abi, false);
                    if new.is_some() {
                        let subject = Subject::Baseline { path: path.display().to_string() };
                        let fault = GateFault::BaselineVanished;
                        comparison.findings =
                            vec![Finding::new(Rule::BaselineEdited, subject, fault)];
                    }
                    comparisons.push(comparison);
                }
            }
        }
        Ok(comparisons)
    }

    /// Whether a baseline that is new since the base describes the same library. Wherever that is
    /// built, it is paired with the old one.
    fn has_moved(&self, old: &Baseline, options: &Options) -> Result<bool> {
        for library in self.current.libraries() {
            for target in targets_with_baseline(library)? {
                let path = library.baseline_path(target.as_deref());
                if self.revision.text_of(&self.path_at_base(&path))?.is_none()
                    && let Some(new) = Baseline::read_if_present(&path, options)?
                    && share_library(&old.input, &new.input, Likeness::Stem)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn share_machine(a: &Input, b: &Input) -> bool {
    a.loaded().any(|a| b.loaded().any(|b| may_share_machine(&a.abi, &b.abi)))
}

fn may_share_machine(a: &Abi, b: &Abi) -> bool {
    Target::may_be_same(a.target.as_ref(), b.target.as_ref())
}

fn share_library(a: &Input, b: &Input, likeness: Likeness) -> bool {
    for a in a.loaded().map(|library| &library.abi) {
        for b in b.loaded().map(|library| &library.abi) {
            let (Some(a_name), Some(b_name)) = (a.soname(), b.soname()) else { continue };
            let has_like_name = match likeness {
                Likeness::Soname => a_name == b_name,
                Likeness::Stem => library_stem(a_name) == library_stem(b_name),
            };
            if has_like_name && may_share_machine(a, b) {
                return true;
            }
        }
    }
    false
}
