//! Rust's types as C sees them. The debug info marks neither `repr(C)` nor `repr(transparent)`.

use gimli::constants as dw;

use super::entry::Entry;
use crate::model::declared::Access;
use crate::model::raw::RustFields;

/// Standard wrappers that are guaranteed to have the layout of what they wrap.
const TRANSPARENT: [&str; 10] = [
    "core::ptr::non_null::NonNull<",
    "core::mem::maybe_uninit::MaybeUninit<",
    "core::mem::manually_drop::ManuallyDrop<",
    "core::mem::maybe_dangling::MaybeDangling<",
    "core::cell::UnsafeCell<",
    "core::cell::Cell<",
    "core::num::nonzero::NonZero<",
    "core::num::niche_types::",
    "core::sync::atomic::Atomic",
    "core::pin::Pin<",
];

/// The plain type that a type of Rust's standard library stands for in a C interface.
pub enum Equivalent<'a> {
    Void,
    TypeOfField(Box<Entry<'a>>),
}

/// `None` if the Rust type with this path stands only for itself.
pub fn equivalent<'a>(entry: &Entry<'a>, path: &str) -> Option<Equivalent<'a>> {
    if path == "core::ffi::c_void" || path.starts_with("core::marker::Phantom") {
        return Some(Equivalent::Void);
    }
    let fields = if path.starts_with("core::option::Option<") {
        let variant_part = entry.children(&[dw::DW_TAG_variant_part]).pop()?;
        variants(&variant_part).into_iter().flat_map(|variant| variant.fields).collect()
    } else if TRANSPARENT.iter().any(|wrapper| path.starts_with(wrapper)) {
        entry.children(&[dw::DW_TAG_member])
    } else {
        return None;
    };
    // An `Option` is no larger than its content only if null or zero stands for `None`.
    let content = fields.into_iter().find(|field| fills(field, entry))?;
    Some(Equivalent::TypeOfField(Box::new(content)))
}

/// Whether a field takes up all of the type that has it.
fn fills(field: &Entry, wrapper: &Entry) -> bool {
    let Some(ty) = field.peeled_type() else { return false };
    // A pointer need not give its size.
    if ty.tag == dw::DW_TAG_pointer_type {
        return field.member_offset.unwrap_or(0) == 0;
    }
    ty.byte_size == wrapper.byte_size
}

/// Whether the pointer type with this name is to constant data, which only the name says.
pub fn points_to_const(name: &str) -> bool {
    name.starts_with("*const ") || (name.starts_with('&') && !name.starts_with("&mut "))
}

/// One variant of an enum with fields.
pub struct Variant<'a> {
    pub name: String,
    /// `None` for the variant that all other values of the tag stand for.
    pub discriminant: Option<i128>,
    pub fields: Vec<Entry<'a>>,
}

/// The variants in a `DW_TAG_variant_part` (5.7.10).
pub fn variants<'a>(variant_part: &Entry<'a>) -> Vec<Variant<'a>> {
    variant_part.children(&[dw::DW_TAG_variant]).iter().filter_map(variant).collect()
}

fn variant<'a>(entry: &Entry<'a>) -> Option<Variant<'a>> {
    // rustc gives each variant one member, named after it, whose type has the fields.
    let holder = entry.children(&[dw::DW_TAG_member]).pop()?;
    Some(Variant {
        name: holder.name()?.into_owned(),
        discriminant: entry.constant(),
        fields: holder.peeled_type()?.children(&[dw::DW_TAG_member]),
    })
}

/// The facts about the fields among a record's children, which are in the order of the source.
pub fn field_facts(children: &[Entry]) -> RustFields {
    let fields: Vec<&Entry> = children.iter().filter(|c| c.tag == dw::DW_TAG_member).collect();
    let is_none_public =
        fields.iter().all(|field| field.access().is_some_and(|access| access != Access::Public));
    RustFields {
        are_all_private: !fields.is_empty() && is_none_public,
        are_reordered: !fields.is_sorted_by_key(|field| field.member_offset),
    }
}
