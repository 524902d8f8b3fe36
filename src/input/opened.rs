//! An input once it is opened: its libraries, which may or may not have been read yet.

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::virtual_path::VirtualPath;
use crate::compare::pairing::Identity;
use crate::error::{Error, Result};
use crate::model::{Library, PassedOver, PassedOverAs};
use crate::names::{file_name, library_stem};
use crate::read::package::is_named_like_package;
use crate::read::{Blob, elf};
use crate::text::list_truncated;

/// What the user named: one library or several.
#[derive(Clone, Default)]
pub struct Input {
    /// How reports and errors refer to it.
    pub label: String,
    pub libraries: Vec<InputLibrary>,
    /// A folder or a package, which stands for all libraries in it.
    pub is_collection: bool,
    /// The files in a collection that could not be read. The others can still be compared.
    pub unread: Vec<UnreadFile>,
    /// Those that are no libraries.
    pub passed_over: Vec<PassedOver>,
    /// Of what came from a pipe or from git, and so cannot be read again.
    pub checksum: u32,
    /// What its libraries list in `DT_NEEDED`, once that is asked for.
    pub(super) needed: OnceLock<FxHashSet<String>>,
}

#[derive(Clone)]
pub struct UnreadFile {
    /// Without its folder.
    pub name: String,
    /// If it is a package that says what it is called.
    pub package: Option<String>,
    pub error: Error,
}

impl UnreadFile {
    pub(super) fn new(name: String, error: Error) -> Self {
        Self { name, package: None, error }
    }

    /// Whether it may be, or hold, what the other side has as `library`.
    pub fn may_be(&self, library: &InputLibrary) -> bool {
        if !is_named_like_package(&self.name) {
            return library_stem(&self.name) == library.stem();
        }
        let placement = library.identity.placement.as_ref();
        match (&self.package, placement.and_then(|placement| placement.package.as_ref())) {
            (Some(own), Some(other)) => own == other,
            _ => true,
        }
    }
}

/// One library of an input. `InputReader::library` gives its contents.
#[derive(Clone)]
pub struct InputLibrary {
    pub identity: Identity,
    /// How reports and errors refer to its file.
    pub label: String,
    /// `None` if it came from a pipe or from git.
    pub(super) file: Option<VirtualPath>,
    /// `None` until it is needed, for a library in a collection.
    pub(super) contents: Option<Library>,
}

impl Input {
    /// The libraries that have been read.
    pub fn loaded(&self) -> impl Iterator<Item = &Library> {
        self.libraries.iter().filter_map(|library| library.contents.as_ref())
    }

    /// The libraries that have been read.
    pub fn loaded_mut(&mut self) -> impl Iterator<Item = &mut Library> {
        self.libraries.iter_mut().filter_map(|library| library.contents.as_mut())
    }

    /// The library at an index of `libraries`, if it has been read.
    pub fn loaded_at(&self, index: usize) -> Option<&Library> {
        self.libraries.get(index)?.contents.as_ref()
    }

    /// What pairs each library with one of another input.
    pub fn identities(&self) -> Vec<&Identity> {
        self.libraries.iter().map(|library| &library.identity).collect()
    }

    /// Keeps the libraries of one soname, or else with a link of that name, or else of that name
    /// without its version.
    pub fn select(&mut self, name: &str) -> Result<()> {
        let stem = library_stem(name);
        if self.libraries.iter().any(|library| library.name() == name) {
            self.libraries.retain(|library| library.name() == name);
        } else if self.libraries.iter().any(|library| library.identity.is_found_as(name)) {
            self.libraries.retain(|library| library.identity.is_found_as(name));
        } else if self.libraries.iter().any(|library| library.stem() == stem) {
            self.libraries.retain(|library| library.stem() == stem);
        } else if let Some(file) = self.unread.iter().find(|file| library_stem(&file.name) == stem)
        {
            return Err(file.error.clone());
        } else {
            let names: Vec<&str> = self.libraries.iter().map(InputLibrary::name).collect();
            return Err(Error::new(format!("it has no library {name}"))
                .in_file(&self.label)
                .help(format!("it has {}; name one with --library", list_truncated(&names, 8))));
        }
        self.unread.retain(|file| self.libraries.iter().any(|library| file.may_be(library)));
        Ok(())
    }

    /// Whether one of its libraries needs the one of this name.
    pub fn needs(&self, name: &str) -> bool {
        let needed = self.needed.get_or_init(|| {
            let files = self.libraries.iter().filter_map(InputLibrary::bytes);
            files.flat_map(|bytes| elf::needed(&bytes).unwrap_or_default()).collect()
        });
        needed.contains(name)
    }

    pub(super) fn pass_over(&mut self, file: String, reason: PassedOverAs) {
        self.passed_over.push(PassedOver { file, reason });
    }
}

impl InputLibrary {
    pub(super) fn already_read(library: Library, label: &str, file: Option<&VirtualPath>) -> Self {
        Self {
            identity: Identity::of(&library),
            label: label.to_owned(),
            file: file.cloned(),
            contents: Some(library),
        }
    }

    /// Its file, unless it came from a package, a pipe or git.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref()?.disk_path()
    }

    /// Those of its file, unless it came from a pipe or git.
    pub fn bytes(&self) -> Option<Blob> {
        self.file.as_ref()?.read()
    }

    /// Its soname, or else its file name.
    pub fn name(&self) -> &str {
        self.identity.name.as_deref().unwrap_or(file_name(&self.label))
    }

    /// Its name without the version.
    pub(super) fn stem(&self) -> &str {
        library_stem(self.name())
    }
}
