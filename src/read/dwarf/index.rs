//! One pass over every unit, in parallel, that notes where things are without building them.

use std::hash::BuildHasher;

use gimli::{AttributeValue, DwTag, EntriesRaw, Operation, UnitOffset, constants as dw};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::entry::is_record;
use super::sections::Reader;
use super::units::{Die, Unit, Units, Value, malformed};
use crate::model::{Kind, Symbol};
use crate::read::noise::Placement;

pub struct Index<'a> {
    pub units: &'a Units<'a>,
    traits: Vec<Traits>,
    scopes: Vec<Vec<Scope>>,
    /// These four are sorted, and so in the order of the units, whatever the threads did.
    types_by_name: Vec<(u64, Die)>,
    by_address: Vec<(Address, Die)>,
    by_name: Vec<(u64, Die)>,
    /// Definitions without an address, by the declaration that they complete.
    completions: Vec<(Die, Die)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    Memory(u64),
    ThreadLocal(u64),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Unstated,
    C,
    Cxx,
    Rust,
    Assembly,
    Other,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    pub language: Language,
    /// A unit built with `-g1` describes every function as if it were `void f()`.
    pub has_types: bool,
    pub is_clang: bool,
}

/// A namespace or record. gimli has no links from an entry to its parent.
#[derive(Clone, Copy)]
struct Scope {
    start: u32,
    end: u32,
    parent: Option<u32>,
}

struct Exports {
    addresses: FxHashSet<Address>,
    names: FxHashSet<u64>,
}

#[derive(Default)]
struct Scan {
    traits: Traits,
    scopes: Vec<Scope>,
    imports: Vec<u32>,
    types_by_name: Vec<(u64, Die)>,
    by_address: Vec<(Address, Die)>,
    by_name: Vec<(u64, Die)>,
    completions: Vec<(Die, Die)>,
    fault: Option<gimli::Error>,
}

fn hash(name: &[u8]) -> u64 {
    FxBuildHasher.hash_one(name)
}

pub fn address_of(symbol: &Symbol, placement: &Placement) -> Address {
    match symbol.kind {
        Some(Kind::Tls) => Address::ThreadLocal(placement.address),
        _ => Address::Memory(placement.address),
    }
}

impl<'a> Index<'a> {
    pub fn build(
        units: &'a Units<'a>,
        symbols: &[Symbol],
        placements: &[Placement],
        faults: &mut Vec<String>,
    ) -> Self {
        let exports = Exports {
            addresses: symbols.iter().zip(placements).map(|(s, p)| address_of(s, p)).collect(),
            names: symbols.iter().map(|symbol| hash(symbol.name.as_bytes())).collect(),
        };
        let scan_unit = |index: usize| {
            let unit = &units.all[index];
            let mut scanner = Scanner {
                units,
                unit,
                index: index as u32,
                exports: &exports,
                scan: Scan::default(),
            };
            scanner.scan.fault = scanner.run().err();
            scanner.scan
        };
        let mut scans: Vec<Scan> = (0..units.all.len()).into_par_iter().map(scan_unit).collect();
        faults.extend(scans.iter().find_map(|scan| scan.fault).map(malformed));
        share_traits_with_imports(&mut scans);

        fn merged<T: Ord + Send>(scans: &mut [Scan], part: fn(&mut Scan) -> &mut Vec<T>) -> Vec<T> {
            let mut all: Vec<T> = scans.iter_mut().flat_map(|s| std::mem::take(part(s))).collect();
            all.par_sort_unstable();
            all
        }
        Self {
            units,
            types_by_name: merged(&mut scans, |scan| &mut scan.types_by_name),
            by_address: merged(&mut scans, |scan| &mut scan.by_address),
            by_name: merged(&mut scans, |scan| &mut scan.by_name),
            completions: merged(&mut scans, |scan| &mut scan.completions),
            traits: scans.iter().map(|scan| scan.traits).collect(),
            scopes: scans.into_iter().map(|scan| scan.scopes).collect(),
        }
    }

