//! Reads a baseline as the version tags have it, for projects that tag and record no release.

use std::path::Path;

use super::baseline_file::{Baseline, LibraryEvidence, TagEvidence};
use super::checker::Mode;
use crate::compare::pairing::{self, Pairing};
use crate::config::Options;
use crate::error::Result;
use crate::finding::Observation;
use crate::input::Input;
use crate::input::git::{FETCH_HISTORY, Repository, Revision};
use crate::model::{Abi, Library};
use crate::names::ReleaseNumber;
use crate::release::advice::last_release;
use crate::release::tags;

/// The version tags from a baseline's last recorded release on.
pub struct VersionTags<'a> {
    repository: Repository,
    /// In ascending order.
    tags: Vec<(ReleaseNumber, String)>,
    last_recorded: Option<ReleaseNumber>,
    path: &'a Path,
    options: &'a Options,
    mode: Mode<'a>,
}

/// A baseline as a tag has it.
pub struct Tagged {
    pub tag: String,
    pub baseline: Baseline,
}

impl<'a> VersionTags<'a> {
    /// `None` outside a repository. `path` is that of the baseline.
    pub fn of(
        baseline: &Baseline,
        path: &'a Path,
        options: &'a Options,
        mode: Mode<'a>,
    ) -> Result<Option<Self>> {
        let repository = match Repository::holding(path) {
            Ok(Some(repository)) => repository,
            Ok(None) => return Ok(None),
            Err(error) => {
                mode.observer.warning(&format!("what the tags shipped is not known: {error}"));
                return Ok(None);
            }
        };
        let last_recorded = baseline.input.loaded().next().and_then(last_release);
        let mut tags = repository.version_tags()?;
        if let Some(last) = &last_recorded {
            tags.retain(|(number, _)| number >= last);
        }
        Ok(Some(Self { repository, tags, last_recorded, path, options, mode }))
    }

    /// The baselines of the highest and of the latest tag behind HEAD that no release records,
    /// unless they are `current`. A revert or a merge may have taken out of the file what such a
    /// tag has shipped. The two differ if the repository also tags other things.
    pub fn newest_unrecorded(&self, current: &Baseline) -> Vec<Tagged> {
        let Some(highest) = self.highest_unrecorded() else { return Vec::new() };
        let latest = self.latest_after(&highest);
        let mut known_text = current.text.to_string();
        let mut found = Vec::new();
        for revision in latest.into_iter().chain([highest]) {
            if let Some(mut baseline) = self.baseline_at(&revision, &mut known_text)
                && !self.is_superseded(&revision, &baseline, current)
            {
                baseline.input.loaded_mut().for_each(tags::ship_all);
                found.push(Tagged { tag: revision.name, baseline });
            }
        }
        found
    }

    fn latest_after(&self, start: &Revision) -> Option<Revision> {
        let mut latest = None;
        // Bounded, since older versions of git list a tag of a tag as coming after itself.
        for _ in 0..self.tags.len() {
            let later = self.repository.version_tags_after(latest.as_ref().unwrap_or(start));
            let later = later.unwrap_or_default();
            match self.unrecorded(&later).next().and_then(|tag| self.repository.tagged(tag)) {
                Some(revision) => latest = Some(revision),
                None => break,
            }
        }
        latest
    }

    /// The first release after a tag was compared with it, and the second has dropped the reasons.
    fn is_superseded(&self, tag: &Revision, tagged: &Baseline, current: &Baseline) -> bool {
        let (Some(tagged), Some(current)) =
            (tagged.input.loaded().next(), current.input.loaded().next())
        else {
            return false;
        };
        let releases = current.history.releases.iter();
        if releases.filter(|release| !tagged.history.has_release(&release.name)).count() < 2 {
            return false;
        }
        // They may have been merged in from a maintenance branch.
        let of_last =
            self.tags.iter().find(|(number, _)| Some(number) == self.last_recorded.as_ref());
        let last = of_last.and_then(|(_, name)| self.repository.tagged(name));
        last.is_none_or(|last| last.descends_from(tag))
    }

