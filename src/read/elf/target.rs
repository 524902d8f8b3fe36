//! The target that an ELF header names.

use object::Endianness;

use super::Header;
use crate::model::{ByteOrder, Target};
use crate::target::{self, ElfClass};

pub fn of<Elf: Header>(header: &Elf, endian: Endianness) -> Target {
    let class = if header.is_type_64() { ElfClass::Elf64 } else { ElfClass::Elf32 };
    let byte_order = if header.is_little_endian() { ByteOrder::Little } else { ByteOrder::Big };
    target::of_elf(header.e_machine(endian), class, byte_order)
}
