//! Where the values of a call are. Each psABI has a file, and an arm in `place_values` and in
//! `extension`. Where gcc and clang differ, these follow gcc.

mod aarch64;
mod arm;
mod homogeneous;
mod i386;
mod placement;
mod ppc64le;
mod riscv64;
mod s390x;
mod shape;
mod summary;
#[cfg(test)]
mod tests;
mod value;
mod x86_64;

pub use placement::{Call, Move, Place, Placement};
pub use shape::have_one_shape;
#[cfg(test)]
pub use summary::ScalarRun;
pub use summary::{Passing, Register, summarize};
pub use value::is_non_trivial;

use super::layout::Layout;
use crate::model::{
    CallFlags, Convention, FloatAbi, Signature, StructResults, Type, VectorRegisters,
};
use value::{Kind, Value};

/// Which way a value goes in a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Argument,
    ReturnValue,
}

/// Why symgate cannot say where the values of a call are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unplaced {
    /// A type, or a part of it, is opaque or has too many parts.
    UnknownLayout,
    /// The rules are not known for this machine or this convention, or compilers do not agree on
    /// them for one of the types.
    UnknownConvention,
}

/// What the sender of a narrow integer puts into the rest of its register.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Extension {
    /// The size that it is extended to.
    pub bytes: u64,
    /// With copies of its top bit, and not with zeros.
    pub is_signed: bool,
    pub trusted_by: Trust,
}

/// Whose code counts on an extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// The psABI promises it.
    Everybody,
    AllButGcc,
    Nobody,
}

/// What a psABI is asked about.
struct Request<'a> {
    result: Value<'a>,
    arguments: Vec<Value<'a>>,
    is_variadic: bool,
    flags: CallFlags,
    /// In bytes: the widest vector that travels in a register, on machines where flags decide that.
    widest_vector: u64,
    float_abi: FloatAbi,
}

/// Places the result and the arguments of a signature. `flags` stand in for its own. An ellipsis
/// gets a `long` and a `double`, which show where its arguments of either kind start.
pub fn place(layout: &Layout, signature: &Signature, flags: CallFlags) -> Result<Call, Unplaced> {
    if signature.convention.is_some() {
        return Err(Unplaced::UnknownConvention);
    }
    let unnamed = [Type::built_in("long"), Type::built_in("double")];
    let unnamed = if signature.variadic { &unnamed[..] } else { &[] };
    let arguments = signature.parameters.iter().map(|parameter| &parameter.ty).chain(unnamed);
    place_values(layout, &signature.returns, arguments, signature.variadic, flags)
}

/// Where a value is if the call has no other.
pub fn place_alone(
    layout: &Layout,
    ty: &Type,
    usage: Usage,
    flags: CallFlags,
) -> Result<Placement, Unplaced> {
    match usage {
        Usage::Argument => {
            let mut call = place_values(layout, &Type::Void, [ty].into_iter(), false, flags)?;
            Ok(call.arguments.remove(0))
        }
        Usage::ReturnValue => Ok(place_values(layout, ty, [].into_iter(), false, flags)?.result),
    }
}

fn place_values<'a>(
    layout: &'a Layout,
    result: &'a Type,
    arguments: impl Iterator<Item = &'a Type>,
    is_variadic: bool,
    flags: CallFlags,
) -> Result<Call, Unplaced> {
    let convention = layout.target.convention();
    if convention == Convention::Unknown || flags.convention.is_some() {
        return Err(Unplaced::UnknownConvention);
    }
    let mut result = Value::of(layout, result)?;
    // s390x returns every struct in memory anyway, and gcc for RISC-V ignores the flag.
    if flags.struct_results == Some(StructResults::Memory)
        && result.kind == Kind::Aggregate
        && !matches!(convention, Convention::S390x | Convention::RiscV64)
    {
        result.kind = Kind::NonTrivial;
        result.leaves.clear();
    }
    let request = Request {
        result,
        arguments: arguments.map(|ty| Value::of(layout, ty)).collect::<Result<_, _>>()?,
        is_variadic,
        flags,
        widest_vector: match flags.vector_registers {
            VectorRegisters::UpTo(bytes) => bytes.into(),
            VectorRegisters::Usual | VectorRegisters::Unrecorded => convention.widest_vector(),
        },
        float_abi: layout.float_abi,
    };
    let mut call = match convention {
        Convention::SystemVAmd64 => x86_64::place(&request),
        Convention::SystemVI386 => i386::place(&request),
        Convention::Aapcs64 => aarch64::place(&request),
        Convention::Aapcs32 => arm::place(&request),
        Convention::RiscV64 => riscv64::place(&request),
        Convention::PowerElfV2 => ppc64le::place(&request)?,
        Convention::S390x => s390x::place(&request)?,
        Convention::Unknown => return Err(Unplaced::UnknownConvention),
    };
    call.result.data = request.result.data();
    for (placement, value) in call.arguments.iter_mut().zip(&request.arguments) {
        placement.data = value.data();
    }
    Ok(call)
}

/// Whether the place that a type is given may not be the one that it has. That turns on whether an
/// array is `[0]` or `[]`, which not every compiler records, and the model does not keep.
pub fn is_in_doubt(layout: &Layout, ty: &Type) -> bool {
    let Ok(value) = Value::of(layout, ty) else { return false };
    match layout.target.convention() {
        Convention::SystemVAmd64 => value.has_empty_array_beside_float(),
        Convention::RiscV64 | Convention::PowerElfV2 => value.is_number_beside_empty_array(),
        _ => false,
    }
}

/// Whether a `float` in a floating-point register has the format of a `double` there.
pub fn widens_floats(convention: Convention, usage: Usage) -> bool {
    convention == Convention::PowerElfV2
        || (convention == Convention::SystemVI386 && usage == Usage::ReturnValue)
}

/// How an integer of this size in bytes is extended. `None` if the rest of its register may hold
/// anything.
pub fn extension(
    convention: Convention,
    size: u64,
    is_signed: bool,
    usage: Usage,
) -> Option<Extension> {
    let extension = match convention {
        Convention::SystemVAmd64 => x86_64::extension(is_signed, usage)?,
        Convention::SystemVI386 => i386::extension(is_signed, usage)?,
        Convention::Aapcs32 => arm::extension(is_signed),
        Convention::RiscV64 => riscv64::extension(size, is_signed),
        Convention::PowerElfV2 => ppc64le::extension(is_signed),
        Convention::S390x => s390x::extension(is_signed),
        Convention::Aapcs64 | Convention::Unknown => return None,
    };
    if size < extension.bytes { Some(extension) } else { None }
}
