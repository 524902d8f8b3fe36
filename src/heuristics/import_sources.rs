//! Where an import may come from that no library at hand defines.
//!
//! Assumes: the linker would have given a version to an import from glibc or libgcc; a newer copy
//! of a library adds only names which start like some that it has; and a file whose name does not
//! start with `lib` is a plugin.
//!
//! Can be wrong: a dependency may take up a new prefix while this machine has an older copy, and
//! the import is then a break. A library that is taken for a plugin only warns.
//!
//! Overridden by: `lib-dir`, which gives the right copies, and `rules` for the level.

use crate::model::Abi;
use crate::names::file_name;

/// The libraries that give every export a version, and need no others but these.
const FULLY_VERSIONED: [&str; 11] = [
    "ld-linux",
    "ld64.so.",
    "ld.so.",
    "libc.so.6",
    "libdl.so.2",
    "libgcc_s.so.",
    "libm.so.6",
    "libpthread.so.0",
    "libresolv.so.2",
    "librt.so.1",
    "libutil.so.1",
];

/// How many bytes of two names have to agree. A mangled one has some before its namespace.
const PREFIX: usize = 3;
const MANGLED_PREFIX: usize = 7;

/// Whether an import without a version is known not to have been found in this library.
pub fn is_fully_versioned(library: &str) -> bool {
    FULLY_VERSIONED.iter().any(|start| library.starts_with(start))
}

pub fn newer_copy_may_define(library: &Abi, import: &str) -> bool {
    let length = if import.starts_with("_Z") { MANGLED_PREFIX } else { PREFIX };
    let prefix = import.get(..length).unwrap_or(import);
    let first = library.symbols.partition_point(|symbol| symbol.name.as_str() < prefix);
    library.symbols.get(first).is_some_and(|symbol| symbol.name.starts_with(prefix))
}

pub fn is_named_like_a_plugin(library: &Abi) -> bool {
    !file_name(library.label()).starts_with("lib")
}
