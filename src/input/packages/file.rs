//! One package, of which each part is read when it is first asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::store::SpillingStore;
use crate::error::{Error, Result};
use crate::input::files;
use crate::read::Blob;
use crate::read::package::{self, Metadata, Package};
use crate::timings;

pub struct PackageFile {
    /// As the user named it.
    pub path: PathBuf,
    store: Arc<SpillingStore>,
    metadata: OnceLock<Result<Option<Metadata>>>,
    contents: OnceLock<Result<Arc<Package>>>,
}

impl PackageFile {
    pub(super) fn at(path: &Path, store: Arc<SpillingStore>) -> Self {
        Self { path: path.to_owned(), store, metadata: OnceLock::new(), contents: OnceLock::new() }
    }

    pub(super) fn of_bytes(label: &str, bytes: &[u8], store: Arc<SpillingStore>) -> Self {
        let file = Self::at(Path::new(label), store);
        file.metadata.get_or_init(|| package::metadata(bytes));
        file.contents.get_or_init(|| file.unpack(bytes));
        file
    }

    /// `None` for a plain archive, and for a damaged package, of which `contents` tells.
    pub fn metadata(&self) -> Option<&Metadata> {
        self.read_metadata().as_ref().ok()?.as_ref()
    }

    pub fn is_debug(&self) -> bool {
        self.metadata().is_some_and(Metadata::is_debug)
    }

    pub fn contents(&self) -> Result<Arc<Package>> {
        let contents = self.contents.get_or_init(|| self.unpack(&self.read()?));
        contents.clone().map_err(|error| error.in_file(self.path.display()))
    }

    /// Its contents, if anything has needed them so far.
    pub fn unpacked(&self) -> Option<&Package> {
        self.contents.get()?.as_deref().ok()
    }

    fn read_metadata(&self) -> &Result<Option<Metadata>> {
        self.metadata.get_or_init(|| package::metadata(&self.read()?))
    }

    fn unpack(&self, bytes: &[u8]) -> Result<Arc<Package>> {
        if let Err(error) = self.read_metadata() {
            return Err(error.clone());
        }
        timings::time("unpack", || package::unpack(bytes, &*self.store)).map(Arc::new)
    }

    fn read(&self) -> Result<Blob> {
        let bytes = files::read(&self.path)?;
        if package::is_package(&bytes) {
            return Ok(bytes);
        }
        Err(Error::new("it is named like a package, but is not one")
            .help("fetch it again; if it is a Git LFS pointer, run `git lfs pull`"))
    }
}
