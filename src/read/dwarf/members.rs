//! The data members of a record (5.7.6). Those of anonymous structs and unions are flattened into
//! the record's own.

use gimli::constants as dw;

use super::base_type::unusual_char_sign;
use super::entry::{Entry, is_record};
use super::lower::{Hint, Lowerer};
use super::rust;
use crate::limits;
use crate::model::{Enumerator, Member, Record, Type};

/// Adds a non-static member to the record named `owner`, or all members of an anonymous one.
pub fn add<'a>(lowerer: &mut Lowerer<'a>, record: &mut Record, entry: &Entry<'a>, owner: &str) {
    Flattener { lowerer, record, owner }.add(entry, 0, 0);
}

/// Lays a Rust enum with fields out as a tag and overlapping members, named `Variant.field`.
pub fn add_variants<'a>(
    lowerer: &mut Lowerer<'a>,
    record: &mut Record,
    variant_part: &Entry<'a>,
    owner: &str,
) {
    for tag in variant_part.children(&[dw::DW_TAG_member]) {
        let ty = lowerer.type_of(&tag, Hint::new(owner, None), 0);
        record.members.push(Member::new("tag", tag.member_offset.unwrap_or(0).wrapping_mul(8), ty));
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

/// Adds members to one record, however deep in anonymous aggregates they are.
struct Flattener<'f, 'a> {
    lowerer: &'f mut Lowerer<'a>,
    record: &'f mut Record,
    owner: &'f str,
}

impl<'a> Flattener<'_, 'a> {
    /// Adds a member of an aggregate that starts `start` bits into the record.
    fn add(&mut self, entry: &Entry<'a>, start: u64, depth: usize) {
        let peeled = entry.peeled_type();
        let storage_size = entry.byte_size.or(peeled.as_ref().and_then(|ty| ty.byte_size));
        let bit_offset = start.wrapping_add(self.bit_offset(entry, storage_size));
        let alignment = entry.alignment.max(entry.typedef_alignment());
        self.raise_alignment(alignment);
        if entry.is_atomic() {
            let alignment = storage_size.and_then(|size| self.atomic_alignment(size));
            self.record.member_align = self.record.member_align.max(alignment);
        }

        // An unnamed member that is no record is a bit-field, and only padding.
        let Some(name) = entry.name() else {
            match peeled {
                Some(ty) if !is_record(ty.tag) => {}
                Some(ty) if depth < limits::TYPE_DEPTH => {
                    self.add_aggregate(&ty, bit_offset, depth)
                }
                _ => self.lowerer.broken_references += 1,
            }
            return;
        };
        let width = width(entry, storage_size, bit_offset);
        // gcc and clang name and type the vtable pointer differently.
        let member = if entry.is_artificial && name.starts_with("_vptr") {
            Member::new("_vptr", bit_offset, Type::pointer_to(Type::Void))
        } else {
            let mut ty = self.lowerer.type_of(entry, Hint::new(self.owner, Some(&name)), 0);
            if width.is_some()
                && let Some(is_signed) =
                    unusual_char_sign(entry, &ty, self.lowerer.platform.convention)
            {
                ty = Type::built_in(if is_signed { "signed char" } else { "unsigned char" });
            }
            let written = self.lowerer.named.written(entry);
            Member { name: name.into_owned(), bit_offset, width, ty, written }
        };
        self.record.members.push(member);
    }

    /// Adds the members of `ty`, the type of an unnamed member.
    fn add_aggregate(&mut self, ty: &Entry<'a>, bit_offset: u64, depth: usize) {
        self.raise_alignment(ty.alignment);
        self.record.has_anonymous_union |= ty.tag == dw::DW_TAG_union_type;
        for entry in ty.children(&[dw::DW_TAG_member]) {
            if !entry.is_static_member() && self.lowerer.count_anonymous_member() {
                self.add(&entry, bit_offset, depth + 1);
            }
        }
    }

    fn raise_alignment(&mut self, alignment: Option<u64>) {
        self.record.align = self.record.align.max(alignment);
        self.record.member_align = self.record.member_align.max(alignment);
    }

    /// An atomic type that has the size of an integer is aligned as that.
    fn atomic_alignment(&self, size: u64) -> Option<u64> {
        let widest = self.lowerer.platform.widest_alignment;
        if size.is_power_of_two() && size <= 16 { Some(size.min(widest)) } else { None }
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
