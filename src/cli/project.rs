//! A config and the builds and baselines that it names.

use std::path::{Path, PathBuf};

use clap::Args;

use super::job::{Baseline, Job};
use super::judge::Judge;
use crate::compare::{Comparison, Finding};
use crate::error::{Error, Result};
use crate::input::{Input, InputReader, cargo, files, glob};
use crate::policy::config::{Config, Entry};
use crate::policy::{self, Settings};
use crate::report::Section;
use crate::text::{list_truncated, nearest};

pub const CONFIG: &str = "symgate.yaml";
const TARGET: &str = "{target}";

#[derive(Args, Default)]
pub struct Location {
    /// The config [default: symgate.yaml, here or in a folder above]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// What {target} stands for in the config's paths [default: each that was built]
    #[arg(long)]
    pub target: Option<String>,
}

pub struct Project {
    pub path: PathBuf,
    pub config: Config,
}

impl Project {
    pub fn find(location: &Location) -> Result<Self> {
        if let Some(path) = &location.config {
            return Self::open(path);
        }
        let here = std::env::current_dir().unwrap_or_default();
        let mut candidates =
            (0..here.components().count()).map(|up| Path::new(&"../".repeat(up)).join(CONFIG));
        let found = candidates.find(|path| path.symlink_metadata().is_ok()).ok_or_else(|| {
            Error::new(format!("there is no {CONFIG} here or in a folder above"))
                .help("make one with `symgate init LIBRARY`")
        });
        Self::open(&found?)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let config = Config::parse(&files::read_text(path)?)
            .map_err(|error| error.in_file(path.display()))?;
        Ok(Self { path: path.to_owned(), config })
    }

    /// A path of the config as seen from the current folder.
    pub fn locate(&self, path: &str, target: Option<&str>) -> PathBuf {
        self.path
            .with_file_name("")
            .join(target.map_or_else(|| path.to_owned(), |target| path.replace(TARGET, target)))
    }

    pub fn shared_settings(&self) -> Settings {
        self.config.settings(&|path| self.locate(path, None))
    }

    pub fn settings(&self, entry: &Entry, target: Option<&str>) -> Settings {
        let locate = |path: &str| self.locate(path, target);
        self.config.settings(&locate).with(entry.settings(&locate))
    }

    /// The entries with the given names, or all.
    pub fn entries(&self, names: &[String]) -> Result<Vec<(&String, &Entry)>> {
        let libraries = &self.config.libraries;
        let fail = |error: Error| Err(error.in_file(self.path.display()));
        if libraries.is_empty() {
            return fail(
                Error::new("it names no library")
                    .help("add one under `libraries:`, with its `path`"),
            );
        }
        if let Some(unknown) = names.iter().find(|name| !libraries.contains_key(*name)) {
            let known: Vec<&str> = libraries.keys().map(String::as_str).collect();
            let help = nearest(unknown, known.iter().copied()).map_or_else(
                || format!("it has {}", list_truncated(&known, 10)),
                |near| format!("did you mean `{near}`?"),
            );
            return fail(Error::new(format!("it has no library `{unknown}`")).help(help));
        }
        Ok(libraries.iter().filter(|(name, _)| names.is_empty() || names.contains(name)).collect())
    }

    /// An entry's jobs: one, or with `{target}` in its path, one for each target that was built.
    pub fn jobs(
        &self,
        name: &str,
        entry: &Entry,
        target: Option<&str>,
        more: &Settings,
    ) -> Result<Vec<Job>> {
        let targets = match entry.path.as_ref().and_then(|path| path.split_once(TARGET)) {
            Some((before, after)) if target.is_none() => {
                self.built_targets(before, after)?.into_iter().map(Some).collect()
            }
            _ => vec![target.map(str::to_owned)],
        };
        targets.into_iter().map(|target| self.job(name, entry, target, more)).collect()
    }

