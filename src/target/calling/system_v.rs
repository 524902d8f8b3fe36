//! The System V x86-64 psABI, section 3.2.3, "Parameter Passing": each eight bytes of a value get
//! a class, and the value is passed by those.

use super::{Passing, Register, Unclassified, Usage, Value, register_for};
use crate::limits;
use crate::model::{Class, Type};
use crate::target::layout::{Layout, Leaf, Part, push_bases_and_members};

/// The psABI's classes, apart from MEMORY, which is `InMemory`, and COMPLEX_X87.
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

pub(super) fn classify(value: &Value) -> Result<Passing, Unclassified> {
    let in_memory = match value.usage {
        Usage::Argument => Passing::Stack,
        Usage::ReturnValue => Passing::Address,
    };
    if value.size > 8 * MAX_EIGHTBYTES as u64 {
        return Ok(in_memory);
    }
    // From here on, every part of the value is known, and there are not too many.
    value.leaves()?;
    Ok(in_registers(value).unwrap_or(in_memory))
}

fn in_registers(value: &Value) -> Result<Passing, InMemory> {
    // COMPLEX_X87: only a complex long double by itself has this class, not a struct of one.
    if value.layout.class(value.ty) == Some(Class::Complex)
        && value.size > 16
        && value.layout.encoding(value.ty).is_none()
    {
        return on_x87_stack(value.usage);
    }
    let whole = Part { ty: value.ty, bit_offset: 0, width: None };
    let classes = classify_part(value.layout, whole, 0)?;
    let classes = &classes[..value.size.div_ceil(8) as usize];
    // Above two eightbytes, only a single vector travels in a register.
    if classes.len() > 2 && classes[1..].iter().any(|&class| class != SseUp) {
        return Err(InMemory);
    }
    if classes.contains(&X87) {
        return on_x87_stack(value.usage);
    }
    let mut registers = Vec::new();
    for class in classes {
        match class {
            Integer => registers.push(Register::Integer),
            Sse => registers.push(Register::Float),
            NoClass | SseUp | X87 | X87Up => {}
        }
    }
    Ok(Passing::Registers(registers))
}

/// The x87 registers carry results, but no arguments.
fn on_x87_stack(usage: Usage) -> Result<Passing, InMemory> {
    match usage {
        Usage::Argument => Err(InMemory),
        Usage::ReturnValue => Ok(Passing::X87),
    }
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
        _ if register_for(layout, leaf) == Register::Float => spread(leaf, Sse, SseUp),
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
