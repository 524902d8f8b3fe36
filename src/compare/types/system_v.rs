//! The System V x86-64 ABI gives each eight bytes of a value a class, and passes it by those.

use super::passing::{LARGEST_IN_REGISTERS, Passing, Register, is_float};
use crate::limits;
use crate::model::{Class, Type};
use crate::target::layout::{Layout, Leaf};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Eightbyte {
    Empty,
    Integer,
    Sse,
    /// The rest of the vector register before it.
    SseUp,
    X87,
    X87Up,
}

use Eightbyte::{Empty, Integer, Sse, SseUp, X87, X87Up};

const EIGHTBYTES: usize = LARGEST_IN_REGISTERS as usize / 8;
type Classes = [Eightbyte; EIGHTBYTES];

/// Here and below, `None` means that the value travels in memory.
pub fn passing(side: &Layout, ty: &Type, size: u64, is_returned: bool) -> Option<Passing> {
    // Only a complex long double by itself is returned on the x87 stack, not a struct of one.
    if side.class(ty) == Some(Class::Complex) && size > 16 {
        return is_returned.then_some(Passing::X87);
    }
    let classes = classify(side, ty, 0, None, 0)?;
    let classes = &classes[..size.div_ceil(8) as usize];
    if size > 16 && classes[1..].iter().any(|&class| class != SseUp) {
        return None;
    }
    if classes.contains(&X87) {
        return is_returned.then_some(Passing::X87);
    }
    let register = |class: &Eightbyte| match class {
        Integer => Some(Register::Integer),
        Sse => Some(Register::Float),
        _ => None,
    };
    Some(Passing::Registers(classes.iter().filter_map(register).collect()))
}

/// Merging is not associative, so each record is settled by itself, in the order of its members.
fn classify(
    side: &Layout,
    ty: &Type,
    bit_offset: u64,
    width: Option<u64>,
    depth: usize,
) -> Option<Classes> {
    let mut classes = [Empty; EIGHTBYTES];
    if let Some(record) = side.types.record(ty).filter(|_| depth < limits::TYPE_DEPTH) {
        let bases = record.bases.iter().map(|base| (&base.ty, base.offset.unwrap_or(0) * 8, None));
        let members = record.members.iter().map(|m| (&m.ty, m.bit_offset, m.width));
        for (ty, offset, width) in bases.chain(members) {
            merge(&mut classes, classify(side, ty, bit_offset + offset, width, depth + 1)?)?;
        }
    } else if let Some(bits) = width {
        classes = fill(&Leaf { bit_offset, bits, ty }, [Integer; 2])?;
    } else {
        for leaf in side.leaves(ty, bit_offset)? {
            merge(&mut classes, scalar(side, &leaf)?)?;
        }
    }
    for at in 1..EIGHTBYTES {
        match (classes[at - 1], classes[at]) {
            (Sse | SseUp, SseUp) | (X87, X87Up) => {}
            (_, SseUp) => classes[at] = Sse,
            (_, X87Up) => return None,
            _ => {}
        }
    }
    Some(classes)
}

fn scalar(side: &Layout, leaf: &Leaf) -> Option<Classes> {
    let (alignment, classes) = match side.class(leaf.ty) {
        Some(Class::Complex) => (leaf.bits / 2, [Sse; 2]),
        Some(Class::Extended) => (leaf.bits, [X87, X87Up]),
        _ if is_float(side, leaf) => (leaf.bits, [Sse, SseUp]),
        _ if matches!(leaf.ty, Type::MemberPointer(_)) => (64, [Integer; 2]),
        _ => (leaf.bits, [Integer; 2]),
    };
    fill(leaf, classes).filter(|_| leaf.bit_offset.is_multiple_of(alignment.max(1)))
}

fn fill(leaf: &Leaf, [first, rest]: [Eightbyte; 2]) -> Option<Classes> {
    let mut classes = [Empty; EIGHTBYTES];
    let covered = (leaf.bit_offset / 64) as usize..leaf.end().div_ceil(64) as usize;
    for (position, class) in classes.get_mut(covered)?.iter_mut().enumerate() {
        *class = if position == 0 { first } else { rest };
    }
    Some(classes)
}

fn merge(classes: &mut Classes, others: Classes) -> Option<()> {
    for (class, other) in classes.iter_mut().zip(others) {
        *class = match (*class, other) {
            (Empty, only) | (only, Empty) => only,
            (same, _) if same == other => same,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Up, _) | (_, X87 | X87Up) => return None,
            _ => Sse,
        };
    }
    Some(())
}
