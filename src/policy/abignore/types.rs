//! `[suppress_type]` and `[allow_type]`: whether a section matches one use of a type.

use std::slice;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::{Active, Index};
use super::insertions;
use super::section::{
    Indirection, Section, SectionKind, Text, TextPattern, TypeConditions, TypeKind,
};
use super::spelling::TypeUse;
use crate::model::{Abi, Body, Definition, Enum, PointerKind, Record, Type, TypeKeyword, Typedef};
use crate::target::layout::Layout;

pub struct TypeSections<'a> {
    index: Index<'a>,
    old_layout: Layout<'a>,
    /// OLD's and NEW's, by their names.
    definitions: [FxHashMap<&'a str, &'a Definition>; 2],
}

/// The first section of each kind that matches.
#[derive(Clone, Copy, Default)]
pub struct Matches<'a> {
    pub suppressing: Option<&'a Section>,
    pub is_allowed: bool,
}

/// One of the names that a use of a type has: a typedef's, or that of the type behind them all.
struct Layer<'a> {
    name: &'a str,
    kind: Option<TypeKind>,
    paths: &'a [Arc<str>],
}

impl<'a> TypeSections<'a> {
    pub fn new(sections: &'a [Active<'a>], old: &'a Abi, new: &'a Abi) -> Self {
        let index = Index::new(sections, &[SectionKind::SuppressType, SectionKind::AllowType]);
        let definitions = [old, new].map(|abi| {
            // Of several with one name, those that count come last and win.
            let ids = abi.types.ids().chain(abi.reached_types());
            ids.map(|id| (abi.types[id].name.as_str(), &abi.types[id])).collect()
        });
        Self { index, old_layout: Layout::of(old), definitions }
    }

    /// OLD's and NEW's type of this name.
    pub fn namesakes(&self, name: &str) -> Option<(&'a Definition, &'a Definition)> {
        let [old, new] = &self.definitions;
        Some((old.get(name)?, new.get(name)?))
    }

    /// `through` is the kind of the pointer whose target it is.
    pub fn matching(&self, abi: &Abi, used: TypeUse, through: Option<PointerKind>) -> Matches<'a> {
        let mut matches = Matches::default();
        if self.index.is_empty() {
            return matches;
        }
        let definition = match used.ty {
            Type::Named(id) => Some(&abi.types[*id]),
            _ => None,
        };
        let own_name = used.without_typedefs(&abi.types);
        let mut layers = Vec::new();
        for typedef in used.written.typedefs() {
            let Typedef { name, paths } = typedef;
            layers.push(Layer { name, kind: Some(TypeKind::Typedef), paths });
        }
        if let Some(name) = &own_name {
            layers.push(Layer {
                name,
                kind: kind_of(used.ty, definition),
                paths: definition.map_or(&[], paths_of),
            });
        }

        let names = Vec::from_iter(layers.iter().map(|layer| layer.name));
        for Active { section, has_matched } in self.index.candidates(&names) {
            let Some(layer) = named_layer(section, &layers, through) else { continue };
            has_matched.set(true);
            if !self.has_changed_so(&section.of_type, definition, layer) {
                continue;
            }
            match section.kind {
                SectionKind::AllowType => matches.is_allowed = true,
                _ => matches.suppressing = matches.suppressing.or(Some(*section)),
            }
        }
        matches
    }

    /// A section that would cover the new members of this struct if it allowed it to grow.
    pub fn lacking_size_change(&self, name: &str) -> Option<&'a Section> {
        let (definition, namesake) = self.namesakes(name)?;
        let (Body::Record(old), Body::Record(new)) = (&definition.body, &namesake.body) else {
            return None;
        };
        let name = definition.source_name();
        let mut sections = self.index.candidates(&[name]).into_iter().map(|active| active.section);
        sections.find(|section| {
            let TypeConditions { insertions, may_change_size, .. } = &section.of_type;
            old.size != new.size
                && !may_change_size
                && section.accepts(Text::Name, Some(name))
                && insertions::are_all_within(insertions, old, new, &self.old_layout)
        })
    }

    fn has_changed_so(
        &self,
        conditions: &TypeConditions,
        definition: Option<&Definition>,
        layer: &Layer,
    ) -> bool {
        let Some((old, new)) = definition.and_then(|definition| self.namesakes(&definition.name))
        else {
            return !conditions.looks_inside();
        };
        match (&old.body, &new.body) {
            (Body::Record(old), Body::Record(new)) => {
                conditions.enumerators.is_empty()
                    && self.record_has_changed_so(conditions, old, new)
            }
            (Body::Enum(old), Body::Enum(new)) if layer.kind == Some(TypeKind::Enum) => {
                enum_has_changed_so(conditions, old, new)
            }
            _ => !conditions.looks_inside(),
        }
    }

    fn record_has_changed_so(
        &self,
        conditions: &TypeConditions,
        old: &Record,
        new: &Record,
    ) -> bool {
        let TypeConditions { members, insertions, becomes_flexible_array, may_change_size, .. } =
            conditions;
        let is_size_allowed = old.size == new.size || *may_change_size;
        members.iter().all(|wanted| old.members.iter().any(|member| wanted.accepts(&member.name)))
            && (insertions.is_empty()
                || is_size_allowed
                    && insertions::are_all_within(insertions, old, new, &self.old_layout))
            && (!becomes_flexible_array
                || is_size_allowed && insertions::has_become_flexible(old, new))
    }
}

