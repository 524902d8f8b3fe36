//! Compares two inputs under a policy: what `diff`, `check`, `accept` and `release` share.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;

use rayon::prelude::*;

use super::Observer;
use super::policy_files::load_policy;
use crate::baseline;
use crate::compare::pairing::{self, Pairing};
use crate::compare::{self, Aligned, Dependencies, Depth, placement};
use crate::config::{CONFIG_FILE, Options};
use crate::error::{Error, Result};
use crate::finding::{Comparison, Finding, Observation, Rule};
use crate::input::{Input, InputLibrary, InputReader};
use crate::model::{InputKind, Library};
use crate::names::{ReleaseNumber, file_name};
use crate::policy::abignore::SuppressionContext;
use crate::policy::{Action, Policy, Scope};
use crate::read::Detail;
use crate::release::advice;
use crate::report::{BaselineTexts, Section};

pub struct Checker<'a> {
    pub policy: Policy,
    depth: Depth,
    mode: Mode<'a>,
}

/// What one command asks of a comparison, beyond the settings.
#[derive(Clone, Copy)]
pub struct Mode<'a> {
    pub observer: &'a dyn Observer,
    /// The release being made, at which waivers may expire.
    pub release: Option<&'a ReleaseNumber>,
    /// Libraries for different machines are compared by their names, rather than refused.
    pub any_target: bool,
    /// Each result keeps both sides as baselines, for a report in the `diff` format.
    pub keeps_baseline_texts: bool,
}

/// One side of a comparison, with the reader for the libraries in it that are not yet read.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub input: &'a Input,
    pub reader: &'a InputReader,
}

/// The result for one library.
pub struct PairResult {
    /// Its place among the libraries of each side.
    pub pairing: Pairing,
    pub section: Section,
}

/// A library that has been read, and where it came from.
struct Loaded<'a> {
    side: Side<'a>,
    source: &'a InputLibrary,
    library: Cow<'a, Library>,
}

impl<'a> Mode<'a> {
    pub fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, release: None, any_target: false, keeps_baseline_texts: false }
    }
}

impl PairResult {
    pub fn findings(&self) -> &[Finding] {
        &self.section.comparison.findings
    }

    /// Whether both say that one library is gone, perhaps since different baselines.
    pub fn is_same_removal(&self, other: &Self) -> bool {
        self.pairing.new_index().is_none()
            && other.pairing.new_index().is_none()
            && self.section.comparison.library == other.section.comparison.library
    }
}

impl<'a> Checker<'a> {
    pub fn new(options: &Options, reader: &InputReader, mode: Mode<'a>) -> Result<Self> {
        let policy = load_policy(&options.policy, reader, mode.observer)?;
        let depth =
            if options.read.detail == Detail::Types { Depth::Types } else { Depth::Symbols };
        Ok(Self { policy, depth, mode })
    }

