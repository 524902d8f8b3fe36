//! The members of a record as they are compared, and the bits that they cover.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::compare::types::context::TypeSide;
use crate::finding::change::{MemberOffset, PlacedMember};
use crate::finding::{LayoutRow, LayoutView, MemberStatus};
use crate::heuristics::reserved_members::Placeholder;
use crate::limits;
use crate::model::{Record, Type};
use crate::target::layout::Leaf;

/// A member, or a base that both sides have. The members of other bases stand for themselves, so
/// that moving members into a base is no change.
pub struct Field<'a> {
    pub name: &'a str,
    /// From the start of the outermost record.
    pub bits: Range<u64>,
    pub is_bit_field: bool,
    pub ty: &'a Type,
    /// `No` until `placeholders::mark` has run.
    pub placeholder: Placeholder,
    /// `None` until it is paired with a field of the other side.
    pub status: Option<MemberStatus>,
}

/// The fields of a record in the order of their offsets. A base that `other`, the record on the
/// other side, has too counts as one field. Any other base is replaced by its members.
pub fn fields_of<'a>(
    side: &TypeSide<'a>,
    record: &'a Record,
    other_side: &TypeSide,
    other: &Record,
) -> Vec<Field<'a>> {
    let other_bases = other.bases.iter().filter(|base| base.offset.is_some());
    let shared_bases: FxHashSet<String> =
        other_bases.map(|base| other_side.show(&base.ty)).collect();

    let mut fields = Vec::new();
    let mut pending = vec![Subobject { record, start: 0 }];
    // The bound ends a circle of bases, which only a damaged input has.
    for _ in 0..limits::TYPE_PARTS {
        let Some(Subobject { record, start }) = pending.pop() else { break };
        for base in &record.bases {
            let (Some(offset), Type::Named(id)) = (base.offset, &base.ty) else { continue };
            let start = start.saturating_add(offset.saturating_mul(8));
            match side.layout.types.record(&base.ty) {
                Some(record) if !shared_bases.contains(&side.show(&base.ty)) => {
                    pending.push(Subobject { record, start });
                }
                _ => fields.push(Field::new(
                    side,
                    side.definition(*id).bare_name(),
                    start,
                    None,
                    &base.ty,
                )),
            }
        }
        for member in record.members.iter().filter(|member| member.ty != Type::Void) {
            let start = start.saturating_add(member.bit_offset);
            fields.push(Field::new(side, &member.name, start, member.width, &member.ty));
        }
    }
    fields.sort_by_key(|field| field.bits.start);
    fields
}

/// A record or one of its bases, and the bit at which it starts.
struct Subobject<'a> {
    record: &'a Record,
    start: u64,
}

impl<'a> Field<'a> {
    fn new(side: &TypeSide, name: &'a str, start: u64, width: Option<u64>, ty: &'a Type) -> Self {
        // What has no known size still takes a byte.
        let length = width.or_else(|| side.layout.size(ty)?.checked_mul(8)).unwrap_or(8);
        let bits = start..start.saturating_add(length);
        Self {
            name,
            bits,
            is_bit_field: width.is_some(),
            ty,
            placeholder: Placeholder::No,
            status: None,
        }
    }

    pub fn width(&self) -> u64 {
        self.bits.end - self.bits.start
    }

    pub fn is_reserved(&self) -> bool {
        self.placeholder != Placeholder::No
    }

    /// It means something, and the other side has no field for it yet.
    pub fn is_unaccounted(&self) -> bool {
        self.status.is_none() && !self.is_reserved()
    }

    /// The scalars that it is made of; `None` if unknown or too many.
    pub fn leaves(&self, side: &TypeSide<'a>) -> Option<Vec<Leaf<'a>>> {
        if self.is_bit_field {
            return Some(vec![Leaf {
                bit_offset: self.bits.start,
                bits: self.width(),
                ty: self.ty,
            }]);
        }
        side.layout.leaves(self.ty, self.bits.start)
    }

    pub fn offset(&self) -> MemberOffset {
        let bit = self.bits.start % 8;
        let bit = if self.is_bit_field || bit != 0 { Some(bit) } else { None };
        MemberOffset { byte: self.bits.start / 8, bit }
    }

    pub fn placed(&self, side: &TypeSide) -> PlacedMember {
        PlacedMember { name: self.name.to_owned(), ty: side.show(self.ty), offset: self.offset() }
    }
}

/// `if_unpaired` is the status of a field that the other side has nothing for.
pub fn view(
    side: &TypeSide,
    record: &Record,
    fields: &[Field],
    if_unpaired: MemberStatus,
) -> LayoutView {
    let mut rows = Vec::new();
    for field in fields {
        rows.push(LayoutRow {
            name: field.name.to_owned(),
            text: side.show(field.ty),
            bit_offset: field.bits.start,
            bits: field.width(),
            status: field.status.unwrap_or(if_unpaired),
        });
    }
    LayoutView { size: record.size, rows }
}

/// The bits of some fields, which may overlap as in a union, for lookups by binary search. Each
/// range goes from a field's start to the furthest end of it and all before it.
pub struct OccupiedBits(Vec<Range<u64>>);

impl OccupiedBits {
    /// `fields` are in the order of their offsets.
    pub fn of<'f, 'a: 'f>(fields: impl IntoIterator<Item = &'f Field<'a>>) -> Self {
        let mut ranges = Vec::new();
        let mut furthest_end = 0;
        for field in fields {
            furthest_end = field.bits.end.max(furthest_end);
            ranges.push(field.bits.start..furthest_end);
        }
        Self(ranges)
    }

    pub fn overlaps(&self, bits: &Range<u64>) -> bool {
        let starting_before = self.0.partition_point(|range| range.start < bits.end);
        self.0[..starting_before].last().is_some_and(|range| bits.start < range.end)
    }

    /// Whether one field has all of the bits.
    pub fn contains(&self, bits: &Range<u64>) -> bool {
        let starting_before = self.0.partition_point(|range| range.start <= bits.start);
        self.0[..starting_before].last().is_some_and(|range| bits.end <= range.end)
    }
}
