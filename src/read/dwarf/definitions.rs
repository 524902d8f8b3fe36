//! Finds the definition of a type that a unit only declares (2.13.1), in any other unit.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::index::Index;
use super::locations::Locations;
use super::names::Names;
use super::unit_traits::Language;
use super::units::Die;
use crate::names::file_name;

/// Looks up definitions, and remembers the answer for each qualified name.
pub struct Definitions<'a> {
    index: &'a Index<'a>,
    known: FxHashMap<Arc<str>, Option<Die>>,
    declarations: FxHashMap<Arc<str>, Option<Die>>,
}

/// The name of a type, in both forms.
#[derive(Clone, Copy)]
pub struct TypeName<'n> {
    /// As `DW_AT_name` has it.
    pub unqualified: &'n [u8],
    /// As `Names::qualified` has it.
    pub qualified: &'n str,
}

impl<'a> Definitions<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self { index, known: FxHashMap::default(), declarations: FxHashMap::default() }
    }

    /// The one definition with this name. Where C has two different ones, neither is taken.
    pub fn find(
        &mut self,
        name: TypeName,
        names: &mut Names<'a>,
        locations: &mut Locations<'a>,
    ) -> Option<Entry<'a>> {
        if let Some(&known) = self.known.get(name.qualified) {
            return self.index.entry(known?);
        }
        let definition = self.search(name, names, locations);
        self.known.insert(name.qualified.into(), definition.as_ref().map(|entry| entry.die));
        definition
    }

    /// A declaration, for a type that has no definition.
    pub fn find_declaration(&mut self, name: TypeName, names: &mut Names<'a>) -> Option<Entry<'a>> {
        if let Some(&known) = self.declarations.get(name.qualified) {
            return self.index.entry(known?);
        }
        let dies = self.index.declarations_named(name.unqualified);
        let found = dies
            .filter_map(|die| self.index.entry(die))
            .find(|candidate| names.qualified(candidate).as_deref() == Some(name.qualified));
        self.declarations.insert(name.qualified.into(), found.as_ref().map(|entry| entry.die));
        found
    }

    fn search(
        &self,
        name: TypeName,
        names: &mut Names<'a>,
        locations: &mut Locations<'a>,
    ) -> Option<Entry<'a>> {
        let mut first: Option<Entry> = None;
        for die in self.index.types_named(name.unqualified) {
            let Some(candidate) = self.index.entry(die) else { continue };
            let has_same_size = first.as_ref().is_some_and(|f| f.byte_size == candidate.byte_size);
            // C++ has the one-definition rule, so its many copies need no closer look.
            if has_same_size && self.index.language(die) == Language::Cxx {
                continue;
            }
            if names.qualified(&candidate).as_deref() != Some(name.qualified) {
                continue;
            }
            match &first {
                None => first = Some(candidate),
                Some(first) if has_same_size && in_same_file(first, &candidate, locations) => {}
                Some(_) => return None,
            }
        }
        first
    }
}

/// Units may reach one header by different paths, so only its name counts.
fn in_same_file<'a>(one: &Entry<'a>, other: &Entry<'a>, locations: &mut Locations<'a>) -> bool {
    let one = locations.file(one);
    let other = locations.file(other);
    one.as_deref().map(file_name) == other.as_deref().map(file_name)
}