impl Matches<'_> {
    /// These, and then those for a type further in.
    pub fn or(self, inner: Self) -> Self {
        Self {
            suppressing: self.suppressing.or(inner.suppressing),
            is_allowed: self.is_allowed || inner.is_allowed,
        }
    }
}

fn named_layer<'l>(
    section: &Section,
    layers: &'l [Layer],
    through: Option<PointerKind>,
) -> Option<&'l Layer<'l>> {
    let is_reached_so = match (section.of_type.through, through) {
        (None, _) | (Some(Indirection::Either), Some(_)) => true,
        (Some(wanted), Some(kind)) => {
            (wanted == Indirection::Pointer) == (kind == PointerKind::Pointer)
        }
        (Some(_), None) => false,
    };
    if !is_reached_so {
        return None;
    }
    for (position, layer) in layers.iter().enumerate() {
        // Behind a pointer, libabigail looks at the first typedef and at what they all stand for.
        let is_skipped =
            section.of_type.through.is_some() && position != 0 && position + 1 != layers.len();
        if !is_skipped && is_named_by(section, layer) {
            return Some(layer);
        }
    }
    None
}

fn is_named_by(section: &Section, layer: &Layer) -> bool {
    let is_of_kind = match (section.of_type.kind, layer.kind) {
        (Some(TypeKind::Class), Some(TypeKind::Struct)) => true,
        (Some(wanted), kind) => Some(wanted) == kind,
        (None, Some(kind)) if kind != TypeKind::Array => true,
        // Whoever keeps a type with `name_not_regexp` does not mean to drop the pointers to it.
        (None, _) => {
            let mut patterns = section.patterns(Text::Name).peekable();
            patterns.peek().is_some()
                && patterns.all(|found| !matches!(found, TextPattern::DoesNotMatch(_)))
        }
    };
    is_of_kind
        && section.accepts(Text::Name, Some(layer.name))
        // Versions of libabigail differ in how they spell a path, so any spelling keeps the type.
        && section.accepts(Text::SourceLocation, layer.paths.first().map(|path| &**path))
        && layer.paths.iter().all(|path| section.accepts(Text::SourceLocation, Some(path)))
}

/// `None` for a pointer.
fn kind_of(ty: &Type, definition: Option<&Definition>) -> Option<TypeKind> {
    Some(match (ty, definition.and_then(Definition::keyword)) {
        (Type::Pointer(_), _) => return None,
        (Type::Array(_), _) => TypeKind::Array,
        (_, Some(TypeKeyword::Struct)) if definition?.written.is_class => TypeKind::Class,
        (_, Some(TypeKeyword::Struct)) => TypeKind::Struct,
        (_, Some(TypeKeyword::Union)) => TypeKind::Union,
        (_, Some(TypeKeyword::Enum)) => TypeKind::Enum,
        (_, None) => TypeKind::Builtin,
    })
}

fn paths_of(definition: &Definition) -> &[Arc<str>] {
    match &definition.location {
        Some(location) if definition.written.paths.is_empty() => slice::from_ref(&location.file),
        _ => &definition.written.paths,
    }
}

/// libabigail lets a value change only if the section lists its enumerator, unless the enum has
/// also lost one or changed its size. With a list, its manual allows neither.
fn enum_has_changed_so(conditions: &TypeConditions, old: &Enum, new: &Enum) -> bool {
    let new_values: FxHashMap<&str, i128> =
        new.enumerators.iter().map(|found| (&*found.name, found.value)).collect();
    let has_lost_one = old.enumerators.iter().any(|found| !new_values.contains_key(&*found.name));
    if !conditions.looks_inside() && (has_lost_one || old.size != new.size) {
        return true;
    }
    let mut changed =
        old.enumerators.iter().filter(|found| new_values.get(&*found.name) != Some(&found.value));
    old.size == new.size
        && conditions.members.is_empty()
        && conditions.insertions.is_empty()
        && changed
            .all(|found| conditions.enumerators.iter().any(|wanted| wanted.accepts(&found.name)))
}
