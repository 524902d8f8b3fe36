//! The XML does not say which members are bit-fields. Their offsets give some of them away.

use super::document::{Document, Entry, NamedType};
use crate::model::TypeKeyword;

/// Where a member lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub bit_offset: u64,
    /// The most bits that it can have, if that is less than its type has.
    pub width: Option<u64>,
}

/// How the offsets of bit-fields are counted.
#[derive(Clone, Copy)]
pub enum Counting {
    FromRecordStart,
    /// From the most significant bit of their storage unit, as in `DW_AT_bit_offset`.
    InUnit {
        is_big_endian: bool,
    },
}

impl Counting {
    /// Version 1 copies that attribute, unless the debug info had DWARF 5's, which shows by an
    /// odd offset beyond any unit.
    pub fn of(document: &Document, is_big_endian: bool) -> Self {
        let has_far_bit_field = document.entries.iter().any(|entry| {
            matches!(entry, Entry::Named(record)
                if record.members.iter().any(|m| m.bit_offset > 128 && m.bit_offset % 8 != 0))
        });
        if document.version.0 > 1 || has_far_bit_field {
            Self::FromRecordStart
        } else {
            Self::InUnit { is_big_endian }
        }
    }
}

/// For each member.
pub fn places(document: &Document, record: &NamedType, counting: Counting) -> Vec<Place> {
    let stated = record.members.iter().map(|m| Place { bit_offset: m.bit_offset, width: None });
    let mut places: Vec<Place> = stated.collect();
    if record.keyword == TypeKeyword::Union {
        for place in &mut places {
            place.bit_offset = 0;
        }
        return places;
    }
    if let Counting::InUnit { is_big_endian } = counting {
        place_in_units(document, record, is_big_endian, &mut places);
    }
    for (index, member) in record.members.iter().enumerate() {
        let start = places[index].bit_offset;
        let next = places.get(index + 1).map_or(record.bits, |next| next.bit_offset);
        if let Some(bits) = document.scalar_bits(member.ty)
            && places[index].width.is_none()
            && next > start
            && (next - start < bits || !start.is_multiple_of(8))
        {
            places[index].width = Some(bits.min(next - start));
        }
    }
    places
}

/// A bit-field starts where the member before it ends, or else in the next unit.
fn place_in_units(
    document: &Document,
    record: &NamedType,
    is_big_endian: bool,
    places: &mut [Place],
) {
    let bases = record.bases.iter();
    let base_ends =
        bases.filter_map(|base| base.bit_offset?.checked_add(document.size_in_bits(base.ty)));
    let vtable_pointer = if record.virtuals.is_empty() { 0 } else { document.pointer_size * 8 };
    let mut end = base_ends.filter(|&end| end > 8).max().unwrap_or(vtable_pointer);
    for (member, place) in record.members.iter().zip(places) {
        let stated = member.bit_offset;
        let bits = document.size_in_bits(member.ty);
        // In a packed struct, a plain member starts inside its unit too.
        let is_plain = stated >= bits || (stated == end && end.is_multiple_of(8));
        if is_plain || document.scalar_bits(member.ty).is_none() {
            end = stated.saturating_add(bits);
            continue;
        }
        let unit = end - end % bits;
        let next_unit = unit.saturating_add(bits);
        if is_big_endian {
            let start = unit.saturating_add(stated);
            place.bit_offset = if start >= end { start } else { next_unit.saturating_add(stated) };
            end = place.bit_offset.saturating_add(1);
        } else {
            let field_end = unit.saturating_add(bits - stated);
            let (start, field_end) = if field_end > end {
                (end, field_end)
            } else {
                (next_unit, next_unit.saturating_add(bits - stated))
            };
            *place = Place { bit_offset: start, width: Some(field_end - start) };
            end = field_end;
        }
    }
}
