//! Changes to a library as a whole, to its version nodes, and to what can be known of it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::Side;
use crate::model::NoTypes;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum LibraryChange {
    LibraryAdded {
        exports: usize,
    },
    LibraryRemoved {
        exports: usize,
    },
    SonameChanged {
        new: String,
    },
    SonameLost,
    /// The link that is called by its soname leads nowhere.
    LinkDangles,
    /// No file or link is called by its soname.
    LinkMissing,
    /// In a package.
    PathLost {
        path: String,
    },
    /// Between these folders of a package.
    MovedOffSearchPath {
        old: String,
        new: String,
    },
    SonameGained,
    /// A dylib's compatibility version.
    CompatibilityLowered {
        old: String,
        new: String,
    },
    /// The subject is the dylib that was re-exported.
    ReexportRemoved,
    /// The subject is the library that is now needed.
    DependencyAdded,
    /// The subject is the needed library.
    RequirementsRaised {
        versions: Vec<VersionRise>,
    },
    /// The subject is a needed library, to which this many symbols moved.
    SymbolsTakenOver {
        symbols: usize,
    },
    /// It is now linked with `-Bsymbolic`.
    BecameSymbolic,
    /// A DLL's exports have other ordinals.
    OrdinalsChanged {
        exports: Vec<Renumbering>,
    },
}

/// The newest version of one family that is required of a library.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VersionRise {
    pub old: Option<String>,
    pub new: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Renumbering {
    pub name: String,
    pub old: u32,
    pub new: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum NodeChange {
    NodeAdded,
    EmptyNodeRemoved,
    /// It lacks this many of the exports that it had in a tagged release.
    NodeIncomplete {
        symbols: usize,
        tag: String,
    },
    NodeRemoved {
        symbols: usize,
    },
    NodeRenamed {
        new: Arc<str>,
        symbols: usize,
    },
    /// The library had no nodes, and this many symbols now have a version.
    VersionsIntroduced {
        symbols: usize,
    },
    /// The library had these nodes, and now has none.
    VersionsDropped {
        nodes: Vec<Arc<str>>,
    },
    ParentsChanged {
        nodes: Vec<NodeParents>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeParents {
    pub node: Arc<str>,
    pub old: Vec<Arc<str>>,
    pub new: Vec<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum LostEvidence {
    /// NEW is a cut or filtered listing, which lacks this many exports of OLD.
    NewIncomplete {
        exports: usize,
        reason: String,
    },
    /// OLD is a cut or filtered listing with no exports in it.
    OldEmpty {
        reason: String,
    },
    DebugInfoUnusable {
        side: Side,
        fault: String,
    },
    /// OLD has what its headers declare, and NEW was read without any.
    ApiNotGiven,
    NoHeaderCompiles {
        side: Side,
    },
    /// NEW lacks these constants, types or signatures of OLD, and a header that does not compile
    /// mentions them.
    DeclarationsUnread {
        names: Vec<String>,
    },
    /// A given header defines the type, and NEW's debug info does not.
    TypeNotDescribed,
    /// A few of the exports that had types have none.
    SomeTypesLost {
        lost: usize,
        typed: usize,
    },
    /// So many exports lost their types that the build must be at fault.
    TypesLost {
        lost: usize,
        typed: usize,
        /// None if NEW has the types of other exports.
        reason: Option<NoTypes>,
    },
}
