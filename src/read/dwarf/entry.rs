//! One debugging information entry, with the attributes that bear on types read in one pass.

use std::borrow::Cow;

use gimli::{
    AttributeValue, DwTag, Endianity as _, EntriesRaw, Reader as _, UnitOffset, constants as dw,
};

use super::sections::Reader;
use super::units::{Die, Units, Value};
use crate::limits;
use crate::model::declared::Access;

/// How many entries a `chain` may have. Compilers make three at most.
const LONGEST_CHAIN: usize = 8;

/// An entry. Most fields are named after their attribute: `byte_size` is `DW_AT_byte_size`.
#[derive(Clone)]
pub struct Entry<'a> {
    units: &'a Units<'a>,
    pub die: Die,
    pub tag: DwTag,
    /// Where its children start, if it has any.
    children: Option<u32>,
    sibling: Option<u32>,
    name: Option<Value<'a>>,
    linkage_name: Option<Value<'a>>,
    pub ty: Option<Die>,
    /// It has a `DW_AT_type` that leads nowhere.
    pub has_dangling_type: bool,
    /// `DW_AT_abstract_origin` or `DW_AT_specification`: the entry that this one completes.
    pub origin: Option<Die>,
    /// The definition in a type unit, for which this is a stand-in.
    pub signature: Option<Die>,
    pub containing_type: Option<Die>,
    /// `DW_AT_decl_file`.
    pub file: Option<u64>,
    /// `DW_AT_decl_line`.
    pub line: Option<u64>,
    pub byte_size: Option<u64>,
    pub bit_size: Option<u64>,
    pub bit_offset: Option<i64>,
    pub data_bit_offset: Option<u64>,
    /// `DW_AT_data_member_location`, in bytes. A virtual base has an expression in its place.
    pub member_offset: Option<u64>,
    pub alignment: Option<u64>,
    pub encoding: Option<u64>,
    pub endianity: Option<u64>,
    pub location: Option<Value<'a>>,
    /// `DW_AT_const_value` or `DW_AT_discr_value`.
    constant: Option<Value<'a>>,
    pub count: Option<u64>,
    pub lower_bound: Option<u64>,
    pub upper_bound: Option<u64>,
    /// `DW_AT_vtable_elem_location`.
    pub slot: Option<u64>,
    /// `DW_AT_calling_convention`.
    pub convention: Option<u64>,
    accessibility: Option<u64>,
    pub is_declaration: bool,
    pub is_external: bool,
    pub is_artificial: bool,
    pub is_prototyped: bool,
    pub is_virtual: bool,
    pub is_vector: bool,
    pub is_enum_class: bool,
    /// It is a descriptor of its data, and not the data.
    pub has_data_location: bool,
    pub is_deleted: bool,
    pub is_noreturn: bool,
    pub is_defaulted_in_class: bool,
}

/// How the bits of a constant are read. Most forms do not say (7.5.5, class "constant").
#[derive(Clone, Copy)]
pub enum Signedness {
    Signed,
    Unsigned,
}

impl<'a> Entry<'a> {
    /// `None` if there is no readable entry at that place.
    pub fn at(units: &'a Units<'a>, die: Die) -> Option<Self> {
        let mut raw = entries_from(units, die)?;
        let abbreviation = raw.read_abbreviation().ok()??;
        Self::read(units, die, abbreviation, &mut raw)
    }

