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

/// Looks up definitions. Many classes may each have an `Impl`, so all entries with one unqualified
/// name are sorted by their scopes at once.
pub struct Definitions<'a> {
    index: &'a Index<'a>,
    /// The answer is `None` where a name has two different definitions.
    definitions: ByName<Option<Die>>,
    declarations: ByName<Die>,
}

/// By unqualified and then by qualified name.
type ByName<T> = FxHashMap<Box<[u8]>, FxHashMap<Arc<str>, T>>;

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
        Self { index, definitions: FxHashMap::default(), declarations: FxHashMap::default() }
    }

    /// The one definition with this name. Where C has two different ones, neither is taken.
    pub fn find(
        &mut self,
        name: TypeName,
        names: &mut Names<'a>,
        locations: &mut Locations<'a>,
    ) -> Option<Entry<'a>> {
        if !self.definitions.contains_key(name.unqualified) {
            let found = self.search(name.unqualified, names, locations);
            self.definitions.insert(name.unqualified.into(), found);
        }
        let only = *self.definitions[name.unqualified].get(name.qualified)?;
        self.index.entry(only?)
    }

    /// A declaration, for a type that has no definition.
    pub fn find_declaration(&mut self, name: TypeName, names: &mut Names<'a>) -> Option<Entry<'a>> {
        if !self.declarations.contains_key(name.unqualified) {
            let mut found = FxHashMap::default();
            for die in self.index.declarations_named(name.unqualified) {
                if let Some(entry) = self.index.entry(die)
                    && let Some(qualified) = names.qualified(&entry)
                {
                    found.entry(qualified).or_insert(die);
                }
            }
            self.declarations.insert(name.unqualified.into(), found);
        }
        self.index.entry(*self.declarations[name.unqualified].get(name.qualified)?)
    }

    fn search(
        &self,
        unqualified: &[u8],
        names: &mut Names<'a>,
        locations: &mut Locations<'a>,
    ) -> FxHashMap<Arc<str>, Option<Die>> {
        let mut found: FxHashMap<Arc<str>, Option<Die>> = FxHashMap::default();
        for die in self.index.types_named(unqualified) {
            let Some(candidate) = self.index.entry(die) else { continue };
            let Some(qualified) = names.qualified(&candidate) else { continue };
            let only = found.entry(qualified).or_insert(Some(die));
            if let Some(first) = only.and_then(|first| self.index.entry(first))
                && !self.are_one_type(&first, &candidate, locations)
            {
                *only = None;
            }
        }
        found
    }

    fn are_one_type(
        &self,
        first: &Entry<'a>,
        other: &Entry<'a>,
        locations: &mut Locations<'a>,
    ) -> bool {
        // C++ has the one-definition rule, so its many copies need no closer look.
        first.byte_size == other.byte_size
            && (self.index.language(other.die) == Language::Cxx
                || in_same_file(first, other, locations))
    }
}

/// Units may reach one header by different paths, so only its name counts.
fn in_same_file<'a>(one: &Entry<'a>, other: &Entry<'a>, locations: &mut Locations<'a>) -> bool {
    let one = locations.file(one);
    let other = locations.file(other);
    one.as_deref().map(file_name) == other.as_deref().map(file_name)
}
