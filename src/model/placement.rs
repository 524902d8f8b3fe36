//! Where a library lies in a folder or package, and the files beside it that are none.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default)]
pub struct Placement {
    /// The name of its Debian or RPM package.
    pub package: Option<String>,
    /// From the root of the folder or package.
    pub folder: PathBuf,
    /// Those under which the loader opens it: that of its file first, and then those of links.
    pub names: Vec<String>,
    /// The loader looks where it, or a link to it, lies.
    pub is_on_search_path: bool,
    /// The link that is called by its soname leads nowhere.
    pub has_dangling_link: bool,
    /// The loader prefers it on some CPUs, and does not look for it on others.
    pub is_for_newer_cpus: bool,
    /// Programs open it by its path.
    pub is_plugin: bool,
    /// It was copied into a wheel, under a name that only that wheel uses.
    pub is_vendored: bool,
}

impl Placement {
    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }
}

/// A file in a folder or package that was not compared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PassedOver {
    pub file: String,
    pub reason: PassedOverAs,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum PassedOverAs {
    /// An absolute link to a folder outside, or one to a folder above.
    LinkOutside,
    PackageInPackage,
    /// Another file is loaded under its soname.
    Copy,
    /// It serves the libraries of other packages.
    DebugPackage,
    Program,
    StaticLibrary,
    /// An object, a debug file, or a binary that is not dynamically linked ELF.
    OtherBinary,
    LinkerScript,
    DanglingLink,
    Other,
}
