//! The packages that a run reads. Each is unpacked once, and only when it is needed.

mod file;
mod set;
mod store;
mod write_out;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

pub use file::PackageFile;
pub use set::PackageSet;
pub use write_out::{write_headers, write_sysroot};

use super::files;
use super::sysroot::is_sysroot;
use crate::heuristics::header_files::is_header;
use crate::names::is_named_like_library;
use crate::read::package::{is_named_like_package, is_package};
use store::SpillingStore;

/// Its clones share their packages.
#[derive(Clone, Default)]
pub struct PackageCache(Arc<Shared>);

#[derive(Default)]
struct Shared {
    store: Arc<SpillingStore>,
    /// By their real paths.
    files: Mutex<FxHashMap<PathBuf, Arc<PackageFile>>>,
    sets: Mutex<FxHashMap<Vec<PathBuf>, Arc<PackageSet>>>,
}

impl PackageCache {
    /// The package at a path, or those of a folder of packages. `None` for anything else.
    pub fn at(&self, path: &Path) -> Option<Arc<PackageSet>> {
        if path.is_dir() {
            Some(self.set(packages_in(path)?))
        } else if is_package(&files::read_regular(path)?) {
            Some(self.set(vec![path.to_owned()]))
        } else {
            None
        }
    }

    /// Packages that serve each other.
    pub fn set(&self, paths: Vec<PathBuf>) -> Arc<PackageSet> {
        let mut sets = self.0.sets.lock().unwrap_or_else(PoisonError::into_inner);
        let set = sets.entry(paths).or_insert_with_key(|paths| {
            Arc::new(PackageSet::new(paths.iter().map(|path| self.file(path)).collect()))
        });
        set.clone()
    }

    /// A package that came from a pipe or from git.
    pub fn set_of_bytes(&self, label: &str, bytes: &[u8]) -> Arc<PackageSet> {
        let file = PackageFile::of_bytes(label, bytes, self.0.store.clone());
        Arc::new(PackageSet::new(vec![Arc::new(file)]))
    }

    fn file(&self, path: &Path) -> Arc<PackageFile> {
        let mut files = self.0.files.lock().unwrap_or_else(PoisonError::into_inner);
        let known = files.entry(path.canonicalize().unwrap_or(path.to_owned()));
        known.or_insert_with(|| Arc::new(PackageFile::at(path, self.0.store.clone()))).clone()
    }
}

/// `None` if there is none, or if the folder has headers, libraries or debug files of its own: a
/// source or build tree may well have a tarball too.
fn packages_in(folder: &Path) -> Option<Vec<PathBuf>> {
    if is_sysroot(folder) {
        return None;
    }
    let mut packages = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().flatten() {
        let name = entry.file_name().to_string_lossy();
        if entry.path().is_dir() {
            continue;
        }
        if is_header(entry.path()) || is_named_like_library(&name) || name.ends_with(".debug") {
            return None;
        }
        if is_named_like_package(&name) {
            packages.push(entry.into_path());
        }
    }
    if packages.is_empty() { None } else { Some(packages) }
}
