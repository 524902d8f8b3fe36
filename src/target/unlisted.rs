//! The fallback for machines that the table lacks. They get a name made from what their file says,
//! and facts guessed from that name, since the name is all that a baseline stores.

use object::{Architecture, SubArchitecture, elf};

use super::machines::ElfClass;
use crate::model::{ByteOrder, Machine};

/// Guesses from a name that `elf_name` made, such as `elf64be`, or that someone typed.
pub fn machine(name: &str) -> Machine {
    let is_big_endian = name.starts_with("sparc") || name.ends_with("be") || name.ends_with("eb");
    let byte_order = if is_big_endian { ByteOrder::Big } else { ByteOrder::Little };
    Machine::new(pointer_size(name), byte_order)
}

/// Guesses from the name of a Debian architecture. Nearly all of them are little-endian.
pub fn debian_machine(name: &str) -> Machine {
    Machine::new(pointer_size(name), ByteOrder::Little)
}

fn pointer_size(name: &str) -> u64 {
    if name.contains("64") { 8 } else { 4 }
}

/// A name such as `elf64be-123`, from which `machine` recovers the class and the byte order.
pub fn elf_name(e_machine: elf::Machine, class: ElfClass, byte_order: ByteOrder) -> String {
    let bits = match class {
        ElfClass::Elf32 => 32,
        ElfClass::Elf64 => 64,
    };
    let order = match byte_order {
        ByteOrder::Little => "le",
        ByteOrder::Big => "be",
    };
    format!("elf{bits}{order}-{}", e_machine.0)
}

/// The `object` crate's word for it, which is `unknown` if that crate does not know it either.
pub fn architecture_name(architecture: Architecture, variant: Option<SubArchitecture>) -> String {
    let name = match variant {
        Some(variant) => format!("{variant:?}"),
        None => format!("{architecture:?}"),
    };
    name.to_lowercase()
}