    fn highest_unrecorded(&self) -> Option<Revision> {
        for (position, tag) in self.unrecorded(&self.tags).enumerate() {
            let Some(revision) = self.repository.tagged(tag) else { continue };
            if self.repository.has_merged(&revision) {
                return Some(revision);
            }
            if position == 0 && self.repository.is_shallow() {
                self.mode.observer.warning(&format!(
                    "the clone is shallow, so whether the tag {tag} has shipped from this branch \
                     is not known: {FETCH_HISTORY}"
                ));
            }
        }
        None
    }

    /// Of tags in ascending order, those above the last recorded release, the highest first.
    fn unrecorded<'t>(&self, tags: &'t [(ReleaseNumber, String)]) -> impl Iterator<Item = &'t str> {
        let first = tags.partition_point(|(number, _)| Some(number) <= self.last_recorded.as_ref());
        tags[first..].iter().rev().map(|(_, tag)| tag.as_str())
    }

    /// Marks as shipped what a tagged commit had in the baseline.
    pub fn mark_shipped(&self, baseline: &mut Baseline, build: &Input) {
        let builds = counterparts(&baseline.input, build);
        let no_build = Abi::default();
        let builds: Vec<&Abi> =
            builds.iter().map(|built| built.map_or(&no_build, |b| &b.abi)).collect();
        if !baseline.input.loaded().zip(&builds).any(|(old, built)| tags::may_matter(old, built)) {
            return;
        }
        let mut evidence = vec![LibraryEvidence::default(); builds.len()];

        // Nodes are judged by what the file itself says to have shipped.
        let mut recorded: Vec<Library> = Vec::new();
        if !self.tags.is_empty() {
            recorded.extend(baseline.input.loaded().cloned());
        }
        let mut previous_text = String::new();
        for (number, tag) in &self.tags {
            let Some(revision) = self.repository.tagged(tag) else { continue };
            let Some(tagged) = self.baseline_at(&revision, &mut previous_text) else { continue };
            // The release that is being made may have been tagged already.
            let is_past = self.mode.release.is_none_or(|release| number < release);
            let is_later = self.last_recorded.as_ref().is_some_and(|last| number > last);
            let in_tag = counterparts(&baseline.input, &tagged.input);
            for (index, library) in baseline.input.loaded_mut().enumerate() {
                let Some(tagged) = in_tag[index] else { continue };
                if !is_later && tagged.history.release != library.history.release {
                    continue;
                }
                let LibraryEvidence { findings, observations } = &mut evidence[index];
                for finding in
                    tags::incomplete_nodes(&recorded[index], builds[index], &tagged.abi, tag)
                {
                    if !findings.iter().any(|known| known.has_rule_and_subject_of(&finding)) {
                        findings.push(finding);
                    }
                }
                if is_past {
                    let names = tags::ship(library, builds[index], tagged, &number.to_string());
                    if !names.is_empty() {
                        observations.push(Observation::ShippedInTag { tag: tag.clone(), names });
                    }
                }
            }
        }
        baseline.tags =
            TagEvidence { libraries: evidence, may_be_missing: self.repository.is_shallow() };
    }

    /// `None` if the tag has none that can be read, or one with `known_text`.
    fn baseline_at(&self, tag: &Revision, known_text: &mut String) -> Option<Baseline> {
        let baseline = tag.text_of(self.path).transpose()?.and_then(|text| {
            if text == *known_text {
                return Ok(None);
            }
            known_text.clone_from(&text);
            Baseline::parse(tag.label(self.path), text, self.options).map(Some)
        });
        baseline.unwrap_or_else(|error| {
            let message = format!("what the tag {} shipped is not known: {error}", tag.name);
            self.mode.observer.warning(&message);
            None
        })
    }
}

/// For each library of `input`, the same one in `other`.
fn counterparts<'a>(input: &Input, other: &'a Input) -> Vec<Option<&'a Library>> {
    let mut found = vec![None; input.libraries.len()];
    for pairing in pairing::pair(&input.identities(), &other.identities()) {
        if let Pairing::Both { old, new } = pairing {
            found[old] = other.loaded_at(new);
        }
    }
    found
}
