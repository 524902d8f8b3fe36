//! One build beside its baseline: what `check`, `accept` and `release` work on.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::baseline_file::Baseline;
use super::build::{built_paths, read_build};
use super::checker::{Checker, Mode, PairResult, Side};
use super::lint::lint_library;
use super::project::{ConfiguredLibrary, Selection};
use super::tags::{Tagged, VersionTags};
use super::targets::{target_of_build, targets_of};
use crate::baseline;
use crate::compare::pairing::Pairing;
use crate::config::Options;
use crate::error::{Error, ErrorKind, Result};
use crate::finding::change::GateFault;
use crate::finding::{Exemption, Finding, Note, Observation, Rule, Subject};
use crate::input::script::read_script;
use crate::input::{Input, InputLibrary, InputReader};
use crate::model::Library;
use crate::policy::{Action, Scope};
use crate::program::needs;
use crate::read::Detail;
use crate::release::{history, history_check, partial_build, soname, tags};
use crate::report::BaselineFile;

/// One library of the config for one target, with its build read.
pub struct LibraryCheck<'a> {
    pub configured: ConfiguredLibrary<'a>,
    pub target: Option<String>,
    pub options: Options,
    pub checker: Checker<'a>,
    pub mode: Mode<'a>,
    reader: InputReader,
    pub build: Input,
    pub baseline_path: PathBuf,
    /// `None` if there is no such file yet.
    pub baseline: Option<Baseline>,
    /// The releases that only tags tell of.
    tagged: Vec<Tagged>,
}

impl<'a> LibraryCheck<'a> {
    /// A library's checks: one, or with `{target}` in its path, one for each target.
    pub fn all_of(
        configured: ConfiguredLibrary<'a>,
        selection: &Selection,
        mode: Mode<'a>,
    ) -> Result<Vec<Self>> {
        let mut checks = Vec::new();
        for target in targets_of(configured, selection.target.as_deref())? {
            checks.push(Self::open(configured, target, selection, mode)?);
        }
        Ok(checks)
    }

    pub fn open(
        configured: ConfiguredLibrary<'a>,
        target: Option<String>,
        selection: &Selection,
        mode: Mode<'a>,
    ) -> Result<Self> {
        let options = configured.options(target.as_deref(), selection)?;
        // This comes first, since a build script may write the headers.
        let built = built_paths(configured, target.as_deref())?;
        let reader = InputReader::sharing(&options.read, &configured.project.packages)?;
        if target.is_none() && configured.has_baseline_per_target() {
            // Only the build can tell which baseline is its own.
            let build = read_build(configured, &built, &reader)?;
            let target = Some(target_of_build(&build)?);
            let path = configured.baseline_path(target.as_deref());
            let baseline = Baseline::read_if_present(&path, &options)?;
            return Self::new(configured, target, options, reader, (build, baseline), mode);
        }
        let path = configured.baseline_path(target.as_deref());
        let (build, baseline) = rayon::join(
            || read_build(configured, &built, &reader),
            || Baseline::read_if_present(&path, &options),
        );
        Self::new(configured, target, options, reader, (build?, baseline?), mode)
    }

    pub fn new(
        configured: ConfiguredLibrary<'a>,
        target: Option<String>,
        options: Options,
        reader: InputReader,
        (build, mut baseline): (Input, Option<Baseline>),
        mode: Mode<'a>,
    ) -> Result<Self> {
        let baseline_path = configured.baseline_path(target.as_deref());
        let mut tagged = Vec::new();
        if let Some(baseline) = &mut baseline
            && let Some(tags) = VersionTags::of(baseline, &baseline_path, &options, mode)?
        {
            tags.mark_shipped(baseline, &build);
            tagged = tags.newest_unrecorded(baseline);
        }
        let checker = Checker::new(&options, &reader, mode)?;
        Ok(Self {
            configured,
            target,
            options,
            checker,
            mode,
            reader,
            build,
            baseline_path,
            baseline,
            tagged,
        })
    }

    pub fn require_baseline(&self) -> Result<&Baseline> {
        self.baseline.as_ref().ok_or_else(|| {
            Error::new("there is no such baseline")
                .with_kind(ErrorKind::Io)
                .in_file(self.baseline_path.display())
                .help("write it with `symgate accept`, and commit it; see that git does not ignore it")
        })
    }

    /// The build's library that is the new side of a result.
    pub fn built(&self, result: &PairResult) -> Option<&Library> {
        self.build.loaded_at(result.pairing.new_index()?)
    }

    /// The current baseline's library that is the old side of a result.
    pub fn recorded(&self, result: &PairResult) -> Option<&Library> {
        self.baseline.as_ref()?.library_of(result)
    }

