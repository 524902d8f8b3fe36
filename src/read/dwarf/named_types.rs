//! Which named type an entry stands for. Every unit describes the types that it uses anew, and
//! each distinct one is to be lowered once.

use std::hash::{Hash, Hasher};

use gimli::constants as dw;
use rustc_hash::{FxHashMap, FxHasher};

use super::definitions::{Definitions, TypeName};
use super::entry::{Entry, Signedness};
use super::index::Index;
use super::locations::Locations;
use super::names::Names;
use super::unit_traits::Language;
use super::units::Die;
use crate::limits;
use crate::model::raw::{Discriminator, RawTypes};
use crate::model::{
    Body, TypeId, TypeKeyword, Typedef, Written, WrittenDefinition, is_in_standard_namespace,
};
use crate::names::{file_name, type_spelling};
use crate::read::identities::{Identities, is_identified_by_name};

/// How many names one anonymous type may take before it keeps its first.
const NAMES_PER_ANONYMOUS_TYPE: usize = 32;

/// The named types that have been reached so far.
pub struct NamedTypes<'a> {
    pub raw: RawTypes,
    pub names: Names<'a>,
    pub locations: Locations<'a>,
    /// Whether to note how the source writes each type.
    pub keeps_written_types: bool,
    index: &'a Index<'a>,
    definitions: Definitions<'a>,
    standard_classes: StandardClasses,
    identities: Identities,
    anonymous: FxHashMap<Die, AnonymousType>,
    pending: Vec<Pending<'a>>,
    /// The instances of templates whose arguments are still to be followed.
    instances: Vec<Pending<'a>>,
}

/// Whose ABI the classes in namespace `std` are.
#[derive(Clone, Copy, PartialEq)]
pub enum StandardClasses {
    /// The library is the C++ runtime.
    Own,
    Foreign,
}

impl StandardClasses {
    pub fn of_library(is_cxx_runtime: bool) -> Self {
        if is_cxx_runtime { Self::Own } else { Self::Foreign }
    }
}

/// A type of which more is still to be read.
pub struct Pending<'a> {
    pub id: TypeId,
    /// Its definition, if it has one.
    pub entry: Entry<'a>,
}

/// The types that one anonymous entry has become, under different names.
struct AnonymousType {
    first: TypeId,
    count: usize,
}

impl<'a> NamedTypes<'a> {
    pub fn new(index: &'a Index<'a>, standard_classes: StandardClasses) -> Self {
        Self {
            raw: RawTypes::default(),
            names: Names::new(index),
            locations: Locations::new(index.units),
            keeps_written_types: false,
            index,
            definitions: Definitions::new(index),
            standard_classes,
            identities: Identities::default(),
            anonymous: FxHashMap::default(),
            pending: Vec::new(),
            instances: Vec::new(),
        }
    }

