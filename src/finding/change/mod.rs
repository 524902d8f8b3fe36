//! What a finding says has happened to its subject, in families. JSON shows these types as they
//! are, so a name here, once released, stays.

mod api;
mod build;
mod gate;
mod library;
mod loader;
mod symbol;
mod types;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use api::ApiChange;
pub use build::{LoadFault, ScriptFault};
pub use gate::{GateFault, Loosening, Tampering};
pub use library::{LibraryChange, LostEvidence, NodeChange, NodeParents, Renumbering, VersionRise};
pub use loader::LoaderChange;
pub use symbol::SymbolChange;
pub use types::{
    Difference, DifferenceKind, Impact, MemberOffset, PlacedMember, Space, TypeChange,
    TypedParameter, TypedPart, Unlike, worst_impact,
};

// Only what comparing two libraries gives is read back, from the report of a shard.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Change {
    Library(LibraryChange),
    Loader(LoaderChange),
    Node(NodeChange),
    Symbol(SymbolChange),
    Type(TypeChange),
    Api(ApiChange),
    Evidence(LostEvidence),
    #[serde(skip_deserializing)]
    Script(ScriptFault),
    #[serde(skip_deserializing)]
    Load(LoadFault),
    #[serde(skip_deserializing)]
    Gate(GateFault),
}

macro_rules! families {
    ($($variant:ident($family:ty)),+) => {
        $(impl From<$family> for Change {
            fn from(change: $family) -> Self {
                Self::$variant(change)
            }
        })+
    };
}

families!(
    Library(LibraryChange),
    Loader(LoaderChange),
    Node(NodeChange),
    Symbol(SymbolChange),
    Type(TypeChange),
    Api(ApiChange),
    Evidence(LostEvidence),
    Script(ScriptFault),
    Load(LoadFault),
    Gate(GateFault)
);

impl Change {
    /// Whether its rule and subject leave open what exactly changed. A waiver then has to say.
    pub fn has_details(&self) -> bool {
        matches!(
            self,
            Self::Type(_)
                | Self::Api(ApiChange::ConstantChanged { .. })
                | Self::Library(LibraryChange::OrdinalsChanged { .. })
                | Self::Loader(LoaderChange::ImportsUndefined { .. })
                | Self::Node(NodeChange::ParentsChanged { .. })
                | Self::Symbol(
                    SymbolChange::KindChanged { .. }
                        | SymbolChange::BasesLost { .. }
                        | SymbolChange::SizeChanged { .. }
                )
                | Self::Gate(GateFault::BaselineEdited { .. } | GateFault::SettingsLoosened { .. })
        )
    }
}
