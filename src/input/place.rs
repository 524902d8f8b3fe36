//! A path on disk or inside an unpacked package, and the files that a binary there refers to.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::files::{self, folder_of};
use crate::names::file_name;
use crate::read::package::Package;
use crate::read::{Blob, FileRequest, FileResolver, Found};

const SYSTEM_DEBUG_ROOT: &str = "/usr/lib/debug";

#[derive(Clone)]
pub struct Place {
    pub package: Option<Arc<Package>>,
    pub path: PathBuf,
}

impl Place {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { package: None, path: path.into() }
    }

    pub fn at(&self, path: impl Into<PathBuf>) -> Self {
        Self { package: self.package.clone(), path: path.into() }
    }

    pub fn join(&self, tail: impl AsRef<Path>) -> Self {
        self.at(self.path.join(tail))
    }

    pub fn read(&self) -> Option<Blob> {
        match &self.package {
            Some(package) => package.open(&self.path).map(|file| file.bytes),
            None => files::read_regular(&self.path),
        }
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The same file with links resolved.
    pub fn resolved(&self) -> Self {
        let path = match &self.package {
            Some(package) => package.open(&self.path).map(|file| file.path),
            None => self.path.canonicalize().ok(),
        };
        self.at(path.unwrap_or_else(|| self.path.clone()))
    }

    pub fn folder(&self) -> Self {
        self.at(folder_of(&self.path))
    }

    fn found(&self) -> Option<Found> {
        Some(Found { path: self.path.display().to_string(), bytes: self.read()? })
    }

    /// What lies at `tail` below this folder; in a package, at any depth.
    fn below(&self, tail: &Path) -> Vec<Found> {
        match &self.package {
            Some(package) => {
                let all = package.find_all(tail).into_iter();
                all.map(|file| Found { path: file.path.display().to_string(), bytes: file.bytes })
                    .collect()
            }
            None => {
                let roots = [self.clone(), self.join(relative(SYSTEM_DEBUG_ROOT))];
                roots.iter().filter_map(|root| root.join(tail).found()).collect()
            }
        }
    }
}

/// A path from an input with nothing in it that could leave the folder that it is joined to.
fn relative(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

/// An input's own place, and the debug roots that the user gave.
pub struct DiskResolver<'a> {
    pub input: &'a Place,
    pub debug_roots: &'a [Place],
}

impl FileResolver for DiskResolver<'_> {
    fn find(&self, wanted: &FileRequest) -> Vec<Found> {
        match *wanted {
            FileRequest::DebugFile { build_id, link } => self.debug_files(build_id, link),
            FileRequest::Supplement { build_id, path, referrer } => {
                self.supplements(build_id, path, referrer)
            }
            FileRequest::SplitPackage => {
                let names = [self.input.file_name(), self.input.resolved().file_name()];
                names
                    .iter()
                    .flat_map(|name| self.beside_or_in_roots(&format!("{name}.dwp")))
                    .collect()
            }
            FileRequest::SplitUnit { name, directory } => {
                let mut found = self.beside_or_in_roots(&relative(name).to_string_lossy());
                found.extend(self.beside_or_in_roots(file_name(name)));
                found.extend(self.input.at(Path::new(directory.unwrap_or(".")).join(name)).found());
                found
            }
            FileRequest::Include { name, referrer } => {
                self.included(name, referrer).into_iter().collect()
            }
        }
    }
}

impl DiskResolver<'_> {
    fn roots(&self) -> impl Iterator<Item = Place> {
        // A package may hold its own debug files, and has nothing to do with this machine's.
        self.debug_roots.iter().cloned().chain([self.input.at(SYSTEM_DEBUG_ROOT)])
    }

    fn in_roots(&self, tail: &Path) -> Vec<Found> {
        self.roots().flat_map(|root| root.below(tail)).collect()
    }

    fn beside_or_in_roots(&self, name: &str) -> Vec<Found> {
        let beside = [self.input.folder(), self.input.resolved().folder()];
        let mut found: Vec<Found> =
            beside.iter().filter_map(|folder| folder.join(name).found()).collect();
        found.extend(self.in_roots(Path::new(name)));
        found
    }

    fn by_build_id(&self, id: &[u8]) -> Vec<Found> {
        let digits: String = id.iter().map(|byte| format!("{byte:02x}")).collect();
        let (folder, name) = digits.split_at(digits.len().min(2));
        self.in_roots(Path::new(&format!(".build-id/{folder}/{name}.debug")))
    }

    /// `--debug` may also name the debug file itself.
    fn given_files(&self) -> impl Iterator<Item = Found> {
        self.debug_roots.iter().filter(|root| root.package.is_none()).filter_map(Place::found)
    }

    fn debug_files(&self, build_id: Option<&[u8]>, link: Option<&str>) -> Vec<Found> {
        let real = self.input.resolved();
        let mut found: Vec<Found> = build_id.map(|id| self.by_build_id(id)).unwrap_or_default();
        found.extend(self.given_files());
        if let Some(name) = link.map(file_name) {
            found.extend(self.beside_or_in_roots(name));
            found.extend(real.folder().join(".debug").join(name).found());
            found.extend(self.in_roots(&relative(real.folder().join(name).path)));
        } else {
            let name = PathBuf::from(real.file_name() + ".debug");
            found.extend(self.debug_roots.iter().flat_map(|root| root.below(&name)));
        }
        found
    }

    fn supplements(&self, build_id: &[u8], path: &str, referrer: &str) -> Vec<Found> {
        let mut found = self.by_build_id(build_id);
        found
            .extend(self.in_roots(&relative(path.strip_prefix(SYSTEM_DEBUG_ROOT).unwrap_or(path))));
        let referrer = if referrer.is_empty() {
            self.input.resolved()
        } else {
            Place::on_disk(referrer).resolved()
        };
        found.extend(referrer.folder().join(path).found());
        found.extend(self.beside_or_in_roots(file_name(path)));
        found.extend(self.given_files());
        found
    }

    /// Only a file in the first file's folder or below it, wherever links lead.
    fn included(&self, name: &str, referrer: Option<&str>) -> Option<Found> {
        let root = self.input.resolved().folder().path;
        let path = referrer
            .map_or(&*root, |referrer| folder_of(Path::new(referrer)))
            .join(name)
            .canonicalize()
            .ok()?;
        path.starts_with(&root).then(|| Place::on_disk(path).found())?
    }
}
