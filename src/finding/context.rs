//! What a finding says beside its change: hints, a repair, how it is reached, and whom it hurts.
//! None of it is stored, and none of it is part of a waiver.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rules::Rule;
use super::subject::SymbolName;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// The removed export is still defined, as a local symbol.
    StillLocal,
    /// Of the exports that an incomplete listing lacks, it shows these as local.
    ListedAsLocal {
        symbols: Vec<SymbolName>,
    },
    MaybeRenamed {
        new_name: String,
    },
    /// NEW needs these libraries, which were not there to be searched.
    MaybeInUnreadDependency {
        libraries: Vec<String>,
    },
    /// This many symbols of a removed node are in another node now.
    ExportedUnderOtherVersion {
        symbols: usize,
    },
    /// Another library of the same folder or package gained the symbol.
    MovedWithinSet {
        from: String,
        to: String,
    },
    /// Another library of the same folder or package gained symbols of the node or library.
    SymbolsMovedWithinSet {
        to: String,
    },
    /// The exports that reach the type were not traced, and all are listed.
    AllExportsListed,
    /// A base or a member has this type, whose change may be all that happened.
    HoldsResizedType {
        name: String,
    },
    /// The compiled headers do not declare the new export.
    AddedUndeclared,
    /// A name of the version script is defined, but static or hidden.
    DefinedButHidden,
    /// A name of the version script may be a slip for this one.
    DidYouMean {
        name: String,
    },
    /// A waiver names the subject, but is for another change.
    WaiverIsForOtherChange,
    /// The section at this place of a suppression file covers the new members, but not the growth.
    SuppressionLacksSizeChange {
        place: String,
    },
    /// The baseline accepts another change to the subject.
    OtherChangeAccepted,
    /// The baseline has it as unreleased in a node that has shipped.
    MergedAfterRelease,
    /// The baseline has forgotten it, and this tag has it.
    ShippedInTag {
        tag: String,
    },
    /// The soname is one that has shipped before.
    SonameHasShipped,
    /// In a report on many libraries, these all have the finding.
    InLibraries {
        libraries: Vec<String>,
    },
    /// `--format diff` shows how the baseline differs.
    DiffShowsHow,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Repair {
    /// A flag has changed how a function is called. These are the effects that differ.
    RestoreFlags {
        old: Vec<String>,
        new: Vec<String>,
    },
    /// Make a local symbol global again.
    ExportAgain {
        node: Option<Arc<str>>,
    },
    MoveBack {
        old_node: Arc<str>,
        new_node: Arc<str>,
    },
    KeepBothVersions {
        old_node: Arc<str>,
        new_node: Arc<str>,
    },
    GiveDefaultVersion,
    AnnounceOrGiveReason,
    RestoreChecksum,
    /// Export the old name as an alias of the new one.
    Alias {
        new_name: String,
        node: Option<Arc<str>>,
    },
    RenameNodeBack {
        new_node: Arc<str>,
    },
    MoveToNewNode(Arc<NewNode>),
    /// A few exports lost their types, which may be harmless.
    BuildWithDebugInfo,
    /// The rule's repair, or else one of the settings that say how programs use the type.
    DeclareType {
        opaque: bool,
        library_allocated: bool,
        size_prefixed: bool,
    },
}

/// A block for the version script.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct NewNode {
    pub name: String,
    pub parent: Option<Arc<str>>,
    pub symbols: Vec<String>,
}

/// One step on the way from an export to a type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PathStep {
    /// The way starts at a type that the headers define, and not at an export.
    Headers,
    Export {
        name: String,
        through: Option<Through<String>>,
    },
    Type {
        name: String,
        through: Option<Through<String>>,
    },
    /// The middle of a long way.
    Omitted,
}

/// The part of an export or a type that mentions another type.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Through<Name> {
    Parameter(Option<Name>),
    ReturnValue,
    /// A data member, a base or a virtual function.
    Member(Name),
    VirtualBase,
    /// What a standard container holds.
    Element,
}

impl Through<&str> {
    pub fn into_owned(self) -> Through<String> {
        match self {
            Self::Parameter(name) => Through::Parameter(name.map(str::to_owned)),
            Self::ReturnValue => Through::ReturnValue,
            Self::Member(name) => Through::Member(name.to_owned()),
            Self::VirtualBase => Through::VirtualBase,
            Self::Element => Through::Element,
        }
    }
}

/// Another finding that explains one, as a struct's growth explains that of an exported object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// A finding of this rule that is not exempt.
    Break(Rule),
    /// A class grew that only the library allocates.
    PermittedGrowth,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Exemption {
    PrivateNode,
    Unreleased,
    /// With the reason of the waiver or the suppression.
    Waived(String),
    /// With the reason that the baseline records.
    Accepted(String),
    /// None of the given programs is affected.
    Unused,
}

impl Exemption {
    /// As JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::PrivateNode => "private",
            Self::Unreleased => "unreleased",
            Self::Waived(_) => "waived",
            Self::Accepted(_) => "accepted",
            Self::Unused => "unused",
        }
    }
}

/// A program that a finding hurts, or a profile that saw its symbol in use.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Use {
    pub by: String,
    /// For a profile, the percentage of its whole weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// For a profile, `time` or `calls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measure: Option<String>,
}