    pub fn name_bytes(&self) -> Option<&'a [u8]> {
        self.units[self.die.unit].string(self.name?).filter(|name| !name.is_empty())
    }

    /// The name as text, cut to the limit on its length.
    pub fn name(&self) -> Option<Cow<'a, str>> {
        let name = self.name_bytes()?;
        let name = &name[..name.len().min(limits::DEMANGLED_BYTES)];
        // For valid text, this is faster than the lossy conversion alone.
        Some(match str::from_utf8(name) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => String::from_utf8_lossy(name),
        })
    }

    fn linkage_name(&self) -> Option<&'a [u8]> {
        self.units[self.die.unit].string(self.linkage_name?)
    }

    /// The entry that its `DW_AT_type` names.
    pub fn type_entry(&self) -> Option<Self> {
        Self::at(self.units, self.ty?)
    }

    /// Its type, behind typedefs, qualifiers and stand-ins for type units.
    pub fn peeled_type(&self) -> Option<Self> {
        self.type_entry()?.peeled()
    }

    /// The entry behind this one, if it is a typedef, a qualifier or a stand-in; or else itself.
    pub fn peeled(self) -> Option<Self> {
        let mut entry = self;
        for _ in 0..limits::TYPE_DEPTH {
            if let Some(definition) = entry.signature {
                entry = Self::at(entry.units, definition)?;
            } else if is_transparent(entry.tag) {
                entry = entry.type_entry()?;
            } else {
                return Some(entry);
            }
        }
        None
    }

    /// The alignment on the nearest typedef that has one, on the way to its type.
    pub fn typedef_alignment(&self) -> Option<u64> {
        let mut layer = self.type_entry()?;
        for _ in 0..limits::TYPE_DEPTH {
            if !is_transparent(layer.tag) {
                return None;
            }
            if layer.alignment.is_some() {
                return layer.alignment;
            }
            layer = layer.type_entry()?;
        }
        None
    }

    /// Whether `_Atomic` stands on the way to its type.
    pub fn is_atomic(&self) -> bool {
        self.transparent_layers().any(|layer| layer.tag == dw::DW_TAG_atomic_type)
    }

    /// The typedefs and qualifiers on the way to its type, the outermost first.
    pub fn transparent_layers(&self) -> impl Iterator<Item = Self> {
        let layers = std::iter::successors(self.type_entry(), Self::type_entry);
        layers.take(limits::TYPE_DEPTH).take_while(|layer| is_transparent(layer.tag))
    }

    /// The chain that starts with this entry: after it come the ones that it completes, which are
    /// its abstract instance (3.3.8) and its declaration (2.13.2).
    pub fn into_chain(self) -> Vec<Self> {
        let entries = std::iter::successors(Some(self), |e| Self::at(e.units, e.origin?));
        entries.take(LONGEST_CHAIN).collect()
    }

    /// The children that have one of these tags.
    pub fn children(&self, tags: &[DwTag]) -> Vec<Self> {
        let mut children = Vec::new();
        // The index has read every entry already, and reported any fault.
        let _ = self.collect_children(tags, &mut children);
        children
    }

    fn collect_children(&self, tags: &[DwTag], children: &mut Vec<Self>) -> Option<()> {
        let unit = self.die.unit;
        let mut raw = entries_from(self.units, Die { unit, offset: self.children? })?;
        while raw.next_depth() >= 0 && !raw.is_empty() {
            let offset = raw.next_offset().0 as u32;
            let is_child = raw.next_depth() == 0;
            let Some(abbreviation) = raw.read_abbreviation().ok()? else { continue };
            if !is_child || !tags.contains(&abbreviation.tag()) {
                raw.skip_attributes(abbreviation.attributes()).ok()?;
                continue;
            }
            let child = Self::read(self.units, Die { unit, offset }, abbreviation, &mut raw)?;
            if let Some(sibling) = child.sibling
                && sibling > offset
            {
                raw = entries_from(self.units, Die { unit, offset: sibling })?;
            }
            children.push(child);
        }
        Some(())
    }

    /// `None` if a member has the default of its class (5.7.6).
    pub fn access(&self) -> Option<Access> {
        let code = u8::try_from(self.accessibility?).map(gimli::DwAccess);
        Some(match code {
            Ok(dw::DW_ACCESS_public) => Access::Public,
            Ok(dw::DW_ACCESS_private) => Access::Private,
            _ => Access::Protected,
        })
    }

    /// Whether a `DW_TAG_member` is a static one, as compilers wrote those before DWARF 5.
    pub fn is_static_member(&self) -> bool {
        self.is_declaration || self.is_external
    }

    pub fn has_encoding(&self, encoding: gimli::DwAte) -> bool {
        self.encoding == Some(u64::from(encoding.0))
    }

    /// The value of an enumerator, a discriminant or a template argument, as it is written.
    pub fn constant(&self) -> Option<i128> {
        match self.constant? {
            AttributeValue::Sdata(number) => Some(i128::from(number)),
            AttributeValue::Data16(number) => Some(number as i128),
            AttributeValue::Block(block) => number_in(block),
            other => other.udata_value().map(i128::from),
        }
    }

    /// The same value, as a number of `size` bytes.
    pub fn constant_of_size(&self, size: u64, signedness: Signedness) -> Option<i128> {
        let spare_bits = 128 - 8 * size.clamp(1, 16) as u32;
        let at_top = self.constant()? << spare_bits;
        Some(match signedness {
            Signedness::Signed => at_top >> spare_bits,
            Signedness::Unsigned => (at_top as u128 >> spare_bits) as i128,
        })
    }

    /// Reads the attributes that follow an abbreviation code.
    fn read(
        units: &'a Units<'a>,
        die: Die,
        abbreviation: &gimli::Abbreviation,
        raw: &mut EntriesRaw<Reader<'a>>,
    ) -> Option<Self> {
        let mut entry = Self::without_attributes(units, die, abbreviation.tag());
        for specification in abbreviation.attributes() {
            let attribute = raw.read_attribute(*specification).ok()?;
            if attribute.name() == dw::DW_AT_location {
                // Only this tells a reference to a location list from a constant.
                entry.location = Some(attribute.value());
            } else {
                entry.set(attribute.name(), attribute.raw_value());
            }
        }
        if abbreviation.has_children() {
            entry.children = Some(raw.next_offset().0 as u32);
        }
        Some(entry)
    }

    fn set(&mut self, attribute: gimli::DwAt, value: Value<'a>) {
        match attribute {
            dw::DW_AT_name => self.name = Some(value),
            dw::DW_AT_linkage_name | dw::DW_AT_MIPS_linkage_name => self.linkage_name = Some(value),
            dw::DW_AT_type => {
                self.ty = self.reference(value);
                self.has_dangling_type = self.ty.is_none();
            }
            dw::DW_AT_sibling => self.sibling = self.reference(value).map(|die| die.offset),
            dw::DW_AT_abstract_origin | dw::DW_AT_specification => {
                self.origin = self.reference(value);
            }
            dw::DW_AT_signature => self.signature = self.reference(value),
            dw::DW_AT_containing_type => self.containing_type = self.reference(value),
            dw::DW_AT_decl_file => self.file = value.udata_value(),
            dw::DW_AT_decl_line => self.line = value.udata_value(),
            dw::DW_AT_byte_size => self.byte_size = value.udata_value(),
            dw::DW_AT_bit_size => self.bit_size = value.udata_value(),
            dw::DW_AT_bit_offset => self.bit_offset = signed(value),
            dw::DW_AT_data_bit_offset => self.data_bit_offset = value.udata_value(),
            dw::DW_AT_data_member_location => self.member_offset = operand(value),
            dw::DW_AT_vtable_elem_location => self.slot = operand(value),
            dw::DW_AT_alignment => self.alignment = value.udata_value(),
            dw::DW_AT_encoding => self.encoding = value.udata_value(),
            dw::DW_AT_endianity => self.endianity = value.udata_value(),
            dw::DW_AT_data_location => self.has_data_location = true,
            dw::DW_AT_const_value | dw::DW_AT_discr_value => self.constant = Some(value),
            dw::DW_AT_count => self.count = value.udata_value(),
            dw::DW_AT_lower_bound => self.lower_bound = signed(value).map(|n| n as u64),
            dw::DW_AT_upper_bound => self.upper_bound = signed(value).map(|n| n as u64),
            dw::DW_AT_calling_convention => self.convention = value.udata_value(),
            dw::DW_AT_accessibility => self.accessibility = value.udata_value(),
            dw::DW_AT_declaration => self.is_declaration = flag(value),
            dw::DW_AT_external => self.is_external = flag(value),
            dw::DW_AT_artificial => self.is_artificial = flag(value),
            dw::DW_AT_prototyped => self.is_prototyped = flag(value),
            dw::DW_AT_GNU_vector => self.is_vector = flag(value),
            dw::DW_AT_enum_class => self.is_enum_class = flag(value),
            dw::DW_AT_noreturn => self.is_noreturn = flag(value),
            dw::DW_AT_deleted => self.is_deleted = flag(value),
            dw::DW_AT_virtuality => {
                self.is_virtual = value.udata_value() != Some(dw::DW_VIRTUALITY_none.0.into());
            }
            dw::DW_AT_defaulted => {
                let in_class = u64::from(dw::DW_DEFAULTED_in_class.0);
                self.is_defaulted_in_class = value.udata_value() == Some(in_class);
            }
            _ => {}
        }
    }

    fn reference(&self, value: Value<'a>) -> Option<Die> {
        self.units.resolve(self.die.unit, value)
    }

    fn without_attributes(units: &'a Units<'a>, die: Die, tag: DwTag) -> Self {
        Self {
            units,
            die,
            tag,
            children: None,
            sibling: None,
            name: None,
            linkage_name: None,
            ty: None,
            has_dangling_type: false,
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
            endianity: None,
            location: None,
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
            is_enum_class: false,
            has_data_location: false,
            is_deleted: false,
            is_noreturn: false,
            is_defaulted_in_class: false,
        }
    }
}

