//! What a program or a library takes from others when it is loaded.

use std::sync::Arc;

use super::symbol::Kind;

/// A file's undefined symbols, and where it has the loader look for libraries.
#[derive(Debug, Clone, Default)]
pub struct Imports {
    /// The undefined symbols. They are read only on request.
    pub symbols: Vec<Import>,
    /// The names of those that ask for no version and are not weak. The linker may never have seen
    /// a definition of these.
    pub unversioned: Vec<String>,
    /// `DT_RUNPATH`: where this file's own dependencies are looked for.
    pub runpath: Vec<String>,
    /// `DT_RPATH`, the older kind, which also serves the dependencies' dependencies.
    pub rpath: Vec<String>,
}

/// An undefined symbol, which the loader binds to a definition in another file.
#[derive(Debug, Clone, PartialEq)]
pub struct Import {
    pub name: String,
    /// `None` for an unversioned reference.
    pub version: Option<RequiredVersion>,
    /// The file loads even if nothing defines it.
    pub weak: bool,
    pub kind: Kind,
    /// The size of the program's own copy, if the import has a copy relocation.
    pub copied: Option<u64>,
}

/// The version that an import asks for, and the library that must define that version.
#[derive(Debug, Clone, PartialEq)]
pub struct RequiredVersion {
    pub node: Arc<str>,
    pub library: Arc<str>,
}

impl Import {
    /// The version node that it asks for.
    pub fn node(&self) -> Option<&str> {
        self.version.as_ref().map(|version| &*version.node)
    }
}