    /// The library of the current baseline that keeps the history of those that are gone.
    pub fn first_recorded(&self) -> Option<&Library> {
        self.baseline.as_ref()?.input.loaded().next()
    }

    pub fn compare_with(&self, baseline: &Baseline) -> Result<Vec<PairResult>> {
        let old = Side { input: &baseline.input, reader: &self.reader };
        let new = Side { input: &self.build, reader: &self.reader };
        let mut results = Vec::new();
        for result in self.checker.compare_all(old, new) {
            let mut result = result?;
            let path = self.baseline_path.display().to_string();
            result.section.baseline = Some(BaselineFile { path, text: baseline.text.clone() });
            self.add_what_history_shows(&mut result, baseline);
            results.push(result);
        }
        Ok(results)
    }

    fn add_what_history_shows(&self, result: &mut PairResult, baseline: &Baseline) {
        let (Some(recorded), Some(built)) = (baseline.library_of(result), self.built(result))
        else {
            return;
        };
        let mut findings = history_check::reused_names(recorded, &built.abi);
        findings.extend(history_check::unannounced_breaks(recorded, &built.abi));
        let level = self.options.policy.levels.get(&Rule::AddedToReleasedNode);
        if level.is_none_or(|&level| level == Action::Deny) {
            findings.extend(history_check::additions_to_shipped_nodes(recorded, &built.abi));
        }
        let comparison = &mut result.section.comparison;
        if let Some(of_tags) =
            result.pairing.old_index().and_then(|i| baseline.tags.libraries.get(i))
        {
            findings.extend_from_slice(&of_tags.findings);
            comparison.observations.extend_from_slice(&of_tags.observations);
        }
        for finding in &mut comparison.findings {
            if finding.rule == Rule::SonameChanged && !soname::announces_break(recorded, &built.abi)
            {
                finding.notes.push(Note::SonameHasShipped);
            }
        }
        let passes_as_unreleased =
            comparison.findings.iter().any(|f| f.exemption == Some(Exemption::Unreleased));
        if passes_as_unreleased && baseline.tags.may_be_missing {
            comparison.observations.push(Observation::TagsMayBeMissing);
        }
        if !findings.is_empty() {
            self.add_findings(result, findings);
        }
    }

    /// The comparison with the current baseline, which is empty if there is none.
    pub fn compare_with_current(&self) -> Result<Vec<PairResult>> {
        let Some(current) = &self.baseline else { return Ok(Vec::new()) };
        let mut results = self.compare_with(current)?;
        for tagged in &self.tagged {
            self.add_breaks_since(tagged, current, &mut results)?;
        }
        Ok(results)
    }

    /// Adds what breaks the programs of a tagged release, and the baseline no longer shows.
    fn add_breaks_since(
        &self,
        tagged: &Tagged,
        current: &Baseline,
        results: &mut Vec<PairResult>,
    ) -> Result<()> {
        for against_tag in self.compare_with(&tagged.baseline)? {
            let index = against_tag.pairing.new_index();
            if index.is_none() {
                if !results.iter().any(|result| result.is_same_removal(&against_tag)) {
                    results.extend(forgotten_library(against_tag, tagged, current));
                }
                continue;
            }
            let Some(result) = results.iter_mut().find(|r| r.pairing.new_index() == index) else {
                continue;
            };
            let (Some(shipped), Some(recorded), Some(built)) = (
                tagged.baseline.library_of(&against_tag),
                self.recorded(result),
                self.built(result),
            ) else {
                continue;
            };
            let failing = result.findings().iter().filter(|finding| finding.level.fails());
            let known: FxHashSet<&str> = failing.map(|finding| finding.subject.key()).collect();
            let findings = against_tag.section.comparison.findings;
            let mut findings = tags::forgotten_breaks(findings, shipped, recorded, &built.abi);
            findings.retain(|finding| !known.contains(finding.subject.key()));
            for finding in &mut findings {
                finding.notes.push(Note::ShippedInTag { tag: tagged.tag.clone() });
            }
            self.add_findings(result, findings);
        }
        Ok(())
    }

    /// Adds findings about the build or its baseline to a result.
    pub fn add_findings(&self, result: &mut PairResult, findings: Vec<Finding>) {
        let release = self.checker.release_of(self.first_recorded().unwrap_or(&Library::default()));
        let scope = Scope::Build { release: release.as_ref() };
        self.checker.policy.apply(findings, &scope, &mut result.section.comparison);
    }

