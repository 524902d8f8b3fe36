//! All that the public headers declare, from an object that was compiled from them alone. Here the
//! walk starts at the top of each unit, and not at the exports.

use std::sync::Arc;

use gimli::{DwTag, constants as dw};

use super::entry::{Entry, is_record, is_record_or_enum, symbol_name};
use super::enumeration;
use super::lower::{Hint, Lowerer};
use crate::limits;
use crate::model::declared::{Access, Declaration};
use crate::model::{Callback, Constant, ConstantValue, Location, Type};
use crate::names::mangling;

const WALKED: [DwTag; 9] = [
    dw::DW_TAG_namespace,
    dw::DW_TAG_structure_type,
    dw::DW_TAG_class_type,
    dw::DW_TAG_union_type,
    dw::DW_TAG_enumeration_type,
    dw::DW_TAG_typedef,
    dw::DW_TAG_subprogram,
    dw::DW_TAG_variable,
    dw::DW_TAG_member,
];

/// What the walk needs to know of the library.
pub trait Selection {
    /// What reports call a file, if it is one of the library's own headers.
    fn own_file(&self, path: &str) -> Option<Arc<str>>;
    fn is_export(&self, symbol: &str) -> bool;
    /// Whether a qualified name is that of a type or enumerator in a private section of a class.
    fn is_private_name(&self, name: &str) -> bool;
}

#[derive(Default)]
pub struct Declarations {
    pub entities: Vec<Entity>,
    pub callbacks: Vec<Callback>,
    /// Those of anonymous enums.
    pub enumerators: Vec<Constant>,
}

/// An exported function or variable, or a member that may be one.
pub struct Entity {
    /// No one symbol stands for a constructor or destructor: gcc gives one with the variant `4`,
    /// and clang none. Static data members may lack theirs too.
    pub symbol: Option<String>,
    /// The qualified name of its class or namespace.
    pub scope: String,
    pub name: String,
    pub declaration: Declaration,
}

pub(super) struct Walker<'w, 'a> {
    lowerer: &'w mut Lowerer<'a>,
    selection: &'w dyn Selection,
    found: Declarations,
    anonymous_enums: Vec<Entry<'a>>,
    /// Each with a typedef for a pointer to it, or for it with a qualifier.
    anonymous_records: Vec<(Entry<'a>, Arc<str>)>,
}

impl<'w, 'a> Walker<'w, 'a> {
    pub fn run(lowerer: &'w mut Lowerer<'a>, selection: &'w dyn Selection) -> Declarations {
        let mut walker = Self {
            lowerer,
            selection,
            found: Declarations::default(),
            anonymous_enums: Vec::new(),
            anonymous_records: Vec::new(),
        };
        let index = walker.lowerer.index;
        for root in index.units.roots().filter_map(|die| index.entry(die)) {
            walker.walk(&root, 0);
        }
        for (entry, name) in std::mem::take(&mut walker.anonymous_records) {
            if !walker.lowerer.named.has_named(entry.die) {
                walker.mark(&entry, &name);
            }
        }
        super::lower_pending(walker.lowerer);
        // Only now is it known which of them are the type of a member or have a typedef.
        for entry in std::mem::take(&mut walker.anonymous_enums) {
            if !walker.lowerer.named.has_named(entry.die) {
                walker.add_enumerators(&entry);
            }
        }
        walker.found
    }

    fn walk(&mut self, scope: &Entry<'a>, depth: usize) {
        if depth > limits::TYPE_DEPTH {
            return;
        }
        for entry in scope.children(&WALKED) {
            match entry.tag {
                // Each unit has its own copy of what is in an anonymous namespace.
                dw::DW_TAG_namespace if entry.name_bytes().is_none() => {}
                dw::DW_TAG_namespace => self.walk(&entry, depth + 1),
                dw::DW_TAG_member if !entry.is_static_member() => {}
                dw::DW_TAG_subprogram | dw::DW_TAG_variable | dw::DW_TAG_member => {
                    self.add_entity(&entry, scope);
                }
                _ if entry.is_declaration || self.location(&entry).is_none() => {}
                dw::DW_TAG_typedef => self.add_typedef(&entry),
                _ => {
                    self.add_type(&entry);
                    self.walk(&entry, depth + 1);
                }
            }
        }
    }

    /// `None` unless the entry is in one of the library's own headers.
    fn location(&mut self, entry: &Entry<'a>) -> Option<Location> {
        let location = self.lowerer.named.locations.location(std::slice::from_ref(entry))?;
        Some(Location { file: self.selection.own_file(&location.file)?, line: location.line })
    }

