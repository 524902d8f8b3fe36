//! Built-in types and parameters, under one name for every compiler and every source of types.

use crate::model::{Class, Encoding, Scalar};
use crate::names::type_spelling;

/// What a built-in type is in the model.
pub enum BuiltIn {
    /// It has no size, like Rust's `()`.
    Void,
    Known(&'static Scalar),
    /// Its name alone does not give its size, so it needs a definition.
    Other {
        name: String,
        class: Class,
        size: u64,
        encoding: Option<Encoding>,
    },
}

/// A type as a source describes it. Its name is respelled, and its size is in bytes.
pub struct Description {
    pub name: String,
    pub class: Class,
    pub size: u64,
    /// It is made of IEEE quadruples, should it be a float that is wide enough.
    pub is_quadruple: bool,
    /// Its bytes are in the other order than the machine's.
    pub is_swapped: bool,
}

pub fn identify(description: Description, pointer_size: u64) -> BuiltIn {
    let Description { name, class, size, is_quadruple, is_swapped } = description;
    if size == 0 {
        return BuiltIn::Void;
    }
    let bits = size.saturating_mul(8);
    let class = match class {
        Class::Float if size > 8 && !is_quadruple => Class::Extended,
        other => other,
    };
    let mut encoding = None;
    let name = match (class, size) {
        // clang calls them all `complex`.
        (Class::Complex, 8) => "complex float".to_owned(),
        (Class::Complex, 16) => "complex double".to_owned(),
        (Class::Complex, 32) if is_quadruple => {
            encoding = Some(Encoding::Binary128);
            "complex __float128".to_owned()
        }
        (Class::Complex, _) => format!("complex{bits}"),
        (Class::Float, 2) if name.contains("bf16") => {
            encoding = Some(Encoding::Bfloat16);
            name
        }
        // This is Rust's `char`.
        (_, 4) if name == "char" => "char32_t".to_owned(),
        _ => name,
    };
    if size > 1 && is_swapped {
        let encoding = Some(Encoding::ByteSwapped);
        return BuiltIn::Other { name: format!("swapped {name}"), class, size, encoding };
    }
    match Scalar::named(&name) {
        Some(scalar) if scalar.size.unwrap_or(pointer_size) == size => BuiltIn::Known(scalar),
        // A usual name with an unusual size, as `wchar_t` has with `-fshort-wchar`.
        Some(_) => BuiltIn::Other { name: format!("{name}{bits}"), class, size, encoding },
        None => BuiltIn::Other { name, class, size, encoding },
    }
}

/// For a source that gives no class.
pub fn by_name(name: &str, size: u64, pointer_size: u64) -> BuiltIn {
    let name = type_spelling::base_type(name);
    let lowercase = name.to_lowercase();
    let class = match Scalar::named(&name) {
        Some(scalar) if scalar.class != Class::Char => scalar.class,
        _ if lowercase.contains("complex") => Class::Complex,
        _ if lowercase.contains("decimal") => Class::Decimal,
        _ if ["float", "double", "f16", "fp16", "ibm"]
            .iter()
            .any(|part| lowercase.contains(part)) =>
        {
            Class::Float
        }
        _ => Class::Unsigned,
    };
    let is_quadruple = is_binary128(&name);
    identify(Description { name, class, size, is_quadruple, is_swapped: false }, pointer_size)
}

/// Only the name tells `__float128` and Fortran's `real(kind=16)` from a `long double`.
pub fn is_binary128(name: &str) -> bool {
    (name.contains("128") && !name.contains("ibm")) || name.contains("=16")
}

/// `None` if it is no identifier.
pub fn parameter_name(name: &str) -> Option<&str> {
    // gcc numbers the elements of a pack, as in `arguments#0`.
    let name = name.split('#').next()?;
    let is_identifier =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$');
    if is_identifier { Some(name) } else { None }
}
