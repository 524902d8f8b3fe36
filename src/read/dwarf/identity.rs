//! Which named type an entry stands for, so that each distinct definition is lowered once.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use gimli::constants as dw;
use rustc_hash::FxHasher;

use super::entry::Entry;
use super::index::Language;
use super::lower::{Facts, Hint, Identity, Lowerer};
use super::names::is_source_file;
use super::spelling;
use crate::limits;
use crate::model::{Definition, Type, TypeId, is_in_standard_namespace};
use crate::names::file_name;

/// How many names one anonymous type may take before it keeps its first.
const NAMES_PER_ANONYMOUS_TYPE: usize = 32;

impl<'a> Lowerer<'a> {
    pub fn anonymous(&mut self, mut entry: Entry<'a>, hint: Hint) -> Type {
        let die = entry.die;
        let name =
            hint.part.map_or_else(|| hint.owner.to_owned(), |p| format!("{}.{p}", hint.owner));
        match self.anonymous.get(&die) {
            Some((first, names)) if *names > NAMES_PER_ANONYMOUS_TYPE => return first.clone(),
            _ if name.len() > limits::MANGLED_BYTES => return self.unfollowed(),
            _ => {}
        }
        entry.alignment = entry.alignment.max(hint.alignment);
        let known = self.types.len();
        let ty = Type::Named(self.named(entry, &name));
        self.anonymous.entry(die).or_insert((ty.clone(), 0)).1 += self.types.len() - known;
        ty
    }

    /// The model type for a struct, union or enum, which is queued if it is new.
    pub fn named(&mut self, entry: Entry<'a>, name: &str) -> TypeId {
        let own_name = self.units.name_bytes(&entry);
        let definition = match own_name {
            _ if !entry.is_declaration => Some(entry.clone()),
            Some(own_name) => self.names.definition(own_name, &name.into()),
            None => None,
        };
        let keyword = match entry.tag {
            dw::DW_TAG_union_type => "union",
            dw::DW_TAG_enumeration_type => "enum",
            _ => "struct",
        };
        // An enum that is only declared still has a size.
        let definition = definition
            .or_else(|| entry.byte_size.filter(|_| keyword == "enum").map(|_| entry.clone()));
        let location =
            definition.as_ref().and_then(|d| self.names.location(std::slice::from_ref(d)));
        let file = location.as_ref().map(|location| file_name(&location.file));
        let language = self.index.traits(entry.die).language;
        let is_standard = language == Language::Cxx
            && !self.owns_standard_library
            && keyword != "enum"
            && is_in_standard_namespace(name);

        let mut identity = Identity { name: format!("{keyword} {name}"), ..Identity::default() };
        if let Some(definition) = &definition {
            identity.size = definition.byte_size;
            // A C header is also read as C++, so only a scope or arguments prove a C++ name.
            let is_unique = name.contains([':', '<']) && own_name.is_some();
            if !is_unique || file.is_some_and(is_source_file) {
                identity.file = file.map(str::to_owned);
                identity.fingerprint = self.fingerprint(definition);
            }
        }
        let (id, is_new) = self.identify(identity);
        if !is_new {
            return id;
        }
        if is_standard {
            self.facts[id.index()].standard = Some(Vec::new());
            let arguments = self.units.name(&entry).unwrap_or_default();
            self.facts[id.index()].standard = Some(self.own_types_in(&arguments, 0));
        }
        let is_hidden = file.is_some_and(|file| {
            let own_name = own_name.map(String::from_utf8_lossy);
            let is_installed =
                |headers: &crate::read::Headers| headers.define(file, own_name.as_deref());
            is_source_file(file) || !self.context.headers.is_none_or(is_installed)
        });
        self.types[id].private = is_hidden && !is_standard;
        self.types[id].location = location;
        self.pending.extend(definition.map(|definition| (id, definition)));
        id
    }

    pub fn identify(&mut self, identity: Identity) -> (TypeId, bool) {
        if let Some(&known) = self.identities.get(&identity) {
            return (known, false);
        }
        let id = self.types.push(Definition::opaque(identity.name.clone()));
        self.facts.push(Facts { identity: identity.clone(), ..Facts::default() });
        self.identities.insert(identity, id);
        (id, true)
    }

    /// The library's own types among template arguments. They are found by name, because a
    /// container's members need not lead to its elements, and may not be described at all.
    fn own_types_in(&mut self, text: &str, depth: usize) -> Vec<TypeId> {
        let Some((_, arguments, _)) = spelling::split_arguments(text) else { return Vec::new() };
        let mut found = Vec::new();
        for argument in arguments.into_iter().filter(|_| depth < limits::TYPE_DEPTH) {
            let mut name = argument.trim_end_matches(['*', '&', ' ']).trim_end_matches(" const");
            name = name.trim_start_matches("const ");
            if is_in_standard_namespace(name) {
                found.extend(self.own_types_in(name, depth + 1));
                continue;
            }
            let scope_end = name[..name.find('<').unwrap_or(name.len())].rfind("::");
            let own_name = scope_end.map_or(name, |end| &name[end + 2..]);
            let qualified: Arc<str> = spelling::template_name(name).into();
            if let Some(definition) = self.names.definition(own_name.as_bytes(), &qualified) {
                found.push(self.named(definition, &qualified));
            }
        }
        let mut seen = Vec::new();
        found.retain(|id| {
            !seen.contains(id) && {
                seen.push(*id);
                true
            }
        });
        found
    }

    /// A hash of a definition's members that stops at the names of other types.
    fn fingerprint(&self, definition: &Entry<'a>) -> u64 {
        let mut hasher = FxHasher::default();
        let is_part = |tag| matches!(tag, dw::DW_TAG_member | dw::DW_TAG_enumerator);
        for part in self.units.children(definition, is_part) {
            let name = self.units.name_bytes(&part);
            if part.is_declaration || part.is_external || part.is_artificial {
                continue;
            }
            let offset = part.member_offset.filter(|_| part.bit_size.is_none()).unwrap_or(0);
            (name, offset, part.bit_size, part.constant_value(4, true)).hash(&mut hasher);
            let ty = self.units.peeled(part.ty);
            let is_float = |ty: &Entry| ty.encoding == Some(dw::DW_ATE_float.0.into());
            ty.as_ref().is_some_and(is_float).hash(&mut hasher);
        }
        hasher.finish()
    }
}
