//! What a library exports, and how much of that is known. Every reader yields these types.

mod abi;
mod api;
mod call_flags;
pub mod declared;
mod evidence;
mod history;
mod imports;
mod loader;
mod location;
mod pattern;
mod placement;
mod privacy;
mod profile;
pub mod raw;
mod scalar;
mod symbol;
mod target;
mod type_display;
mod types;
mod uses;
mod written;

pub use abi::{Abi, Naming, Node, Omission, Requirement};
pub use api::{Api, Callback, Constant, ConstantValue, Internal};
pub use call_flags::{
    CONVENTION_FLAGS, CallFlags, ConventionFlag, FloatAbi, Moved, StructResults, VectorRegisters,
};
pub use evidence::{
    Evidence, HeaderEvidence, InputKind, Local, NoTypes, Remark, SettingOutcome, SettingUse,
    UndecidedImports, UnreadHeader,
};
pub use history::{Accepted, History, Release, Removed};
pub use imports::{Import, Imports, RequiredVersion};
pub use loader::{Loader, LoaderRules};
pub use location::Location;
pub use pattern::{Pattern, PatternSyntax};
pub use placement::{PassedOver, PassedOverAs, Placement};
pub use privacy::Privacy;
pub use profile::{Profile, Sample, Unit};
pub use scalar::{Class, Encoding, Scalar};
pub use symbol::{Binding, KernelExport, Kind, Optionality, Spelling, Symbol, Version, Visibility};
pub use target::{ByteOrder, Convention, Machine, MaxAlignment, ObjectFormat, Target};
pub use type_display::bare_name_length;
pub use types::{
    Adjustment, Array, Base, Body, Definition, Enum, Enumerator, Member, Parameter, Pointer,
    PointerKind, Record, Signature, Type, TypeId, TypeKeyword, Types, Virtual,
    is_in_standard_namespace,
};
pub use uses::{Caller, Uses};
pub use written::{Typedef, Written, WrittenDefinition};

/// All that was read from one library, program, listing or document of a baseline. A baseline
/// stores `abi` and `history`.
#[derive(Debug, Clone, Default)]
pub struct Library {
    pub abi: Abi,
    pub evidence: Evidence,
    pub imports: Imports,
    pub history: History,
}

impl From<Abi> for Library {
    fn from(abi: Abi) -> Self {
        Self { abi, ..Self::default() }
    }
}
