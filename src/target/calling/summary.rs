//! How a type travels, in a few words and for no call in particular. Waivers quote these
//! summaries, so what they say of a type may not change.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::placement::Bank;
use super::value::{Kind, is_non_trivial};
use super::{Usage, place_alone};
use crate::model::{CallFlags, Convention, Type, VectorRegisters};
use crate::target::layout::Layout;

/// In bytes: the widest vector register of any machine.
const WIDEST_REGISTER: u8 = 64;

/// Where a value is during a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// By value, with scalars of these kinds. This is how machines other than x86-64 and AArch64
    /// describe a struct.
    Unknown(Vec<ScalarRun>),
}

/// A kind of register.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Register {
    /// A floating-point or vector register.
    Float,
    /// A general-purpose register.
    Integer,
}

/// Neighbouring scalars of a struct that belong in the same kind of register.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ScalarRun {
    /// Where the first of them starts.
    pub bit_offset: u64,
    pub kind: Register,
}

/// `None` if there is nothing to say.
pub fn summarize(layout: &Layout, ty: &Type, usage: Usage) -> Option<Passing> {
    if is_non_trivial(layout.types, ty) {
        return Some(Passing::Address);
    }
    match layout.target.convention() {
        Convention::SystemVAmd64 | Convention::Aapcs64 => by_registers(layout, ty, usage),
        _ => by_scalars(layout, ty, usage),
    }
}

fn by_registers(layout: &Layout, ty: &Type, usage: Usage) -> Option<Passing> {
    let vector_registers = VectorRegisters::UpTo(WIDEST_REGISTER);
    let flags = CallFlags { vector_registers, ..CallFlags::default() };
    let placement = place_alone(layout, ty, usage, flags).ok()?;
    if placement.by_address {
        return Some(Passing::Address);
    }
    let mut registers = Vec::new();
    for piece in &placement.pieces {
        match piece.register.map(|register| register.bank) {
            None => return Some(Passing::Stack),
            Some(Bank::X87) => return Some(Passing::X87),
            Some(Bank::Integer) => registers.push(Register::Integer),
            Some(Bank::Float) => registers.push(Register::Float),
        }
    }
    Some(Passing::Registers(registers))
}

fn by_scalars(layout: &Layout, ty: &Type, usage: Usage) -> Option<Passing> {
    if layout.size(ty)? > WIDEST_REGISTER.into() {
        return Some(match usage {
            Usage::Argument => Passing::Stack,
            Usage::ReturnValue => Passing::Address,
        });
    }
    layout.types.record(ty)?;
    let mut runs: Vec<ScalarRun> = Vec::new();
    for leaf in layout.leaves(ty, 0)? {
        let kind = match Kind::of(layout, leaf.ty) {
            Kind::Float | Kind::Complex | Kind::Vector => Register::Float,
            _ => Register::Integer,
        };
        if runs.last().is_none_or(|run| run.kind != kind) {
            runs.push(ScalarRun { bit_offset: leaf.bit_offset, kind });
        }
    }
    Some(Passing::Unknown(runs))
}
