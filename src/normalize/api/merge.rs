//! Makes one set of types of those in the headers and those in the library's debug info.
//!
//! Where the two agree, the headers' description is kept, so that a baseline is the same with and
//! without debug info. Where they do not, the library's is, since that is what it does.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::agreement::{Views, may_be_one_type};
use crate::model::declared::{Declaration, Declared};
use crate::model::raw::{RawTypes, Sight, TypeFacts};
use crate::model::{Abi, Body, Definition, Symbol, Type, TypeId, TypeKeyword, Types};
use crate::target::layout::Layout;

pub struct Merged {
    pub types: RawTypes,
    /// The types and exports that the library has otherwise than its headers, sorted.
    pub disagreements: Vec<String>,
}

/// The types of `abi`'s symbols are those of `own` before, and those of the result after.
/// `unread_words` are those of the headers that did not compile.
pub fn merge(
    abi: &mut Abi,
    own: RawTypes,
    declared: Declared,
    unread_words: &FxHashSet<String>,
) -> Merged {
    let Declared { mut types, exports, .. } = declared;
    let target = abi.target.as_ref();
    let views = Views {
        library: Layout::new(&own.types, target),
        headers: Layout::new(&types.types, target),
    };
    let counterparts = pair_types(&own, &types, &abi.symbols, &exports);

    let mut disagreements = Vec::new();
    let mut overriding = FxHashSet::default();
    for id in own.types.ids() {
        if let Some(declared) = counterparts[id.index()]
            && !views.definitions_agree(id, declared)
        {
            disagreements.push(types.types[declared].name.clone());
            overriding.insert(id);
        }
    }
    let mut declarations = Vec::new();
    for symbol in &abi.symbols {
        let mut declaration = declaration_of(symbol, &exports);
        if let (Some(own), Some(declared)) = (&symbol.ty, declaration) {
            if !views.types_agree(own, &declared.ty) {
                disagreements.push(symbol.spelled());
                declaration = None;
            } else if matches!(&declared.ty, Type::Function(signature) if signature.unprototyped) {
                declaration = None;
            }
        }
        declarations.push(declaration);
    }

    let new_ids = add_own_types(&mut types, own, &counterparts, &overriding, unread_words);
    for (symbol, declaration) in abi.symbols.iter_mut().zip(declarations) {
        match declaration {
            Some(declaration) => {
                symbol.ty = Some(with_own_flags(&declaration.ty, symbol.ty.as_ref()));
                symbol.language = None;
                symbol.location = declaration.location.clone().or(symbol.location.take());
            }
            None => symbol.ty = symbol.ty.as_ref().map(|ty| renumbered(ty, &new_ids)),
        }
    }
    disagreements.sort();
    disagreements.dedup();
    Merged { types, disagreements }
}

/// The flags with which the library was built decide how it is called, and not those of the
/// headers.
fn with_own_flags(declared: &Type, own: Option<&Type>) -> Type {
    let mut ty = declared.clone();
    if let (Type::Function(signature), Some(Type::Function(own))) = (&mut ty, own)
        && signature.flags != own.flags
    {
        Arc::make_mut(signature).flags = own.flags;
    }
    ty
}

/// A header describes only the version of a name that programs link to now.
fn declaration_of<'a>(
    symbol: &Symbol,
    exports: &'a FxHashMap<String, Declaration>,
) -> Option<&'a Declaration> {
    if symbol.is_toolchain_artifact() || symbol.default_mark() == Some(false) {
        return None;
    }
    exports
        .get(&symbol.name)
        .filter(|found| found.ty != Type::Unknown && found.ty.is_within_limits())
}

/// For each type of the library, the one that the headers have for it: by name, or else by its
/// place in a declaration.
fn pair_types(
    own: &RawTypes,
    declared: &RawTypes,
    symbols: &[Symbol],
    exports: &FxHashMap<String, Declaration>,
) -> Vec<Option<TypeId>> {
    let mut by_name: FxHashMap<&str, Vec<TypeId>> = FxHashMap::default();
    for id in declared.types.ids() {
        by_name.entry(&declared.types[id].name).or_default().push(id);
    }
    let mut counterparts = vec![None; own.types.len()];
    for id in own.types.ids() {
        let Some(namesakes) = by_name.get(own.types[id].name.as_str()) else { continue };
        // In C, a source file may have a type of its own by the same name.
        let file = &own.facts[id].discriminator.file;
        counterparts[id.index()] = namesakes.iter().copied().find(|&namesake| {
            let declared_file = &declared.facts[namesake].discriminator.file;
            file.is_none() || declared_file.is_none() || file == declared_file
        });
    }

    let mut pending = Vec::new();
    for symbol in symbols {
        if let (Some(own), Some(declaration)) = (&symbol.ty, declaration_of(symbol, exports)) {
            pending.push((own, &declaration.ty));
        }
    }
    let mut entered = FxHashSet::default();
    while let Some(pair) = pending.pop() {
        if let (Type::Named(id), Type::Named(other)) = pair {
            let is_comparable = own.types[*id].keyword().is_some()
                && declared.types[*other].keyword().is_some()
                && may_be_one_type(&own.types[*id], &declared.types[*other]);
            if !is_comparable
                || !entered.insert(*id)
                || *counterparts[id.index()].get_or_insert(*other) != *other
            {
                continue;
            }
        }
        add_parts(pair, &own.types, &declared.types, &mut pending);
    }
    counterparts
}

