//! The bodies of structs, classes, unions and enums.

use std::sync::Arc;

use super::bit_fields::{self, Place};
use super::document::{Entry, NamedType};
use super::lower::{Lowerer, too_many_anonymous_members};
use super::misreadings;
use crate::limits;
use crate::model::{Base, Body, Enum, Enumerator, Member, Record, Type, TypeKeyword, Virtual};
use crate::names::type_spelling;

/// `owner` is its qualified name.
pub fn body(lowerer: &mut Lowerer, named: &NamedType, owner: &str) -> Body {
    if named.keyword == TypeKeyword::Enum {
        return Body::Enum(enumeration(lowerer, named));
    }
    let mut record = Record { size: named.bits / 8, ..Record::default() };
    for base in &named.bases {
        let ty = lowerer.lower(base.ty, owner, 0);
        record.bases.push(Base { ty, offset: base.bit_offset.map(|bits| bits / 8) });
    }
    add_members(lowerer, &mut record, named, owner, 0, 0);
    // The alternatives of a union stay in the order of the source.
    record.members.sort_by_key(|member| member.bit_offset);
    if misreadings::has_two_definitions(named) {
        forget_pointees(&mut record);
    }
    record.virtuals = virtuals(lowerer, named, owner);

    let is_dynamic =
        !record.virtuals.is_empty() || record.bases.iter().any(|base| base.offset.is_none());
    record.by_reference = is_dynamic || named.has_destructor;
    record.tail_reused = record.by_reference || !record.bases.is_empty();
    Body::Record(record)
}

fn forget_pointees(record: &mut Record) {
    for member in &mut record.members {
        if let Type::Pointer(pointer) = &mut member.ty
            && matches!(pointer.to, Type::Named(_))
        {
            Arc::make_mut(pointer).to = Type::Unknown;
        }
    }
}

fn enumeration(lowerer: &Lowerer, named: &NamedType) -> Enum {
    let bits = named.underlying.and_then(|id| lowerer.document.scalar_bits(id));
    let mut body = Enum { size: bits.unwrap_or(named.bits) / 8, ..Enum::default() };
    for (name, value) in &named.enumerators {
        body.enumerators.push(Enumerator { name: name.to_string(), value: *value });
    }
    body
}

/// Adds those of an aggregate that starts `start` bits into the record.
fn add_members(
    lowerer: &mut Lowerer,
    record: &mut Record,
    aggregate: &NamedType,
    owner: &str,
    start: u64,
    depth: usize,
) {
    let document = lowerer.document;
    let places = bit_fields::places(document, aggregate, lowerer.counting);
    for (member, Place { bit_offset, width }) in aggregate.members.iter().zip(places) {
        let bit_offset = start.saturating_add(bit_offset);
        if !member.name.is_empty() {
            let ty = lowerer.lower(member.ty, &format!("{owner}.{}", member.name), 0);
            let (name, written) = (member.name.to_string(), lowerer.written(member.ty));
            record.members.push(Member { name, bit_offset, width, ty, written });
        } else if let Entry::Named(inner) = document.peeled(member.ty) {
            match lowerer.anonymous_members_left.checked_sub(inner.members.len()) {
                Some(left) if depth < limits::TYPE_DEPTH => lowerer.anonymous_members_left = left,
                _ => {
                    lowerer.fail(too_many_anonymous_members());
                    return;
                }
            }
            add_members(lowerer, record, inner, owner, bit_offset, depth + 1);
        }
    }
}

/// One is listed for each variant of it, and in each unit.
fn virtuals(lowerer: &mut Lowerer, class: &NamedType, owner: &str) -> Vec<Virtual> {
    let mut listed = Vec::from_iter(&class.virtuals);
    listed.sort_by_key(|method| method.slot);
    listed.dedup_by_key(|method| method.slot);
    let mut virtuals = Vec::new();
    for method in listed {
        let name = type_spelling::method_name(&method.name);
        let mut ty = method.slot.map(|_| lowerer.lower(method.ty, owner, 0));
        if let (Some(Type::Function(signature)), Some(mangled)) = (&ty, &method.mangled)
            && misreadings::contradicts_name(signature, mangled, &lowerer.raw.types)
        {
            ty = Some(Type::Unknown);
        }
        virtuals.push(Virtual { name, slot: method.slot, is_pure: false, ty });
    }
    virtuals
}
