//! The places that the user gave for separate debug info: folders, packages and debuginfod.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use rayon::prelude::*;

use super::files;
use super::packages::{PackageCache, PackageSet};
use super::virtual_path::VirtualPath;
use crate::config::ReadOptions;
use crate::error::{Error, Result};
use crate::model::{Evidence, InputKind, NoTypes, SettingOutcome, SettingUse};
use crate::read::{Detail, Found, package};

const DEBUGINFOD_FIND: &str = "debuginfod-find";
/// Such a file or package decompresses to hundreds of megabytes.
const LARGE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct DebugSources {
    /// Each with its path as the user gave it.
    given: Vec<(PathBuf, Source)>,
    asks_debuginfod: bool,
}

enum Source {
    /// A folder, the root of a package, or a debug file itself.
    Root(VirtualPath),
    /// Of these, only the one that a library needs is unpacked.
    Packages(Arc<PackageSet>),
}

impl DebugSources {
    pub fn open(options: &ReadOptions, packages: &PackageCache) -> Result<Self> {
        if options.detail != Detail::Types {
            return Ok(Self::default());
        }
        if options.debuginfod && env::var_os("DEBUGINFOD_URLS").is_none_or(|urls| urls.is_empty()) {
            return Err(Error::settings("--debuginfod has no server to ask")
                .help("set DEBUGINFOD_URLS to that of your distribution"));
        }
        let opened = options.debug.par_iter().map(|path| Ok((path.clone(), open(path, packages)?)));
        Ok(Self { given: opened.collect::<Result<_>>()?, asks_debuginfod: options.debuginfod })
    }

    pub fn is_large(&self) -> bool {
        self.given
            .iter()
            .any(|(path, _)| path.metadata().is_ok_and(|file| file.len() > LARGE_BYTES))
    }

    pub fn roots(&self) -> impl Iterator<Item = &VirtualPath> {
        self.given.iter().filter_map(|(_, source)| match source {
            Source::Root(root) => Some(root),
            Source::Packages(_) => None,
        })
    }

    /// A debug file for the binary at `input`, from a folder of packages or else from debuginfod.
    /// In a package, its path ends in one of `endings`.
    pub fn fetch(
        &self,
        input: &VirtualPath,
        build_id: &str,
        endings: &[PathBuf],
    ) -> Result<Vec<Found>> {
        let given_sets = self.given.iter().filter_map(|(_, source)| match source {
            Source::Root(_) => None,
            Source::Packages(set) => Some(set),
        });
        for set in given_sets.chain(input.package_set().filter(|set| set.files.len() > 1)) {
            let is_own = input.package_set().is_some_and(|own| Arc::ptr_eq(own, set));
            for file in set.debug_packages(build_id, input.package_metadata()) {
                let package = match file.contents() {
                    // It is an error of the input already, and hides no other package.
                    Err(_) if is_own && !set.is_put_off(file) => continue,
                    contents => contents?,
                };
                let mut found = Vec::new();
                for path in endings.iter().flat_map(|ending| package.find_all(ending)) {
                    let bytes = package.read(&path);
                    found.extend(
                        bytes.map(|bytes| Found { path: path.display().to_string(), bytes }),
                    );
                }
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        if self.asks_debuginfod && !build_id.is_empty() {
            return Ok(Vec::from_iter(ask_debuginfod(build_id)?));
        }
        Ok(Vec::new())
    }

    /// Which of them a binary took a file from.
    pub fn uses(&self, evidence: &Evidence) -> Vec<SettingUse> {
        let mut uses = Vec::new();
        if evidence.input != InputKind::Binary {
            return uses;
        }
        let lacks_debug_info = matches!(
            evidence.untyped_because,
            Some(NoTypes::NoDebugInfo | NoTypes::DebugFileMissing(_))
        );
        for (path, source) in &self.given {
            let outcome = if evidence.debug_files.iter().any(|file| source.holds(Path::new(file))) {
                SettingOutcome::Matched
            } else if lacks_debug_info {
                SettingOutcome::Insufficient
            } else {
                SettingOutcome::Unmatched
            };
            uses.push(SettingUse { key: "debug", item: path.display().to_string(), outcome });
        }
        uses
    }
}

impl Source {
    /// `file` is a path on disk, or one within a package.
    fn holds(&self, file: &Path) -> bool {
        match self {
            Self::Packages(set) => {
                let mut unpacked = set.files.iter().filter_map(|package| package.unpacked());
                unpacked.any(|package| package.resolve(file).is_some())
            }
            Self::Root(root) if root.package().is_some() => root.join(file).read().is_some(),
            Self::Root(root) => {
                VirtualPath::on_disk(file).resolved().path().starts_with(root.resolved().path())
                    || file.starts_with(root.path())
            }
        }
    }
}

fn open(path: &Path, packages: &PackageCache) -> Result<Source> {
    let mut set = packages.at(path);
    if set.is_none() && !path.is_dir() {
        // It may be a pipe, and this says why it cannot be read.
        let bytes = files::read(path)?;
        if package::is_package(&bytes) {
            set = Some(packages.set_of_bytes(&path.display().to_string(), &bytes));
        }
    }
    Ok(match set {
        Some(set) if path.is_dir() => Source::Packages(set),
        Some(set) => Source::Root(VirtualPath::root_of_package(&set, 0)?),
        None => Source::Root(VirtualPath::on_disk(path)),
    })
}

/// `None` if no server has the file. One that cannot be reached is an error, since it may have it.
fn ask_debuginfod(build_id: &str) -> Result<Option<Found>> {
    let mut command = Command::new(DEBUGINFOD_FIND);
    command.args(["debuginfo", build_id]).env("LC_ALL", "C").stdin(Stdio::null());
    let output = command.output().map_err(|error| {
        Error::tool(format!("cannot run {DEBUGINFOD_FIND}: {error}"))
            .help("install elfutils' debuginfod, or leave out --debuginfod")
    })?;
    if output.status.success() {
        let path = String::from_utf8_lossy(&output.stdout).trim_end().to_owned();
        return Ok(Some(Found { bytes: files::read(Path::new(&path))?, path }));
    }
    let messages = String::from_utf8_lossy(&output.stderr);
    let cause = messages.lines().last().unwrap_or_default();
    if cause.ends_with("No such file or directory") {
        return Ok(None);
    }
    Err(Error::tool(format!("{DEBUGINFOD_FIND} failed: {cause}")).help("check DEBUGINFOD_URLS"))
}
