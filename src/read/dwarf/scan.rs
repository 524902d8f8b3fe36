//! The walk over one unit that fills the index. It sees every entry outside function bodies, so
//! it reads as little of each as it can.

use std::hash::BuildHasher;

use gimli::{Attribute, AttributeSpecification, AttributeValue, DwTag, UnitOffset};
use gimli::{EntriesRaw, constants as dw};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::addresses::{Address, static_address};
use super::entry::{is_record, is_record_or_enum};
use super::sections::Reader;
use super::switches::Switches;
use super::table::Table;
use super::unit_traits::{Language, Producer, UnitImport, UnitTraits};
use super::units::{Die, Unit, UnitId, Units, Value};
use crate::model::Symbol;
use crate::model::raw::Export;
use crate::names::{mangling, special};

/// Scans one unit. An error ends the scan, and what came before it is kept.
pub fn scan<'a>(units: &'a Units<'a>, id: UnitId, wanted: &Wanted) -> Scan {
    let mut scanner = Scanner { units, unit: &units[id], id, wanted, scan: Scan::default() };
    scanner.scan.error = scanner.run().err();
    scanner.scan
}

/// What was found in one unit.
#[derive(Default)]
pub struct Scan {
    pub traits: UnitTraits,
    pub scopes: Vec<Scope>,
    pub imports: Vec<UnitImport>,
    pub tables: Tables,
    pub error: Option<gimli::Error>,
}

/// The ways to look up an entry.
#[derive(Default)]
pub struct Tables {
    /// Definitions, by their unqualified name.
    pub types_by_name: Table<NameHash>,
    /// The types that units in other languages than C only declare, by their unqualified name.
    pub declarations_by_name: Table<NameHash>,
    /// Empty unless `Wanted` asks for them.
    pub typedefs_by_name: Table<NameHash>,
    pub symbols_by_address: Table<Address>,
    pub symbols_by_name: Table<NameHash>,
    /// Definitions without an address, by the declaration that they complete.
    pub completions: Table<Die>,
}

impl Tables {
    pub fn append(&mut self, other: Self) {
        self.types_by_name.append(other.types_by_name);
        self.declarations_by_name.append(other.declarations_by_name);
        self.typedefs_by_name.append(other.typedefs_by_name);
        self.symbols_by_address.append(other.symbols_by_address);
        self.symbols_by_name.append(other.symbols_by_name);
        self.completions.append(other.completions);
    }

    pub fn sort(&mut self) {
        self.types_by_name.sort();
        self.declarations_by_name.sort();
        self.typedefs_by_name.sort();
        self.symbols_by_address.sort();
        self.symbols_by_name.sort();
        self.completions.sort();
    }
}

/// The offsets that a namespace or record spans. DWARF has no link from an entry to its parent.
pub struct Scope {
    pub start: u32,
    pub end: u32,
    /// An index into the scopes of the same unit.
    pub parent: Option<u32>,
}

/// The addresses and names of the exports. Other functions and variables are not indexed.
pub struct Wanted {
    addresses: FxHashSet<Address>,
    names: FxHashSet<NameHash>,
    /// A static variable of a function is exported.
    has_static_locals: bool,
    typedefs: bool,
}

impl Wanted {
    pub fn of(exports: &[Export], typedefs: bool) -> Self {
        Self {
            addresses: exports.iter().map(Address::of).collect(),
            names: exports.iter().map(|e| NameHash::of(e.symbol.name.as_bytes())).collect(),
            has_static_locals: exports.iter().any(|export| is_static_local(&export.symbol)),
            typedefs,
        }
    }
}

/// Constants, and what leaks from the standard library, never get a type.
fn is_static_local(symbol: &Symbol) -> bool {
    special::is_in_function(&symbol.name)
        && symbol.is_data()
        && symbol.writable != Some(false)
        && !mangling::is_standard(&symbol.name)
}

/// Stands for a name in the index. Two names may collide, so whoever looks one up compares it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameHash(u64);