/// The name of the symbol that a chain of entries describes.
pub fn symbol_name<'a>(chain: &[Entry<'a>]) -> Option<&'a [u8]> {
    let linkage_name = chain.iter().find_map(Entry::linkage_name);
    linkage_name.or_else(|| chain.iter().find_map(Entry::name_bytes))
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

/// Structs, classes and unions.
pub fn is_record(tag: DwTag) -> bool {
    matches!(tag, dw::DW_TAG_structure_type | dw::DW_TAG_class_type | dw::DW_TAG_union_type)
}

/// The types that are defined once and then referred to by name.
pub fn is_record_or_enum(tag: DwTag) -> bool {
    is_record(tag) || tag == dw::DW_TAG_enumeration_type
}

fn entries_from<'a>(units: &'a Units<'a>, start: Die) -> Option<EntriesRaw<'a, Reader<'a>>> {
    units[start.unit].inner.entries_raw(Some(UnitOffset(start.offset as usize))).ok()
}

fn flag(value: Value) -> bool {
    !matches!(value, AttributeValue::Flag(false))
}

/// A constant whose form alone says whether it is negative.
fn signed(value: Value) -> Option<i64> {
    match value {
        AttributeValue::Sdata(number) => Some(number),
        _ => value.udata_value().map(|number| number as i64),
    }
}

/// A constant of more than 64 bits may be a block, in the byte order of the machine.
fn number_in(block: Reader) -> Option<i128> {
    let mut bytes = [0; 16];
    let used = bytes.get_mut(..block.len())?;
    used.copy_from_slice(block.slice());
    if block.endian().is_big_endian() {
        used.reverse();
    }
    Some(i128::from_le_bytes(bytes))
}

/// A constant, or the operand of an expression that only pushes or adds one.
fn operand(value: Value) -> Option<u64> {
    let Some(gimli::Expression(mut bytes)) = value.exprloc_value() else {
        return value.udata_value();
    };
    let operation = gimli::DwOp(bytes.read_u8().ok()?);
    let number = match operation {
        dw::DW_OP_plus_uconst | dw::DW_OP_constu => bytes.read_uleb128().ok()?,
        _ if (dw::DW_OP_lit0..=dw::DW_OP_lit31).contains(&operation) => {
            u64::from(operation.0 - dw::DW_OP_lit0.0)
        }
        _ => return None,
    };
    if bytes.is_empty() { Some(number) } else { None }
}
