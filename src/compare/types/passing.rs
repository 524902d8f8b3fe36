//! How a value travels in a call, by the System V x86-64 ABI and by AAPCS64.

use std::fmt;

use crate::model::layout::{Layout, Leaf};
use crate::model::{Class, Convention, Type};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Register {
    /// The upper part of the vector register before it.
    Upper,
    Float,
    Integer,
}

/// `None` if the type's layout is not known, or for a scalar on a machine whose rules are not.
pub fn of(side: &Layout, ty: &Type, is_returned: bool) -> Option<Passing> {
    const LARGEST_IN_REGISTERS: u64 = 64;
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
            Some(system_v(side, &leaves, size, is_returned).unwrap_or(in_memory))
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

fn is_float(side: &Layout, leaf: &Leaf) -> bool {
    matches!(leaf.ty, Type::Array(_))
        || side.class(leaf.ty).is_some_and(|class| !class.is_integer())
}

fn system_v(side: &Layout, leaves: &[Leaf], size: u64, is_returned: bool) -> Option<Passing> {
    let is_x87 = |leaf: &Leaf| match side.class(leaf.ty) {
        Some(Class::Complex) => leaf.bits > 128,
        class => class == Some(Class::Extended),
    };
    if leaves.iter().any(is_x87) {
        let fills_it = |leaf: &Leaf| is_x87(leaf) && leaf.bits == size * 8;
        return (is_returned && leaves.iter().all(fills_it)).then_some(Passing::X87);
    }
    let mut eightbytes: Vec<Option<Register>> = vec![None; size.div_ceil(8) as usize];
    for leaf in leaves.iter().filter(|leaf| leaf.bits > 0) {
        let is_complex = side.class(leaf.ty) == Some(Class::Complex);
        let natural = if is_complex { leaf.bits / 2 } else { leaf.bits };
        let is_bit_field = side.size(leaf.ty) != Some(leaf.bits / 8) || leaf.bits % 8 != 0;
        if !is_bit_field
            && leaf.bit_offset % natural.max(1) != 0
            && !matches!(leaf.ty, Type::MemberPointer(_))
        {
            return None;
        }
        let first = leaf.bit_offset / 64;
        for index in first..leaf.end().div_ceil(64) {
            let register = match is_float(side, leaf) {
                true if index > first && !is_complex => Register::Upper,
                true => Register::Float,
                false => Register::Integer,
            };
            let slot = eightbytes.get_mut(index as usize)?;
            *slot = (*slot).max(Some(register));
        }
    }
    let is_one_vector =
        eightbytes.iter().skip(1).all(|&register| register == Some(Register::Upper));
    (size <= 16 || is_one_vector)
        .then(|| Passing::Registers(eightbytes.into_iter().flatten().collect()))
}

fn aapcs64(side: &Layout, leaves: &[Leaf], size: u64) -> Option<Passing> {
    let width = |leaf: &Leaf| {
        if side.class(leaf.ty) == Some(Class::Complex) { leaf.bits / 2 } else { leaf.bits }
    };
    if let Some(first) = leaves.first().filter(|first| width(first) > 0) {
        // Up to four floats of one size, with no padding, each get a register.
        let is_same = |leaf: &Leaf| is_float(side, leaf) && width(leaf) == width(first);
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
                    Register::Upper => None,
                    Register::Float => Some("floating-point"),
                    Register::Integer => Some("integer"),
                };
                write!(
                    f,
                    "in registers ({})",
                    registers.iter().filter_map(name).collect::<Vec<_>>().join(", ")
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
