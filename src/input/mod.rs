//! From what the user named to libraries: files, folders, packages, git and cargo.
//!
//! `InputReader` opens a path as an `Input`. Each file of it goes through `FileReader` and then
//! `pipeline`, which picks the reader for its format. `search` finds the libraries that one needs.

mod api;
pub mod cargo;
mod collection;
mod debug_sources;
mod dependencies;
mod file_reader;
pub mod files;
pub mod git;
pub mod glob;
mod header_tree;
pub mod load_order;
mod opened;
mod packages;
mod pipeline;
mod public_headers;
mod reader;
mod resolver;
pub mod script;
mod search;
mod surroundings;
pub mod survey;
mod sysroot;
mod tree;
mod unnamed_listing;
mod virtual_path;

pub use opened::{Input, InputLibrary};
pub use packages::PackageCache;
#[cfg(any(test, fuzzing))]
pub use pipeline::read_any;
pub use reader::{InputReader, Programs};
