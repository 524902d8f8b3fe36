//! A config on disk, and the paths and settings that it gives.

use std::path::{Path, PathBuf};

use crate::config::{self, CONFIG_FILE, Config, Entry, Options, Settings};
use crate::error::{Error, Result};
use crate::input::{PackageCache, files, glob};
use crate::text::{list_truncated, nearest};

/// In a path of the config, it stands for each machine that the library is built for.
pub const TARGET_PLACEHOLDER: &str = "{target}";

pub struct Project {
    /// Of the config file.
    pub path: PathBuf,
    pub config: Config,
    /// Its libraries may all come from the same package.
    pub packages: PackageCache,
}

/// What part of which project a command is to work on.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// `None` is `symgate.yaml`, in the current folder or one above.
    pub config: Option<PathBuf>,
    /// Libraries of the config; none means all.
    pub names: Vec<String>,
    /// What `{target}` stands for; `None` means each that was built.
    pub target: Option<String>,
    /// Settings over those of the config.
    pub settings: Settings,
}

/// One library of a config.
#[derive(Clone, Copy)]
pub struct ConfiguredLibrary<'a> {
    pub project: &'a Project,
    pub name: &'a str,
    pub entry: &'a Entry,
}

impl Project {
    pub fn find(selection: &Selection) -> Result<Self> {
        if let Some(path) = &selection.config {
            return Self::open(path);
        }
        let depth = std::env::current_dir().unwrap_or_default().components().count();
        for levels_up in 0..depth {
            let path = Path::new(&"../".repeat(levels_up)).join(CONFIG_FILE);
            if path.symlink_metadata().is_ok() {
                return Self::open(&path);
            }
        }
        Err(Error::settings(format!("there is no {CONFIG_FILE} here or in a folder above"))
            .help("build the library, and make one with `symgate init`"))
    }

    pub fn open(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let config = config::parse(&text).map_err(|error| error.in_file(path.display()))?;
        let project = Self { path: path.to_owned(), config, packages: PackageCache::default() };
        // A malformed setting is refused even by a command that has no use for it.
        let of_libraries = project.libraries().map(|library| library.settings(None));
        for settings in of_libraries.chain([project.shared_settings()]) {
            Options::new(settings).map_err(|error| error.in_file(path.display()))?;
        }
        Ok(project)
    }

    /// The `optional` setting for a file, which may be one of the libraries.
    pub fn optional_exports_of(&self, file: &Path) -> Vec<String> {
        let file = file.canonicalize().ok();
        for library in self.libraries() {
            if library.built_files(Some("*")).iter().any(|built| built.canonicalize().ok() == file)
            {
                return library.settings(None).optional;
            }
        }
        self.shared_settings().optional
    }

    /// A path of the config as seen from the current folder.
    pub fn locate(&self, path: &str, target: Option<&str>) -> PathBuf {
        let folder = self.path.with_file_name("");
        match target {
            Some(target) => folder.join(path.replace(TARGET_PLACEHOLDER, target)),
            None => folder.join(path),
        }
    }

    /// The settings at the top of the config.
    pub fn shared_settings(&self) -> Settings {
        self.config.settings(&|path| self.locate(path, None))
    }

    pub fn libraries(&self) -> impl Iterator<Item = ConfiguredLibrary<'_>> {
        let entries = self.config.libraries.iter();
        entries.map(|(name, entry)| ConfiguredLibrary { project: self, name, entry })
    }

    /// Whether a setting that matched nothing cannot be meant for a library that was left out.
    pub fn is_all_selected(&self, selection: &Selection) -> bool {
        let names = &selection.names;
        names.is_empty() || self.config.libraries.keys().all(|name| names.contains(name))
    }

    /// The libraries with the given names, or all if none is given.
    pub fn select(&self, names: &[String]) -> Result<Vec<ConfiguredLibrary<'_>>> {
        if self.config.libraries.is_empty() {
            return Err(Error::settings("it names no library")
                .in_file(self.path.display())
                .help("add one under `libraries:`, with its `path`"));
        }
        for name in names {
            if !self.config.libraries.contains_key(name) {
                return Err(self.unknown_library(name));
            }
        }
        let mut libraries: Vec<ConfiguredLibrary> = self.libraries().collect();
        if !names.is_empty() {
            libraries.retain(|library| names.iter().any(|name| name == library.name));
        }
        Ok(libraries)
    }

    fn unknown_library(&self, name: &str) -> Error {
        let known: Vec<&str> = self.libraries().map(|library| library.name).collect();
        let help = match nearest(name, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("it has {}", list_truncated(&known, 10)),
        };
        Error::settings(format!("it has no library `{name}`"))
            .in_file(self.path.display())
            .help(help)
    }
}

impl ConfiguredLibrary<'_> {
    /// Its own settings over those at the top of the config.
    pub fn settings(&self, target: Option<&str>) -> Settings {
        let shared = self.project.config.settings(&|path| self.project.locate(path, target));
        let own = self.entry.settings(&|path| self.project.locate(path, target));
        for_target(shared.with(own), target)
    }

    /// Its settings under those of the command.
    pub fn options(&self, target: Option<&str>, selection: &Selection) -> Result<Options> {
        Options::new(self.settings(target).with(selection.settings.clone()))
            .map_err(|error| error.in_file(self.project.path.display()))
    }

    /// What is at its `path`.
    pub fn built_files(&self, target: Option<&str>) -> Vec<PathBuf> {
        let Some(path) = &self.entry.path else { return Vec::new() };
        let mut files = glob::expand(&self.project.locate(path, target)).unwrap_or_default();
        files.retain(|file| file.exists());
        files
    }

    pub fn baseline_path(&self, target: Option<&str>) -> PathBuf {
        self.project.locate(&self.baseline_template(), target)
    }

    pub fn has_baseline_per_target(&self) -> bool {
        self.baseline_template().contains(TARGET_PLACEHOLDER)
    }

    pub fn baseline_template(&self) -> String {
        match (&self.entry.baseline, &self.entry.path) {
            (Some(baseline), _) => baseline.clone(),
            (None, Some(path)) if path.contains(TARGET_PLACEHOLDER) => {
                format!("baselines/{TARGET_PLACEHOLDER}/{}.yaml", self.name)
            }
            (None, _) => format!("baselines/{}.yaml", self.name),
        }
    }

    /// Whether both are read from the same build, whatever they are called.
    pub fn has_same_input(&self, other: &ConfiguredLibrary) -> bool {
        self.entry.path == other.entry.path
            && self.entry.cargo == other.entry.cargo
            && self.entry.features == other.entry.features
            && self.entry.default_features == other.entry.default_features
            && self.entry.profile == other.entry.profile
            && self.entry.library == other.entry.library
    }
}

/// The settings with a target's name in those that say how its headers are compiled.
pub fn for_target(mut settings: Settings, target: Option<&str>) -> Settings {
    let Some(target) = target else { return settings };
    let flags = settings.cflags.iter_mut().map(|flags| &mut flags.text);
    for text in flags.chain(&mut settings.cc) {
        *text = text.replace(TARGET_PLACEHOLDER, target);
    }
    for path in settings.api.iter_mut().chain(&mut settings.sysroot) {
        if let Some(text) = path.to_str() {
            *path = text.replace(TARGET_PLACEHOLDER, target).into();
        }
    }
    settings
}
