//! The System V i386 psABI, section 2.2.3, "Parameter Passing and Returning Values". Only vectors
//! are passed in registers, and only those for which the compiler was allowed instructions.

use super::placement::{Bank, Call, MachineRegister, Placement, Registers, Stack};
use super::value::{Kind, Value};
use super::x86_64::vector_registers;
use super::{Extension, Request, Trust, Usage};
use crate::model::{Class, StructResults};

const RESULT: &[&str] = &["eax", "edx"];
const MMX: &[&str] = &["mm0", "mm1", "mm2"];
const SSE: &[&str] = &["xmm0", "xmm1", "xmm2"];
const ST0: MachineRegister = MachineRegister { bank: Bank::X87, name: "st0" };
const XMM0: MachineRegister = MachineRegister { bank: Bank::Float, name: "xmm0" };

pub(super) fn place(request: &Request) -> Call {
    let widest_argument = if request.is_variadic { 0 } else { request.widest_vector };
    let mut allocator = Allocator::new(widest_argument);
    let result = match result_in_registers(request) {
        Some(placement) => placement,
        None => allocator.address(),
    };
    let arguments = request.arguments.iter().map(|value| allocator.argument(value)).collect();
    Call { result, arguments }
}

/// Compilers fill the stack slot of a narrow argument, and read only its own bytes.
pub(super) fn extension(is_signed: bool, usage: Usage) -> Option<Extension> {
    match usage {
        Usage::Argument => Some(Extension { bytes: 4, is_signed, trusted_by: Trust::Nobody }),
        Usage::ReturnValue => None,
    }
}

fn result_in_registers(request: &Request) -> Option<Placement> {
    let value = &request.result;
    let is_decimal = value.layout.class(value.ty) == Some(Class::Decimal);
    match value.kind {
        Kind::NonTrivial => None,
        Kind::Aggregate if request.flags.struct_results == Some(StructResults::Registers) => {
            small_struct_result(value)
        }
        Kind::Aggregate => None,
        Kind::Vector if value.size >= 8 => Allocator::new(request.widest_vector).vector(value),
        Kind::Float if value.size == 2 => Some(Placement::in_register(value.size, XMM0)),
        Kind::Float if value.size <= 12 && !is_decimal => {
            Some(Placement::in_register(value.size, ST0))
        }
        _ => in_eax_and_edx(value),
    }
}

/// With `-freg-struct-return`, a struct comes back as the scalar that gcc can take it for.
fn small_struct_result(value: &Value) -> Option<Placement> {
    if let [leaf] = &value.leaves[..]
        && Kind::of(value.layout, leaf.ty) == Kind::Float
        && leaf.bits / 8 == value.size
        && value.size <= 12
        && !value.has_union
    {
        return Some(Placement::in_register(value.size, ST0));
    }
    if value.size.is_power_of_two() { in_eax_and_edx(value) } else { None }
}

fn in_eax_and_edx(value: &Value) -> Option<Placement> {
    let mut placement = Placement::default();
    let placed = Registers::new(Bank::Integer, RESULT).fill(&mut placement, value.size, 4);
    if placed == value.size { Some(placement) } else { None }
}

struct Allocator {
    widest_vector: u64,
    mmx: Registers,
    sse: Registers,
    stack: Stack,
}

impl Allocator {
    fn new(widest_vector: u64) -> Self {
        Self {
            widest_vector,
            mmx: Registers::new(Bank::Float, MMX),
            sse: Registers::new(Bank::Float, SSE),
            stack: Stack::new(4),
        }
    }

    fn argument(&mut self, value: &Value) -> Placement {
        if value.kind == Kind::NonTrivial {
            return self.address();
        }
        if let Some(placement) = self.vector(value) {
            return placement;
        }
        Placement::on_stack(value.size, self.stack.push(value.size, stack_alignment(value)))
    }

    fn address(&mut self) -> Placement {
        Placement::on_stack(4, self.stack.push(4, 4)).into_address()
    }

    fn vector(&mut self, value: &Value) -> Option<Placement> {
        if value.kind != Kind::Vector || !(8..=self.widest_vector).contains(&value.size) {
            return None;
        }
        let register = if value.size == 8 {
            self.mmx.take()
        } else {
            self.sse.take_as(vector_registers(value.size))
        };
        Some(Placement::in_register(value.size, register?))
    }
}

/// Only what holds a vector or a float of 16 bytes or more is aligned to more than a word.
fn stack_alignment(value: &Value) -> u64 {
    let widest = value.leaves.iter().map(|leaf| leaf.bits / 8).filter(|size| size % 16 == 0).max();
    match widest {
        Some(size) if value.alignment >= 16 && size.is_power_of_two() => size.max(value.alignment),
        _ => 4,
    }
}
