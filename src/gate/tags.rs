//! Reads a baseline as the version tags have it, for projects that tag and record no release.

use std::path::Path;

use super::baseline_file::{Baseline, LibraryEvidence, TagEvidence};
use super::checker::Mode;
use crate::compare::pairing::{self, Pairing};
use crate::config::Options;
use crate::error::Result;
use crate::finding::Observation;
use crate::input::Input;
use crate::input::git::{Repository, Revision};
use crate::model::{Abi, Library};
use crate::names::ReleaseNumber;
use crate::release::advice::last_release;
use crate::release::tags;

/// Marks as shipped what a tagged commit had in the baseline at `path`.
pub fn consult(
    baseline: &mut Baseline,
    path: &Path,
    build: &Input,
    options: &Options,
    mode: Mode,
) -> Result<()> {
    let builds = counterparts(&baseline.input, build);
    let no_build = Abi::default();
    let builds: Vec<&Abi> =
        builds.iter().map(|built| built.map_or(&no_build, |b| &b.abi)).collect();
    let Some(repository) = repository_of(path) else { return Ok(()) };
    let last = baseline.input.loaded().next().and_then(last_release);
    let version_tags = version_tags(&repository, last.as_ref())?;
    let mut evidence = vec![LibraryEvidence::default(); builds.len()];

    // A revert or a merge may have taken out of the baseline what the last tag has shipped.
    let unrecorded = version_tags.iter().filter(|(number, _)| Some(number) > last.as_ref());
    let mut revisions = unrecorded.rev().filter_map(|(_, tag)| tag_revision(&repository, tag));
    if let Some(revision) = revisions.find(|revision| repository.has_merged(revision))
        && let Some(tagged) = tagged_baseline(&revision, path, &mut String::new(), options, mode)
    {
        let in_tag = counterparts(&baseline.input, &tagged.input);
        for (index, library) in baseline.input.loaded().enumerate() {
            let Some(tagged) = in_tag[index] else { continue };
            evidence[index].findings =
                tags::forgotten_exports(library, builds[index], &tagged.abi, &revision.name);
        }
    }
    if !baseline.input.loaded().zip(&builds).any(|(old, built)| tags::may_matter(old, built)) {
        baseline.tags.libraries = evidence;
        return Ok(());
    }

    // Nodes are judged by what the file itself says to have shipped.
    let mut recorded: Vec<Library> = Vec::new();
    if !version_tags.is_empty() {
        recorded.extend(baseline.input.loaded().cloned());
    }
    let mut previous_text = String::new();
    for (number, tag) in version_tags {
        let Some(revision) = tag_revision(&repository, &tag) else { continue };
        let Some(tagged) = tagged_baseline(&revision, path, &mut previous_text, options, mode)
        else {
            continue;
        };
        // The release that is being made may have been tagged already.
        let is_past = mode.release.is_none_or(|release| number < *release);
        let is_later = last.as_ref().is_some_and(|last| number > *last);
        let in_tag = counterparts(&baseline.input, &tagged.input);
        for (index, library) in baseline.input.loaded_mut().enumerate() {
            let Some(tagged) = in_tag[index] else { continue };
            if !is_later && tagged.history.release != library.history.release {
                continue;
            }
            let LibraryEvidence { findings, observations } = &mut evidence[index];
            for finding in
                tags::incomplete_nodes(&recorded[index], builds[index], &tagged.abi, &tag)
            {
                if !findings.iter().any(|known| known.has_rule_and_subject_of(&finding)) {
                    findings.push(finding);
                }
            }
            if is_past {
                let names = tags::ship(library, tagged, &number.to_string());
                if !names.is_empty() {
                    observations.push(Observation::ShippedInTag { tag: tag.clone(), names });
                }
            }
        }
    }
    baseline.tags = TagEvidence { libraries: evidence, may_be_missing: repository.is_shallow() };
    Ok(())
}

/// A tag may also name something other than a commit.
fn tag_revision(repository: &Repository, tag: &str) -> Option<Revision> {
    let mut revision = repository.revision(&format!("refs/tags/{tag}")).ok()?;
    revision.name = tag.to_owned();
    Some(revision)
}

/// `None` if the tag has none that can be read, or the same as the tag before.
fn tagged_baseline(
    tag: &Revision,
    path: &Path,
    previous_text: &mut String,
    options: &Options,
    mode: Mode,
) -> Option<Baseline> {
    let baseline = tag.text_of(path).transpose()?.and_then(|text| {
        if text == *previous_text {
            return Ok(None);
        }
        previous_text.clone_from(&text);
        Baseline::parse(tag.label(path), text, options).map(Some)
    });
    baseline.unwrap_or_else(|error| {
        mode.observer.warning(&format!("what the tag {} shipped is not known: {error}", tag.name));
        None
    })
}

/// That of the current folder, or else of the file's own, which may be gone.
fn repository_of(path: &Path) -> Option<Repository> {
    let folders = [Path::new(".")].into_iter().chain(path.ancestors().find(|path| path.is_dir()));
    folders.filter_map(Repository::with_work_tree).find(|found| found.path_from_top(path).is_some())
}

/// In ascending order. Those before the last recorded release have nothing to add.
fn version_tags(
    repository: &Repository,
    last: Option<&ReleaseNumber>,
) -> Result<Vec<(ReleaseNumber, String)>> {
    let mut tags = Vec::new();
    for tag in repository.tags()? {
        if let Some(number) = ReleaseNumber::in_tag(&tag)
            && last.is_none_or(|last| number >= *last)
        {
            tags.push((number, tag));
        }
    }
    tags.sort();
    Ok(tags)
}

/// For each library of `input`, the same one in `other`.
fn counterparts<'a>(input: &Input, other: &'a Input) -> Vec<Option<&'a Library>> {
    let mut found = vec![None; input.libraries.len()];
    for pairing in pairing::pair(&input.identities(), &other.identities()) {
        if let Pairing::Both { old, new } = pairing {
            found[old] = other.loaded().nth(new);
        }
    }
    found
}
