//! One build beside its baseline: what `check`, `accept` and `release` work on.

use std::path::PathBuf;
use std::sync::Arc;

use super::judge::{Judge, Judged, Side};
use super::lint::Linted;
use crate::baseline;
use crate::compare::{Finding, Rule, needs};
use crate::error::{Error, Result};
use crate::input::script::read_script;
use crate::input::{Input, InputReader};
use crate::model::Library;
use crate::policy::config::Entry;
use crate::policy::{self, Settings, Verdict, ledger};
use crate::read::Detail;
use crate::read::listing::Format;

/// One entry of the config for one target, with its build read.
pub struct Job {
    pub name: String,
    pub entry: Entry,
    pub target: Option<String>,
    pub judge: Judge,
    pub loader: InputReader,
    pub build: Input,
    pub script_path: Option<PathBuf>,
    pub baseline_path: PathBuf,
    /// `None` if there is no such file yet.
    pub baseline: Option<Baseline>,
}

pub struct Baseline {
    pub text: Arc<str>,
    pub input: Input,
}

impl Baseline {
    pub fn parse(label: String, text: String, settings: &Settings) -> Result<Self> {
        let only = Settings {
            opaque: settings.opaque.clone(),
            input_format: Some(Format::Baseline),
            ..Settings::default()
        };
        Ok(Self {
            input: InputReader::new(&only.read_options())?.open_text(label, &text)?,
            text: text.into(),
        })
    }

    pub fn library(&self, index: Option<usize>) -> Option<&Library> {
        self.input.loaded().nth(index?)
    }
}

impl Job {
    pub fn compare(&self, baseline: &Baseline) -> Result<Vec<Judged>> {
        let side = |input| Side { input, loader: &self.loader };
        let mut all: Vec<Judged> = self
            .judge
            .compare_all(side(&baseline.input), side(&self.build))
            .into_iter()
            .collect::<Result<_>>()?;
        for judged in &mut all {
            judged.section.baseline =
                Some((self.baseline_path.display().to_string(), baseline.text.clone()));
        }
        Ok(all)
    }

    pub fn built(&self, index: Option<usize>) -> Option<&Library> {
        self.build.loaded().nth(index?)
    }

    pub fn existing_baseline(&self) -> Result<&Baseline> {
        self.baseline.as_ref().ok_or_else(|| {
            Error::new("there is no such baseline")
                .in_file(self.baseline_path.display())
                .help("write it with `symgate accept`, and commit it")
        })
    }

    /// The comparison with the current baseline, which is empty if there is none.
    pub fn compare_with_current(&self) -> Result<Vec<Judged>> {
        self.baseline.as_ref().map_or(Ok(Vec::new()), |current| self.compare(current))
    }

    /// A library of the current baseline.
    pub fn recorded(&self, index: Option<usize>) -> Option<&Library> {
        self.baseline.as_ref()?.library(index)
    }

    /// Adds findings to a result, at the levels and with the waivers of the settings.
    pub fn add(&self, judged: &mut Judged, mut findings: Vec<Finding>) {
        let nothing = Library::default();
        self.judge.apply_settings(&mut findings, self.recorded(Some(0)).unwrap_or(&nothing));
        judged.section.comparison.findings.append(&mut findings);
        policy::sort(&mut judged.section.comparison.findings);
    }

    /// What is wrong with the build in itself: against its version script and its ceilings.
    pub fn add_build_findings(&self, results: &mut [Judged]) -> Result<()> {
        let script = self.script_path.as_deref().map(read_script).transpose()?;
        let settings = &self.judge.settings;
        for judged in results {
            let Some((index, library)) = judged.new.zip(self.built(judged.new)) else { continue };
            let member = &self.build.libraries[index];
            let mut findings = Vec::new();
            if let Some(script) = &script {
                let linted = Linted { loader: &self.loader, input: &self.build, member, library };
                findings =
                    linted.findings(Some(&script.library), self.recorded(judged.old), settings);
            }
            if !needs::above(library, &settings.max_requires).is_empty() {
                let with_imports = self.loader.read_member(member, Detail::Imports).ok();
                let library = with_imports.as_ref().unwrap_or(library);
                findings.extend(needs::above(library, &settings.max_requires));
            }
            self.add(judged, findings);
        }
        Ok(())
    }

    /// The libraries of the baseline that describes the build.
    pub fn next_baseline(
        &self,
        results: &[Judged],
        reason: impl Fn(&Finding) -> Option<String>,
    ) -> Vec<Library> {
        let advance = |(index, new): (usize, &Library)| {
            let judged = results.iter().find(|judged| judged.new == Some(index));
            match judged.and_then(|judged| Some((self.recorded(judged.old)?, judged))) {
                Some((old, judged)) => {
                    ledger::advance(old, new, &judged.section.comparison, &reason)
                }
                None => new.clone(),
            }
        };
        let mut next: Vec<Library> = self.build.loaded().enumerate().map(advance).collect();
        // A library that is gone leaves its record with the first of the others.
        if let Some(first) = next.first_mut() {
            let gone = results.iter().filter(|judged| judged.new.is_none());
            let removals = gone.flat_map(Judged::findings);
            first
                .history
                .accepted
                .extend(removals.map(|finding| ledger::entry(finding, reason(finding))));
        }
        next
    }

    /// A finding if `accept` would change the baseline, unless a failure says so already.
    pub fn stale(&self) -> Result<Option<Finding>> {
        let Some(current) = &self.baseline else { return Ok(None) };
        let results = self.compare(current)?;
        let next = self.next_baseline(&results, |_| None);
        let is_current = baseline::write(&next) == baseline::write(current.input.loaded());
        let fails = Verdict::of(results.iter().flat_map(Judged::findings)) > Verdict::Compatible;
        let is_explained = fails && self.judge.release.is_none();
        let path = self.baseline_path.display().to_string();
        let finding = Finding::new(Rule::BaselineStale, path, "is out of date")
            .note("`symgate check --format diff` shows how");
        Ok((!is_current && !is_explained).then_some(finding))
    }
}
