//! One debugging information entry, with the attributes that bear on types read in one pass.

use std::borrow::Cow;

use gimli::{AttributeValue, DwTag, EntriesRaw, UnitOffset, constants as dw};

use super::sections::Reader;
use super::units::{Die, Units, Value};
use crate::limits;

#[derive(Clone)]
pub struct Entry<'a> {
    pub die: Die,
    pub tag: DwTag,
    /// Where its children start, if it has any.
    children: Option<u32>,
    sibling: Option<u32>,
    name: Option<Value<'a>>,
    linkage_name: Option<Value<'a>>,
    pub ty: Option<Die>,
    /// It has a type attribute that leads nowhere.
    pub dangling: bool,
    /// Its `abstract_origin` or `specification`.
    pub origin: Option<Die>,
    /// The definition in a type unit, for which this is a stand-in.
    pub signature: Option<Die>,
    pub containing_type: Option<Die>,
    pub file: Option<u64>,
    pub line: Option<u64>,
    pub byte_size: Option<u64>,
    pub bit_size: Option<u64>,
    pub bit_offset: Option<i64>,
    pub data_bit_offset: Option<u64>,
    /// In bytes; a virtual base has an expression in its place.
    pub member_offset: Option<u64>,
    pub alignment: Option<u64>,
    pub encoding: Option<u64>,
    pub constant: Option<Value<'a>>,
    pub count: Option<u64>,
    pub lower_bound: Option<u64>,
    pub upper_bound: Option<u64>,
    pub slot: Option<u64>,
    pub convention: Option<u64>,
    pub accessibility: Option<u64>,
    pub is_declaration: bool,
    pub is_external: bool,
    pub is_artificial: bool,
    pub is_prototyped: bool,
    pub is_virtual: bool,
    pub is_vector: bool,
    pub is_deleted: bool,
    pub is_defaulted_in_class: bool,
}

impl<'a> Units<'a> {
    pub fn entry(&self, die: Die) -> Option<Entry<'a>> {
        let unit = &self.of(die).inner;
        let mut raw = unit.entries_raw(Some(UnitOffset(die.offset as usize))).ok()?;
        let abbreviation = raw.read_abbreviation().ok()??;
        self.read_entry(die, abbreviation, &mut raw)
    }

    /// The entry, followed by the ones that it completes: its abstract instance and declaration.
    pub fn chain(&self, die: Die) -> Vec<Entry<'a>> {
        std::iter::successors(self.entry(die), |entry| self.entry(entry.origin?)).take(8).collect()
    }

    /// The children whose tag is wanted.
    pub fn children(&self, parent: &Entry<'a>, wanted: impl Fn(DwTag) -> bool) -> Vec<Entry<'a>> {
        let mut found = Vec::new();
        // The index has read every entry already, and reported any fault.
        let _ = self.collect_children(parent, wanted, &mut found);
        found
    }

    fn collect_children(
        &self,
        parent: &Entry<'a>,
        wanted: impl Fn(DwTag) -> bool,
        found: &mut Vec<Entry<'a>>,
    ) -> Option<()> {
        let unit = &self.of(parent.die).inner;
        let from = |offset: u32| unit.entries_raw(Some(UnitOffset(offset as usize))).ok();
        let mut raw = from(parent.children?)?;
        while raw.next_depth() >= 0 && !raw.is_empty() {
            let (offset, depth) = (raw.next_offset().0 as u32, raw.next_depth());
            let Some(abbreviation) = raw.read_abbreviation().ok()? else { continue };
            if depth > 0 || !wanted(abbreviation.tag()) {
                raw.skip_attributes(abbreviation.attributes()).ok()?;
                continue;
            }
            let entry = self.read_entry(Die { offset, ..parent.die }, abbreviation, &mut raw)?;
            if let Some(sibling) = entry.sibling.filter(|&sibling| sibling > offset) {
                raw = from(sibling)?;
            }
            found.push(entry);
        }
        Some(())
    }

    fn read_entry(
        &self,
        die: Die,
        abbreviation: &gimli::Abbreviation,
        raw: &mut EntriesRaw<Reader<'a>>,
    ) -> Option<Entry<'a>> {
        let mut entry = Entry::new(die, abbreviation.tag());
        for specification in abbreviation.attributes() {
            let attribute = raw.read_attribute(*specification).ok()?;
            let value = attribute.raw_value();
            let reference = || self.resolve(die.unit, value);
            let flag = || !matches!(value, AttributeValue::Flag(false));
            match attribute.name() {
                dw::DW_AT_name => entry.name = Some(value),
                dw::DW_AT_linkage_name | dw::DW_AT_MIPS_linkage_name => {
                    entry.linkage_name = Some(value);
                }
                dw::DW_AT_type => {
                    entry.ty = reference();
                    entry.dangling = entry.ty.is_none();
                }
                dw::DW_AT_sibling => entry.sibling = reference().map(|die| die.offset),
                dw::DW_AT_abstract_origin | dw::DW_AT_specification => entry.origin = reference(),
                dw::DW_AT_signature => entry.signature = reference(),
                dw::DW_AT_containing_type => entry.containing_type = reference(),
                dw::DW_AT_decl_file => entry.file = value.udata_value(),
                dw::DW_AT_decl_line => entry.line = value.udata_value(),
                dw::DW_AT_byte_size => entry.byte_size = value.udata_value(),
                dw::DW_AT_bit_size => entry.bit_size = value.udata_value(),
                dw::DW_AT_bit_offset => entry.bit_offset = signed(value),
                dw::DW_AT_data_bit_offset => entry.data_bit_offset = value.udata_value(),
                dw::DW_AT_data_member_location => entry.member_offset = operand(value),
                dw::DW_AT_vtable_elem_location => entry.slot = operand(value),
                dw::DW_AT_alignment => entry.alignment = value.udata_value(),
                dw::DW_AT_encoding => entry.encoding = value.udata_value(),
                dw::DW_AT_const_value | dw::DW_AT_discr_value => entry.constant = Some(value),
                dw::DW_AT_count => entry.count = value.udata_value(),
                dw::DW_AT_lower_bound => entry.lower_bound = signed(value).map(|n| n as u64),
                dw::DW_AT_upper_bound => entry.upper_bound = signed(value).map(|n| n as u64),
                dw::DW_AT_calling_convention => entry.convention = value.udata_value(),
                dw::DW_AT_accessibility => entry.accessibility = value.udata_value(),
                dw::DW_AT_declaration => entry.is_declaration = flag(),
                dw::DW_AT_external => entry.is_external = flag(),
                dw::DW_AT_artificial => entry.is_artificial = flag(),
                dw::DW_AT_prototyped => entry.is_prototyped = flag(),
                dw::DW_AT_virtuality => entry.is_virtual = value.udata_value() != Some(0),
                dw::DW_AT_GNU_vector => entry.is_vector = flag(),
                dw::DW_AT_deleted => entry.is_deleted = flag(),
                dw::DW_AT_defaulted => entry.is_defaulted_in_class = value.udata_value() == Some(1),
                _ => {}
            }
        }
        entry.children = abbreviation.has_children().then(|| raw.next_offset().0 as u32);
        Some(entry)
    }

    pub fn name_bytes(&self, entry: &Entry<'a>) -> Option<&'a [u8]> {
        self.of(entry.die).string(entry.name?).filter(|name| !name.is_empty())
    }

    pub fn name(&self, entry: &Entry<'a>) -> Option<Cow<'a, str>> {
        let name = self.name_bytes(entry)?;
        let name = &name[..name.len().min(limits::DEMANGLED_BYTES)];
        Some(
            std::str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name), Cow::Borrowed),
        )
    }

    /// The name of the symbol that a chain of entries describes.
    pub fn symbol_name(&self, chain: &[Entry<'a>]) -> Option<&'a [u8]> {
        let linkage = chain.iter().find_map(|entry| self.of(entry.die).string(entry.linkage_name?));
        linkage.or_else(|| chain.iter().find_map(|entry| self.name_bytes(entry)))
    }

    /// The entry behind typedefs, qualifiers and type-unit stand-ins.
    pub fn peeled(&self, die: Option<Die>) -> Option<Entry<'a>> {
        let mut entry = self.entry(die?)?;
        for _ in 0..limits::TYPE_DEPTH {
            match entry.signature {
                Some(definition) => entry = self.entry(definition)?,
                None if is_transparent(entry.tag) => entry = self.entry(entry.ty?)?,
                None => return Some(entry),
            }
        }
        None
    }
}

