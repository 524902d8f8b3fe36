//! The members of a record as they are compared, and the bits that they cover.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::compare::{Fate, Part, Shape};
use crate::limits;
use crate::model::{Record, Type};
use crate::names::words;
use crate::target::layout::{Layout, Leaf};

/// A member, or a base that both sides have. The members of other bases stand for themselves, so
/// that moving members into a base is no change.
pub struct Field<'a> {
    pub name: &'a str,
    pub bits: Range<u64>,
    pub width: Option<u64>,
    pub ty: &'a Type,
    /// `None` until it is accounted for.
    pub fate: Option<Fate>,
}

pub fn fields<'a>(
    side: &Layout<'a>,
    record: &'a Record,
    other_side: &Layout,
    other: &Record,
) -> Vec<Field<'a>> {
    let name_of = |side: &Layout<'_>, ty: &Type| side.types.show(ty);
    let shared: FxHashSet<String> = other
        .bases
        .iter()
        .filter(|b| b.offset.is_some())
        .map(|b| name_of(other_side, &b.ty))
        .collect();
    let mut fields = Vec::new();
    let mut add = |name, start: u64, width: Option<u64>, ty: &'a Type| {
        let bits = width.or_else(|| side.size(ty)?.checked_mul(8)).unwrap_or(8);
        fields.push(Field { name, bits: start..start.saturating_add(bits), width, ty, fate: None });
    };
    let mut pending = vec![(record, 0u64)];
    for _ in 0..limits::TYPE_PARTS {
        let Some((current, start)) = pending.pop() else { break };
        for base in &current.bases {
            let (Some(offset), Type::Named(id)) = (base.offset, &base.ty) else { continue };
            let start = start.saturating_add(offset.saturating_mul(8));
            match side.types.record(&base.ty) {
                Some(inner) if !shared.contains(&name_of(side, &base.ty)) => {
                    pending.push((inner, start))
                }
                _ => add(side.types[*id].bare_name(), start, None, &base.ty),
            }
        }
        for member in current.members.iter().filter(|member| member.ty != Type::Void) {
            add(&member.name, start.saturating_add(member.bit_offset), member.width, &member.ty);
        }
    }
    fields.sort_by_key(|field| field.bits.start);
    fields
}

impl<'a> Field<'a> {
    /// Whether its name and type say that it only holds a place.
    pub fn is_reserved(&self) -> bool {
        const WORDS: [&str; 12] = [
            "reserved", "rsvd", "resv", "rsv", "unused", "spare", "pad", "padding", "filler",
            "dummy", "future", "mbz",
        ];
        let is_filler = match self.ty {
            Type::Pointer(pointer) => matches!(pointer.to, Type::Void | Type::Function(_)),
            Type::Scalar(scalar) => scalar.class.is_integer(),
            other => matches!(other, Type::Array(_)),
        };
        // In `padding_left` the word names a quantity; a placeholder ends with it.
        is_filler && {
            let words = words(self.name);
            words.last().is_some_and(|word| WORDS.contains(&word.as_str()))
                || words.iter().any(|word| word == "reserved")
        }
    }

    pub fn leaves(&self, side: &Layout<'a>) -> Option<Vec<Leaf<'a>>> {
        match self.width {
            Some(bits) => Some(vec![Leaf { bit_offset: self.bits.start, bits, ty: self.ty }]),
            None => side.leaves(self.ty, self.bits.start),
        }
    }

    pub fn place(&self) -> String {
        match (self.bits.start / 8, self.bits.start % 8) {
            (byte, 0) if self.width.is_none() => byte.to_string(),
            (byte, bit) => format!("{byte} bit {bit}"),
        }
    }

    pub fn describe(&self, side: &Layout) -> String {
        format!("{}: {} at offset {}", self.name, side.types.show(self.ty), self.place())
    }
}

pub fn shape(side: &Layout, record: &Record, fields: &[Field], otherwise: Fate) -> Shape {
    let part = |field: &Field| Part {
        name: field.name.to_owned(),
        text: side.types.show(field.ty),
        bit_offset: field.bits.start,
        bits: field.bits.end - field.bits.start,
        fate: field.fate.unwrap_or(otherwise),
    };
    Shape { size: record.size, parts: fields.iter().map(part).collect() }
}

/// For each of some fields, where it starts, and how far it or any before it reaches.
pub struct Coverage(Vec<Range<u64>>);

impl Coverage {
    /// `fields` are in the order of their offsets.
    pub fn of(fields: &[Field], is_counted: impl Fn(&Field) -> bool) -> Self {
        let mut reach = 0;
        let extend = |field: &Field| {
            reach = field.bits.end.max(reach);
            field.bits.start..reach
        };
        Self(fields.iter().filter(|field| is_counted(field)).map(extend).collect())
    }

    pub fn overlaps(&self, bits: &Range<u64>) -> bool {
        self.reach(|start| start < bits.end).is_some_and(|end| bits.start < end)
    }

    /// Whether one field has all of the bits.
    pub fn contains(&self, bits: &Range<u64>) -> bool {
        self.reach(|start| start <= bits.start).is_some_and(|end| bits.end <= end)
    }

    fn reach(&self, is_early: impl Fn(u64) -> bool) -> Option<u64> {
        let early = self.0.partition_point(|range| is_early(range.start));
        self.0[..early].last().map(|range| range.end)
    }
}
