//! Where things are in the debug info, from one pass over every unit, in parallel. It builds no
//! type.

use rayon::prelude::*;

use super::addresses::Address;
use super::entry::Entry;
use super::scan::{self, NameHash, Scan, Scope, Tables, Wanted};
use super::switches::Switches;
use super::unit_traits::{self, Language, Producer, UnitTraits};
use super::units::{Die, Units, malformed};
use crate::model::raw::Export;

/// The units, with the means to look up their entries.
pub struct Index<'a> {
    pub units: &'a Units<'a>,
    /// For each unit.
    traits: Vec<UnitTraits>,
    /// For each unit, in the order in which they start.
    scopes: Vec<Vec<Scope>>,
    tables: Tables,
}

impl<'a> Index<'a> {
    /// Indexes all types, but only the functions and variables that may describe an export.
    pub fn build(units: &'a Units<'a>, wanted: &Wanted, faults: &mut Vec<String>) -> Self {
        let scans: Vec<Scan> =
            units.ids().into_par_iter().map(|id| scan::scan(units, id, wanted)).collect();
        if let Some(error) = scans.iter().find_map(|scan| scan.error) {
            faults.push(malformed(error));
        }

        let mut traits = Vec::with_capacity(scans.len());
        let mut scopes = Vec::with_capacity(scans.len());
        let mut imports = Vec::new();
        let mut tables = Tables::default();
        for scan in scans {
            traits.push(scan.traits);
            scopes.push(scan.scopes);
            imports.extend(scan.imports);
            tables.append(scan.tables);
        }
        tables.sort();
        unit_traits::share_across_imports(&mut traits, &imports);
        Self { units, traits, scopes, tables }
    }

    pub fn entry(&self, die: Die) -> Option<Entry<'a>> {
        Entry::at(self.units, die)
    }

    /// The entry and those that it completes. Empty if it cannot be read.
    pub fn chain(&self, die: Die) -> Vec<Entry<'a>> {
        self.entry(die).map(Entry::into_chain).unwrap_or_default()
    }

    /// The traits of an entry's unit.
    pub fn traits(&self, die: Die) -> UnitTraits {
        self.traits[die.unit.index()]
    }

    /// The language of an entry's unit.
    pub fn language(&self, die: Die) -> Language {
        self.traits(die).language
    }

    /// Whether an entry's unit has the definition of every type that its compiler saw one of. C++
    /// compilers leave a class to the unit that has its vtable or its constructor.
    pub fn describes_each_type(&self, die: Die) -> bool {
        let traits = self.traits(die);
        matches!(traits.language, Language::C | Language::Rust)
            && !traits.switches.leaves_out_structs
    }

    /// Whether a unit has no attributes that came with DWARF 5, since it keeps to an older version.
    pub fn lacks_dwarf_5_attributes(&self) -> bool {
        let mut units = self.units.ids().into_iter();
        units.any(|unit| {
            self.traits[unit.index()].switches.is_strict_dwarf
                && self.units[unit].inner.header.version() < 5
        })
    }

    /// The flags of each unit. A type unit names none.
    pub fn all_switches(&self) -> impl Iterator<Item = Switches> {
        self.traits.iter().map(|traits| traits.switches)
    }

    /// Whether no unit names a compiler other than gcc.
    pub fn is_all_gcc(&self) -> bool {
        self.traits.iter().all(|traits| traits.producer != Producer::Other)
    }

    /// Definitions of types that may have this unqualified name.
    pub fn types_named(&self, name: &[u8]) -> impl Iterator<Item = Die> + use<'_> {
        self.tables.types_by_name.get(NameHash::of(name))
    }

    pub fn declarations_named(&self, name: &[u8]) -> impl Iterator<Item = Die> + use<'_> {
        self.tables.declarations_by_name.get(NameHash::of(name))
    }

    /// For each unqualified name, the definitions of types that have it; and then the typedefs.
    pub fn types_by_name(&self) -> impl Iterator<Item = impl Iterator<Item = Die>> {
        self.tables.types_by_name.groups().chain(self.tables.typedefs_by_name.groups())
    }

    /// The functions and variables at the address of an export.
    pub fn symbols_at(&self, export: &Export) -> impl Iterator<Item = Die> + use<'_> {
        self.tables.symbols_by_address.get(Address::of(export))
    }

    pub fn is_at(&self, die: Die, export: &Export) -> bool {
        self.tables.symbols_by_address.contains(Address::of(export), die)
    }

    /// External functions and variables that may have this symbol name. A declaration comes after
    /// the definitions that complete it.
    pub fn symbols_named(&self, name: &str) -> impl Iterator<Item = Die> + use<'_, 'a> {
        let named = self.tables.symbols_by_name.get(NameHash::of(name.as_bytes()));
        named.flat_map(|die| self.tables.completions.get(die).chain([die]))
    }

    /// The innermost namespace or record around an entry.
    pub fn parent(&self, die: Die) -> Option<Entry<'a>> {
        let scopes = &self.scopes[die.unit.index()];
        // The last scope to start before the entry is its parent, or lies inside its parent.
        let mut scope = scopes[..scopes.partition_point(|s| s.start < die.offset)].last()?;
        while scope.end <= die.offset {
            scope = &scopes[scope.parent? as usize];
        }
        self.entry(Die { unit: die.unit, offset: scope.start })
    }
}
