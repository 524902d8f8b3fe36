//! What depends on the machine: sizes and alignments, calls, and the loader's binding.

pub mod binding;
pub mod layout;

use crate::model::Target;

/// The target that a baseline calls by this name.
pub fn named(name: impl Into<String>) -> Target {
    Target(name.into())
}
