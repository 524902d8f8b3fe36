//! Exports that belong to a language's runtime, and that a library has by accident.
//!
//! Assumes: these prefixes are the runtimes' alone.
//!
//! Can be wrong: for a library that is such a runtime and has fewer than two nodes.
//!
//! Overridden by: `--allow leaked-symbols`.

use crate::names::mangling;

const RUNTIME_PREFIXES: [&str; 10] = [
    "__cxa_",
    "__gxx_personality",
    "_Unwind_",
    "__gcov_",
    "__llvm_profile",
    "__rust_",
    "rust_eh_personality",
    // Rust's core, std and alloc.
    "_ZN4core",
    "_ZN3std",
    "_ZN5alloc",
];

pub fn is_runtime_symbol(name: &str) -> bool {
    mangling::is_standard(name) || RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
