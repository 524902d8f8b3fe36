//! Which objects only mark a version node, in a source that shows neither sections nor versions,
//! such as an LLVM interface stub. GNU linkers define one such symbol for each node.
//!
//! Assumes: an object of size zero is a marker if its name has a dot or no lower-case letter.
//!
//! Can be wrong: an empty object of such a name is compared as a node, and the marker of a node
//! such as `libfoo_1` as an export.
//!
//! Overridden by: no setting.

use crate::model::{Kind, Symbol};

/// Whether the symbol stands for the version node of its name, and is no export.
pub fn is_node_marker(symbol: &Symbol) -> bool {
    let is_node_name = symbol.name.contains('.') || !symbol.name.contains(char::is_lowercase);
    symbol.kind == Some(Kind::Object) && symbol.size == Some(0) && is_node_name
}