    pub fn traits(&self, die: Die) -> Traits {
        self.traits[die.unit as usize]
    }

    pub fn is_all_gcc(&self) -> bool {
        self.traits.iter().all(|traits| !traits.is_clang && traits.language != Language::Rust)
    }

    /// Definitions of types that may have this unqualified name.
    pub fn types_named(&self, name: &[u8]) -> impl Iterator<Item = Die> + use<'_> {
        lookup(&self.types_by_name, hash(name))
    }

    pub fn at_address(&self, address: Address) -> impl Iterator<Item = Die> + use<'_> {
        lookup(&self.by_address, address)
    }

    /// External functions and variables that may have this symbol name.
    pub fn symbols_named(&self, name: &str) -> impl Iterator<Item = Die> + use<'_, 'a> {
        let named = lookup(&self.by_name, hash(name.as_bytes()));
        named.flat_map(|die| lookup(&self.completions, die).chain([die]))
    }

    /// The innermost namespace or record around an entry.
    pub fn parent(&self, die: Die) -> Option<Die> {
        let scopes = &self.scopes[die.unit as usize];
        let mut scope = scopes[scopes.partition_point(|s| s.start < die.offset).checked_sub(1)?];
        while scope.end <= die.offset {
            scope = scopes[scope.parent? as usize];
        }
        Some(Die { offset: scope.start, ..die })
    }
}

fn lookup<K: Ord + Copy>(sorted: &[(K, Die)], key: K) -> impl Iterator<Item = Die> + use<'_, K> {
    let start = sorted.partition_point(|(other, _)| *other < key);
    sorted[start..].iter().take_while(move |(other, _)| *other == key).map(|(_, die)| *die)
}

/// dwz moves what units have in common into partial units, which state no language, and which
/// may take all of a unit's types with them.
fn share_traits_with_imports(scans: &mut [Scan]) {
    let mut importers: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (unit, scan) in scans.iter().enumerate() {
        scan.imports.iter().for_each(|&import| importers.entry(import).or_default().push(unit));
    }
    let mut pending: Vec<usize> = (0..scans.len()).filter(|&u| scans[u].traits.has_types).collect();
    while let Some(unit) = pending.pop() {
        for &importer in importers.get(&(unit as u32)).into_iter().flatten() {
            if !std::mem::replace(&mut scans[importer].traits.has_types, true) {
                pending.push(importer);
            }
        }
    }
    let is_stated = |scan: &Scan| scan.traits.language != Language::Unstated;
    pending.extend((0..scans.len()).filter(|&unit| is_stated(&scans[unit])));
    while let Some(unit) = pending.pop() {
        for import in std::mem::take(&mut scans[unit].imports) {
            let import = import as usize;
            if !is_stated(&scans[import]) {
                let has_types = scans[import].traits.has_types || scans[unit].traits.has_types;
                scans[import].traits = Traits { has_types, ..scans[unit].traits };
                pending.push(import);
            }
        }
    }
}

struct Scanner<'s, 'a> {
    units: &'a Units<'a>,
    unit: &'a Unit<'a>,
    index: u32,
    exports: &'s Exports,
    scan: Scan,
}

/// The attributes that the scan looks at.
#[derive(Default)]
struct Glance<'a> {
    name: Option<Value<'a>>,
    linkage_name: Option<Value<'a>>,
    place: Option<gimli::Attribute<Reader<'a>>>,
    specification: Option<Value<'a>>,
    sibling: Option<usize>,
    is_declaration: bool,
    is_external: bool,
}

