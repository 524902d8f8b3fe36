//! The bodies of structs, classes and unions (5.7).

use gimli::{DwTag, constants as dw};

use super::entry::Entry;
use super::lower::{Hint, Lowerer};
use super::special_members::SpecialMembers;
use super::unit_traits::Language;
use super::{members, rust};
use crate::model::declared::Access;
use crate::model::{Base, Record, Type, TypeId, Virtual};
use crate::names::type_spelling;

const PARTS: [DwTag; 4] =
    [dw::DW_TAG_member, dw::DW_TAG_inheritance, dw::DW_TAG_subprogram, dw::DW_TAG_variant_part];

/// Lowers the definition of the type `id`, and notes its facts. `by_reference` and `tail_reused`
/// go by the class itself, since its members may not be lowered yet.
pub fn lower<'a>(lowerer: &mut Lowerer<'a>, id: TypeId, entry: &Entry<'a>) -> Record {
    let owner = lowerer.named.raw.types[id].bare_name().to_owned();
    let language = lowerer.index.language(entry.die);
    let mut record =
        Record { size: entry.byte_size.unwrap_or(0), align: entry.alignment, ..Record::default() };
    let mut special = SpecialMembers::default();
    let parts = entry.children(&PARTS);
    for part in &parts {
        match part.tag {
            dw::DW_TAG_member if part.is_static_member() => {}
            dw::DW_TAG_member => members::add(lowerer, &mut record, part, &owner),
            dw::DW_TAG_variant_part => members::add_variants(lowerer, &mut record, part, &owner),
            dw::DW_TAG_inheritance => record.bases.push(base(lowerer, part, &owner)),
            dw::DW_TAG_subprogram if !part.is_artificial && language != Language::Rust => {
                special.note(part, entry, &mut lowerer.named.names);
                if part.is_virtual {
                    record.virtuals.push(virtual_function(lowerer, part, &owner));
                }
            }
            _ => {}
        }
    }
    record.virtuals.sort_by_key(|function| function.slot);
    // The alternatives of a union stay in the order of the source.
    record.members.sort_by_key(|member| member.bit_offset);

    record.by_reference = match entry.convention {
        // clang says how a class is passed (5.7.1); gcc does not.
        Some(stated) => stated == u64::from(dw::DW_CC_pass_by_reference.0),
        None => is_dynamic(&record) || special.are_non_trivial_for_calls(),
    };
    record.tail_reused = language == Language::Cxx && !is_pod(&record, entry.tag, &parts, &special);

    let facts = &mut lowerer.named.raw.facts[id];
    facts.passing_is_stated = entry.convention.is_some();
    if language == Language::Rust {
        facts.rust_fields = Some(rust::field_facts(&parts));
    }
    record
}

fn base<'a>(lowerer: &mut Lowerer<'a>, entry: &Entry<'a>, owner: &str) -> Base {
    let ty = lowerer.type_of(entry, Hint::new(owner, None), 0);
    let offset = if entry.is_virtual { None } else { Some(entry.member_offset.unwrap_or(0)) };
    Base { ty, offset }
}

fn virtual_function<'a>(lowerer: &mut Lowerer<'a>, entry: &Entry<'a>, owner: &str) -> Virtual {
    let name = type_spelling::method_name(&entry.name().unwrap_or_default());
    if name.starts_with('~') {
        return Virtual { name, slot: None, is_pure: false, ty: None };
    }
    let ty = lowerer.function(std::slice::from_ref(entry), owner, 0);
    Virtual { name, slot: entry.slot, is_pure: false, ty: Some(ty).filter(Type::is_within_limits) }
}

/// Whether it declares a virtual function or has a virtual base, and so needs a vtable pointer.
fn is_dynamic(record: &Record) -> bool {
    !record.virtuals.is_empty() || record.bases.iter().any(|base| base.offset.is_none())
}

/// Whether a class is a "POD for the purpose of layout" (Itanium C++ ABI), if its members are.
fn is_pod(record: &Record, tag: DwTag, parts: &[Entry], special: &SpecialMembers) -> bool {
    record.bases.is_empty()
        && record.virtuals.is_empty()
        && !special.any_is_declared()
        && !parts.iter().any(|part| is_non_public_data(part, tag))
}

fn is_non_public_data(part: &Entry, record_tag: DwTag) -> bool {
    if part.tag != dw::DW_TAG_member || part.is_static_member() || part.is_artificial {
        return false;
    }
    match part.access() {
        Some(access) => access != Access::Public,
        None => record_tag == dw::DW_TAG_class_type,
    }
}
