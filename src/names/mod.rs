//! Names as strings: mangling, wildcards and the order of versions. Nothing here knows the model.

pub mod demangle;
mod library;
pub mod mangling;
mod pattern_index;
pub mod posix_types;
mod regex;
mod release;
pub mod special;
pub mod standard_classes;
mod symbol;
pub mod type_spelling;
mod version;
mod wildcard;

pub use library::{
    file_name, has_hash, has_library_version, is_named_like_library, library_stem,
    without_conda_prefix,
};
pub use pattern_index::PatternIndex;
pub use regex::{PerlRegex, Regex, RegexBudget, regex_pieces};
pub use release::{ReleaseNumber, is_release_word};
pub use symbol::{escape_final_at, name_from_bytes, without_version, words};
pub use version::{split_node, version_order};
pub use wildcard::{
    NameSet, Overrides, glob_matches, glob_pieces, member_spellings, type_spellings,
};
