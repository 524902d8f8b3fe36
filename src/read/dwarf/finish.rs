//! What can be settled only once all types are lowered: how classes are passed, which types
//! programs can see, and names for the ones that share a name.

use rustc_hash::FxHashMap;

use super::lower::{Facts, Lowerer};
use super::record::keep_only_telling_facts;
use crate::model::{Body, Library, Remark, Type, TypeId, Types};
use crate::text::pluralize;

impl Lowerer<'_> {
    /// Hands the types to the library. Returns a fault if the debug info did not hold together.
    pub fn finish(mut self, library: &mut Library) -> Option<String> {
        while let Some((id, entry)) = self.pending.pop() {
            self.lower_body(id, &entry);
        }
        for id in self.types.ids() {
            self.types[id].private &=
                !self.context.public_types.contains_type(&self.types[id].name);
        }
        inherit_from_members(&mut self.types, &mut self.facts);
        library.abi.types = self.types;
        close_standard_types(library, &self.facts);
        crate::normalize::expose_by_value_types(&mut library.abi);
        keep_only_telling_facts(&mut library.abi.types, self.target.as_ref());
        let visible = library.abi.reached_types();
        tell_namesakes_apart(&mut library.abi.types, &visible, &self.facts);

        let is_defined = |id: &TypeId| library.abi.types[*id].location.is_some();
        let hides_all =
            visible.iter().filter(|id| is_defined(id)).all(|&id| library.abi.types[id].private);
        if self.context.headers.is_some() && hides_all && visible.iter().any(is_defined) {
            library.evidence.remarks.push(Remark::HeadersDefineNoType);
        }
        (self.broken > 0).then(|| {
            let references = pluralize(self.broken, "type reference");
            format!(
                "its debug info has {references} that lead nowhere or in a circle: build it again"
            )
        })
    }
}

/// The named type that a base or member holds by value.
fn held(ty: &Type) -> Option<TypeId> {
    match ty {
        Type::Named(id) => Some(*id),
        Type::Array(array) => held(&array.element),
        _ => None,
    }
}

/// A class that holds one which is not trivial for calls, or not a POD, is not one either.
fn inherit_from_members(types: &mut Types, facts: &mut [Facts]) {
    let mut holders: Vec<Vec<TypeId>> = vec![Vec::new(); types.len()];
    for id in types.ids() {
        if let Body::Record(record) = &types[id].body {
            let parts =
                record.bases.iter().map(|b| &b.ty).chain(record.members.iter().map(|m| &m.ty));
            parts.filter_map(held).for_each(|part| holders[part.index()].push(id));
        }
    }
    let mut pending: Vec<TypeId> = types.ids().collect();
    while let Some(id) = pending.pop() {
        // Compilers leave a class undefined only for a constructor or vtable that is elsewhere.
        let (by_reference, is_not_pod) = match &types[id].body {
            Body::Record(record) => (record.by_reference, facts[id.index()].is_not_pod),
            Body::Opaque { .. } => (true, true),
            _ => continue,
        };
        for &holder in &holders[id.index()] {
            let Body::Record(record) = &mut types[holder].body else { continue };
            let facts = &mut facts[holder.index()];
            let before = (record.by_reference, facts.is_not_pod);
            record.by_reference |= by_reference && !facts.passing_is_stated;
            facts.is_not_pod |= is_not_pod;
            if before != (record.by_reference, facts.is_not_pod) {
                pending.push(holder);
            }
        }
    }
    for id in types.ids() {
        if let Body::Record(record) = &mut types[id].body {
            record.tail_reused = facts[id.index()].is_not_pod;
        }
    }
}

/// The insides of standard C++ types are the runtime's ABI, not the library's, and compilers
/// differ in whether they describe them. Only those that travel in registers stay open.
fn close_standard_types(library: &mut Library, facts: &[Facts]) {
    let mut pending = Vec::new();
    for root in library.abi.interface().filter_map(|symbol| symbol.ty.as_ref()) {
        root.for_each_named(true, &mut |id, by_value| pending.push((id, by_value)));
    }
    let types = &mut library.abi.types;
    let (mut open, mut glanced) = (vec![false; types.len()], vec![false; types.len()]);
    while let Some((id, by_value)) = pending.pop() {
        let is_trivial = matches!(&types[id].body, Body::Record(record) if !record.by_reference);
        match &facts[id.index()].standard {
            Some(holds) if !(by_value && is_trivial) => {
                if !std::mem::replace(&mut glanced[id.index()], true) {
                    pending.extend(holds.iter().map(|&held| (held, false)));
                }
            }
            _ if types[id].private && !by_value => {}
            _ if std::mem::replace(&mut open[id.index()], true) => {}
            _ => types[id].body.for_each_named(&mut |id, by_value| pending.push((id, by_value))),
        }
    }
    for id in types.ids().filter(|id| !open[id.index()]) {
        if let Some(holds) = &facts[id.index()].standard {
            // Whether a private type is described at all depends on the compiler.
            let holds = holds.iter().copied().filter(|&held| !types[held].private).collect();
            types[id].body = Body::Opaque { holds };
        }
    }
}

/// C lets units give one name to different types. They are told apart by their file, since the
/// order of units is the linker's choice.
fn tell_namesakes_apart(types: &mut Types, visible: &[TypeId], facts: &[Facts]) {
    let mut by_name: FxHashMap<&str, Vec<TypeId>> = FxHashMap::default();
    for &id in visible {
        by_name.entry(&facts[id.index()].identity.name).or_default().push(id);
    }
    for (name, mut namesakes) in by_name.into_iter().filter(|(_, ids)| ids.len() > 1) {
        namesakes.sort_by_key(|id| &facts[id.index()].identity);
        let (opaque, defined): (Vec<TypeId>, Vec<TypeId>) = namesakes
            .into_iter()
            .partition(|&id| matches!(types[id].public_body(), Body::Opaque { .. }));
        for &id in opaque.iter().filter(|_| !defined.is_empty()) {
            types[id].name = format!("{name} (opaque)");
        }
        let file = |id: &TypeId| facts[id.index()].identity.file.as_deref().unwrap_or("built in");
        for same_file in defined.chunk_by(|a, b| file(a) == file(b)).filter(|_| defined.len() > 1) {
            for (position, id) in same_file.iter().enumerate() {
                types[*id].name = match position {
                    0 => format!("{name} ({})", file(id)),
                    _ => format!("{name} ({}, {})", file(id), position + 1),
                };
            }
        }
    }
}
