//! The walk over one unit that fills the index.

use gimli::{AttributeValue, EntriesRaw, Operation, UnitOffset, constants as dw};

use super::entry::is_record;
use super::index::{Address, Exports, Language, Scan, Scope, hash};
use super::sections::Reader;
use super::units::{Die, Unit, Units, Value};

pub fn scan<'a>(units: &'a Units<'a>, index: usize, exports: &Exports) -> Scan {
    let mut scanner = Scanner {
        units,
        unit: &units.all[index],
        index: index as u32,
        exports,
        scan: Scan::default(),
    };
    scanner.scan.fault = scanner.run().err();
    scanner.scan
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
                    self.note_symbol(die, &glance, enclosing.is_some_and(|(_, record)| record));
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
                    self.scan.traits.is_gcc = Some(producer.starts_with(b"GNU"));
                }
                (dw::DW_AT_import, value) => {
                    self.scan.imports.extend(self.units.resolve(self.index, value).map(|d| d.unit));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn note_symbol(&mut self, die: Die, glance: &Glance<'a>, in_record: bool) {
        let mut is_placed = false;
        for address in
            glance.place.as_ref().map(|place| self.addresses(place)).into_iter().flatten()
        {
            if self.exports.addresses.contains(&address) && address != Address::Memory(0) {
                self.scan.by_address.push((address, die));
                is_placed = true;
            }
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