    /// Its qualified name, if it counts even where nothing uses it. Which instances of a template
    /// exist depends on what uses them.
    fn public_name(&mut self, entry: &Entry<'a>) -> Option<Arc<str>> {
        let name = self.lowerer.named.names.qualified(entry)?;
        if name.contains('<') || self.selection.is_private_name(&name) { None } else { Some(name) }
    }

    fn add_type(&mut self, entry: &Entry<'a>) {
        if let Some(name) = self.public_name(entry) {
            self.mark(entry, &name);
        } else if entry.tag == dw::DW_TAG_enumeration_type && entry.name_bytes().is_none() {
            self.anonymous_enums.push(entry.clone());
        }
    }

    fn mark(&mut self, entry: &Entry<'a>, name: &str) {
        if let Type::Named(id) = self.lowerer.entry(entry, Hint::new(name, None)) {
            self.lowerer.named.raw.types[id].in_headers = true;
        }
    }

    fn add_typedef(&mut self, entry: &Entry<'a>) {
        let Some(name) = self.public_name(entry) else { return };
        let Some(target) = entry.type_entry() else { return };
        if is_record_or_enum(target.tag) && target.name_bytes().is_none() {
            self.mark(entry, &name);
            return;
        }
        let pointee =
            if target.tag == dw::DW_TAG_pointer_type { target.type_entry() } else { None };
        let inner = pointee.unwrap_or(target);
        if inner.tag == dw::DW_TAG_subroutine_type {
            let ty = self.lowerer.entry(entry, Hint::new(&name, None));
            let location = self.location(entry);
            self.found.callbacks.push(Callback { name: name.to_string(), ty, location });
        } else if let Some(inner) = inner.peeled()
            && is_record(inner.tag)
            && inner.name_bytes().is_none()
            && self.location(&inner).is_some()
        {
            self.anonymous_records.push((inner, name));
        }
    }

    fn add_entity(&mut self, entry: &Entry<'a>, scope: &Entry<'a>) {
        let Some(name) = entry.name() else { return };
        let is_member = is_record(scope.tag);
        let class_name = scope.name().unwrap_or_default();
        let is_constructor_or_destructor =
            is_member && class_name.split('<').next() == Some(name.trim_start_matches('~'));
        let chain = std::slice::from_ref(entry);
        let symbol = symbol_name(chain).map(String::from_utf8_lossy).unwrap_or_default();
        // Without a linkage name, the plain name is the symbol's, but not for a member of a class.
        let has_symbol = symbol != name || (entry.is_external && !is_member);
        let is_export = has_symbol && self.selection.is_export(&symbol);
        let is_static_data = is_member && !has_symbol && entry.tag != dw::DW_TAG_subprogram;
        if entry.is_artificial || !(is_export || is_constructor_or_destructor || is_static_data) {
            return;
        }

        // A library may define `malloc`, but what the C++ library declares has only leaked into it.
        let location = self.location(entry);
        if location.is_none() && mangling::is_standard(&symbol) {
            return;
        }

        let owner = if has_symbol { &symbol } else { &name };
        let ty = match entry.tag {
            dw::DW_TAG_subprogram => self.lowerer.function(chain, owner, 0),
            _ => self.lowerer.type_of(entry, Hint::new(owner, None), 0),
        };
        let access = match entry.access() {
            _ if entry.is_virtual => Access::Public,
            Some(access) => access,
            None if scope.tag == dw::DW_TAG_class_type => Access::Private,
            None => Access::Public,
        };
        let scope = match scope.tag {
            dw::DW_TAG_compile_unit => None,
            _ => self.lowerer.named.names.qualified(scope),
        };
        self.found.entities.push(Entity {
            symbol: if has_symbol { Some(symbol.into_owned()) } else { None },
            scope: scope.as_deref().unwrap_or_default().to_owned(),
            name: name.into_owned(),
            declaration: Declaration { ty, location, access },
        });
    }

    fn add_enumerators(&mut self, entry: &Entry<'a>) {
        let mut prefix = String::new();
        if self.lowerer.index.language(entry.die) != super::Language::C
            && let Some(parent) = self.lowerer.index.parent(entry.die)
        {
            let Some(scope) = self.public_name(&parent) else { return };
            prefix = format!("{scope}::");
        }
        let location = self.location(entry);
        for enumerator in enumeration::lower(self.lowerer, entry).enumerators {
            let name = format!("{prefix}{}", enumerator.name);
            if !self.selection.is_private_name(&name) {
                let value = ConstantValue::Integer(enumerator.value);
                self.found.enumerators.push(Constant { name, value, location: location.clone() });
            }
        }
    }
}