    fn built_targets(&self, before: &str, after: &str) -> Result<Vec<String>> {
        let start = self.locate(&format!("{before}*"), None);
        let (depth, prefix) =
            (start.components().count() - 1, before.rsplit('/').next().unwrap_or_default());
        let suffix = after
            .split('/')
            .next()
            .unwrap_or_default()
            .split(['*', '?', '[', '{'])
            .next()
            .unwrap_or_default();
        let target_in = |path: PathBuf| {
            let part = path
                .components()
                .nth(depth)?
                .as_os_str()
                .to_str()?
                .strip_prefix(prefix)?
                .to_owned();
            Some(if suffix.is_empty() { part } else { part[..part.rfind(suffix)?].to_owned() })
        };
        let matches = glob::expand(&self.locate(&format!("{before}*{after}"), Some("*")))?;
        let mut targets: Vec<String> = matches.into_iter().filter_map(target_in).collect();
        targets.dedup();
        if targets.is_empty() {
            return Err(Error::new(format!("cannot tell what {TARGET} stands for"))
                .in_file(self.path.display())
                .help("pass --target"));
        }
        Ok(targets)
    }

    fn job(
        &self,
        name: &str,
        entry: &Entry,
        mut target: Option<String>,
        more: &Settings,
    ) -> Result<Job> {
        let settings = self.settings(entry, target.as_deref()).with(more.clone());
        let loader = InputReader::new(&settings.read_options())?;
        let template = entry.baseline_path(name);
        let read_baseline = |target: Option<&str>| {
            let path = self.locate(&template, target);
            let text =
                path.symlink_metadata().is_ok().then(|| files::read_text(&path)).transpose()?;
            text.map(|text| Baseline::parse(path.display().to_string(), text, &settings))
                .transpose()
        };
        let waits_for_machine = target.is_none() && template.contains(TARGET);
        let (build, baseline) = rayon::join(
            || self.build(entry, target.as_deref(), &loader),
            || if waits_for_machine { Ok(None) } else { read_baseline(target.as_deref()) },
        );
        let (build, mut baseline) = (build?, baseline?);
        if waits_for_machine {
            let machine = build
                .loaded()
                .find_map(|library| library.abi.target.clone())
                .filter(|t| !t.name().contains(['/', '.']));
            let unknown = || {
                Error::new(format!("it does not name its machine, which {TARGET} stands for"))
                    .in_file(&build.label)
                    .help("pass --target")
            };
            target = Some(machine.ok_or_else(unknown)?.name().to_owned());
            baseline = read_baseline(target.as_deref())?;
        }
        let baseline_path = self.locate(&template, target.as_deref());
        let judge = Judge::new(settings, &loader)?;
        Ok(Job {
            script_path: entry.version_script.as_ref().map(|p| self.locate(p, target.as_deref())),
            name: name.to_owned(),
            entry: entry.clone(),
            target,
            judge,
            loader,
            build,
            baseline_path,
            baseline,
        })
    }

    fn build(&self, entry: &Entry, target: Option<&str>, loader: &InputReader) -> Result<Input> {
        let paths = match (&entry.cargo, &entry.path) {
            (Some(package), _) => {
                vec![cargo::build_cdylib(files::folder_of(&self.path), package, target)?]
            }
            (None, path) => {
                glob::expand(&self.locate(path.as_deref().unwrap_or_default(), target))?
            }
        };
        let mut whole = Input::default();
        for path in &paths {
            let path = if path.is_absolute() { shortest(path) } else { path.clone() };
            if !path.exists() {
                return Err(Error::new("there is no such file").in_file(path.display()).help(
                    format!("build it first, or correct its path in {}", self.path.display()),
                ));
            }
            let input = loader.open(&path)?;
            whole.label = input.label;
            whole.libraries.extend(input.libraries);
            whole.errors.extend(input.errors);
        }
        entry.library.iter().try_for_each(|name| whole.select(name))?;
        loader.read_all(&mut whole)?;
        Ok(whole)
    }
}

/// A path below the current folder reads better without that folder.
fn shortest(path: &Path) -> PathBuf {
    std::env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok())
        .unwrap_or(path)
        .to_owned()
}

/// Findings about the settings rather than about a library.
pub fn settings_section(mut findings: Vec<Finding>, settings: &Settings) -> Option<Section> {
    policy::set_levels(&mut findings, settings);
    policy::sort(&mut findings);
    let comparison = Comparison { library: CONFIG.to_owned(), findings, ..Comparison::default() };
    (!comparison.findings.is_empty()).then(|| Section { comparison, ..Section::default() })
}
