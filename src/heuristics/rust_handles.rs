//! Which Rust types are handles, to which C only holds pointers. Debug info does not mark
//! `repr(C)`, and Rust has no headers to go by.
//!
//! Assumes: a type that is meant for C has a `pub` field, keeps its fields in order, and is not
//! from Rust's standard library.
//!
//! Can be wrong: a `repr(C)` struct with only private fields is taken as a handle, and a handle
//! with a `pub` field is compared if the compiler happens to keep its order.
//!
//! Overridden by: `public` and `opaque`.

use crate::model::raw::RustFields;

const STANDARD_CRATES: [&str; 3] = ["core::", "alloc::", "std::"];

/// Whether the Rust type with this path is a handle.
pub fn is_handle(path: &str, fields: RustFields) -> bool {
    fields.are_all_private
        || fields.are_reordered
        || STANDARD_CRATES.iter().any(|prefix| path.starts_with(prefix))
}
