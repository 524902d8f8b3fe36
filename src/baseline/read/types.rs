//! The entries under `types:`.

use super::BadEntry;
use crate::baseline::document::{BaseEntry, MemberEntry, Number, TypeEntry, VirtualEntry};
use crate::baseline::markers::{OPAQUE, STANDARD, UNDESCRIBED};
use crate::baseline::shapes::{Entries, TextOr};
use crate::baseline::type_syntax::{self, TypeNames};
use crate::model::{
    Abi, Base, Body, Definition, Enum, Enumerator, Member, Privacy, Record, Type, TypeId, Virtual,
    Written,
};

/// Adds the definitions to `abi`, and returns their ids by name.
pub(super) fn read(
    entries: Entries<TextOr<TypeEntry>>,
    has_api: bool,
    abi: &mut Abi,
) -> Result<TypeNames, BadEntry> {
    let types = &mut abi.types;
    // All are declared first, since a definition may mention any other, and itself.
    let mut names = TypeNames::default();
    for (name, _) in &entries.0 {
        names.insert(name.clone(), types.push(Definition::opaque(name.clone())));
    }
    for (name, entry) in entries.0 {
        let id = names[&name];
        let definition = &mut types[id];
        let result = match entry {
            TextOr::Text(word) => read_word(&word, abi.is_format_1, definition),
            TextOr::Details(entry) => read_details(*entry, has_api, &names, definition),
        };
        result.map_err(|cause| BadEntry::new(name, cause))?;
    }
    Ok(names)
}

fn read_word(word: &str, is_format_1: bool, definition: &mut Definition) -> Result<(), String> {
    match word {
        OPAQUE if is_format_1 => definition.is_closed = definition.is_standard(),
        OPAQUE => definition.privacy = Some(Privacy::Baseline),
        STANDARD => definition.is_closed = true,
        UNDESCRIBED => {}
        _ => return Err(format!("expected `{OPAQUE}` or a definition, found `{word}`")),
    }
    Ok(())
}

fn read_details(
    entry: TypeEntry,
    has_api: bool,
    names: &TypeNames,
    definition: &mut Definition,
) -> Result<(), String> {
    let may_be_in_headers = has_api && !entry.indirect && !entry.libc;
    let is_undescribed = entry.undescribed;
    definition.is_root = entry.root;
    definition.body = body(entry, names)?;
    match definition.body {
        Body::Opaque { .. } => definition.is_closed = !is_undescribed,
        Body::Record(_) | Body::Enum(_) => definition.in_headers = may_be_in_headers,
        Body::Scalar { .. } => {}
    }
    Ok(())
}

/// The type of a symbol, a base or a member. The error is a `BadEntry`'s cause.
pub(super) fn parse_type(text: &str, names: &TypeNames) -> Result<Type, String> {
    type_syntax::parse(text, names).map_err(|cause| format!("cannot read its type: {cause}"))
}

fn body(entry: TypeEntry, names: &TypeNames) -> Result<Body, String> {
    if entry.size.is_none() && entry.holds.is_some() {
        return Ok(Body::Opaque { holds: holds(&entry, names)? });
    }
    let size = entry.size.ok_or("it has no size")?;
    if let Some(class) = entry.scalar {
        return Ok(Body::Scalar { class, size, encoding: entry.encoding });
    }
    if entry.libc {
        return Ok(Body::Record(Record::libc_storage(size, entry.align)));
    }
    if let Some(values) = entry.values {
        let enumerators = enumerators(values)?;
        return Ok(Body::Enum(Enum {
            size,
            is_scoped: entry.scoped,
            is_signed: entry.signed,
            enumerators,
        }));
    }
    Ok(Body::Record(record(entry, size, names)?))
}

fn holds(entry: &TypeEntry, names: &TypeNames) -> Result<Vec<TypeId>, String> {
    entry.holds.iter().flatten().map(|name| type_syntax::look_up(name, names)).collect()
}

fn record(entry: TypeEntry, size: u64, names: &TypeNames) -> Result<Record, String> {
    let mut record = Record {
        size,
        holds: holds(&entry, names)?,
        align: entry.align,
        member_align: entry.member_align,
        has_anonymous_union: entry.anonymous_union,
        by_reference: entry.by_reference,
        tail_reused: entry.tail_reused,
        is_final: entry.r#final,
        inline_constructor: entry.inline_constructor,
        variants: enumerators(entry.variants.unwrap_or_default())?,
        ..Record::default()
    };
    for entry in entry.bases {
        record.bases.push(base(entry, names)?);
    }
    for entry in entry.members {
        record.members.push(member(entry, names)?);
    }
    for entry in entry.virtuals {
        record.virtuals.push(virtual_function(entry, names)?);
    }
    Ok(record)
}

fn base(entry: BaseEntry, names: &TypeNames) -> Result<Base, String> {
    if entry.r#virtual == entry.offset.is_some() {
        return Err("a base has either an offset or `virtual: true`".to_owned());
    }
    Ok(Base { ty: parse_type(&entry.r#type, names)?, offset: entry.offset })
}

fn member(entry: MemberEntry, names: &TypeNames) -> Result<Member, String> {
    let bit_offset = u128::from(entry.offset) * 8 + u128::from(entry.bit);
    Ok(Member {
        written: Written::default(),
        bit_offset: u64::try_from(bit_offset).map_err(|_| "an offset is too large")?,
        ty: parse_type(&entry.r#type, names)?,
        name: entry.name,
        width: entry.width,
    })
}

fn virtual_function(entry: VirtualEntry, names: &TypeNames) -> Result<Virtual, String> {
    let ty = match &entry.r#type {
        Some(text) => Some(parse_type(text, names)?),
        None => None,
    };
    Ok(Virtual { name: entry.name, slot: entry.slot, is_pure: entry.pure, ty })
}

fn enumerators(entries: Entries<Number>) -> Result<Vec<Enumerator>, String> {
    let mut enumerators = Vec::new();
    for (name, Number(text)) in entries.0 {
        let Ok(value) = text.parse() else {
            return Err(format!("the value of {name} is not an integer"));
        };
        enumerators.push(Enumerator { name, value });
    }
    Ok(enumerators)
}
