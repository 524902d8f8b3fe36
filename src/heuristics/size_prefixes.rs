//! Structs whose first member tells the library how much of them a program knows.
//!
//! Assumes: such a member is an integer with a word such as `size` or `version` in its name.
//!
//! Can be wrong: it may be the size of something else. The guess only words a repair.
//!
//! Overridden by: `size-prefixed`, which alone changes a verdict.

use crate::model::{Body, Definition, Type};
use crate::names::words;

const SIZE_WORDS: [&str; 8] = ["size", "sizeof", "sz", "cb", "len", "length", "version", "ver"];

pub fn starts_with_its_size(definition: &Definition) -> bool {
    let Body::Record(record) = &definition.body else { return false };
    let Some(first) = record.members.first() else { return false };
    matches!(first.ty, Type::Scalar(scalar) if scalar.class.is_integer())
        && words(&first.name).iter().any(|word| SIZE_WORDS.contains(&word.as_str()))
}
