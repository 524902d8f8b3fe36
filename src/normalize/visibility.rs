//! Which types programs can see inside. Nothing else decides `Definition::privacy`.
//!
//! Each rule overrides those before it:
//!
//! 1. A type is private if the compiled headers do not show it. Without those, it is private if a
//!    source file defines it, or a header that `headers` does not lead to, or if it is incomplete
//!    or looks like a Rust handle.
//! 2. What one of `headers` defines is public, and so is what another library's header does.
//! 3. What `public` names is public.
//! 4. What `opaque` names is private.
//! 5. What the interface holds by value is public, since programs depend on its layout.
//!
//! The first three need a reader's facts. The last two apply to baselines too.

use crate::heuristics::installed_headers::Headers;
use crate::heuristics::{libc_storage, rust_handles, source_files};
use crate::model::raw::{FactsByType, HeaderOwner, Sight, TypeFacts};
use crate::model::{Abi, Definition, Privacy, Type, TypeId, Types};
use crate::names::{NameSet, file_name};

/// The settings that say which types are public.
#[derive(Clone, Copy)]
pub struct PublicTypes<'a> {
    /// The public headers, if only those make a type public.
    pub headers: Option<&'a Headers>,
    /// Types to take as public wherever they are defined.
    pub names: &'a NameSet,
}

/// Rules 1 to 3.
pub fn hide_by_origin(types: &mut Types, facts: &FactsByType, public: PublicTypes) {
    for id in types.ids() {
        if !public.names.contains_type_in_any_scope(&types[id].name) {
            types[id].privacy = privacy(&types[id], &facts[id], types, public.headers);
        }
    }
}

fn privacy(
    definition: &Definition,
    facts: &TypeFacts,
    types: &Types,
    headers: Option<&Headers>,
) -> Option<Privacy> {
    if definition.is_libc_storage() && libc_storage::is_file(definition) {
        return Some(Privacy::Libc);
    }
    // Programs have these headers, although neither `headers` nor `api` lists them.
    if facts.is_standard || facts.owner == HeaderOwner::Other {
        return None;
    }
    let has_body = !definition.body.is_opaque();
    match facts.sight {
        Some(Sight::Hidden) => return Some(Privacy::NotInHeaders),
        // Headers define a template without instantiating it.
        Some(Sight::Shown) if has_body || definition.name.contains('<') => return None,
        Some(Sight::Shown) => return Some(Privacy::NotInHeaders),
        None => {}
    }
    if let Some(fields) = facts.rust_fields {
        let is_handle = rust_handles::is_handle(definition, fields, types);
        return if is_handle { Some(Privacy::RustHandle) } else { None };
    }
    if headers.is_some_and(|headers| headers.define(definition.bare_name())) {
        return None;
    }
    let name = facts.unqualified_name.as_deref();
    if !has_body {
        let is_handle = headers.zip(name).is_some_and(|(headers, name)| headers.declare(name));
        return if facts.is_incomplete || is_handle { Some(Privacy::Incomplete) } else { None };
    }
    let file = file_name(&definition.location.as_ref()?.file);
    if source_files::is_source_file(file) {
        Some(Privacy::SourceFile)
    } else if headers.is_some_and(|headers| !headers.show_file(file, name)) {
        Some(Privacy::NotInHeaders)
    } else {
        None
    }
}

/// Rule 4, and then rule 5 again.
pub fn hide_opaque(abi: &mut Abi, opaque: &NameSet) {
    if opaque.is_empty() {
        return;
    }
    for id in abi.types.ids() {
        let definition = &mut abi.types[id];
        if opaque.contains_type_in_any_scope(&definition.name) {
            definition.privacy = Some(Privacy::Setting);
        }
    }
    expose_by_value_types(abi);
}

/// Rule 5: makes public whatever the symbols, or the public types they lead to, hold by value.
pub fn expose_by_value_types(abi: &mut Abi) {
    let mut pending = Mention::all_in_interface(abi);
    let types = &mut abi.types;
    let mut entered = vec![false; types.len()];
    while let Some(Mention { id, by_value }) = pending.pop() {
        if by_value {
            types[id].privacy = None;
        }
        if !types[id].is_private() && !entered[id.index()] {
            entered[id.index()] = true;
            types[id]
                .body
                .for_each_named(&mut |id, by_value| pending.push(Mention { id, by_value }));
        }
    }
}

/// Whether types with a definition are reached, and all of them are private.
pub fn hides_every_definition(types: &Types, reached: &[TypeId]) -> bool {
    let mut defined = reached.iter().filter(|&&id| types[id].location.is_some()).peekable();
    defined.peek().is_some() && defined.all(|&id| types[id].is_private())
}

/// A named type where a symbol or another type refers to it.
pub struct Mention {
    pub id: TypeId,
    /// It is not behind a pointer.
    pub by_value: bool,
}

impl Mention {
    /// The named types that the interface itself mentions. What only an internal export holds, no
    /// program does.
    pub fn all_in_interface(abi: &Abi) -> Vec<Self> {
        let mut mentions = Vec::new();
        for ty in abi.declared_types() {
            let is_callback = !matches!(ty, Type::Named(_));
            ty.for_each_named(is_callback, &mut |id, by_value| {
                mentions.push(Self { id, by_value })
            });
        }
        for ty in abi.offered().filter_map(|symbol| symbol.ty.as_ref()) {
            ty.for_each_named(true, &mut |id, by_value| mentions.push(Self { id, by_value }));
        }
        mentions
    }
}
