//! Members that only hold a place for later use.
//!
//! **Assumes** that programs do not use a plain member whose name ends in a word such as `reserved`
//! or `pad`, so that it may shrink, move or go. **Wrong** for a live member so named, such as
//! `x_padding`: two of them can swap unseen. **Override:** none yet.

use crate::model::Type;
use crate::names::words;

const PLACEHOLDER_WORDS: [&str; 12] = [
    "reserved", "rsvd", "resv", "rsv", "unused", "spare", "pad", "padding", "filler", "dummy",
    "future", "mbz",
];

pub fn is_reserved(name: &str, ty: &Type) -> bool {
    if !is_filler(ty) {
        return false;
    }
    let words = words(name);
    // In `padding_left` the word names a quantity; a placeholder ends with it.
    words.last().is_some_and(|last| PLACEHOLDER_WORDS.contains(&last.as_str()))
        || words.iter().any(|word| word == "reserved")
}

/// The narrower test for a member that an insertion may replace under a suppression.
pub fn is_named_reserved(name: &str) -> bool {
    name.contains("reserved")
}

fn is_filler(ty: &Type) -> bool {
    match ty {
        Type::Pointer(pointer) => matches!(pointer.to, Type::Void | Type::Function(_)),
        Type::Scalar(scalar) => scalar.class.is_integer(),
        Type::Array(_) => true,
        _ => false,
    }
}
