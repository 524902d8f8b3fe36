//! The statements that put a value into each slot of an object, and that check what has arrived.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::declarations::{Names, name_of};
use super::model::{Field, Function, Grouping, Record, Role, Type};
use super::scalars::{Kind, Scalar};

#[derive(Clone, Copy, PartialEq)]
enum SlotType {
    Scalar(Scalar),
    BitField { is_signed: bool, width: u32 },
}

struct Slot<'a> {
    number: u32,
    ty: SlotType,
    /// The expression for it.
    place: String,
    role: Role,
    /// The nearest one with a name.
    record: Option<&'a Record>,
}

/// What a function writes through a pointer differs from what it found there.
#[derive(Clone, Copy)]
pub enum Message {
    First = 0,
    Reply = 500,
}

/// Writes the statements for one version of a function.
pub struct Statements<'a> {
    names: Names<'a>,
    /// The types that the slots have in the other version.
    other_types: BTreeMap<u32, SlotType>,
}

impl<'a> Statements<'a> {
    pub fn new(names: Names<'a>, other: &Function) -> Self {
        let slots = other.fields().flat_map(|field| slots_of(field, ""));
        Self { names, other_types: slots.map(|slot| (slot.number, slot.ty)).collect() }
    }

    pub fn send(&self, field: &Field, object: &str, message: Message, out: &mut String) {
        for Slot { number, ty, place, role, .. } in slots_of(field, object) {
            let number = number + message as u32;
            let value = match ty {
                _ if matches!(role, Role::Reserved | Role::FromReserved) => "0".to_owned(),
                SlotType::Scalar(scalar) => scalar.convert(&scalar.constant(number)),
                SlotType::BitField { is_signed, width } => {
                    bits(number, is_signed, width).to_string()
                }
            };
            let _ = writeln!(out, "    {place} = {value};");
        }
    }

    /// A slot may hold what this version sends, or what the other does if its type here can take
    /// that.
    pub fn check(&self, field: &Field, object: &str, message: Message, out: &mut String) {
        for mut slot in slots_of(field, object) {
            let other = self.other_types.get(&slot.number).copied();
            slot.number += message as u32;
            let mut statement = match (slot.role, slot.ty) {
                (Role::Reserved, _) => continue,
                (Role::FromReserved, _) => format!("expect({} == 0);", slot.place),
                (_, SlotType::Scalar(scalar)) => check_scalar(&slot, scalar, other),
                (_, SlotType::BitField { is_signed, width }) => {
                    check_bit_field(&slot, is_signed, width, other)
                }
            };
            if let (Role::Added, Some(record)) = (slot.role, slot.record) {
                let ty = self.names.of_record(record);
                statement =
                    format!("if (sizeof({ty}) > *size_in_program({})) {statement}", record.tag);
            }
            let _ = writeln!(out, "    {statement}");
        }
    }
}

fn check_scalar(slot: &Slot, scalar: Scalar, other: Option<SlotType>) -> String {
    let own = scalar.as_number(&scalar.convert(&scalar.constant(slot.number)));
    let mut of_other = own.clone();
    if let Some(SlotType::Scalar(other)) = other
        && other != scalar
        && other.is_float() == scalar.is_float()
        && !matches!((other.kind, scalar.kind), (Kind::Enum(_), Kind::Enum(_)))
    {
        let sent = other.as_number(&other.convert(&other.constant(slot.number)));
        let received = scalar.as_number(&scalar.convert(&sent));
        let sent_back = other.as_number(&other.convert(&received));
        of_other = format!("({sent_back} == {sent} ? {received} : {own})");
    }
    let found = scalar.as_number(&slot.place);
    match scalar.kind {
        Kind::Int128 => format!("expect({found} == {own} || {found} == {of_other});"),
        Kind::Float => format!("expect_float({found}, {own}, {of_other});"),
        // The conversion to `long long` is where a compiler counts on an extension.
        _ => format!("expect_integer({found}, {own}, {of_other});"),
    }
}

fn check_bit_field(slot: &Slot, is_signed: bool, width: u32, other: Option<SlotType>) -> String {
    let own = bits(slot.number, is_signed, width);
    let of_other = match other {
        Some(SlotType::BitField { is_signed: other_sign, width: other_width })
            if other_sign == is_signed && other_width < width =>
        {
            bits(slot.number, is_signed, other_width)
        }
        _ => own,
    };
    format!("expect_integer({}, {own}, {of_other});", slot.place)
}

/// The value of a bit-field, which has its top bit set. The lowest bit tells the two signs apart.
fn bits(slot: u32, is_signed: bool, width: u32) -> i64 {
    let top = 1 << (width - 1);
    let rest = fastrand::Rng::with_seed(u64::from(slot * 64 + width)).i64(0..top);
    if is_signed { (rest & !1) - top } else { (rest | 1) + top }
}

fn slots_of<'a>(field: &'a Field, object: &str) -> Vec<Slot<'a>> {
    let mut slots = Vec::new();
    add_slots(field, object, None, &mut slots);
    slots
}

fn add_slots<'a>(
    field: &'a Field,
    place: &str,
    record: Option<&'a Record>,
    slots: &mut Vec<Slot<'a>>,
) {
    let role = field.role;
    match &field.ty {
        _ if role == Role::Alternative => {}
        &Type::Scalar { slot, scalar } => {
            let ty = SlotType::Scalar(scalar);
            slots.push(Slot { number: slot, ty, place: place.to_owned(), role, record });
        }
        &Type::BitField { slot, is_signed, width } => {
            let ty = SlotType::BitField { is_signed, width };
            slots.push(Slot { number: slot, ty, place: place.to_owned(), role, record });
        }
        Type::Several { slots: numbers, scalar, grouping } => {
            for (index, &number) in numbers.iter().enumerate() {
                let place = match grouping {
                    Grouping::Complex => format!("{} {place}", ["__real__", "__imag__"][index]),
                    Grouping::Array | Grouping::Vector => format!("{place}[{index}]"),
                };
                slots.push(Slot { number, ty: SlotType::Scalar(*scalar), place, role, record });
            }
        }
        Type::Record(inner) => {
            let record = if field.is_anonymous { record } else { Some(inner) };
            for member in &inner.members {
                let named = format!("{place}.{}", name_of(member));
                add_slots(member, if member.is_anonymous { place } else { &named }, record, slots);
            }
        }
    }
}