/// Typedefs and qualifiers, which change neither layout nor passing.
pub fn is_transparent(tag: DwTag) -> bool {
    matches!(
        tag,
        dw::DW_TAG_typedef
            | dw::DW_TAG_template_alias
            | dw::DW_TAG_const_type
            | dw::DW_TAG_volatile_type
            | dw::DW_TAG_restrict_type
            | dw::DW_TAG_atomic_type
            | dw::DW_TAG_immutable_type
    )
}

pub fn is_record(tag: DwTag) -> bool {
    matches!(tag, dw::DW_TAG_structure_type | dw::DW_TAG_class_type | dw::DW_TAG_union_type)
}

/// A constant whose form alone says whether it is negative.
fn signed(value: Value) -> Option<i64> {
    match value {
        AttributeValue::Sdata(number) => Some(number),
        _ => value.udata_value().map(|number| number as i64),
    }
}

/// A constant, or the operand of an expression that only pushes or adds one.
fn operand(value: Value) -> Option<u64> {
    let Some(gimli::Expression(mut bytes)) = value.exprloc_value() else {
        return value.udata_value();
    };
    let operation = gimli::DwOp(gimli::Reader::read_u8(&mut bytes).ok()?);
    let number = match operation {
        dw::DW_OP_plus_uconst | dw::DW_OP_constu => gimli::Reader::read_uleb128(&mut bytes).ok()?,
        _ => u64::from(operation.0.checked_sub(dw::DW_OP_lit0.0).filter(|&n| n < 32)?),
    };
    bytes.is_empty().then_some(number)
}

impl Entry<'_> {
    fn new(die: Die, tag: DwTag) -> Self {
        Self {
            die,
            tag,
            children: None,
            sibling: None,
            name: None,
            linkage_name: None,
            ty: None,
            dangling: false,
            origin: None,
            signature: None,
            containing_type: None,
            file: None,
            line: None,
            byte_size: None,
            bit_size: None,
            bit_offset: None,
            data_bit_offset: None,
            member_offset: None,
            alignment: None,
            encoding: None,
            constant: None,
            count: None,
            lower_bound: None,
            upper_bound: None,
            slot: None,
            convention: None,
            accessibility: None,
            is_declaration: false,
            is_external: false,
            is_artificial: false,
            is_prototyped: false,
            is_virtual: false,
            is_vector: false,
            is_deleted: false,
            is_defaulted_in_class: false,
        }
    }

    /// The value of an enumerator or a template argument, as a number of `size` bytes.
    pub fn constant_value(&self, size: u64, is_signed: bool) -> Option<i128> {
        let value = match self.constant? {
            AttributeValue::Sdata(number) => i128::from(number),
            AttributeValue::Data16(number) => number as i128,
            other => i128::from(other.udata_value()?),
        };
        let spare = 128 - 8 * size.clamp(1, 16) as u32;
        Some(if is_signed {
            value << spare >> spare
        } else {
            ((value << spare) as u128 >> spare) as i128
        })
    }
}
