//! Paths that lead into an unpacked package as well as to the disk.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::files::{self, folder_of};
use crate::error::{Error, ErrorKind, Result};
use crate::read::Blob;
use crate::read::package::{self, Contents, Package};
use crate::timings;

/// A path on disk, or inside an unpacked package.
#[derive(Clone)]
pub struct VirtualPath {
    package: Option<Arc<Package>>,
    path: PathBuf,
}

impl VirtualPath {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { package: None, path: path.into() }
    }

    /// Unpacks a package, and gives its root folder.
    pub fn root_of_package(bytes: &[u8]) -> Result<Self> {
        let package = timings::time("unpack", || package::unpack(bytes, Contents::Binaries))?;
        Ok(Self { package: Some(Arc::new(package)), path: PathBuf::new() })
    }

    /// The package that it leads into.
    pub fn package(&self) -> Option<&Package> {
        self.package.as_deref()
    }

    /// The path on disk, or from the root of the package.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path, unless it leads into a package.
    pub fn disk_path(&self) -> Option<&Path> {
        if self.package.is_none() { Some(&self.path) } else { None }
    }

    /// Another path in the same package, or on disk if this one is.
    pub fn with_path(&self, path: impl Into<PathBuf>) -> Self {
        Self { package: self.package.clone(), path: path.into() }
    }

    pub fn join(&self, tail: impl AsRef<Path>) -> Self {
        self.with_path(self.path.join(tail))
    }

    pub fn folder(&self) -> Self {
        self.with_path(folder_of(&self.path))
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The same file with links resolved.
    pub fn resolved(&self) -> Self {
        let resolved = match &self.package {
            Some(package) => package.open(&self.path).map(|file| file.path),
            None => self.path.canonicalize().ok(),
        };
        match resolved {
            Some(path) => self.with_path(path),
            None => self.clone(),
        }
    }

    /// `None` unless a regular file is there, which can be read and is not empty.
    pub fn read(&self) -> Option<Blob> {
        match &self.package {
            Some(package) => Some(package.open(&self.path)?.bytes),
            None => files::read_regular(&self.path),
        }
    }

    /// The files below this folder, at any depth, in order.
    pub fn files_below(&self) -> Result<Vec<Self>> {
        let Some(package) = &self.package else { return files_on_disk_below(&self.path) };
        let paths = package.paths().filter(|path| path.starts_with(&self.path));
        Ok(paths.map(|path| self.with_path(path)).collect())
    }
}

/// Without the package's own name.
impl fmt::Display for VirtualPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// Each file comes once: a link counts only if it is the first to lead to a file outside.
fn files_on_disk_below(folder: &Path) -> Result<Vec<VirtualPath>> {
    let root = folder.canonicalize().map_err(|error| Error::io("read it", folder, error))?;
    let mut outside_targets = BTreeSet::new();
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            Error::new(format!("cannot read it: {error}"))
                .with_kind(ErrorKind::Io)
                .in_file(folder.display())
        })?;
        if entry.file_type().is_file() {
            files.push(VirtualPath::on_disk(entry.into_path()));
        } else if entry.path_is_symlink()
            && let Ok(target) = entry.path().canonicalize()
            && target.is_file()
            && !target.starts_with(&root)
            && !outside_targets.contains(&target)
        {
            outside_targets.insert(target);
            files.push(VirtualPath::on_disk(entry.into_path()));
        }
    }
    Ok(files)
}
