//! What gfortran does otherwise than C: arguments by reference, array descriptors, strings, and
//! `COMMON` blocks. See "Naming and argument-passing conventions" in its manual.

use std::sync::Arc;

use gimli::{Expression, Operation, constants as dw};
use rustc_hash::FxHashMap;

use super::addresses::static_address;
use super::entry::Entry;
use super::named_types::NamedTypes;
use super::sections::Reader;
use super::units::{Die, Unit, Units, Value};
use crate::model::{
    Adjustment, Array, Body, Member, Parameter, Pointer, PointerKind, Record, Type,
};

/// The words of a descriptor before its dimensions, and those of each dimension, since gcc 8.
const DESCRIPTOR_WORDS: u64 = 5;
const WORDS_PER_DIMENSION: u64 = 3;
const HIGHEST_RANK: usize = 15;

/// How an argument is passed. It has the same type either way, and only its location tells.
#[derive(Clone, Copy)]
pub enum Passed {
    ByReference,
    /// It has the `VALUE` attribute, or is a hidden one.
    ByValue,
    /// Its location list cannot be read.
    Unknown,
}

/// For each parameter that has a location, and for the entries that it completes.
pub fn ways_of_passing<'a>(units: &Units<'a>, function: &Entry<'a>) -> FxHashMap<Die, Passed> {
    let mut ways = FxHashMap::default();
    for parameter in function.children(&[dw::DW_TAG_formal_parameter]) {
        let unit = &units[parameter.die.unit];
        let Some(location) = parameter.location else { continue };
        let way = match location_on_entry(unit, location) {
            Some(place) if is_the_value(unit, place) => Passed::ByValue,
            Some(_) => Passed::ByReference,
            None => Passed::Unknown,
        };
        ways.extend(parameter.into_chain().iter().map(|entry| (entry.die, way)));
    }
    ways
}

fn location_on_entry<'a>(unit: &Unit<'a>, location: Value<'a>) -> Option<Expression<Reader<'a>>> {
    if let Some(expression) = location.exprloc_value() {
        return Some(expression);
    }
    let mut list = unit.dwarf.attr_locations(&unit.inner, location).ok()??;
    Some(list.next().ok()??.data)
}

/// An argument by reference is where a register, or a slot of the frame, points to.
fn is_the_value(unit: &Unit, location: Expression<Reader>) -> bool {
    let mut operations = location.operations(unit.inner.encoding());
    let mut last = None;
    while let Ok(Some(operation)) = operations.next() {
        last = Some(operation);
    }
    matches!(
        last,
        Some(
            Operation::Register { .. }
                | Operation::FrameOffset { .. }
                | Operation::StackValue
                | Operation::Piece { .. }
        )
    )
}

/// Gives a parameter the type that callers pass. One without a location goes by the default.
pub fn adjust(parameter: &mut Parameter, way: Option<Passed>) {
    match way.unwrap_or(Passed::ByReference) {
        Passed::ByReference => {
            let to = parameter.ty.clone();
            let reference = Pointer::new(PointerKind::Reference, false, to);
            parameter.ty = Type::Pointer(Arc::new(reference));
            parameter.adjustment = Some(Adjustment::ByReference);
        }
        Passed::ByValue => {}
        Passed::Unknown => parameter.ty = Type::Unknown,
    }
}

/// The length of an argument that has none of its own comes in a hidden parameter.
pub fn string(entry: &Entry) -> Type {
    let element = Type::built_in("char");
    Type::Array(Arc::new(Array::new(element, entry.byte_size)))
}

/// An array that is allocatable, a pointer, or of assumed shape. Its bounds follow its address.
pub fn descriptor(named: &mut NamedTypes, array: &Entry, element: Type, pointer_size: u64) -> Type {
    // An array of assumed rank has no dimension of the usual kind, or from an older gcc all 15.
    let dimensions = array.children(&[dw::DW_TAG_subrange_type]).len();
    let rank = if dimensions < HIGHEST_RANK { dimensions } else { 0 };
    let shape = if rank == 0 { "..".to_owned() } else { vec![":"; rank].join(",") };
    let element_name = named.raw.types.show(&element).replace('`', "");
    let size = (DESCRIPTOR_WORDS + WORDS_PER_DIMENSION * rank as u64) * pointer_size;
    let ty = Type::pointer_to(element);
    let members = vec![Member::new("data", 0, ty)];
    let body = Body::Record(Record { size, members, ..Record::default() });
    Type::Named(named.define(format!("struct descriptor({shape}) of {element_name}"), size, body))
}

/// A variable of a `COMMON` block.
pub struct CommonVariable<'a> {
    pub entry: Entry<'a>,
    /// In bytes, from the start of the block.
    pub offset: u64,
}

/// In the order of their offsets. `None` if the place of one is not known.
pub fn common_variables<'a>(
    units: &Units<'a>,
    block: &Entry<'a>,
) -> Option<Vec<CommonVariable<'a>>> {
    let mut variables = Vec::new();
    for entry in block.children(&[dw::DW_TAG_variable]) {
        let offset = static_address(&units[entry.die.unit], entry.location?)?.number();
        variables.push(CommonVariable { entry, offset });
    }
    variables.sort_by_key(|variable| variable.offset);
    let start = variables.first()?.offset;
    for variable in &mut variables {
        variable.offset -= start;
    }
    Some(variables)
}