impl<'a> Scanner<'_, 'a> {
    fn run(&mut self) -> gimli::Result<()> {
        let mut raw = self.unit.inner.entries_raw(None)?;
        // The scopes that are open, each with whether it is a record.
        let mut open: Vec<Option<(u32, bool)>> = Vec::new();
        while !raw.is_empty() {
            let die = Die { unit: self.index, offset: raw.next_offset().0 as u32 };
            let Some(abbreviation) = raw.read_abbreviation()? else {
                if let Some(Some((scope, _))) = open.pop() {
                    self.scan.scopes[scope as usize].end = die.offset;
                }
                continue;
            };
            let (tag, attributes) = (abbreviation.tag(), abbreviation.attributes());
            let enclosing = open.last().copied().flatten();
            match tag {
                dw::DW_TAG_subprogram | dw::DW_TAG_variable => {
                    let glance = self.glance(&mut raw, attributes)?;
                    self.note_symbol(
                        die,
                        tag,
                        &glance,
                        enclosing.is_some_and(|(_, record)| record),
                    );
                    if abbreviation.has_children() {
                        self.skip_children(&mut raw, die, glance.sibling)?;
                    }
                    continue;
                }
                _ if is_record(tag) || tag == dw::DW_TAG_enumeration_type => {
                    let glance = self.glance(&mut raw, attributes)?;
                    self.scan.traits.has_types = true;
                    if let Some(name) = glance.name.filter(|_| !glance.is_declaration) {
                        let name = self.unit.string(name).unwrap_or_default();
                        self.scan.types_by_name.push((hash(name), die));
                    }
                }
                dw::DW_TAG_imported_unit => self.note_unit(&mut raw, attributes)?,
                _ if open.is_empty() => self.note_unit(&mut raw, attributes)?,
                dw::DW_TAG_base_type | dw::DW_TAG_pointer_type | dw::DW_TAG_typedef => {
                    self.scan.traits.has_types = true;
                    raw.skip_attributes(attributes)?;
                }
                _ => raw.skip_attributes(attributes)?,
            }
            if abbreviation.has_children() {
                let is_scope = is_record(tag) || tag == dw::DW_TAG_namespace;
                open.push(is_scope.then(|| {
                    let parent = enclosing.map(|(scope, _)| scope);
                    self.scan.scopes.push(Scope { start: die.offset, end: u32::MAX, parent });
                    (self.scan.scopes.len() as u32 - 1, is_record(tag))
                }));
            }
        }
        Ok(())
    }

    fn glance(
        &mut self,
        raw: &mut EntriesRaw<'a, Reader<'a>>,
        attributes: &[gimli::AttributeSpecification],
    ) -> gimli::Result<Glance<'a>> {
        let mut glance = Glance::default();
        for specification in attributes {
            let attribute = raw.read_attribute_inline(*specification)?;
            match attribute.name() {
                dw::DW_AT_name => glance.name = Some(attribute.raw_value()),
                dw::DW_AT_linkage_name | dw::DW_AT_MIPS_linkage_name => {
                    glance.linkage_name = Some(attribute.raw_value());
                }
                dw::DW_AT_low_pc | dw::DW_AT_ranges | dw::DW_AT_location => {
                    glance.place = Some(attribute);
                }
                dw::DW_AT_specification => glance.specification = Some(attribute.raw_value()),
                dw::DW_AT_sibling => {
                    if let AttributeValue::UnitRef(offset) = attribute.raw_value() {
                        glance.sibling = Some(offset.0);
                    }
                }
                dw::DW_AT_declaration => glance.is_declaration = true,
                dw::DW_AT_external => glance.is_external = true,
                dw::DW_AT_type | dw::DW_AT_prototyped => self.scan.traits.has_types = true,
                _ => {}
            }
        }
        Ok(glance)
    }

    /// Function bodies are most of the debug info, and hold nothing that an export needs.
    fn skip_children(
        &self,
        raw: &mut EntriesRaw<'a, Reader<'a>>,
        parent: Die,
        sibling: Option<usize>,
    ) -> gimli::Result<()> {
        if let Some(sibling) = sibling.filter(|&sibling| sibling > parent.offset as usize) {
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

    fn note_unit(
        &mut self,
        raw: &mut EntriesRaw<'a, Reader<'a>>,
        attributes: &[gimli::AttributeSpecification],
    ) -> gimli::Result<()> {
        for specification in attributes {
            let attribute = raw.read_attribute(*specification)?;
            match (attribute.name(), attribute.value()) {
                (_, AttributeValue::Language(code)) => self.scan.traits.language = language(code),
                (dw::DW_AT_producer, value) => {
                    let producer = self.unit.string(value).unwrap_or_default();
                    self.scan.traits.is_clang = !producer.starts_with(b"GNU");
                }
                (dw::DW_AT_import, value) => {
                    self.scan.imports.extend(self.units.resolve(self.index, value).map(|d| d.unit));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn note_symbol(&mut self, die: Die, tag: DwTag, glance: &Glance<'a>, in_record: bool) {
        let mut is_placed = false;
        for address in
            glance.place.as_ref().map(|place| self.addresses(place)).into_iter().flatten()
        {
            if self.exports.addresses.contains(&address) && address != Address::Memory(0) {
                self.scan.by_address.push((address, die));
                is_placed = true;
            }
        }
        // Which callers declare a function depends on optimisation, so only classes' count.
        if glance.is_declaration && !(in_record && tag == dw::DW_TAG_subprogram) {
            return;
        }
        let plain_name = glance.name.filter(|_| glance.is_external && !in_record);
        let name = glance.linkage_name.or(plain_name).and_then(|name| self.unit.string(name));
        match name.map(hash) {
            Some(name) if self.exports.names.contains(&name) => self.scan.by_name.push((name, die)),
            None if !is_placed => {
                let declaration =
                    glance.specification.and_then(|s| self.units.resolve(self.index, s));
                self.scan.completions.extend(declaration.map(|declaration| (declaration, die)));
            }
            _ => {}
        }
    }

    /// Where a variable lies or a function may start. A function that was split into hot and
    /// cold parts has several ranges, and its entry need not be the lowest.
    fn addresses(
        &self,
        place: &gimli::Attribute<Reader<'a>>,
    ) -> impl Iterator<Item = Address> + use<'a> {
        let Unit { dwarf, inner, .. } = self.unit;
        let (single, mut ranges) = match place.name() {
            dw::DW_AT_low_pc => {
                (dwarf.attr_address(inner, place.value()).ok().flatten().map(Address::Memory), None)
            }
            dw::DW_AT_ranges => (None, dwarf.attr_ranges(inner, place.value()).ok().flatten()),
            _ => (place.exprloc_value().and_then(|location| self.evaluate(location)), None),
        };
        let starts = std::iter::from_fn(move || ranges.as_mut()?.next().ok()?);
        single.into_iter().chain(starts.map(|range| Address::Memory(range.begin)))
    }

    fn evaluate(&self, location: gimli::Expression<Reader<'a>>) -> Option<Address> {
        let Unit { dwarf, inner, .. } = self.unit;
        let mut operations = location.operations(inner.encoding());
        let value = match operations.next().ok()?? {
            Operation::Address { address: value } | Operation::UnsignedConstant { value } => value,
            Operation::AddressIndex { index } | Operation::ConstantIndex { index } => {
                dwarf.address(inner, index).ok()?
            }
            _ => return None,
        };
        match operations.next().ok()? {
            None => Some(Address::Memory(value)),
            Some(Operation::TLS) => Some(Address::ThreadLocal(value)),
            // clang merges neighbouring globals on some machines.
            Some(Operation::PlusConstant { value: more }) => {
                Some(Address::Memory(value.wrapping_add(more)))
            }
            Some(_) => None,
        }
    }
}

fn language(code: gimli::DwLang) -> Language {
    match code.static_string().unwrap_or_default().trim_start_matches("DW_LANG_") {
        name if name.contains("plus_plus") => Language::Cxx,
        "C" | "C89" | "C99" | "C11" | "C17" | "C23" | "ObjC" => Language::C,
        "Rust" => Language::Rust,
        "Mips_Assembler" | "Assembly" => Language::Assembly,
        _ => Language::Other,
    }
}
