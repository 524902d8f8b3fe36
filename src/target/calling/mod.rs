//! How a value travels in a call. Each calling convention has a file, and an arm in `classify`.

mod aapcs64;
mod conservative;
mod system_v;

use schemars::JsonSchema;
use serde::Serialize;

use super::layout::{Layout, Leaf};
use crate::model::{Body, Convention, Type, Types};

/// How a value of this type travels, if enough registers are free.
pub fn classify(layout: &Layout, ty: &Type, usage: Usage) -> Result<Passing, Unclassified> {
    // Itanium C++ ABI, "Non-Trivial Parameters" and "Non-trivial Return Values".
    if is_non_trivial(layout.types, ty) {
        return Ok(Passing::Address);
    }
    let size = layout.size(ty).ok_or(Unclassified::UnknownLayout)?;
    let value = Value { layout, ty, size, usage };
    match layout.target.convention() {
        Convention::SystemVAmd64 => system_v::classify(&value),
        Convention::Aapcs64 => aapcs64::classify(&value),
        Convention::Unknown => conservative::classify(&value),
    }
}

/// The insides of a standard class are known only if it is trivial. One that holds a class which is
/// not, as `std::optional` may, is not either.
fn is_non_trivial(types: &Types, ty: &Type) -> bool {
    let Type::Named(id) = ty else { return false };
    match &types[*id].body {
        Body::Record(record) => record.by_reference,
        Body::Opaque { holds } => {
            let mut held = holds.iter().filter_map(|&held| types.record(&Type::Named(held)));
            types[*id].wrapper().is_some() || held.any(|record| record.by_reference)
        }
        Body::Scalar { .. } | Body::Enum(_) => false,
    }
}

/// Which way a value goes in a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Argument,
    ReturnValue,
}

/// Where a value is during a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Passing {
    /// One entry for each register.
    Registers(Vec<Register>),
    /// On the stack of the x87 floating-point unit.
    X87,
    /// The caller copies it to the stack.
    Stack,
    /// The caller makes a copy, or room for the result, and passes its address.
    Address,
    /// By rules that symgate does not know. They can tell apart at most the scalars' kinds.
    Unknown(Vec<ScalarRun>),
}

/// A kind of register.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Register {
    /// A floating-point or vector register.
    Float,
    /// A general-purpose register.
    Integer,
}

/// Neighbouring scalars of a struct that belong in the same kind of register.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ScalarRun {
    /// Where the first of them starts.
    pub bit_offset: u64,
    pub kind: Register,
}

/// Why symgate cannot say how a value travels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unclassified {
    /// The type, or a part of it, is opaque or has too many parts.
    UnknownLayout,
    /// It is no struct, and the machine's rules are not known.
    UnknownConvention,
}

/// What a calling convention is asked about.
struct Value<'a> {
    layout: &'a Layout<'a>,
    ty: &'a Type,
    /// In bytes.
    size: u64,
    usage: Usage,
}

impl<'a> Value<'a> {
    fn leaves(&self) -> Result<Vec<Leaf<'a>>, Unclassified> {
        self.layout.leaves(self.ty, 0).ok_or(Unclassified::UnknownLayout)
    }
}

/// The kind of register that a scalar or a vector belongs in.
fn register_for(layout: &Layout, leaf: &Leaf) -> Register {
    if leaf.is_vector() || layout.class(leaf.ty).is_some_and(|class| !class.is_integer()) {
        Register::Float
    } else {
        Register::Integer
    }
}