    /// Adds what is wrong with the build in itself: against its version script and its ceilings.
    pub fn add_build_findings(&self, results: &mut [PairResult]) -> Result<()> {
        let script = match &self.configured.entry.version_script {
            Some(path) => {
                let path = self.configured.project.locate(path, self.target.as_deref());
                Some(read_script(&path, self.options.read.arch.as_deref())?)
            }
            None => None,
        };
        for result in results {
            let Some(index) = result.pairing.new_index() else { continue };
            let source = &self.build.libraries[index];
            let library = self.reader.library(source)?;
            let mut findings = Vec::new();
            if let Some(script) = &script {
                let dependencies = self.reader.dependencies(&self.build, source, &library, &[]);
                let shipped = self.recorded(result);
                findings =
                    lint_library(&library, Some(script), shipped, &dependencies, &self.options);
            }
            findings.extend(self.requirements_above_ceilings(source, &library));
            self.add_findings(result, findings);
        }
        Ok(())
    }

    fn requirements_above_ceilings(
        &self,
        source: &InputLibrary,
        library: &Library,
    ) -> Vec<Finding> {
        let findings = needs::above(library, &self.options.max_requires);
        if findings.is_empty() {
            return findings;
        }
        // The imports show which symbols are the cause, and are read only now that it matters.
        match self.reader.read_with_detail(source, Detail::Imports) {
            Ok(with_imports) => needs::above(&with_imports, &self.options.max_requires),
            Err(_) => findings,
        }
    }

    /// The libraries of the baseline that describes the build. `results` are those against the
    /// current baseline, and `reason` gives the reason for a finding that needs one.
    pub fn next_baseline(
        &self,
        results: &[PairResult],
        reason: &dyn Fn(&Finding) -> Option<String>,
    ) -> Result<Vec<Library>> {
        let mut next = Vec::new();
        for (index, built) in self.build.loaded().enumerate() {
            if let Some(result) = results.iter().find(|r| r.pairing.new_index() == Some(index))
                && let Some(recorded) = self.recorded(result)
            {
                let abi = partial_build::completed(built, &recorded.abi, self.options.read.detail)?;
                next.push(history::advance(recorded, abi, &result.section.comparison, reason));
            } else {
                next.push(built.clone());
            }
        }
        // A library that is gone leaves its record with the first of the others.
        if let Some(first) = next.first_mut() {
            for gone in results.iter().filter(|result| result.pairing.new_index().is_none()) {
                for finding in gone.findings() {
                    first.history.accepted.push(history::entry(finding, reason(finding)));
                }
            }
        }
        Ok(next)
    }

    /// The text of the baseline file with these libraries in it.
    pub fn text_of(&self, libraries: &[Library]) -> String {
        baseline::write_over(self.baseline.as_ref().map_or("", |old| &old.text), libraries)
    }

    /// Whether the baseline describes something else than the build. `results` are those against
    /// it.
    pub fn is_stale(&self, results: &[PairResult]) -> Result<bool> {
        let Some(current) = &self.baseline else { return Ok(false) };
        // Its text cannot be that of the build, and upgrading symgate must not fail a gate.
        if current.is_format_1() {
            let mut findings = results.iter().flat_map(PairResult::findings);
            return Ok(findings.any(|finding| self.makes_stale(finding)));
        }
        Ok(current.differs_from(&self.next_baseline(results, &|_| None)?, &self.options))
    }

    fn makes_stale(&self, finding: &Finding) -> bool {
        match finding.rule {
            Rule::RequirementRaised => finding.level.fails(),
            Rule::OptionalSymbolRemoved => {
                let optional = &self.options.read.declarations.optional;
                !finding.subject.symbol().is_some_and(|symbol| optional.contains(symbol.name()))
            }
            rule => rule.shows_another_abi(),
        }
    }

    pub fn stale_finding(&self) -> Finding {
        let path = self.baseline_path.display().to_string();
        Finding::new(Rule::BaselineStale, Subject::Baseline { path }, GateFault::BaselineStale)
            .with_note(Note::DiffShowsHow)
    }
}

/// The removal of a library that only a tag still has, unless `current` records a reason for it.
fn forgotten_library(
    mut removal: PairResult,
    tagged: &Tagged,
    current: &Baseline,
) -> Option<PairResult> {
    let shipped = tagged.baseline.library_of(&removal)?;
    let mut findings = removal.section.comparison.findings;
    // The reason is with whichever library came first when it was given.
    for recorded in current.input.loaded() {
        findings = tags::forgotten_breaks(findings, shipped, recorded, &shipped.abi);
    }
    if findings.is_empty() {
        return None;
    }
    for finding in &mut findings {
        finding.notes.push(Note::ShippedInTag { tag: tagged.tag.clone() });
    }
    removal.section.comparison.findings = findings;
    if let Some(shown) = &mut removal.section.baseline {
        shown.text = current.text.clone();
    }
    // Past the end, since it is none of the libraries of `current`.
    removal.pairing = Pairing::Removed { old: current.input.libraries.len() };
    Some(removal)
}
