//! The 64-bit ELF V2 ABI for Power, sections 2.2.4, "Parameter Passing in Registers", and 2.2.6,
//! "Return Values". Every argument has doublewords in a parameter area, of which the first eight
//! stand for registers. So a float uses up a general register too.

use super::homogeneous::Homogeneous;
use super::placement::{Bank, Call, MachineRegister, Placement, Registers, Stack};
use super::value::{Kind, Value};
use super::{Extension, Request, Trust, Unplaced};
use crate::model::Class;

const INTEGER: &[&str] = &["r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10"];
const FLOAT: &[&str] =
    &["f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "f13"];
const VECTOR: &[&str] =
    &["v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13"];

pub(super) fn place(request: &Request) -> Result<Call, Unplaced> {
    let mut allocator = Allocator::new();
    let value = &request.result;
    let is_in_memory =
        value.kind == Kind::NonTrivial || (value.size > 16 && Members::of(value).is_none());
    let result =
        if is_in_memory { allocator.address() } else { Allocator::new().argument(value)? };
    let mut arguments = Vec::new();
    for value in &request.arguments {
        arguments.push(allocator.argument(value)?);
    }
    Ok(Call { result, arguments })
}

pub(super) fn extension(is_signed: bool) -> Extension {
    Extension { bytes: 8, is_signed, trusted_by: Trust::Everybody }
}

/// How a float, a vector or a homogeneous aggregate of them is spread over registers.
struct Members {
    /// In bytes, for each register. The `long double` that is a pair of doubles takes two.
    width: u64,
    are_vectors: bool,
}

impl Members {
    fn of(value: &Value) -> Option<Self> {
        let member = Homogeneous::of(value)?.member;
        let members = match member.format {
            None | Some((Class::Float, _)) if member.size == 16 => {
                Self { width: 16, are_vectors: true }
            }
            None => return None,
            Some(_) => Self { width: member.size.min(8), are_vectors: false },
        };
        if value.size / members.width <= 8 { Some(members) } else { None }
    }
}

struct Allocator {
    float: Registers,
    vector: Registers,
    parameter_area: Stack,
}

impl Allocator {
    fn new() -> Self {
        Self {
            float: Registers::new(Bank::Float, FLOAT),
            vector: Registers::new(Bank::Float, VECTOR),
            parameter_area: Stack::new(8),
        }
    }

    fn argument(&mut self, value: &Value) -> Result<Placement, Unplaced> {
        // These start at an even register, which nothing else does.
        let has_wide_decimal = value
            .leaves
            .iter()
            .any(|leaf| leaf.bits == 128 && value.layout.class(leaf.ty) == Some(Class::Decimal));
        if has_wide_decimal {
            return Err(Unplaced::UnknownConvention);
        }
        if value.kind == Kind::NonTrivial || (value.kind == Kind::Vector && value.size > 16) {
            return Ok(self.address());
        }
        let members = Members::of(value);
        let is_quadword_aligned = match &members {
            Some(members) => members.are_vectors,
            None => value.kind == Kind::Aggregate && value.alignment > 8,
        };
        let alignment = if is_quadword_aligned { 16 } else { 8 };

        let mut placement = Placement::default();
        // The parts of a complex number are two arguments.
        let part_size = if value.kind == Kind::Complex { value.size / 2 } else { value.size };
        let parts = if value.kind == Kind::Complex { 2 } else { 1 };
        for part in 0..parts {
            let start = part * part_size;
            let offset = self.parameter_area.push(part_size, alignment);
            let mut placed = 0;
            if let Some(Members { width, are_vectors }) = members {
                let registers = if are_vectors { &mut self.vector } else { &mut self.float };
                while placed < part_size
                    && let Some(register) = registers.take()
                {
                    placement.add(start + placed..start + placed + width, register);
                    placed += width;
                }
            }
            // The rest starts with the whole doubleword in which the registers ran out.
            if placed < part_size {
                let skipped = placed / 8 * 8;
                let offset = offset.saturating_add(skipped);
                add_in_parameter_area(&mut placement, start + skipped, start + part_size, offset);
            }
        }
        Ok(placement)
    }

    fn address(&mut self) -> Placement {
        let mut placement = Placement::default();
        add_in_parameter_area(&mut placement, 0, 8, self.parameter_area.push(8, 8));
        placement.into_address()
    }
}

fn add_in_parameter_area(placement: &mut Placement, mut start: u64, end: u64, mut offset: u64) {
    while start < end {
        let Some(name) = INTEGER.get((offset / 8) as usize) else {
            return placement.add_on_stack(start..end, offset - 8 * INTEGER.len() as u64);
        };
        placement.add(start..end.min(start + 8), MachineRegister { bank: Bank::Integer, name });
        start += 8;
        offset += 8;
    }
}
