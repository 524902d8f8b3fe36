//! Built-in types (5.1, "Base Type Entries"), under one name for every compiler.

use gimli::constants as dw;

use super::entry::Entry;
use crate::model::{Class, Scalar};
use crate::names::type_spelling;

/// What a `DW_TAG_base_type` is in the model.
pub enum BaseType {
    /// It has no size, like Rust's `()`.
    Void,
    Known(&'static Scalar),
    /// Its name alone does not give its size, so it needs a definition.
    Other {
        name: String,
        class: Class,
        size: u64,
    },
}

pub fn identify(entry: &Entry, pointer_size: u64) -> BaseType {
    let size = entry.byte_size.unwrap_or(0);
    if size == 0 {
        return BaseType::Void;
    }
    let bits = size.saturating_mul(8);
    let name = type_spelling::base_type(&entry.name().unwrap_or_default());
    let class = class_of(entry, &name, size);
    let name = match (class, size) {
        // clang calls them all `complex`.
        (Class::Complex, 8) => "complex float".to_owned(),
        (Class::Complex, 16) => "complex double".to_owned(),
        (Class::Complex, _) => format!("complex{bits}"),
        // This is Rust's `char`.
        (_, 4) if name == "char" => "char32_t".to_owned(),
        _ => name,
    };
    match Scalar::named(&name) {
        Some(scalar) if scalar.size.unwrap_or(pointer_size) == size => BaseType::Known(scalar),
        // A usual name with an unusual size, as `wchar_t` has with `-fshort-wchar`.
        Some(_) => BaseType::Other { name: format!("{name}{bits}"), class, size },
        None => BaseType::Other { name, class, size },
    }
}

fn class_of(entry: &Entry, name: &str, size: u64) -> Class {
    match gimli::DwAte(entry.encoding.unwrap_or(0) as u8) {
        dw::DW_ATE_boolean => Class::Bool,
        dw::DW_ATE_signed | dw::DW_ATE_signed_char => Class::Signed,
        dw::DW_ATE_float if size > 8 && !is_binary128(name) => Class::Extended,
        dw::DW_ATE_float => Class::Float,
        dw::DW_ATE_complex_float => Class::Complex,
        dw::DW_ATE_decimal_float => Class::Decimal,
        _ => Class::Unsigned,
    }
}

/// Only the name tells `__float128` and Fortran's `real(kind=16)` from a `long double`.
fn is_binary128(name: &str) -> bool {
    name.contains("128") || name.contains("=16")
}