    pub fn with_mode<'b>(self, mode: Mode<'b>) -> Checker<'b> {
        Checker { policy: self.policy, depth: self.depth, mode }
    }

    /// Compares the libraries that belong together. One that cannot be read gives an error in
    /// place of its result.
    pub fn compare_all(&self, old: Side, new: Side) -> Vec<Result<PairResult>> {
        let mut results = self.compare_each(pairings(old, new), old, new);
        if results.len() > 1 {
            let compared = results.iter_mut().flatten();
            pairing::note_moves(compared.map(|result| &mut result.section.comparison).collect());
        }
        results
    }

    /// As `compare_all` for these pairs, and with no regard to one another.
    pub fn compare_each(
        &self,
        pairings: Vec<Pairing>,
        old: Side,
        new: Side,
    ) -> Vec<Result<PairResult>> {
        let observer = self.mode.observer;
        observer.comparison_started(pairings.len());
        let results = pairings
            .into_par_iter()
            .with_max_len(1)
            .map(|pairing| {
                let section = self.section_for(pairing, old, new);
                observer.library_compared();
                Ok(PairResult { pairing, section: section? })
            })
            .collect();
        observer.comparison_finished();
        results
    }

    /// The release at which waivers expire for a library with this baseline.
    pub fn release_of(&self, baseline: &Library) -> Option<ReleaseNumber> {
        self.mode.release.cloned().or_else(|| advice::last_release(baseline))
    }

    fn section_for(&self, pairing: Pairing, old: Side, new: Side) -> Result<Section> {
        match pairing {
            Pairing::Both { old: old_index, new: new_index } => {
                let old = old.load(old_index)?;
                let new = new.load(new_index)?;
                let mut comparison = self.compare(&old.library, &new)?;
                let findings = &mut comparison.findings;
                placement::compare(&old.source.identity, &new.source.identity, findings);
                if new.source.identity.placement.is_some() {
                    findings.extend(placement::lost_links(&old.source.identity, &|name| {
                        new.side.input.libraries.iter().any(|it| it.identity.is_found_as(name))
                    }));
                }
                Ok(self.section(self.apply_policy(comparison, &old, &new), Some(&old), Some(&new)))
            }
            Pairing::Removed { old: index } => {
                let old = old.load(index)?;
                let is_plugin =
                    old.source.identity.is_plugin() && !new.input.needs(old.source.name());
                let comparison = pairing::removed(&old.library.abi, is_plugin);
                Ok(self.section(self.apply_policy(comparison, &old, &old), Some(&old), None))
            }
            Pairing::Added { new: index } => {
                let new = new.load(index)?;
                let comparison = pairing::added(&new.library.abi);
                Ok(self.section(self.apply_policy(comparison, &new, &new), None, Some(&new)))
            }
        }
    }

    fn compare(&self, old: &Library, new: &Loaded) -> Result<Comparison> {
        let (old_target, new_target) = match (&old.abi.target, &new.library.abi.target) {
            (Some(old), Some(new)) if old != new => (old.to_string(), new.to_string()),
            _ => return Ok(compare_with_sought_types(old, new, self.depth)),
        };
        if !self.mode.any_target {
            let message =
                format!("it is built for {new_target}, and the other side for {old_target}");
            return Err(Error::new(message).in_file(&new.source.label).help(
                "no program runs on both: keep a baseline for each machine with {target}, \
                 or compare only names with `diff --any-target`",
            ));
        }
        let mut comparison = compare_with_dependencies(
            &names_only(old),
            &names_only(&new.library),
            new,
            Depth::Symbols,
        );
        comparison
            .observations
            .push(Observation::DifferentTargets { old: old_target, new: new_target });
        Ok(comparison)
    }

    /// A library that only one side has is given as both `old` and `new`.
    fn apply_policy(&self, mut comparison: Comparison, old: &Loaded, new: &Loaded) -> Comparison {
        if old.library.abi.name.is_none() && new.library.abi.name.is_none() {
            comparison.library = new.file_name().to_owned();
        }
        let libraries = SuppressionContext {
            old: &old.library,
            new: &new.library,
            old_file: old.file_name(),
            new_file: new.file_name(),
        };
        let release = self.release_of(&old.library);
        let placement = old.source.identity.placement.as_ref();
        let scope = Scope::Change { libraries, placement, release: release.as_ref() };
        let findings = mem::take(&mut comparison.findings);
        self.policy.apply(findings, &scope, &mut comparison);
        comparison
    }

    fn section(
        &self,
        comparison: Comparison,
        old: Option<&Loaded>,
        new: Option<&Loaded>,
    ) -> Section {
        let placement = new.or(old).and_then(|loaded| loaded.source.identity.placement.as_ref());
        let mut section = Section {
            package: placement.and_then(|placement| placement.package.clone()),
            is_plugin: old.or(new).is_some_and(|loaded| loaded.source.identity.is_plugin()),
            advice: Some(advice::advise(&comparison, old.map(|old| &*old.library))),
            comparison,
            old: old.map(Loaded::label).unwrap_or_default(),
            new: new.map(Loaded::label).unwrap_or_default(),
            ..Section::default()
        };
        if self.mode.keeps_baseline_texts {
            section.texts = Some(BaselineTexts {
                labels: [section.old.clone(), section.new.clone()],
                old: old.map(Loaded::baseline_text).unwrap_or_default(),
                new: new.map(Loaded::baseline_text).unwrap_or_default(),
            });
        }
        section
    }
}

