//! Built-in types (5.1, "Base Type Entries"), under one name for every compiler.

use gimli::constants as dw;

use super::entry::Entry;
use super::index::Index;
use crate::model::{Class, Convention, Target, Type};
use crate::names::type_spelling;
use crate::read::built_in::{self, BuiltIn, Description, is_binary128};

/// What the machine and the flags of one library settle, and its debug info does not say.
#[derive(Clone, Copy)]
pub struct Platform {
    pub pointer_size: u64,
    pub is_big_endian: bool,
    pub aligns_large_arrays: bool,
    pub convention: Convention,
    /// That of a scalar of 16 bytes.
    pub widest_alignment: u64,
    /// `long double` is an IEEE quadruple, on a machine where it is usually not.
    pub has_quadruple_long_double: bool,
}

impl Platform {
    pub fn of(index: &Index, target: Option<&Target>) -> Self {
        let convention = target.map_or(Convention::Unknown, Target::convention);
        Self {
            pointer_size: target.map_or(8, Target::pointer_size),
            is_big_endian: target.is_some_and(Target::is_big_endian),
            aligns_large_arrays: target.is_some_and(Target::aligns_large_arrays),
            has_quadruple_long_double: index
                .all_switches()
                .any(|switches| switches.asks_for_quadruple(convention)),
            convention,
            widest_alignment: target.map_or(16, |target| target.scalar_alignment(16)),
        }
    }
}

pub fn identify(entry: &Entry, platform: Platform) -> BuiltIn {
    let name = type_spelling::base_type(&entry.name().unwrap_or_default());
    let foreign_order = if platform.is_big_endian { dw::DW_END_little } else { dw::DW_END_big };
    let description = Description {
        class: class_of(entry),
        size: entry.byte_size.unwrap_or(0),
        is_quadruple: is_binary128(&name)
            || (platform.has_quadruple_long_double && !name.contains("64x")),
        is_swapped: entry.endianity == Some(foreign_order.0.into()),
        name,
    };
    built_in::identify(description, platform.pointer_size)
}

/// Whether `ty`, the type of a member or a parameter, is signed, if it is a plain `char` to which a
/// flag has given another sign than the machine's.
pub fn unusual_char_sign(user: &Entry, ty: &Type, machine: Convention) -> Option<bool> {
    if !matches!(ty, Type::Scalar(scalar) if scalar.name == "char") {
        return None;
    }
    let is_signed = user.peeled_type()?.has_encoding(dw::DW_ATE_signed_char);
    if machine.has_signed_char()? == is_signed { None } else { Some(is_signed) }
}

fn class_of(entry: &Entry) -> Class {
    match gimli::DwAte(entry.encoding.unwrap_or(0) as u8) {
        dw::DW_ATE_boolean => Class::Bool,
        dw::DW_ATE_signed | dw::DW_ATE_signed_char => Class::Signed,
        dw::DW_ATE_float => Class::Float,
        dw::DW_ATE_complex_float => Class::Complex,
        dw::DW_ATE_decimal_float => Class::Decimal,
        _ => Class::Unsigned,
    }
}
