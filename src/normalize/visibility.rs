//! Which types programs can see inside. Nothing else decides `Definition::private`.
//!
//! Each rule overrides those before it:
//!
//! 1. A type is private if the compiled headers do not show it. Without those, it is private if a
//!    source file defines it, or a header that is not among `headers`, or if it looks like a Rust
//!    handle.
//! 2. What `public` names is public.
//! 3. What `opaque` names is private.
//! 4. What the interface holds by value is public, since programs depend on its layout.
//!
//! The first two need a reader's facts. The last two apply to baselines too.

use crate::heuristics::installed_headers::Headers;
use crate::heuristics::{rust_handles, source_files};
use crate::model::raw::{FactsByType, Sight, TypeFacts};
use crate::model::{Abi, Definition, Type, TypeId, Types};
use crate::names::{NameSet, file_name};

/// The settings that say which types are public.
#[derive(Clone, Copy)]
pub struct PublicTypes<'a> {
    /// The public headers, if only those make a type public.
    pub headers: Option<&'a Headers>,
    /// Types to take as public wherever they are defined.
    pub names: &'a NameSet,
}

/// Rules 1 and 2.
pub fn hide_by_origin(types: &mut Types, facts: &FactsByType, public: PublicTypes) {
    for id in types.ids() {
        let definition = &mut types[id];
        definition.private = is_out_of_sight(definition, &facts[id], public.headers)
            && !public.names.contains_type(&definition.name);
    }
}

fn is_out_of_sight(definition: &Definition, facts: &TypeFacts, headers: Option<&Headers>) -> bool {
    if let Some(sight) = facts.sight {
        return sight == Sight::Hidden;
    }
    if let Some(fields) = facts.rust_fields {
        return rust_handles::is_handle(definition.bare_name(), fields);
    }
    // Programs have the standard library's headers, although `headers` does not list them.
    if facts.standard.is_some() {
        return false;
    }
    let Some(location) = &definition.location else { return false };
    let file = file_name(&location.file);
    if source_files::is_source_file(file) {
        return true;
    }
    headers.is_some_and(|headers| !headers.define(file, facts.unqualified_name.as_deref()))
}

/// Rule 3, and then rule 4 again.
pub fn hide_opaque(abi: &mut Abi, opaque: &NameSet) {
    if opaque.0.is_empty() {
        return;
    }
    for id in abi.types.ids() {
        let definition = &mut abi.types[id];
        definition.private |= opaque.contains_type(&definition.name);
    }
    expose_by_value_types(abi);
}

/// Rule 4: makes public whatever the symbols, or the public types they lead to, hold by value.
pub fn expose_by_value_types(abi: &mut Abi) {
    let mut pending = Mention::all_in_interface(abi);
    let types = &mut abi.types;
    let mut entered = vec![false; types.len()];
    while let Some(Mention { id, by_value }) = pending.pop() {
        if by_value {
            types[id].private = false;
        }
        if !types[id].private && !entered[id.index()] {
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
    defined.peek().is_some() && defined.all(|&id| types[id].private)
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
