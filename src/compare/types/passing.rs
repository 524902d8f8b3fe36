//! How a value travels in a call, by the System V x86-64 ABI and by AAPCS64.

use std::fmt;

use super::system_v;
use crate::model::{Class, Convention, Type};
use crate::target::layout::{Layout, Leaf};

/// In bytes: the widest vector register.
pub const LARGEST_IN_REGISTERS: u64 = 64;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Passing {
    /// One entry for each register.
    Registers(Vec<Register>),
    X87,
    Stack,
    /// The caller makes a copy, or room for the result, and passes its address.
    Address,
    /// By rules that symgate does not know. They can tell apart at most the scalars' kinds.
    Unknown(Vec<(u64, bool)>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Register {
    Float,
    Integer,
}

/// `None` if the type's layout is not known, or for a scalar on a machine whose rules are not.
pub fn of(side: &Layout, ty: &Type, is_returned: bool) -> Option<Passing> {
    let record = side.types.record(ty);
    if record.is_some_and(|record| record.by_reference) {
        return Some(Passing::Address);
    }
    let (size, convention) = (side.size(ty)?, side.target.convention());
    let in_memory = match convention {
        Convention::SystemVAmd64 | Convention::Unknown if !is_returned => Passing::Stack,
        _ => Passing::Address,
    };
    if size > LARGEST_IN_REGISTERS {
        return Some(in_memory);
    }
    let leaves = side.leaves(ty, 0)?;
    match convention {
        Convention::SystemVAmd64 => {
            Some(system_v::passing(side, ty, size, is_returned).unwrap_or(in_memory))
        }
        Convention::Aapcs64 => Some(aapcs64(side, &leaves, size).unwrap_or(in_memory)),
        Convention::Unknown => record.map(|_| {
            let mut kinds: Vec<_> =
                leaves.iter().map(|leaf| (leaf.bit_offset, is_float(side, leaf))).collect();
            kinds.dedup_by_key(|(_, is_float)| *is_float);
            Passing::Unknown(kinds)
        }),
    }
}

pub fn is_float(side: &Layout, leaf: &Leaf) -> bool {
    matches!(leaf.ty, Type::Array(_))
        || side.class(leaf.ty).is_some_and(|class| !class.is_integer())
}

fn aapcs64(side: &Layout, leaves: &[Leaf], size: u64) -> Option<Passing> {
    let width = |leaf: &Leaf| {
        if side.class(leaf.ty) == Some(Class::Complex) { leaf.bits / 2 } else { leaf.bits }
    };
    let is_vector = |leaf: &Leaf| matches!(leaf.ty, Type::Array(_));
    let fits_register = |leaf: &&Leaf| {
        if is_vector(leaf) { matches!(leaf.bits, 64 | 128) } else { width(leaf) > 0 }
    };
    if let Some(first) = leaves.first().filter(fits_register) {
        // Up to four floats, or short vectors, of one size and with no padding each get a register.
        let is_same = |leaf: &Leaf| {
            is_float(side, leaf)
                && (width(leaf), is_vector(leaf)) == (width(first), is_vector(first))
        };
        let covered =
            |bit: u64| leaves.iter().any(|leaf| (leaf.bit_offset..leaf.end()).contains(&bit));
        let members = size * 8 / width(first);
        if leaves.iter().all(is_same)
            && members <= 4
            && (0..members).all(|n| covered(n * width(first)))
        {
            return Some(Passing::Registers(vec![Register::Float; members as usize]));
        }
    }
    (size <= 16).then(|| Passing::Registers(vec![Register::Integer; size.div_ceil(8) as usize]))
}

impl fmt::Display for Passing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Registers(registers) if registers.is_empty() => f.write_str("in no register"),
            Self::Registers(registers) => {
                let name = |register: &Register| match register {
                    Register::Float => "floating-point",
                    Register::Integer => "integer",
                };
                write!(
                    f,
                    "in registers ({})",
                    registers.iter().map(name).collect::<Vec<_>>().join(", ")
                )
            }
            Self::X87 => f.write_str("on the x87 stack"),
            Self::Stack => f.write_str("on the stack"),
            Self::Address => f.write_str("by address"),
            Self::Unknown(kinds) => {
                let name = |(_, is_float): &(u64, bool)| {
                    if *is_float { "floating-point" } else { "integer" }
                };
                write!(f, "by value ({})", kinds.iter().map(name).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
