//! The bodies of enums (DWARF 5, "Enumeration Type Entries").

use gimli::constants as dw;

use super::entry::{Entry, Signedness};
use super::lower::Lowerer;
use crate::model::{Enum, Enumerator};

/// The size of an `int`, for an enum that gives none.
const DEFAULT_SIZE: u64 = 4;

/// The model of a `DW_TAG_enumeration_type`.
pub fn lower(lowerer: &mut Lowerer, entry: &Entry) -> Enum {
    // The integer type that it is stored as, without typedefs.
    let underlying = entry.peeled_type();
    let underlying_size = underlying.as_ref().and_then(|ty| ty.byte_size);
    let size = entry.byte_size.or(underlying_size).unwrap_or(DEFAULT_SIZE);

    let children = entry.children(&[dw::DW_TAG_enumerator]);
    let with_encoding = match &underlying {
        Some(underlying) if underlying.encoding.is_some() => underlying,
        _ => entry,
    };
    let signedness = signedness(with_encoding, &children);

    let mut enumerators = Vec::new();
    for child in &children {
        // DWARF requires both, so only a damaged entry lacks one.
        if let Some(name) = child.name()
            && let Some(value) = child.constant_of_size(size, signedness)
        {
            enumerators.push(Enumerator { name: name.into_owned(), value });
        } else {
            lowerer.broken_references += 1;
        }
    }
    let is_signed = Some(matches!(signedness, Signedness::Signed));
    Enum { size, is_scoped: entry.is_enum_class, is_signed, enumerators }
}

/// Goes by the encoding of a type, or without one, by whether any value is negative.
fn signedness(ty: &Entry, enumerators: &[Entry]) -> Signedness {
    let is_signed = if ty.encoding.is_some() {
        ty.has_encoding(dw::DW_ATE_signed) || ty.has_encoding(dw::DW_ATE_signed_char)
    } else {
        enumerators.iter().filter_map(Entry::constant).any(i128::is_negative)
    };
    if is_signed { Signedness::Signed } else { Signedness::Unsigned }
}