impl NameHash {
    pub fn of(name: &[u8]) -> Self {
        Self(FxBuildHasher.hash_one(name))
    }
}

struct Scanner<'w, 'a> {
    units: &'a Units<'a>,
    unit: &'a Unit<'a>,
    id: UnitId,
    wanted: &'w Wanted,
    scan: Scan,
}

/// An entry whose children are being walked.
#[derive(Clone, Copy)]
struct Ancestor {
    tag: DwTag,
    /// Its index in `Scan::scopes`, if it is a namespace or record.
    scope: Option<u32>,
}

/// The attributes of a type, function or variable that the scan looks at.
#[derive(Default)]
struct KeyAttributes<'a> {
    name: Option<Value<'a>>,
    linkage_name: Option<Value<'a>>,
    /// `DW_AT_low_pc`, `DW_AT_ranges` or `DW_AT_location`.
    place: Option<Attribute<Reader<'a>>>,
    specification: Option<Value<'a>>,
    sibling: Option<usize>,
    is_declaration: bool,
    is_external: bool,
}

impl<'a> Scanner<'_, 'a> {
    fn run(&mut self) -> gimli::Result<()> {
        let mut raw = self.unit.inner.entries_raw(None)?;
        let mut ancestors: Vec<Ancestor> = Vec::new();
        while !raw.is_empty() {
            let die = Die { unit: self.id, offset: raw.next_offset().0 as u32 };
            // A null entry ends a list of children (2.3).
            let Some(abbreviation) = raw.read_abbreviation()? else {
                if let Some(Ancestor { scope: Some(scope), .. }) = ancestors.pop() {
                    self.scan.scopes[scope as usize].end = die.offset;
                }
                continue;
            };
            let tag = abbreviation.tag();
            let specifications = abbreviation.attributes();
            let parent = ancestors.last().copied();
            match tag {
                dw::DW_TAG_subprogram | dw::DW_TAG_variable | dw::DW_TAG_common_block => {
                    let attributes = self.read_key_attributes(&mut raw, specifications)?;
                    self.note_symbol(die, &attributes, parent);
                    if !abbreviation.has_children() {
                        continue;
                    }
                    if tag == dw::DW_TAG_subprogram && self.may_have_exports_in_bodies() {
                        self.scan_body(&mut raw)?;
                    } else {
                        self.skip_children(&mut raw, die, attributes.sibling)?;
                    }
                    continue;
                }
                _ if is_record_or_enum(tag) => {
                    let attributes = self.read_key_attributes(&mut raw, specifications)?;
                    self.note_type(die, &attributes);
                }
                _ if parent.is_none() || tag == dw::DW_TAG_imported_unit => {
                    self.read_unit_attributes(&mut raw, specifications)?;
                }
                dw::DW_TAG_typedef if self.wanted.typedefs => {
                    let attributes = self.read_key_attributes(&mut raw, specifications)?;
                    if let Some(name) = attributes.name.and_then(|name| self.unit.string(name)) {
                        self.scan.tables.typedefs_by_name.insert(NameHash::of(name), die);
                    }
                }
                dw::DW_TAG_base_type | dw::DW_TAG_pointer_type | dw::DW_TAG_typedef => {
                    self.scan.traits.has_types = true;
                    raw.skip_attributes(specifications)?;
                }
                _ => raw.skip_attributes(specifications)?,
            }
            if abbreviation.has_children() {
                ancestors.push(self.enter(die, tag, parent));
            }
        }
        Ok(())
    }

    /// Starts a scope, if the entry is one.
    fn enter(&mut self, die: Die, tag: DwTag, parent: Option<Ancestor>) -> Ancestor {
        if !is_record(tag) && tag != dw::DW_TAG_namespace {
            return Ancestor { tag, scope: None };
        }
        let scope = self.scan.scopes.len() as u32;
        let parent = parent.and_then(|parent| parent.scope);
        self.scan.scopes.push(Scope { start: die.offset, end: u32::MAX, parent });
        Ancestor { tag, scope: Some(scope) }
    }

    fn read_key_attributes(
        &mut self,
        raw: &mut EntriesRaw<'a, Reader<'a>>,
        specifications: &[AttributeSpecification],
    ) -> gimli::Result<KeyAttributes<'a>> {
        let mut found = KeyAttributes::default();
        for specification in specifications {
            let attribute = raw.read_attribute_inline(*specification)?;
            match attribute.name() {
                dw::DW_AT_name => found.name = Some(attribute.raw_value()),
                dw::DW_AT_linkage_name | dw::DW_AT_MIPS_linkage_name => {
                    found.linkage_name = Some(attribute.raw_value());
                }
                dw::DW_AT_low_pc | dw::DW_AT_ranges | dw::DW_AT_location => {
                    found.place = Some(attribute);
                }
                dw::DW_AT_specification => found.specification = Some(attribute.raw_value()),
                dw::DW_AT_sibling => {
                    if let AttributeValue::UnitRef(offset) = attribute.raw_value() {
                        found.sibling = Some(offset.0);
                    }
                }
                dw::DW_AT_declaration => found.is_declaration = true,
                dw::DW_AT_external => {
                    found.is_external = true;
                    // With line tables only, clang does not say this of a function.
                    let traits = &mut self.scan.traits;
                    traits.has_types |=
                        traits.producer == Producer::Other && traits.language == Language::Cxx;
                }
                dw::DW_AT_type | dw::DW_AT_prototyped => self.scan.traits.has_types = true,
                _ => {}
            }
        }
        Ok(found)
    }

    /// Reads the root entry of the unit, or an entry that imports another unit.
    fn read_unit_attributes(
        &mut self,
        raw: &mut EntriesRaw<'a, Reader<'a>>,
        specifications: &[AttributeSpecification],
    ) -> gimli::Result<()> {
        for specification in specifications {
            let attribute = raw.read_attribute(*specification)?;
            let value = attribute.value();
            if let AttributeValue::Language(code) = value {
                self.scan.traits.language = Language::from_code(code);
            } else if attribute.name() == dw::DW_AT_producer {
                let name = self.unit.string(value).unwrap_or_default();
                self.scan.traits.producer = Producer::from_name(name);
                self.scan.traits.switches = Switches::parse(&String::from_utf8_lossy(name));
                self.scan.traits.has_types |= self.scan.traits.switches.asks_for_types;
            } else if attribute.name() == dw::DW_AT_import
                && let Some(root) = self.units.resolve(self.id, value)
            {
                self.scan.imports.push(UnitImport { importer: self.id, imported: root.unit });
            }
        }
        Ok(())
    }

    fn may_have_exports_in_bodies(&self) -> bool {
        match self.scan.traits.language {
            Language::Fortran => true,
            Language::Cxx => self.wanted.has_static_locals,
            _ => false,
        }
    }

    /// Looks among a function's children for `COMMON` blocks and static variables.
    fn scan_body(&mut self, raw: &mut EntriesRaw<'a, Reader<'a>>) -> gimli::Result<()> {
        let depth = raw.next_depth();
        while raw.next_depth() >= depth && !raw.is_empty() {
            let die = Die { unit: self.id, offset: raw.next_offset().0 as u32 };
            let Some(abbreviation) = raw.read_abbreviation()? else { continue };
            if abbreviation.tag() == dw::DW_TAG_common_block {
                let attributes = self.read_key_attributes(raw, abbreviation.attributes())?;
                self.note_symbol(die, &attributes, None);
            } else if abbreviation.tag() == dw::DW_TAG_variable && self.wanted.has_static_locals {
                let attributes = self.read_key_attributes(raw, abbreviation.attributes())?;
                if let Some(place) = &attributes.place {
                    self.note_place(die, place);
                }
            } else {
                raw.skip_attributes(abbreviation.attributes())?;
            }
        }
        Ok(())
    }

    /// Function bodies are most of the debug info, and seldom hold what an export needs.
    fn skip_children(
        &self,
        raw: &mut EntriesRaw<'a, Reader<'a>>,
        parent: Die,
        sibling: Option<usize>,
    ) -> gimli::Result<()> {
        if let Some(sibling) = sibling
            && sibling > parent.offset as usize
        {
            *raw = self.unit.inner.entries_raw(Some(UnitOffset(sibling)))?;
            return Ok(());
        }
        let depth = raw.next_depth();
        while raw.next_depth() >= depth && !raw.is_empty() {
            if let Some(abbreviation) = raw.read_abbreviation()? {
                raw.skip_attributes(abbreviation.attributes())?;
            }
        }
        Ok(())
    }

    fn note_type(&mut self, die: Die, attributes: &KeyAttributes<'a>) {
        self.scan.traits.has_types = true;
        let Some(name) = attributes.name else { return };
        let tables = &mut self.scan.tables;
        let table = if !attributes.is_declaration {
            &mut tables.types_by_name
        } else if self.scan.traits.language != Language::C {
            &mut tables.declarations_by_name
        } else {
            return;
        };
        table.insert(NameHash::of(self.unit.string(name).unwrap_or_default()), die);
    }

    fn note_symbol(&mut self, die: Die, attributes: &KeyAttributes<'a>, parent: Option<Ancestor>) {
        let is_at_export = match &attributes.place {
            Some(place) => self.note_place(die, place),
            None => false,
        };
        if let Some(name) = self.symbol_name(attributes, parent) {
            let name = NameHash::of(name);
            if self.wanted.names.contains(&name) {
                self.scan.tables.symbols_by_name.insert(name, die);
            }
        } else if !is_at_export
            && let Some(specification) = attributes.specification
            && let Some(declaration) = self.units.resolve(self.id, specification)
        {
            self.scan.tables.completions.insert(declaration, die);
        }
    }

    /// Without a linkage name, the plain name is the symbol's, but not for a member of a class.
    fn symbol_name(
        &self,
        attributes: &KeyAttributes<'a>,
        parent: Option<Ancestor>,
    ) -> Option<&'a [u8]> {
        if let Some(linkage_name) = attributes.linkage_name {
            return self.unit.string(linkage_name);
        }
        if !attributes.is_external || parent.is_some_and(|parent| is_record(parent.tag)) {
            return None;
        }
        self.unit.string(attributes.name?)
    }

    /// Notes where a variable lies or a function may start. Returns whether an export is there.
    fn note_place(&mut self, die: Die, place: &Attribute<Reader<'a>>) -> bool {
        let Unit { dwarf, inner, .. } = self.unit;
        match place.name() {
            dw::DW_AT_low_pc => {
                let Ok(Some(start)) = dwarf.attr_address(inner, place.value()) else {
                    return false;
                };
                self.note_address(die, Address::Memory(start))
            }
            // A function that was split into hot and cold parts has several ranges, and its entry
            // need not be the lowest.
            dw::DW_AT_ranges => {
                let Ok(Some(mut ranges)) = dwarf.attr_ranges(inner, place.value()) else {
                    return false;
                };
                let mut is_at_export = false;
                while let Ok(Some(range)) = ranges.next() {
                    is_at_export |= self.note_address(die, Address::Memory(range.begin));
                }
                is_at_export
            }
            _ => match static_address(self.unit, place.raw_value()) {
                Some(address) => self.note_address(die, address),
                None => false,
            },
        }
    }

    /// Returns whether an export is at the address.
    fn note_address(&mut self, die: Die, address: Address) -> bool {
        // Linkers write zero for what they discarded.
        if address == Address::Memory(0) || !self.wanted.addresses.contains(&address) {
            return false;
        }
        self.scan.tables.symbols_by_address.insert(address, die);
        true
    }
}
