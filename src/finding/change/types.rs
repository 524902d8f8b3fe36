//! Changes to a type or a signature. Types are spelled as in a baseline.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::target::calling::{Move, Passing};

/// All that differs in one named type, or in the type of one export.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename = "type-changed")]
pub struct TypeChange {
    pub differences: Vec<Difference>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub impact: Impact,
    #[serde(flatten)]
    pub kind: DifferenceKind,
}

/// How much a difference matters, from the least to the most.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Impact {
    /// It is written differently, and works the same.
    Respelled,
    /// Something was gained, and nothing moved.
    Extended,
    /// Built programs work, and their source may not compile.
    Source,
    /// One side does not describe enough to tell.
    Unverified,
    /// It is harmless if a member only held a place, as its name suggests.
    Reserved,
    /// It is harmless if an enumerator only counts the others, as its name suggests.
    EndMarker,
    /// It is harmless unless programs create, copy or destroy objects of the class themselves.
    SpecialMember,
    /// It is harmless if the function still never returns.
    Noreturn,
    /// It lies in padding, which old programs leave uninitialised.
    Padding,
    /// It is harmless if the compilers happen to agree on the upper bits of a register.
    Extension,
    /// It breaks programs unless only the library allocates the type.
    Growth,
    Break,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum DifferenceKind {
    Renamed {
        new: String,
    },
    /// NEW only declares the type.
    DefinitionLost,
    NoLongerPublic,
    /// In bytes.
    Size {
        old: u64,
        new: u64,
    },
    /// In bytes.
    Alignment {
        old: u64,
        new: u64,
    },
    PassedDifferently {
        old: Passing,
        new: Passing,
    },
    ReturnedDifferently {
        old: Passing,
        new: Passing,
    },
    /// In a call that passes or returns the type. `moved` is null if symgate does not know the places.
    MovesInCall {
        moved: Option<Move>,
        /// What moves is not the value of this type, but an argument after it.
        is_of_later_argument: bool,
    },
    /// A parameter or the result is elsewhere in the call, or may be if `moved` is null.
    ValueMoved {
        part: TypedPart,
        moved: Option<Move>,
    },
    /// A part has another type.
    Retyped {
        part: TypedPart,
        old: String,
        new: String,
        because: Option<Unlike>,
    },

    MemberAdded {
        member: PlacedMember,
        space: Option<Space>,
    },
    MemberRemoved {
        member: PlacedMember,
    },
    MemberMoved {
        name: String,
        old: MemberOffset,
        new: MemberOffset,
    },
    /// A member of another name has its bits, perhaps with another type.
    MemberRenamed {
        old: String,
        new: String,
        contents: Vec<Difference>,
    },
    /// Its bits are now within a larger member, perhaps with other types.
    MemberRegrouped {
        name: String,
        into: String,
        contents: Vec<Difference>,
    },
    /// In bits.
    BitFieldWidth {
        name: String,
        old: u64,
        new: u64,
    },
    /// Its bits are now read with a sign, or without one.
    BitFieldSign {
        name: String,
        is_signed: bool,
    },
    VirtualBases {
        old: Vec<String>,
        new: Vec<String>,
    },

    EnumeratorAdded {
        name: String,
        #[serde(deserialize_with = "read_i128")]
        value: i128,
    },
    EnumeratorRemoved {
        name: String,
        #[serde(deserialize_with = "read_i128")]
        value: i128,
    },
    EnumeratorRenamed {
        old: String,
        new: String,
        #[serde(deserialize_with = "read_i128")]
        value: i128,
    },
    EnumeratorValue {
        name: String,
        #[serde(deserialize_with = "read_i128")]
        old: i128,
        #[serde(deserialize_with = "read_i128")]
        new: i128,
    },
    /// An enumerator that counts the others grew with them.
    EndMarkerMoved {
        name: String,
        #[serde(deserialize_with = "read_i128")]
        old: i128,
        #[serde(deserialize_with = "read_i128")]
        new: i128,
    },

    /// Parameters are numbered from 1.
    ParameterAdded {
        number: usize,
        parameter: TypedParameter,
    },
    ParameterRemoved {
        number: usize,
        parameter: TypedParameter,
    },
    /// By their names, another of the parameters has come to this place.
    ParameterReplaced {
        number: usize,
        old: TypedParameter,
        new: TypedParameter,
    },
    BecameVariadic,
    NoLongerVariadic,
    NoLongerNoreturn,
    /// None is the target's own convention.
    CallingConvention {
        old: Option<String>,
        new: Option<String>,
    },

    VirtualAdded {
        name: String,
        slot: u64,
    },
    VirtualRemoved {
        name: String,
        slot: u64,
    },
    /// To another slot of the vtable.
    VirtualMoved {
        name: String,
        old: u64,
        new: u64,
    },
    VirtualRenamed {
        old: String,
        new: String,
        slot: u64,
    },
    VirtualSignature {
        name: String,
        differences: Vec<Difference>,
    },
    VirtualDestructorAdded,
    VirtualDestructorRemoved,
    VirtualBecamePure {
        name: String,
    },
    /// It became a POD, which is copied with its tail padding.
    TailNoLongerReusable,
    /// It gained a destructor, or a copy or move constructor.
    NoLongerTrivial,
}

/// What has a type of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TypedPart {
    /// An exported variable.
    Variable,
    /// The elements of an exported array.
    Element,
    Member {
        name: String,
    },
    VirtualBase,
    Parameter {
        number: usize,
        name: Option<String>,
    },
    ReturnValue,
}

/// Why two types of the same bytes cannot stand for each other in a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Unlike {
    /// The machine's calling convention is not known.
    UnknownConvention,
    Passing {
        old: Passing,
        new: Passing,
    },
    Place(Move),
    /// The rest of the register is not filled as the receiver expects.
    Extension,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacedMember {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub offset: MemberOffset,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MemberOffset {
    pub byte: u64,
    /// Within that byte, for a bit-field.
    pub bit: Option<u64>,
}

/// What a new member's bits were before.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Space {
    /// A member that only held the place.
    Reserved,
    Padding,
    /// Padding at the end, in which derived classes may have members of their own.
    ReusedTailPadding,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TypedParameter {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
}

impl Difference {
    pub fn new(impact: Impact, kind: DifferenceKind) -> Self {
        Self { impact, kind }
    }
}

/// `None` if there are no differences.
pub fn worst_impact(differences: &[Difference]) -> Option<Impact> {
    differences.iter().map(|difference| difference.impact).max()
}

/// serde cannot read one by itself within an enum that has a tag.
fn read_i128<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i128, D::Error> {
    let number = serde_json::Number::deserialize(deserializer)?;
    number.as_i128().ok_or_else(|| serde::de::Error::custom("an enumerator has over 64 bits"))
}
