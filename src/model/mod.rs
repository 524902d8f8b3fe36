//! What a library exports, and how much of that is known. Plain data: every reader yields it,
//! and nothing after the readers knows a file format.

pub mod demangle;
pub mod layout;
mod library;
pub mod mangling;
mod pattern;
mod profile;
mod symbol;
mod target;
pub mod text;
mod type_display;
mod types;

pub use library::{Accepted, Import, Library, Local, Naming, Node, Omission, Requirement};
pub use pattern::{NameSet, Pattern, PatternSyntax, glob_matches, regex};
pub use profile::{Profile, Sample, Unit};
pub use symbol::{Binding, Disposable, Kind, Location, Spelling, Symbol, Version, Visibility};
pub use target::{Convention, Target};
pub use type_display::bare_name_length;
pub use types::{
    Array, Base, Body, Class, Definition, Enum, Enumerator, Member, Parameter, Pointer,
    PointerKind, Record, Scalar, Signature, Type, TypeId, Types, Virtual, is_in_standard_namespace,
};
