//! Guesses, a file to each, as pure functions. Each file opens with what its guess assumes, how it
//! can be wrong, and which setting overrides it.

pub mod bounds;
pub mod build_constants;
mod common_prefix;
mod constant_names;
pub mod cxx_runtime;
pub mod end_markers;
pub mod foreign_classes;
pub mod header_files;
mod header_outline;
pub mod header_owners;
pub mod ifunc_signatures;
pub mod import_sources;
pub mod inline_copies;
pub mod install_folders;
pub mod installed_headers;
pub mod libc_storage;
pub mod linker_symbols;
pub mod lost_types;
pub mod next_node;
pub mod node_markers;
pub mod private_nodes;
pub mod private_parts;
pub mod project_layout;
pub mod renames;
pub mod reserved_members;
pub mod runtime_symbols;
pub mod rust_handles;
pub mod search_paths;
pub mod shared_memory;
pub mod sister_headers;
pub mod size_prefixes;
pub mod source_files;
pub mod tag_series;
pub mod template_arguments;
