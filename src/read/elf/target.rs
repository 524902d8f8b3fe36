//! Names for ELF machines.

use object::{Endianness, elf};

use super::Header;
use crate::model::Target;

pub fn of<Elf: Header>(header: &Elf, endian: Endianness) -> Target {
    let (wide, little) = (header.is_type_64(), header.is_little_endian());
    let name = match (header.e_machine(endian), wide, little) {
        (elf::EM_X86_64, true, _) => "x86_64",
        (elf::EM_X86_64, false, _) => "x32",
        (elf::EM_386, ..) => "i386",
        (elf::EM_AARCH64, true, true) => "aarch64",
        (elf::EM_AARCH64, true, false) => "aarch64_be",
        (elf::EM_ARM, _, true) => "arm",
        (elf::EM_ARM, _, false) => "armeb",
        (elf::EM_PPC, _, false) => "ppc",
        (elf::EM_PPC64, _, true) => "ppc64le",
        (elf::EM_PPC64, _, false) => "ppc64",
        (elf::EM_S390, true, _) => "s390x",
        (elf::EM_S390, false, _) => "s390",
        (elf::EM_RISCV, true, true) => "riscv64",
        (elf::EM_RISCV, false, true) => "riscv32",
        (elf::EM_LOONGARCH, true, _) => "loongarch64",
        (elf::EM_MIPS, true, true) => "mips64el",
        (elf::EM_MIPS, true, false) => "mips64",
        (elf::EM_MIPS, false, true) => "mipsel",
        (elf::EM_MIPS, false, false) => "mips",
        (elf::EM_SPARCV9, ..) => "sparc64",
        (elf::EM_68K, ..) => "m68k",
        (elf::EM_PARISC, false, _) => "hppa",
        (elf::EM_ALPHA, ..) => "alpha",
        (other, ..) => {
            let (bits, order) = (if wide { 64 } else { 32 }, if little { "le" } else { "be" });
            return Target(format!("elf{bits}{order}-{}", other.0));
        }
    };
    Target(name.to_owned())
}
