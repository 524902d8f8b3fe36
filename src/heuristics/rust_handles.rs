//! Which Rust types are handles, to which C only holds pointers. Debug info does not mark
//! `repr(C)`, and Rust has no headers to go by.
//!
//! Assumes: a type that is meant for C has a `pub` field, keeps its fields in order, and neither is
//! nor holds by value one from Rust's standard library, such as a `String`.
//!
//! Can be wrong: a `repr(C)` struct with only private fields is taken as a handle, and a handle
//! with a `pub` field is compared if the compiler happens to keep its order.
//!
//! Overridden by: `public` and `opaque`.

use crate::model::raw::RustFields;
use crate::model::{Body, Definition, Type, Types};

const STANDARD_CRATES: [&str; 3] = ["core::", "alloc::", "std::"];

pub fn is_handle(definition: &Definition, fields: RustFields, types: &Types) -> bool {
    let Body::Record(record) = &definition.body else { return false };
    let mut member_types = record.members.iter().map(|member| &member.ty);
    fields.are_all_private
        || fields.are_reordered
        || is_standard(definition)
        || member_types.any(|ty| matches!(ty, Type::Named(id) if is_standard(&types[*id])))
}

/// A fieldless enum such as `Ordering` is a plain number.
fn is_standard(definition: &Definition) -> bool {
    let path = definition.bare_name();
    matches!(definition.body, Body::Record(_))
        && STANDARD_CRATES.iter().any(|prefix| path.starts_with(prefix))
}
