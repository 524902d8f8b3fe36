//! What depends on the machine: its names, sizes and alignments, calls, and the loader's binding.
//!
//! To add a machine, give it an entry in `machines.rs` and a row in `tests.rs`.

pub mod binding;
pub mod calling;
pub mod layout;
mod lookup;
mod machines;
#[cfg(test)]
mod tests;
mod unlisted;

pub use lookup::{
    DebianPort, debian_host, debian_port, named, of_apple, of_architecture, of_bfd, of_elf,
    of_libabigail,
};
pub use machines::ElfClass;
