//! The data members of a record (5.7.6). Those of anonymous structs and unions are flattened into
//! the record's own, and `Record::anonymous` keeps how they were grouped.

use gimli::{DwTag, constants as dw};

use super::entry::Entry;
use super::lower::{Hint, Lowerer};
use super::rust;
use crate::limits;
use crate::model::{AnonymousAggregate, Enumerator, Member, MemberIndex, Record, RecordKind, Type};

/// Adds a non-static member to the record named `owner`, or all members of an anonymous one.
pub fn add<'a>(lowerer: &mut Lowerer<'a>, record: &mut Record, entry: &Entry<'a>, owner: &str) {
    let mut flattener = Flattener { lowerer, record, owner };
    if let Added::Aggregate(aggregate) = flattener.add(entry, 0, 0) {
        record.anonymous.push(aggregate);
    }
}

/// Lays a Rust enum with fields out as a tag and overlapping members, named `Variant.field`.
pub fn add_variants<'a>(
    lowerer: &mut Lowerer<'a>,
    record: &mut Record,
    variant_part: &Entry<'a>,
    owner: &str,
) {
    for tag in variant_part.children(&[dw::DW_TAG_member]) {
        record.members.push(Member {
            name: "tag".to_owned(),
            bit_offset: tag.member_offset.unwrap_or(0).wrapping_mul(8),
            width: None,
            ty: lowerer.type_of(&tag, Hint::new(owner, None), 0),
        });
    }
    for variant in rust::variants(variant_part) {
        let first = record.members.len();
        for field in &variant.fields {
            add(lowerer, record, field, owner);
        }
        // rustc calls the fields of a tuple `__0`, `__1` and so on.
        for member in &mut record.members[first..] {
            member.name = format!("{}.{}", variant.name, member.name.trim_start_matches("__"));
        }
        if let Some(value) = variant.discriminant {
            record.variants.push(Enumerator { name: variant.name, value });
        }
    }
}

/// Sorts the members. The alternatives of a union stay in the order of the source.
pub fn sort_by_offset(record: &mut Record) {
    if !record.anonymous.is_empty() {
        let mut old_positions: Vec<usize> = (0..record.members.len()).collect();
        old_positions.sort_by_key(|&old| record.members[old].bit_offset);
        let mut new_indexes = vec![MemberIndex(0); old_positions.len()];
        for (new, old) in old_positions.into_iter().enumerate() {
            new_indexes[old] = MemberIndex(new);
        }
        renumber(&mut record.anonymous, &new_indexes);
    }
    record.members.sort_by_key(|member| member.bit_offset);
}

fn renumber(aggregates: &mut [AnonymousAggregate], new_indexes: &[MemberIndex]) {
    for aggregate in aggregates {
        for member in &mut aggregate.members {
            *member = new_indexes[member.0];
        }
        renumber(&mut aggregate.nested, new_indexes);
    }
}

/// `None` for the tag of anything but a record.
pub fn record_kind(tag: DwTag) -> Option<RecordKind> {
    match tag {
        dw::DW_TAG_structure_type => Some(RecordKind::Struct),
        dw::DW_TAG_class_type => Some(RecordKind::Class),
        dw::DW_TAG_union_type => Some(RecordKind::Union),
        _ => None,
    }
}

/// Adds members to one record, however deep in anonymous aggregates they are.
struct Flattener<'f, 'a> {
    lowerer: &'f mut Lowerer<'a>,
    record: &'f mut Record,
    owner: &'f str,
}

/// What a `DW_TAG_member` turned out to be.
enum Added {
    Member(MemberIndex),
    Aggregate(AnonymousAggregate),
    /// An unnamed bit-field, which is padding.
    Nothing,
}

impl<'a> Flattener<'_, 'a> {
    /// Adds a member of an aggregate that starts `start` bits into the record.
    fn add(&mut self, entry: &Entry<'a>, start: u64, depth: usize) -> Added {
        let peeled = entry.peeled_type();
        let storage_size = entry.byte_size.or(peeled.as_ref().and_then(|ty| ty.byte_size));
        let bit_offset = start.wrapping_add(self.bit_offset(entry, storage_size));
        self.raise_alignment(entry.alignment);
        self.raise_alignment(entry.typedef_alignment());

        let Some(name) = entry.name() else {
            return match peeled {
                Some(ty) if depth < limits::TYPE_DEPTH => {
                    self.add_aggregate(&ty, bit_offset, depth)
                }
                _ => Added::Nothing,
            };
        };
        let width = width(entry, storage_size, bit_offset);
        // gcc and clang name and type the vtable pointer differently.
        let member = if entry.is_artificial && name.starts_with("_vptr") {
            Member { name: "_vptr".to_owned(), bit_offset, width, ty: Type::pointer_to(Type::Void) }
        } else {
            let ty = self.lowerer.type_of(entry, Hint::new(self.owner, Some(&name)), 0);
            Member { name: name.into_owned(), bit_offset, width, ty }
        };
        self.record.members.push(member);
        Added::Member(MemberIndex(self.record.members.len() - 1))
    }

    /// Adds the members of `ty`, the type of an unnamed member, if that is a record.
    fn add_aggregate(&mut self, ty: &Entry<'a>, bit_offset: u64, depth: usize) -> Added {
        let Some(kind) = record_kind(ty.tag) else { return Added::Nothing };
        self.raise_alignment(ty.alignment);
        let mut members = Vec::new();
        let mut nested = Vec::new();
        for entry in ty.children(&[dw::DW_TAG_member]) {
            if entry.is_static_member() {
                continue;
            }
            let is_within_limit = self.lowerer.count_anonymous_member();
            if !is_within_limit {
                continue;
            }
            match self.add(&entry, bit_offset, depth + 1) {
                Added::Member(index) => members.push(index),
                Added::Aggregate(aggregate) => nested.push(aggregate),
                Added::Nothing => {}
            }
        }
        // One that holds no member at any depth groups nothing.
        if members.is_empty() && nested.is_empty() {
            return Added::Nothing;
        }
        let size = ty.byte_size.unwrap_or(0);
        Added::Aggregate(AnonymousAggregate { kind, bit_offset, size, members, nested })
    }

    fn raise_alignment(&mut self, alignment: Option<u64>) {
        self.record.align = self.record.align.max(alignment);
    }

    /// Where a member starts in its own aggregate. `storage_size` is in bytes.
    fn bit_offset(&self, entry: &Entry<'a>, storage_size: Option<u64>) -> u64 {
        if let Some(offset) = entry.data_bit_offset {
            return offset;
        }
        let storage_start = entry.member_offset.unwrap_or(0).wrapping_mul(8);
        // The older `DW_AT_bit_offset` counts from the most significant bit of the storage unit.
        let Some(from_top) = entry.bit_offset else { return storage_start };
        if self.lowerer.platform.is_big_endian {
            return storage_start.wrapping_add_signed(from_top);
        }
        let storage_end = storage_start.wrapping_add(storage_size.unwrap_or(0).wrapping_mul(8));
        storage_end.wrapping_sub(from_top as u64).wrapping_sub(entry.bit_size.unwrap_or(0))
    }
}

/// The width of a bit-field, unless it fills its type: clang describes that as a plain member.
fn width(member: &Entry, storage_size: Option<u64>, bit_offset: u64) -> Option<u64> {
    let width = member.bit_size?;
    let fills_type = storage_size.is_some_and(|size| size.wrapping_mul(8) == width);
    if fills_type && bit_offset.is_multiple_of(8) { None } else { Some(width) }
}
