//! Guesses, a file to each, as pure functions. Each file opens with what its guess assumes, how it
//! can be wrong, and which setting overrides it.

pub mod cxx_runtime;
pub mod ifunc_signatures;
pub mod inline_copies;
pub mod installed_headers;
pub mod linker_symbols;
pub mod node_markers;
pub mod rust_handles;
pub mod source_files;