    /// Takes a type whose body is still to be lowered.
    pub fn next_pending(&mut self) -> Option<Pending<'a>> {
        self.pending.pop()
    }

    /// Takes an instance of a template whose arguments are still to be followed.
    pub fn next_instance(&mut self) -> Option<Pending<'a>> {
        self.instances.pop()
    }

    /// The type for a struct, class, union or enum with this qualified name. A new one is opaque
    /// at first, and becomes pending if any unit defines it.
    pub fn record_or_enum(&mut self, entry: &Entry<'a>, name: &str) -> TypeId {
        let keyword = keyword_of(entry);
        let definition = self.definition_of(entry, name);
        let mut location = None;
        let mut discriminator = Discriminator::default();
        if let Some(definition) = &definition {
            location = self.locations.location(std::slice::from_ref(definition));
            let file = location.as_ref().map(|location| file_name(&location.file));
            discriminator.size = definition.byte_size;
            if !entry.name_bytes().is_some_and(|written| is_identified_by_name(name, written, file))
            {
                discriminator.file = file.map(str::to_owned);
                discriminator.fingerprint = fingerprint(definition);
            }
        }
        let with_keyword = format!("{} {name}", keyword.as_str());
        let (id, is_new) = self.identities.identify(&mut self.raw, with_keyword, discriminator);
        self.raw.facts[id].is_incomplete |=
            definition.is_none() && self.index.describes_each_type(entry.die);
        if !is_new {
            return id;
        }

        self.raw.types[id].location = location;
        if self.keeps_written_types {
            let entry = definition.as_ref().unwrap_or(entry);
            let is_class = entry.tag == dw::DW_TAG_class_type;
            let paths = self.locations.paths(entry);
            self.raw.types[id].written = WrittenDefinition { is_class, paths };
        }
        self.raw.facts[id].unqualified_name =
            entry.name_bytes().map(|name| String::from_utf8_lossy(name).into());
        if keyword != TypeKeyword::Enum && self.index.language(entry.die) == Language::Cxx {
            self.raw.facts[id].is_standard =
                self.standard_classes == StandardClasses::Foreign && is_in_standard_namespace(name);
            if name.contains('<') {
                let entry = definition.as_ref().unwrap_or(entry).clone();
                self.instances.push(Pending { id, entry });
            }
        }
        if let Some(entry) = definition {
            self.pending.push(Pending { id, entry });
        }
        id
    }

    /// The type for an anonymous struct, union or enum, under a name that says where it is used.
    /// `None` if that name is too long.
    pub fn anonymous(&mut self, entry: &Entry<'a>, name: &str) -> Option<TypeId> {
        if let Some(known) = self.anonymous.get(&entry.die)
            && known.count > NAMES_PER_ANONYMOUS_TYPE
        {
            return Some(known.first);
        }
        if name.len() > limits::MANGLED_BYTES {
            return None;
        }
        let count_before = self.raw.types.len();
        let id = self.record_or_enum(entry, name);
        let known =
            self.anonymous.entry(entry.die).or_insert(AnonymousType { first: id, count: 0 });
        known.count += self.raw.types.len() - count_before;
        Some(id)
    }

    /// How the source writes the type that an entry's `DW_AT_type` names.
    pub fn written(&mut self, entry: &Entry<'a>) -> Written {
        if !self.keeps_written_types {
            return Written::default();
        }
        let mut is_const = false;
        let mut typedefs = Vec::new();
        for layer in entry.transparent_layers() {
            is_const |= layer.tag == dw::DW_TAG_const_type && typedefs.is_empty();
            if let Some(name) = self.names.qualified(&layer) {
                let paths = self.locations.paths(&layer);
                typedefs.push(Typedef { name: name.to_string(), paths });
            }
        }
        Written::new(is_const, typedefs)
    }

    /// Whether an anonymous type has been reached, and so has a name now.
    pub fn has_named(&self, die: Die) -> bool {
        self.anonymous.contains_key(&die)
    }

    /// The type for one that has no entry of a struct or an enum, and that its name and size
    /// identify: an unusual built-in type, or one of Fortran's.
    pub fn define(&mut self, name: String, size: u64, body: Body) -> TypeId {
        self.identities.define(&mut self.raw, name, size, body)
    }

    fn definition_of(&mut self, entry: &Entry<'a>, qualified: &str) -> Option<Entry<'a>> {
        if !entry.is_declaration {
            return Some(entry.clone());
        }
        if let Some(unqualified) = entry.name_bytes()
            && let Some(definition) = self.find_definition(TypeName { unqualified, qualified })
        {
            return Some(definition);
        }
        // An enum that is only declared still has a size.
        if entry.tag == dw::DW_TAG_enumeration_type && entry.byte_size.is_some() {
            return Some(entry.clone());
        }
        None
    }

    fn find_definition(&mut self, name: TypeName) -> Option<Entry<'a>> {
        self.definitions.find(name, &mut self.names, &mut self.locations)
    }

    /// The type with a name as the compiler or the demangler spells it, if any unit mentions it.
    pub fn find(&mut self, spelled: &str) -> Option<TypeId> {
        let qualified = &type_spelling::template_name(spelled);
        let unqualified = type_spelling::unqualified(spelled);
        let name = TypeName { unqualified: unqualified.as_bytes(), qualified };
        let entry = match self.find_definition(name) {
            Some(definition) => definition,
            None => self.definitions.find_declaration(name, &mut self.names)?,
        };
        Some(self.record_or_enum(&entry, qualified))
    }

    /// The type for a class that no unit mentions.
    pub fn undescribed(&mut self, qualified: &str) -> TypeId {
        let name = format!("struct {qualified}");
        let (id, _) = self.identities.identify(&mut self.raw, name, Discriminator::default());
        id
    }
}

pub fn keyword_of(entry: &Entry) -> TypeKeyword {
    match entry.tag {
        dw::DW_TAG_union_type => TypeKeyword::Union,
        dw::DW_TAG_enumeration_type => TypeKeyword::Enum,
        _ => TypeKeyword::Struct,
    }
}

/// A hash of a definition's members that stops at the names of other types.
fn fingerprint(definition: &Entry) -> u64 {
    let mut hasher = FxHasher::default();
    for part in definition.children(&[dw::DW_TAG_member, dw::DW_TAG_enumerator]) {
        if part.is_static_member() || part.is_artificial {
            continue;
        }
        // Compilers differ in how they give the place of a bit-field.
        let offset = if part.bit_size.is_some() { 0 } else { part.member_offset.unwrap_or(0) };
        let is_float = part.peeled_type().is_some_and(|ty| ty.has_encoding(dw::DW_ATE_float));
        part.name_bytes().hash(&mut hasher);
        offset.hash(&mut hasher);
        part.bit_size.hash(&mut hasher);
        part.constant_of_size(4, Signedness::Signed).hash(&mut hasher);
        is_float.hash(&mut hasher);
    }
    hasher.finish()
}
