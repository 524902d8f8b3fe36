//! One build beside its baseline: what `check`, `accept` and `release` work on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checker::{Checker, Mode, PairResult, Side};
use super::lint::lint_library;
use super::project::{ConfiguredLibrary, Selection};
use super::targets::{target_of_build, targets_of};
use crate::baseline;
use crate::config::{Options, ReadOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::finding::change::GateFault;
use crate::finding::{Finding, Note, Rule, Subject};
use crate::input::script::read_script;
use crate::input::{Input, InputLibrary, InputReader, cargo, files, glob};
use crate::model::Library;
use crate::policy::Scope;
use crate::program::needs;
use crate::read::Detail;
use crate::read::listing::Format;
use crate::release::history;
use crate::report::BaselineFile;

/// One library of the config for one target, with its build read.
pub struct LibraryCheck<'a> {
    pub configured: ConfiguredLibrary<'a>,
    pub target: Option<String>,
    pub options: Options,
    pub checker: Checker<'a>,
    reader: InputReader,
    pub build: Input,
    pub baseline_path: PathBuf,
    /// `None` if there is no such file yet.
    pub baseline: Option<Baseline>,
}

/// A baseline file, which describes one library or several.
pub struct Baseline {
    pub text: Arc<str>,
    pub input: Input,
}

impl Baseline {
    pub fn parse(label: String, text: String, options: &Options) -> Result<Self> {
        let reader = InputReader::new(&ReadOptions {
            input_format: Some(Format::Baseline),
            declarations: options.read.declarations.clone(),
            ..ReadOptions::plain(Detail::Types)
        })?;
        Ok(Self { input: reader.open_text(label, &text)?, text: text.into() })
    }

    fn read_if_present(path: &Path, options: &Options) -> Result<Option<Self>> {
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let text = files::read_text(path)?;
        Self::parse(path.display().to_string(), text, options).map(Some)
    }

    pub fn is_format_1(&self) -> bool {
        self.input.loaded().any(|library| library.abi.is_format_1)
    }

    /// The library that is the old side of a result.
    pub fn library_of(&self, result: &PairResult) -> Option<&Library> {
        self.input.loaded().nth(result.pairing.old_index()?)
    }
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
            let settings = configured.settings(target.as_deref()).with(selection.settings.clone());
            let options = Options::new(settings)
                .map_err(|error| error.in_file(configured.project.path.display()))?;
            checks.push(Self::open(configured, target, options, mode)?);
        }
        Ok(checks)
    }

    fn open(
        configured: ConfiguredLibrary<'a>,
        mut target: Option<String>,
        options: Options,
        mode: Mode<'a>,
    ) -> Result<Self> {
        let reader = InputReader::new(&options.read)?;
        let (build, baseline) = if target.is_none() && configured.has_baseline_per_target() {
            // Only the build can tell which baseline is its own.
            let build = read_build(configured, None, &reader)?;
            target = Some(target_of_build(&build)?);
            let path = configured.baseline_path(target.as_deref());
            (build, Baseline::read_if_present(&path, &options)?)
        } else {
            let path = configured.baseline_path(target.as_deref());
            let (build, baseline) = rayon::join(
                || read_build(configured, target.as_deref(), &reader),
                || Baseline::read_if_present(&path, &options),
            );
            (build?, baseline?)
        };
        let baseline_path = configured.baseline_path(target.as_deref());
        let checker = Checker::new(&options, &reader, mode)?;
        Ok(Self { configured, target, options, checker, reader, build, baseline_path, baseline })
    }

    pub fn require_baseline(&self) -> Result<&Baseline> {
        self.baseline.as_ref().ok_or_else(|| {
            Error::new("there is no such baseline")
                .with_kind(ErrorKind::Io)
                .in_file(self.baseline_path.display())
                .help("write it with `symgate accept`, and commit it")
        })
    }

    /// The build's library that is the new side of a result.
    pub fn built(&self, result: &PairResult) -> Option<&Library> {
        self.build.loaded().nth(result.pairing.new_index()?)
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
            results.push(result);
        }
        Ok(results)
    }

    /// The comparison with the current baseline, which is empty if there is none.
    pub fn compare_with_current(&self) -> Result<Vec<PairResult>> {
        match &self.baseline {
            Some(current) => self.compare_with(current),
            None => Ok(Vec::new()),
        }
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
                Some(read_script(&self.configured.project.locate(path, self.target.as_deref()))?)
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
    ) -> Vec<Library> {
        let mut next = Vec::new();
        for (index, built) in self.build.loaded().enumerate() {
            if let Some(result) = results.iter().find(|r| r.pairing.new_index() == Some(index))
                && let Some(recorded) = self.recorded(result)
            {
                next.push(history::advance(recorded, built, &result.section.comparison, reason));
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
        next
    }

    /// Whether the baseline describes something else than the build. `results` are those against
    /// it.
    pub fn is_stale(&self, results: &[PairResult]) -> bool {
        let Some(current) = &self.baseline else { return false };
        // Its text cannot be that of the build, and upgrading symgate must not fail a gate.
        if current.is_format_1() {
            let mut findings = results.iter().flat_map(PairResult::findings);
            return findings.any(|finding| finding.rule.shows_another_abi());
        }
        let next = self.next_baseline(results, &|_| None);
        baseline::write(&next) != baseline::write(current.input.loaded())
    }

    pub fn stale_finding(&self) -> Finding {
        let path = self.baseline_path.display().to_string();
        Finding::new(Rule::BaselineStale, Subject::Baseline { path }, GateFault::BaselineStale)
            .with_note(Note::DiffShowsHow)
    }
}

/// Everything that a library's `path` or `cargo` names, read in full.
fn read_build(
    configured: ConfiguredLibrary,
    target: Option<&str>,
    reader: &InputReader,
) -> Result<Input> {
    let ConfiguredLibrary { project, entry, .. } = configured;
    let paths = match &entry.cargo {
        Some(package) => {
            let build = cargo::CargoBuild {
                package,
                target,
                features: &entry.features,
                without_default_features: entry.default_features == Some(false),
                profile: entry.profile.as_deref(),
            };
            vec![cargo::build_cdylib(files::folder_of(&project.path), build)?]
        }
        None => glob::expand(&project.locate(entry.path.as_deref().unwrap_or_default(), target))?,
    };
    let mut build = Input::default();
    for path in &paths {
        let path = without_current_folder(path);
        if !path.exists() {
            let help = format!("build it first, or correct its path in {}", project.path.display());
            return Err(Error::new("there is no such file")
                .with_kind(ErrorKind::Io)
                .in_file(path.display())
                .help(help));
        }
        let input = reader.open(path)?;
        build.label = input.label;
        build.libraries.extend(input.libraries);
        build.unread.extend(input.unread);
    }
    if let Some(name) = &entry.library {
        build.select(name)?;
    }
    reader.read_all(&mut build)?;
    Ok(build)
}

/// A path below the current folder reads better without that folder.
fn without_current_folder(path: &Path) -> &Path {
    match std::env::current_dir() {
        Ok(current) => path.strip_prefix(current).unwrap_or(path),
        Err(_) => path,
    }
}