/// The libraries that belong together. One whose file could not be read has not been removed or
/// added.
pub fn pairings(old: Side, new: Side) -> Vec<Pairing> {
    let mut pairings = pairing::pair(&old.input.identities(), &new.input.identities());
    pairings.retain(|pairing| match *pairing {
        Pairing::Removed { old: index } => !new.failed_to_read(&old.input.libraries[index]),
        Pairing::Added { new: index } => !old.failed_to_read(&new.input.libraries[index]),
        Pairing::Both { .. } => true,
    });
    pairings
}

/// Reads NEW a second time only if it may describe a type of OLD that it no longer leads to.
fn compare_with_sought_types(old: &Library, new: &Loaded, depth: Depth) -> Comparison {
    let comparison = compare_with_dependencies(old, &new.library, new, depth);
    let sought = &comparison.sought_types;
    // Compiled headers have given all their types already.
    if !sought.is_empty()
        && new.library.evidence.input == InputKind::Binary
        && new.library.abi.api.is_none()
        && let Some(with_types) = new.side.reader.read_with_types(new.source, sought)
    {
        return compare_with_dependencies(old, &with_types, new, depth);
    }
    comparison
}

/// Reads the libraries that `origin` needs only if an export may have moved to one of them.
fn compare_with_dependencies(
    old: &Library,
    new: &Library,
    origin: &Loaded,
    depth: Depth,
) -> Comparison {
    let libraries = Aligned::new(old, new);
    let matching = libraries.match_symbols();
    let sought = matching.names_sought_elsewhere();
    let mut dependencies = Dependencies::default();
    if !sought.is_empty() {
        dependencies.libraries = origin.dependencies(&sought);
    }
    if let (Some(old), Some(new)) = (&old.abi.loader, &new.abi.loader)
        && (old.search_path != new.search_path || old.rpath != new.rpath)
    {
        dependencies.out_of_reach = origin.out_of_reach(&old.search_path);
    }
    compare::compare(&libraries, matching, &dependencies, depth)
}

/// The part of a report that is about the settings rather than a library, if there is any.
pub fn settings_section(findings: Vec<Finding>, levels: BTreeMap<Rule, Action>) -> Option<Section> {
    if findings.is_empty() {
        return None;
    }
    let mut comparison = Comparison::named(CONFIG_FILE);
    Policy::of_levels(levels).apply(findings, &Scope::Settings, &mut comparison);
    Some(Section { comparison, ..Section::default() })
}

impl<'a> Side<'a> {
    /// Whether one of the files that could not be read may be `other`.
    fn failed_to_read(&self, other: &InputLibrary) -> bool {
        self.input.unread.iter().any(|file| file.may_be(other))
    }

    fn load(self, index: usize) -> Result<Loaded<'a>> {
        let source = &self.input.libraries[index];
        Ok(Loaded { side: self, source, library: self.reader.library(source)? })
    }
}

impl Loaded<'_> {
    fn label(&self) -> String {
        self.source.label.clone()
    }

    fn file_name(&self) -> &str {
        file_name(&self.source.label)
    }

    fn baseline_text(&self) -> String {
        baseline::write([&*self.library])
    }

    fn dependencies(&self, sought: &[&str]) -> Vec<Library> {
        self.side.reader.dependencies(self.side.input, self.source, &self.library, sought)
    }

    fn out_of_reach(&self, entries: &[String]) -> Vec<String> {
        self.side.reader.out_of_reach(self.source, &self.library, entries)
    }
}

/// What means the same on any machine.
fn names_only(library: &Library) -> Library {
    let mut library = library.clone();
    library.abi.requires = None;
    library.abi.loader = None;
    library.abi.minimum_system = None;
    for symbol in &mut library.abi.symbols {
        symbol.size = None;
        symbol.writable = None;
    }
    library
}
