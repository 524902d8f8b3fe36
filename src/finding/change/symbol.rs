//! Changes to one export, as the symbol table shows them.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::SymbolName;
use crate::model::Kind;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum SymbolChange {
    SymbolAdded,
    AddedToReleasedNode {
        node: Arc<str>,
    },
    AddedWithoutVersion,
    /// It was removed, and is back. Each is a type, or else a kind.
    NameReused {
        old: String,
        new: String,
    },
    SymbolRemoved,
    /// Its name is exported only with another version.
    Reversioned {
        new: SymbolName,
    },
    /// A library that NEW needs defines it now.
    MovedToDependency {
        library: String,
    },

    /// It had no version, and has one now.
    VersionGained {
        new: SymbolName,
    },
    VersionLost {
        node: Arc<str>,
    },
    /// It is the new default version of its name, beside the one that is kept.
    DefaultMoved {
        kept: SymbolName,
    },
    DefaultMovedToReleasedNode {
        node: Arc<str>,
    },
    DefaultRestored,
    DefaultRetired,

    KindChanged {
        old: Kind,
        new: Kind,
    },
    /// In bytes.
    SizeChanged {
        old: u64,
        new: u64,
    },
    BecameProtected,
    NoLongerProtected,
    BecameWritable,
    BecameReadOnly,
    BecameWeak,
    NoLongerWeak,
    /// The function no longer keeps vector registers for its callers.
    VariantPcsLost,
    /// In a Linux kernel, the checksum is the version.
    ChecksumChanged {
        old: u32,
        new: u32,
    },
    LicenceChanged {
        is_gpl_only: bool,
    },
    NamespaceChanged {
        new: Option<String>,
    },
    /// Only a weak copy of an inline function is left of it.
    BecameInline,
    /// The library now has it to itself, beside the copy in each program.
    NoLongerShared,
    /// It was another name for this variable, and is now a variable of its own.
    NoLongerAlias {
        of: String,
    },
    /// It is a new `operator delete` of a class that was there before.
    ReplacesGlobalDelete,
    /// The class of this type information no longer has these among its public bases.
    BasesLost {
        bases: Vec<String>,
    },
    /// A DLL or dylib sends the lookup on.
    Forwarded {
        target: String,
    },
}
