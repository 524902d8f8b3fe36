//! The entries under `types:`.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::lines::{FlowMapping, variant_name, write_line};
use crate::baseline::markers::{OPAQUE, STANDARD, UNDESCRIBED};
use crate::model::{
    Abi, Base, Body, Definition, Enumerator, Member, Record, TypeId, Types, Virtual,
};
use crate::yaml::{list, write_key};

/// The indent of a definition's keys.
const KEY_INDENT: &str = "    ";
/// The indent of its bases, members, virtual functions and enumerators.
const ITEM_INDENT: &str = "      ";

/// Writes the types that the interface reaches, by name, as far as programs can see them.
pub fn write(out: &mut String, abi: &Abi) {
    let types = &abi.types;
    let mut reached = abi.reached_types();
    reached.sort_by_key(|&id| &types[id].name);
    // Opaque types of one name are one entry.
    reached.dedup_by_key(|id| &types[*id].name);
    if !reached.is_empty() {
        out.push_str("types:\n");
    }
    for id in reached {
        write_key(out, "  ", &types[id].name);
        write_body(out, &types[id], abi);
    }
}

/// Continues the line on which the type's name stands.
fn write_body(out: &mut String, definition: &Definition, abi: &Abi) {
    let types = &abi.types;
    let is_indirect = abi.api.is_some() && !definition.in_headers;
    match definition.public_body() {
        Body::Opaque { holds } if holds.is_empty() => {
            out.extend([" ", word_for_opaque(definition, abi), "\n"]);
        }
        Body::Opaque { holds } => {
            let mut fields = FlowMapping::default();
            fields.add("holds", names_of(holds, types));
            fields.add_flag("undescribed", definition.is_undescribed());
            fields.write_as_value(out);
            out.push('\n');
        }
        Body::Scalar { class, size, encoding } => {
            let mut fields = FlowMapping::default();
            fields.add("scalar", variant_name(class));
            fields.add("size", size);
            fields.add_optional("encoding", encoding.map(variant_name));
            fields.write_as_value(out);
            out.push('\n');
        }
        Body::Enum(body) => {
            out.push('\n');
            write_flag(out, "root", definition.is_root);
            write_flag(out, "indirect", is_indirect);
            write_flag(out, "scoped", body.is_scoped && definition.in_headers);
            write_line(out, KEY_INDENT, "size", body.size);
            if let Some(is_signed) = body.is_signed {
                write_line(out, KEY_INDENT, "signed", is_signed);
            }
            write_enumerators(out, "values", &body.enumerators);
        }
        Body::Record(record) if record.is_libc_storage => {
            let mut fields = FlowMapping::default();
            fields.add("libc", true);
            fields.add("size", record.size);
            fields.add_optional("align", record.align);
            fields.write_as_value(out);
            out.push('\n');
        }
        Body::Record(record) => {
            out.push('\n');
            write_flag(out, "root", definition.is_root);
            write_flag(out, "indirect", is_indirect);
            write_record(out, record, types);
        }
    }
}

fn names_of(ids: &[TypeId], types: &Types) -> String {
    list(&ids.iter().map(|&id| types[id].name.as_str()).collect::<Vec<&str>>())
}

fn word_for_opaque(definition: &Definition, abi: &Abi) -> &'static str {
    if definition.is_private() || abi.is_format_1 {
        OPAQUE
    } else if definition.is_closed {
        STANDARD
    } else {
        UNDESCRIBED
    }
}

fn write_record(out: &mut String, record: &Record, types: &Types) {
    write_line(out, KEY_INDENT, "size", record.size);
    if let Some(align) = record.align {
        write_line(out, KEY_INDENT, "align", align);
    }
    if let Some(align) = record.member_align {
        write_line(out, KEY_INDENT, "member-align", align);
    }
    write_flag(out, "anonymous-union", record.has_anonymous_union);
    write_flag(out, "by-reference", record.by_reference);
    write_flag(out, "tail-reused", record.tail_reused);
    write_flag(out, "final", record.is_final);
    write_flag(out, "inline-constructor", record.inline_constructor);
    if !record.holds.is_empty() {
        write_line(out, KEY_INDENT, "holds", names_of(&record.holds, types));
    }
    write_list(out, "bases", &record.bases, |base| base_fields(base, types));
    write_list(out, "members", &record.members, |member| member_fields(member, types));
    write_list(out, "virtuals", &record.virtuals, |function| virtual_fields(function, types));
    if !record.variants.is_empty() {
        write_enumerators(out, "variants", &record.variants);
    }
}

fn write_flag(out: &mut String, key: &str, is_set: bool) {
    if is_set {
        write_line(out, KEY_INDENT, key, true);
    }
}

/// Writes a line for each item under the key, or nothing if there are none.
fn write_list<T>(out: &mut String, key: &str, items: &[T], fields_of: impl Fn(&T) -> FlowMapping) {
    if !items.is_empty() {
        out.extend([KEY_INDENT, key, ":\n"]);
    }
    for item in items {
        fields_of(item).write_as_item(out, ITEM_INDENT);
    }
}

fn base_fields(base: &Base, types: &Types) -> FlowMapping {
    let mut fields = FlowMapping::default();
    match base.offset {
        Some(offset) => fields.add("offset", offset),
        None => fields.add("virtual", true),
    }
    fields.add_text("type", &types.show(&base.ty));
    fields
}

fn member_fields(member: &Member, types: &Types) -> FlowMapping {
    let mut fields = FlowMapping::default();
    fields.add("offset", member.bit_offset / 8);
    let bit = member.bit_offset % 8;
    if bit > 0 || member.width.is_some() {
        fields.add("bit", bit);
    }
    fields.add_optional("width", member.width);
    fields.add_text("name", &member.name);
    fields.add_text("type", &types.show(&member.ty));
    fields
}

fn virtual_fields(function: &Virtual, types: &Types) -> FlowMapping {
    let mut fields = FlowMapping::default();
    fields.add_optional("slot", function.slot);
    fields.add_text("name", &function.name);
    if let Some(ty) = &function.ty {
        fields.add_text("type", &types.show(ty));
    }
    fields.add_flag("pure", function.is_pure);
    fields
}

fn write_enumerators(out: &mut String, key: &str, enumerators: &[Enumerator]) {
    out.extend([KEY_INDENT, key, if enumerators.is_empty() { ": {}\n" } else { ":\n" }]);
    let mut written = FxHashSet::default();
    for Enumerator { name, value } in enumerators {
        // YAML allows a key only once.
        let is_new = written.insert(name);
        if !is_new {
            continue;
        }
        write_key(out, ITEM_INDENT, name);
        // Other YAML readers cannot hold an integer of more than 64 bits.
        let fits_64_bits = i64::try_from(*value).is_ok() || u64::try_from(*value).is_ok();
        let quote = if fits_64_bits { "" } else { "\"" };
        let _ = writeln!(out, " {quote}{value}{quote}");
    }
}
