//! The ELF ABI s390x Supplement, sections 1.2.3, "Parameter Passing", and 1.2.5, "Return Values".

use super::placement::{Bank, Call, Placement, Registers, Stack};
use super::value::{Kind, Value, is_union};
use super::{Extension, Request, Trust, Unplaced};
use crate::limits;
use crate::model::Type;

const INTEGER: &[&str] = &["r2", "r3", "r4", "r5", "r6"];
const FLOAT: &[&str] = &["f0", "f2", "f4", "f6"];
const VECTOR: &[&str] = &["v24", "v26", "v28", "v30", "v25", "v27", "v29", "v31"];

pub(super) fn place(request: &Request) -> Result<Call, Unplaced> {
    let mut allocator = Allocator::new(request.widest_vector);
    let mut result = Allocator::new(request.widest_vector).argument(&request.result)?;
    // No struct comes back in a register, however small.
    if result.by_address || request.result.kind == Kind::Aggregate {
        result = allocator.address();
    }
    let mut arguments = Vec::new();
    for value in &request.arguments {
        arguments.push(allocator.argument(value)?);
    }
    Ok(Call { result, arguments })
}

pub(super) fn extension(is_signed: bool) -> Extension {
    Extension { bytes: 8, is_signed, trusted_by: Trust::Everybody }
}

struct Allocator {
    widest_vector: u64,
    integer: Registers,
    float: Registers,
    vector: Registers,
    stack: Stack,
}

impl Allocator {
    fn new(widest_vector: u64) -> Self {
        Self {
            widest_vector,
            integer: Registers::new(Bank::Integer, INTEGER),
            float: Registers::new(Bank::Float, FLOAT),
            vector: Registers::new(Bank::Float, VECTOR),
            stack: Stack::new(8),
        }
    }

    fn argument(&mut self, value: &Value) -> Result<Placement, Unplaced> {
        let size = value.size;
        let inner = only_member(value);
        let is_padded = value.layout.size(inner) != Some(size);
        Ok(match Kind::of(value.layout, inner) {
            Kind::Void => Placement::default(),
            Kind::Float if size <= 8 && is_padded => return Err(Unplaced::UnknownConvention),
            Kind::Float if size <= 8 => match self.float.take() {
                Some(register) => Placement::in_register(size, register),
                None => Placement::on_stack(size, self.stack.push(size, 8)).right_justified(8),
            },
            Kind::Vector if size <= self.widest_vector && !is_padded => match self.vector.take() {
                Some(register) => Placement::in_register(size, register),
                None => Placement::on_stack(size, self.stack.push(size, 8)),
            },
            _ if matches!(value.kind, Kind::Integer | Kind::Aggregate)
                && matches!(size, 1 | 2 | 4 | 8) =>
            {
                self.as_integer(size)
            }
            _ => self.address(),
        })
    }

    fn address(&mut self) -> Placement {
        self.as_integer(8).into_address()
    }

    fn as_integer(&mut self, size: u64) -> Placement {
        let placement = match self.integer.take() {
            Some(register) => Placement::in_register(size, register),
            None => Placement::on_stack(size, self.stack.push(size, 8)),
        };
        placement.right_justified(8)
    }
}

/// What is left if each struct that has a single member is replaced by that. A union or an array
/// stays.
fn only_member<'a>(value: &Value<'a>) -> &'a Type {
    let types = value.layout.types;
    let mut ty = value.ty;
    for _ in 0..limits::TYPE_DEPTH {
        let Some(record) = types.record(ty) else { break };
        if record.by_reference || record.has_anonymous_union || is_union(types, ty) {
            break;
        }
        let mut parts = record.subobjects().filter(|part| {
            // An empty C++ class does not count where it takes no room. One of C has no size.
            let is_empty_class = value.layout.size(part) == Some(1)
                && value.layout.leaves(part, 0).is_some_and(|leaves| leaves.is_empty());
            !is_empty_class
        });
        match (parts.next(), parts.next()) {
            (Some(only), None) => ty = only,
            _ => break,
        }
    }
    ty
}
