//! What a library newly asks of the loader or of the system. `lint` says the same of one library.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::FloatAbi;
use crate::text::{Word, read_word};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum LoaderChange {
    FloatAbi {
        old: FloatAbi,
        new: FloatAbi,
    },
    /// What else the ELF header says of the ABI. An empty list is the machine's usual one.
    Variant {
        old: Vec<String>,
        new: Vec<String>,
    },
    /// No library that it needs defines these.
    ImportsUndefined {
        imports: Vec<String>,
    },
    SearchPathLost {
        entries: Vec<String>,
        /// The needed libraries that are known to lie only there.
        libraries: Vec<String>,
    },
    /// Its `RPATH` is now a `RUNPATH`.
    SearchPathNotInherited {
        /// The libraries that others need, and that are known to lie only there.
        libraries: Vec<String>,
    },
    /// `DT_FILTER` named these.
    FilterLost {
        libraries: Vec<String>,
    },
    /// `musl` or `glibc`.
    CLibrary {
        #[serde(deserialize_with = "read_word")]
        old: Word,
        #[serde(deserialize_with = "read_word")]
        new: Word,
    },
    BecameProgram,
    /// The subject is the path.
    NeededByPath,
    /// It is linked with `-Bsymbolic`.
    Symbolic,
    ExecutableStack,
    StaticTls,
    Nodlopen,
    /// Of x86-64.
    IsaLevel {
        level: u8,
    },
    /// The largest that it loads with.
    PageSize {
        bytes: u64,
    },
    /// The oldest system that a dylib loads on.
    MinimumSystem {
        old: String,
        new: String,
    },
}
