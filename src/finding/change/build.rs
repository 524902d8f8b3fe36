//! What is wrong with one build: against its version script, or with the libraries that it is to
//! load on.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum ScriptFault {
    /// The script has one anonymous node, and the library exports what it hides.
    HiddenSymbolsExported,
    /// The library has none of the script's nodes.
    ScriptNodesMissing,
    /// A name of the script is a local symbol of the library.
    NameNotExported,
    /// A name of the script is nowhere in the library.
    NameNotDefined,
    /// A name of the script is in this other node of the library, or in none.
    InOtherNode {
        node: Option<Arc<str>>,
    },
    /// The script neither names nor matches an export.
    ExportNotListed,
    WildcardsInNode {
        patterns: Vec<String>,
    },
    ParentUndefined {
        parent: Arc<str>,
    },
    ParentMissing {
        previous: Arc<str>,
    },
    SonameMissing,
    UnversionedExports {
        exports: usize,
    },
    /// Exports that belong to a runtime or to a dependency.
    LeakedSymbols {
        symbols: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum LoadFault {
    /// The subject is a version that is required of the library.
    AboveCeiling {
        library: String,
        ceiling: String,
    },
    LibraryNotSupplied,
    OnlyOtherVersionSupplied {
        supplied: String,
    },
    VersionNotDefined {
        required_by: String,
        library: String,
    },
    /// The library is known from a listing whose format leaves out such nodes.
    VersionNotListed {
        library: String,
    },
    SymbolNotDefined {
        required_by: String,
    },
    /// No library shows the symbol, but these are listings that may hide it.
    SymbolNotListed {
        required_by: String,
        listings: Vec<String>,
    },
    /// Only one of the reference and the definition is thread-local.
    TlsMismatch {
        required_by: String,
        library: String,
    },
    /// A copy relocation has another size, in bytes, than the definition.
    CopySizeMismatch {
        required_by: String,
        library: String,
        copied: u64,
        defined: u64,
    },
}
