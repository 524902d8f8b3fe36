//! The System V x86-64 psABI, section 3.2.3, "Parameter Passing": each eight bytes of a value get
//! a class, and the value is passed by those.

use super::placement::{Bank, Call, Placement, Registers, Stack};
use super::value::{Kind, Value};
use super::{Extension, Request, Trust, Usage};
use crate::limits;
use crate::model::{Class, Type};
use crate::target::layout::{Layout, Leaf, Part, push_bases_and_members};

const INTEGER_ARGUMENTS: &[&str] = &["rdi", "rsi", "rdx", "rcx", "r8", "r9"];
const INTEGER_RESULTS: &[&str] = &["rax", "rdx"];
const XMM: &[&str] = &["xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"];
const YMM: &[&str] = &["ymm0", "ymm1", "ymm2", "ymm3", "ymm4", "ymm5", "ymm6", "ymm7"];
const ZMM: &[&str] = &["zmm0", "zmm1", "zmm2", "zmm3", "zmm4", "zmm5", "zmm6", "zmm7"];
const X87_RESULTS: &[&str] = &["st0", "st1"];

/// The psABI's classes, apart from MEMORY, which is `InMemory`. COMPLEX_X87 is two of X87.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Eightbyte {
    /// Padding, or an empty struct.
    NoClass,
    Integer,
    Sse,
    /// The rest of the vector register before it.
    SseUp,
    X87,
    /// The exponent of the `long double` before it.
    X87Up,
}

use Eightbyte::{Integer, NoClass, Sse, SseUp, X87, X87Up};

/// The class MEMORY. If any part of a value has it, the whole value does.
struct InMemory;

/// The widest vector register holds this many.
const MAX_EIGHTBYTES: usize = 8;

/// The class of each eightbyte, counted from the start of the whole value.
type Classes = [Eightbyte; MAX_EIGHTBYTES];

pub(super) fn place(request: &Request) -> Call {
    let mut allocator = Allocator::new(INTEGER_ARGUMENTS, &[], request.widest_vector);
    let mut for_result = Allocator::new(INTEGER_RESULTS, X87_RESULTS, request.widest_vector);
    let result = match for_result.in_registers(&request.result) {
        Ok(placement) => placement,
        Err(InMemory) => allocator.address(),
    };
    let arguments = request.arguments.iter().map(|value| allocator.argument(value)).collect();
    Call { result, arguments }
}

/// The psABI does not ask for it, but gcc and clang extend narrow arguments.
pub(super) fn extension(is_signed: bool, usage: Usage) -> Option<Extension> {
    match usage {
        Usage::Argument => Some(Extension { bytes: 4, is_signed, trusted_by: Trust::AllButGcc }),
        Usage::ReturnValue => None,
    }
}

/// The names that the vector registers have for a value of this size.
pub(super) fn vector_registers(size: u64) -> &'static [&'static str] {
    match size {
        ..=16 => XMM,
        17..=32 => YMM,
        _ => ZMM,
    }
}

struct Allocator {
    widest_vector: u64,
    integer: Registers,
    sse: Registers,
    /// They carry results, but no arguments.
    x87: Registers,
    stack: Stack,
}

impl Allocator {
    fn new(
        integer: &'static [&'static str],
        x87: &'static [&'static str],
        widest_vector: u64,
    ) -> Self {
        Self {
            widest_vector: widest_vector.clamp(16, 8 * MAX_EIGHTBYTES as u64),
            integer: Registers::new(Bank::Integer, integer),
            sse: Registers::new(Bank::Float, XMM),
            x87: Registers::new(Bank::X87, x87),
            stack: Stack::new(8),
        }
    }

    fn argument(&mut self, value: &Value) -> Placement {
        if value.kind == Kind::NonTrivial {
            return self.address();
        }
        if let Ok(placement) = self.in_registers(value) {
            return placement;
        }
        let vectors = value.leaves.iter().filter(|leaf| leaf.is_vector());
        let alignment = match vectors.map(|leaf| leaf.bits / 8).max() {
            Some(widest) if value.alignment >= 16 => widest.max(value.alignment),
            _ => value.alignment,
        };
        Placement::on_stack(value.size, self.stack.push(value.size, alignment))
    }

    fn address(&mut self) -> Placement {
        let placement = match self.integer.take() {
            Some(register) => Placement::in_register(8, register),
            None => Placement::on_stack(8, self.stack.push(8, 8)),
        };
        placement.into_address()
    }

    /// A value gets registers for all of its eightbytes, or for none.
    fn in_registers(&mut self, value: &Value) -> Result<Placement, InMemory> {
        let classes = classify(value, self.widest_vector)?;
        for (class, registers) in [(Integer, &self.integer), (Sse, &self.sse), (X87, &self.x87)] {
            if classes.iter().filter(|&&other| other == class).count() as u64 > registers.left() {
                return Err(InMemory);
            }
        }
        let mut placement = Placement::default();
        for (index, class) in classes.iter().enumerate() {
            let register = match class {
                Integer => self.integer.take(),
                Sse => self.sse.take_as(vector_registers(value.size)),
                X87 => self.x87.take(),
                NoClass | SseUp | X87Up => continue,
            };
            let upper = classes[index + 1..].iter().take_while(|up| matches!(up, SseUp | X87Up));
            let end = index + 1 + upper.count();
            placement.add(8 * index as u64..8 * end as u64, register.ok_or(InMemory)?);
        }
        Ok(placement)
    }
}

