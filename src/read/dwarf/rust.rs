//! Rust's types as C sees them. The debug info marks neither `repr(C)` nor `repr(transparent)`.

use gimli::constants as dw;

use super::entry::Entry;
use super::index::Language;
use super::lower::{Hint, Lowerer};
use crate::model::{Enumerator, Record, Type, TypeId};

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

impl<'a> Lowerer<'a> {
    /// The plain type that a standard Rust type stands for in a C interface.
    pub fn rust_equivalent(&mut self, entry: &Entry<'a>, name: &str, depth: usize) -> Option<Type> {
        if self.index.traits(entry.die).language != Language::Rust {
            return None;
        }
        if name == "core::ffi::c_void" || name.starts_with("core::marker::Phantom") {
            return Some(Type::Void);
        }
        let fields = if name.starts_with("core::option::Option<") {
            let part = self.units.children(entry, |tag| tag == dw::DW_TAG_variant_part).pop()?;
            self.variants(&part).into_iter().flat_map(|(_, _, fields)| fields).collect()
        } else if TRANSPARENT.iter().any(|wrapper| name.starts_with(wrapper)) {
            self.units.children(entry, |tag| tag == dw::DW_TAG_member)
        } else {
            return None;
        };
        // An `Option` is no larger than its content only if null or zero stands for `None`.
        let fills_it = |field: &&Entry<'a>| {
            self.units.peeled(field.ty).is_some_and(|ty| match ty.tag {
                dw::DW_TAG_pointer_type => field.member_offset.unwrap_or(0) == 0,
                _ => ty.byte_size == entry.byte_size,
            })
        };
        let content = fields.iter().find(fills_it)?.clone();
        Some(self.type_of(&content, Hint::new(name, None), depth))
    }

    /// Each variant with its name and its fields.
    fn variants(&self, part: &Entry<'a>) -> Vec<(Entry<'a>, String, Vec<Entry<'a>>)> {
        let members =
            |entry: &Entry<'a>| self.units.children(entry, |tag| tag == dw::DW_TAG_member);
        let describe = |variant: Entry<'a>| {
            let holder = members(&variant).pop()?;
            let fields = members(&self.units.peeled(holder.ty)?);
            Some((variant, self.units.name(&holder)?.into_owned(), fields))
        };
        let listed = self.units.children(part, |tag| tag == dw::DW_TAG_variant);
        listed.into_iter().filter_map(describe).collect()
    }

    /// Lays an enum with fields out as a tag and a union.
    pub fn add_variants(&mut self, record: &mut Record, part: &Entry<'a>, owner: &str) {
        for tag in self.units.children(part, |tag| tag == dw::DW_TAG_member) {
            let ty = self.type_of(&tag, Hint::new(owner, None), 0);
            let bit_offset = tag.member_offset.unwrap_or(0).wrapping_mul(8);
            record.members.push(crate::model::Member {
                name: "tag".into(),
                bit_offset,
                width: None,
                ty,
            });
        }
        for (variant, name, fields) in self.variants(part) {
            let first = record.members.len();
            for field in &fields {
                self.add_member(record, field, owner, 0, 0);
            }
            for member in &mut record.members[first..] {
                member.name = format!("{name}.{}", member.name.trim_start_matches("__"));
            }
            let value = variant.constant_value(16, true);
            record.variants.extend(value.map(|value| Enumerator { name, value }));
        }
    }

    /// Whether a struct is one that C only holds pointers to: it has no `pub` field, or the
    /// compiler reordered its fields, or it is the standard library's.
    pub fn is_rust_handle(&self, id: TypeId, parts: &[Entry<'a>]) -> bool {
        let fields: Vec<_> = parts.iter().filter(|part| part.tag == dw::DW_TAG_member).collect();
        let is_hidden = |field: &&Entry| {
            field.accessibility.is_some_and(|access| access != u64::from(dw::DW_ACCESS_public.0))
        };
        let is_standard =
            |name: &str| ["core::", "alloc::", "std::"].iter().any(|c| name.starts_with(c));
        (!fields.is_empty() && fields.iter().all(is_hidden))
            || !fields.is_sorted_by_key(|field| field.member_offset)
            || is_standard(self.types[id].bare_name())
    }
}