/// Adds the pairs of types that stand in the same place within two types.
fn add_parts<'a>(
    pair: (&'a Type, &'a Type),
    own_types: &'a Types,
    declared_types: &'a Types,
    pending: &mut Vec<(&'a Type, &'a Type)>,
) {
    match pair {
        (Type::Pointer(own), Type::Pointer(declared)) => pending.push((&own.to, &declared.to)),
        (Type::Array(own), Type::Array(declared)) => {
            pending.push((&own.element, &declared.element))
        }
        (Type::Function(own), Type::Function(declared))
            if own.parameters.len() == declared.parameters.len() =>
        {
            let parameters = own.parameters.iter().zip(&declared.parameters);
            pending.extend(parameters.map(|(own, declared)| (&own.ty, &declared.ty)));
            pending.push((&own.returns, &declared.returns));
        }
        (own, declared) => {
            let (Some(own), Some(declared)) =
                (own_types.record(own), declared_types.record(declared))
            else {
                return;
            };
            for (own, declared) in own.members.iter().zip(&declared.members) {
                if own.name == declared.name {
                    pending.push((&own.ty, &declared.ty));
                }
            }
        }
    }
}

/// Moves the library's types in with those of the headers, and returns the new id of each.
fn add_own_types(
    types: &mut RawTypes,
    own: RawTypes,
    counterparts: &[Option<TypeId>],
    overriding: &FxHashSet<TypeId>,
    unread_words: &FxHashSet<String>,
) -> Vec<TypeId> {
    for id in types.types.ids() {
        types.facts[id].sight = Some(Sight::Shown);
    }
    let mut new_ids = Vec::new();
    for id in own.types.ids() {
        new_ids.push(match counterparts[id.index()] {
            Some(declared) => declared,
            None => {
                types.push(Definition::opaque(own.types[id].name.clone()), TypeFacts::default())
            }
        });
    }
    for (id, (mut definition, mut facts)) in own.types.ids().zip(own.into_definitions()) {
        let new_id = new_ids[id.index()];
        types.types[new_id].is_root = definition.is_root;
        let has_no_body = types.types[new_id].body == Body::OPAQUE;
        let is_only_here =
            counterparts[id.index()].is_none() || (has_no_body && definition.body != Body::OPAQUE);
        if is_only_here || overriding.contains(&id) {
            renumber_body(&mut definition.body, &new_ids);
            types.types[new_id].body = definition.body;
        }
        if !is_only_here {
            continue;
        }
        // Headers define a template without instantiating it, and one that failed may define any.
        let may_be_shown = definition.name.contains('<')
            || facts.is_standard
            || TypeKeyword::of_name(&definition.name).is_none()
            || facts.unqualified_name.as_deref().is_some_and(|name| unread_words.contains(name));
        facts.sight = if may_be_shown { None } else { Some(Sight::Hidden) };
        facts.holds = facts.holds.iter().map(|held| new_ids[held.index()]).collect();
        types.facts[new_id] = facts;
        types.types[new_id].location = definition.location;
    }
    new_ids
}

fn renumber_body(body: &mut Body, new_ids: &[TypeId]) {
    let Body::Record(record) = body else { return };
    for base in &mut record.bases {
        base.ty = renumbered(&base.ty, new_ids);
    }
    for member in &mut record.members {
        member.ty = renumbered(&member.ty, new_ids);
    }
    for method in &mut record.virtuals {
        method.ty = method.ty.as_ref().map(|ty| renumbered(ty, new_ids));
    }
}

fn renumbered(ty: &Type, new_ids: &[TypeId]) -> Type {
    let mut ty = ty.clone();
    match &mut ty {
        Type::Void | Type::Unknown | Type::Scalar(_) => {}
        Type::Named(id) => *id = new_ids[id.index()],
        Type::Pointer(pointer) => Arc::make_mut(pointer).to = renumbered(&pointer.to, new_ids),
        Type::Array(array) => Arc::make_mut(array).element = renumbered(&array.element, new_ids),
        Type::Function(signature) => {
            let signature = Arc::make_mut(signature);
            signature.returns = renumbered(&signature.returns, new_ids);
            for parameter in &mut signature.parameters {
                parameter.ty = renumbered(&parameter.ty, new_ids);
            }
        }
        Type::MemberPointer(parts) => {
            *parts = Arc::new((renumbered(&parts.0, new_ids), renumbered(&parts.1, new_ids)));
        }
    }
    ty
}
