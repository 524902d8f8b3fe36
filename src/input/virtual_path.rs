//! Paths that lead into an unpacked package as well as to the disk.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{self, folder_of};
use super::packages::{PackageFile, PackageSet};
use crate::error::Result;
use crate::read::Blob;
use crate::read::package::{Metadata, Package};

/// A path on disk, or inside an unpacked package.
#[derive(Clone)]
pub struct VirtualPath {
    package: Option<Arc<OpenPackage>>,
    path: PathBuf,
}

struct OpenPackage {
    set: Arc<PackageSet>,
    position: usize,
    contents: Arc<Package>,
}

impl VirtualPath {
    pub fn on_disk(path: impl Into<PathBuf>) -> Self {
        Self { package: None, path: path.into() }
    }

    /// The root folder of one package of a set, which is unpacked for it.
    pub fn root_of_package(set: &Arc<PackageSet>, position: usize) -> Result<Self> {
        let contents = set.files[position].contents()?;
        let package = OpenPackage { set: set.clone(), position, contents };
        Ok(Self { package: Some(Arc::new(package)), path: PathBuf::new() })
    }

    /// The package that it leads into.
    pub fn package(&self) -> Option<&Package> {
        Some(&self.package.as_ref()?.contents)
    }

    fn package_file(&self) -> Option<&PackageFile> {
        let package = self.package.as_ref()?;
        Some(&package.set.files[package.position])
    }

    pub fn package_metadata(&self) -> Option<&Metadata> {
        self.package_file()?.metadata()
    }

    /// That package, and those beside it.
    pub fn package_set(&self) -> Option<&Arc<PackageSet>> {
        Some(&self.package.as_ref()?.set)
    }

    /// As reports and errors refer to it.
    pub fn label(&self) -> String {
        match self.package_file() {
            Some(package) => format!("{}:{self}", package.path.display()),
            None => self.to_string(),
        }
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
        let resolved = match self.package() {
            Some(package) => package.resolve(&self.path),
            None => self.path.canonicalize().ok(),
        };
        match resolved {
            Some(path) => self.with_path(path),
            None => self.clone(),
        }
    }

    /// `None` unless a regular file is there, which can be read and is not empty.
    pub fn read(&self) -> Option<Blob> {
        match self.package() {
            Some(package) => package.read(&self.path).filter(|bytes| !bytes.is_empty()),
            None => files::read_regular(&self.path),
        }
    }

    /// As `read`, but a file on disk that has contents and does not give them is an error.
    pub fn try_read(&self) -> Result<Option<Blob>> {
        match self.disk_path() {
            Some(path) if path.metadata().is_ok_and(|it| !it.is_file() || it.len() == 0) => {
                Ok(None)
            }
            Some(path) => files::read(path).map(Some),
            None => Ok(self.read()),
        }
    }
}

/// Without the package's own name.
impl fmt::Display for VirtualPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}