fn classify(value: &Value, widest_vector: u64) -> Result<Vec<Eightbyte>, InMemory> {
    let eightbytes = value.size.div_ceil(8) as usize;
    match value.kind {
        Kind::NonTrivial => return Err(InMemory),
        // Only a complex long double by itself has the class COMPLEX_X87, not a struct of one.
        Kind::Complex if value.size == 32 && value.layout.encoding(value.ty).is_none() => {
            return Ok(vec![X87, X87Up, X87, X87Up]);
        }
        _ if value.size > widest_vector => return Err(InMemory),
        Kind::Void | Kind::Integer => return Ok(vec![Integer; eightbytes]),
        _ => {}
    }
    let whole = Part { ty: value.ty, bit_offset: 0, width: None };
    let classes = &classify_part(value.layout, whole, 0)?[..eightbytes];
    // Above two eightbytes, only a single vector travels in a register.
    if classes.len() > 2 && classes[1..].iter().any(|&class| class != SseUp) {
        return Err(InMemory);
    }
    Ok(classes.to_vec())
}

/// Merging is not associative, so each record is settled by itself, in the order of its members.
fn classify_part(layout: &Layout, part: Part, depth: usize) -> Result<Classes, InMemory> {
    let Part { ty, bit_offset, width } = part;
    let mut classes = [NoClass; MAX_EIGHTBYTES];
    if let Some(record) = layout.types.record(ty)
        && depth < limits::TYPE_DEPTH
    {
        let mut inner_parts = Vec::new();
        push_bases_and_members(record, bit_offset, &mut inner_parts).ok_or(InMemory)?;
        for inner in inner_parts {
            merge(&mut classes, classify_part(layout, inner, depth + 1)?)?;
        }
    } else if let Some(bits) = width {
        classes = spread(&Leaf { bit_offset, bits, ty }, Integer, Integer)?;
    } else {
        for leaf in layout.leaves(ty, bit_offset).ok_or(InMemory)? {
            merge(&mut classes, classify_scalar(layout, &leaf)?)?;
        }
    }
    clean_up(&mut classes)?;
    Ok(classes)
}

fn classify_scalar(layout: &Layout, leaf: &Leaf) -> Result<Classes, InMemory> {
    let class = layout.class(leaf.ty);
    let alignment_bits = if class == Some(Class::Complex) {
        leaf.bits / 2
    } else if matches!(leaf.ty, Type::MemberPointer(_)) {
        64
    } else {
        leaf.bits
    };
    // An unaligned field, as in a packed struct, sends the value to memory.
    if !leaf.bit_offset.is_multiple_of(alignment_bits.max(1)) {
        return Err(InMemory);
    }
    match class {
        Some(Class::Complex) => spread(leaf, Sse, Sse),
        Some(Class::Extended) => spread(leaf, X87, X87Up),
        Some(Class::Float | Class::Decimal) => spread(leaf, Sse, SseUp),
        // gcc takes a smaller vector for an integer.
        _ if leaf.is_vector() && leaf.bits >= 64 => spread(leaf, Sse, SseUp),
        _ => spread(leaf, Integer, Integer),
    }
}

/// Gives the class `first` to the first eightbyte that the leaf covers, and `rest` to the others.
fn spread(leaf: &Leaf, first: Eightbyte, rest: Eightbyte) -> Result<Classes, InMemory> {
    let mut classes = [NoClass; MAX_EIGHTBYTES];
    let start = (leaf.bit_offset / 64) as usize;
    let end = leaf.end().div_ceil(64) as usize;
    let covered = classes.get_mut(start..end).ok_or(InMemory)?;
    for (position, class) in covered.iter_mut().enumerate() {
        *class = if position == 0 { first } else { rest };
    }
    Ok(classes)
}

/// The psABI's rules for two fields that share an eightbyte.
fn merge(classes: &mut Classes, others: Classes) -> Result<(), InMemory> {
    for (class, other) in classes.iter_mut().zip(others) {
        *class = match (*class, other) {
            (same, _) if same == other => same,
            (NoClass, only) | (only, NoClass) => only,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Up, _) | (_, X87 | X87Up) => return Err(InMemory),
            _ => Sse,
        };
    }
    Ok(())
}

/// The psABI's "post merger cleanup" of an upper half that has lost its lower one.
fn clean_up(classes: &mut Classes) -> Result<(), InMemory> {
    for index in 1..MAX_EIGHTBYTES {
        match (classes[index - 1], classes[index]) {
            (Sse | SseUp, SseUp) | (X87, X87Up) => {}
            (_, SseUp) => classes[index] = Sse,
            (_, X87Up) => return Err(InMemory),
            _ => {}
        }
    }
    Ok(())
}
