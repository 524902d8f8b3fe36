//! Names as strings: mangling, wildcards and the order of versions. Nothing here knows the model.

pub mod demangle;
mod library;
pub mod mangling;
mod release;
pub mod special;
mod symbol;
pub mod type_spelling;
mod version;
mod wildcard;

pub use library::{file_name, library_stem};
pub use release::parse_version;
pub use symbol::{escape_final_at, name_from_bytes, words};
pub use version::{split_node, version_order};
pub use wildcard::{NameSet, glob_matches, regex};
