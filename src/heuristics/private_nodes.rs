//! The nodes that an ABI list leaves out as private.
//!
//! Assumes: glibc's convention, by which their names end in `_PRIVATE`.
//!
//! Can be wrong: for a list that was made with another filter, whose missing nodes then read as
//! removed.
//!
//! Overridden by: `private-nodes`, which adds to them.

pub fn is_private_by_convention(node: &str) -> bool {
    node.ends_with("_PRIVATE")
}
