//! The RISC-V ELF psABI for RV64: "Integer Calling Convention" and "Hardware Floating-point Calling
//! Convention". A result comes back where it would be passed as the only argument.

use super::placement::{Bank, Call, Placement, Registers, Stack};
use super::value::{Kind, Value, bytes_of};
use super::{Extension, Request, Trust};
use crate::model::{FloatAbi, Type};

const INTEGER: &[&str] = &["a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7"];
const FLOAT: &[&str] = &["fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fa6", "fa7"];

pub(super) fn place(request: &Request) -> Call {
    let mut allocator = Allocator::new(request.float_abi);
    let mut result = Allocator::new(request.float_abi).argument(&request.result);
    if result.by_address {
        result = allocator.address();
    }
    let arguments = request.arguments.iter().map(|value| allocator.argument(value)).collect();
    Call { result, arguments }
}

/// An integer is widened by its own sign up to 32 bits, and from there always by its top bit.
pub(super) fn extension(size: u64, is_signed: bool) -> Extension {
    Extension { bytes: 8, is_signed: is_signed || size == 4, trusted_by: Trust::Everybody }
}

struct Allocator {
    /// In bits: ABI_FLEN, the widest float that travels in a floating-point register.
    float_bits: u64,
    integer: Registers,
    float: Registers,
    stack: Stack,
}

impl Allocator {
    fn new(float_abi: FloatAbi) -> Self {
        Self {
            float_bits: match float_abi {
                FloatAbi::Soft => 0,
                FloatAbi::Single => 32,
                FloatAbi::Hard => 64,
                FloatAbi::Quad => 128,
            },
            integer: Registers::new(Bank::Integer, INTEGER),
            float: Registers::new(Bank::Float, FLOAT),
            stack: Stack::new(8),
        }
    }

    fn argument(&mut self, value: &Value) -> Placement {
        if let Some(placement) = self.flattened(value) {
            return placement;
        }
        if value.kind == Kind::NonTrivial || value.size > 16 {
            return self.address();
        }
        self.as_integer(value.size, value.alignment)
    }

    /// One float, two floats, or a float and an integer get a register each, however they nest.
    fn flattened(&mut self, value: &Value) -> Option<Placement> {
        if value.has_union || value.has_empty_array || value.leaves.len() > 2 {
            return None;
        }
        let mut banks = Vec::new();
        for leaf in &value.leaves {
            banks.push(match Kind::of(value.layout, leaf.ty) {
                Kind::Float if leaf.bits <= self.float_bits => Bank::Float,
                // A pointer does not count as an integer here.
                Kind::Integer if matches!(leaf.ty, Type::Scalar(_) | Type::Named(_)) => {
                    if leaf.bits > 64 {
                        return None;
                    }
                    Bank::Integer
                }
                _ => return None,
            });
        }
        let floats = banks.iter().filter(|&&bank| bank == Bank::Float).count() as u64;
        let integers = banks.len() as u64 - floats;
        if floats == 0 || floats > self.float.left() || integers > self.integer.left() {
            return None;
        }
        let mut placement = Placement::default();
        for (leaf, bank) in value.leaves.iter().zip(banks) {
            let registers = if bank == Bank::Float { &mut self.float } else { &mut self.integer };
            placement.add(bytes_of(leaf), registers.take()?);
        }
        Some(placement)
    }

    fn address(&mut self) -> Placement {
        self.as_integer(8, 8).into_address()
    }

    /// A value of two words may have one in the last register, and one on the stack.
    fn as_integer(&mut self, size: u64, alignment: u64) -> Placement {
        let mut placement = Placement::default();
        let placed = self.integer.fill(&mut placement, size, 8);
        if placed < size {
            placement.add_on_stack(placed..size, self.stack.push(size - placed, alignment.min(16)));
        }
        placement
    }
}
