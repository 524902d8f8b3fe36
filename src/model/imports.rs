//! What a program or a library takes from others when it is loaded.

use std::sync::Arc;

use super::Kind;

#[derive(Debug, Clone, Default)]
pub struct Imports {
    /// The undefined symbols. They are read only on request.
    pub symbols: Vec<Import>,
    /// `DT_RUNPATH`: where this file's own dependencies are looked for.
    pub runpath: Vec<String>,
    /// `DT_RPATH`, the older kind, which also serves the dependencies' dependencies.
    pub rpath: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Import {
    pub name: String,
    pub version: Option<RequiredVersion>,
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
    pub fn node(&self) -> Option<&str> {
        self.version.as_ref().map(|version| &*version.node)
    }
}
