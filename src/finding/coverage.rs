//! What was compared, and what was not.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{NoTypes, Privacy, UndecidedImports, UnreadHeader};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub compared: Vec<Compared>,
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Compared {
    Names,
    /// A fact about each symbol.
    Fact {
        fact: Fact,
    },
    /// The types of `typed` of the `exports` that both sides have.
    Types {
        typed: usize,
        exports: usize,
    },
    /// The structs, unions and enums whose insides were compared.
    Definitions {
        types: Vec<String>,
    },
    /// What OLD's headers declare beside its exports.
    Headers {
        types: usize,
        constants: usize,
    },
    /// A program's versions and symbols, with these libraries.
    Imports {
        libraries: Vec<String>,
    },
}

/// Something that was not compared, because it is private or because it was not seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Gap {
    /// Whether NEW has all that these wildcards of OLD stood for.
    OldWildcards { patterns: Vec<String> },
    /// The insides of types that programs cannot see.
    PrivateTypes { reason: Privacy, types: Vec<String> },
    /// The insides of the C++ standard library's classes.
    StandardTypes { types: Vec<String> },
    /// Inline copies, and the linker's own symbols.
    ToolchainArtifacts { exports: Vec<String> },
    /// One side gives these facts for none of its symbols.
    Facts { side: Side, facts: Vec<Fact> },
    /// Exports of OLD that NEW's format cannot show.
    OmittedByNew { exports: usize },
    /// OLD is incomplete, so this many exports of NEW may or may not be new.
    OmittedByOld { exports: usize, reason: String },
    /// Whether anything defines these imports of NEW.
    UndecidedImports(UndecidedImports),
    /// The exports of these re-exported dylibs, which one side lacks.
    ReexportsNotFollowed { libraries: Vec<String> },
    /// Only symbols were asked for.
    TypesNotWanted,
    /// One side has no types. With no side, neither has, and for the same reason.
    NoTypes { side: Option<Side>, reason: Option<NoTypes> },
    /// Exports whose types one side does not give, although it gives those of others.
    UntypedExports { exports: Vec<String> },
    /// Exports in a language whose way of passing values symgate does not know.
    OtherLanguage { language: String, exports: Vec<String> },
    /// Exports with a vector whose place depends on flags that the compiler did not record.
    WideVectors { exports: Vec<String> },
    /// One side was built with `-gstrict-dwarf` before DWARF 5.
    StrictDwarf { side: Side },
    /// One side's types come from libabigail's XML, which leaves some facts out.
    AbidwDetails { side: Side, has_locations: bool },
    /// Programs may see inside these types, and one side only declares them.
    UndescribedTypes { types: Vec<String> },
    /// Exports, and members as `type.member`, with a part of a kind that symgate cannot follow.
    UnfollowedTypes { places: Vec<String> },
    /// The other side's headers were compiled, and this side's were not.
    NoApi { side: Side },
    /// Exports of OLD that its headers do not offer. They are compared, and can only warn.
    InternalExports { exports: Vec<String> },
    /// Headers that do not compile. Whatever they mention counts as interface.
    UnreadHeaders { side: Side, headers: Vec<UnreadHeader> },
    /// Headers that were left out for a path such as `internal/`.
    PrivateHeaders { headers: Vec<String> },
    /// Headers that their package was taken to have for its other libraries.
    OtherLibrariesHeaders { headers: Vec<String> },
    /// Constants that were taken to number the release or to describe the build.
    BuildConstants { constants: Vec<String> },
}

/// What a symbol table says about a symbol beyond its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Version,
    /// Whether its version is the default one.
    Default,
    Kind,
    Size,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Old,
    New,
}

impl Side {
    /// As the command line's help calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Old => "OLD",
            Self::New => "NEW",
        }
    }
}

impl Gap {
    /// Whether it was left out as no part of the interface, and not for want of evidence.
    pub fn is_private(&self) -> bool {
        matches!(
            self,
            Self::PrivateTypes { .. }
                | Self::StandardTypes { .. }
                | Self::ToolchainArtifacts { .. }
                | Self::InternalExports { .. }
                | Self::PrivateHeaders { .. }
                | Self::OtherLibrariesHeaders { .. }
                | Self::BuildConstants { .. }
        )
    }
}

impl Coverage {
    pub fn includes_types(&self) -> bool {
        self.compared.iter().any(|what| matches!(what, Compared::Types { .. }))
    }
}
