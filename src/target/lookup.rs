//! Finds a machine in the table by what a baseline, a binary, a tool or Debian calls it.

use object::{Architecture, SubArchitecture, elf};

use super::machines::{ElfClass, Entry, MACHINES};
use super::unlisted;
use crate::model::{ByteOrder, Convention, Machine, ObjectFormat, Target};

/// The target that a baseline calls by this name: a machine's name, and for formats other than
/// ELF the suffix `-apple` or `-windows`. Any name is accepted, and keeps its spelling.
pub fn named(name: impl Into<String>) -> Target {
    let name = name.into();
    let machine = match name.split_once('-') {
        None => machine_named(&name),
        // The table gives the conventions of the ELF psABIs. Other systems have their own.
        Some((machine, _)) => Machine { convention: Convention::Unknown, ..machine_named(machine) },
    };
    let format = if name.ends_with("-apple") {
        ObjectFormat::MachO
    } else if name.ends_with("-windows") {
        ObjectFormat::Pe
    } else {
        ObjectFormat::Elf
    };
    Target::new(name, machine, format)
}

fn machine_named(name: &str) -> Machine {
    match MACHINES.iter().find(|entry| entry.name == name) {
        Some(entry) => entry.machine,
        None => unlisted::machine(name),
    }
}

/// What types are laid out for when their source names no target: the commonest kind of machine.
pub fn assumed() -> Target {
    Target::new("unknown".to_owned(), Machine::new(8, ByteOrder::Little), ObjectFormat::Elf)
}

/// The target of an ELF file, from `e_machine`, `EI_CLASS` and `EI_DATA`.
pub fn of_elf(e_machine: elf::Machine, class: ElfClass, byte_order: ByteOrder) -> Target {
    for entry in MACHINES {
        if entry.elf.is_some_and(|header| header.matches(e_machine, class, byte_order)) {
            return named(entry.name);
        }
    }
    named(unlisted::elf_name(e_machine, class, byte_order))
}

/// The target of a Mach-O or PE file, whose `system` is `apple` or `windows`.
pub fn of_architecture(
    architecture: Architecture,
    variant: Option<SubArchitecture>,
    system: &str,
) -> Target {
    for entry in MACHINES {
        if entry.architecture == Some(architecture) && entry.variant == variant {
            return named(format!("{}-{system}", entry.name));
        }
    }
    named(format!("{}-{system}", unlisted::architecture_name(architecture, variant)))
}

/// The target that Apple's tools call by a name such as `arm64`.
pub fn of_apple(architecture: &str) -> Target {
    let machine = match architecture {
        "arm64" => "aarch64",
        "arm64_32" => "aarch64_ilp32",
        name if name.starts_with("armv") => "arm",
        "x86_64h" => "x86_64",
        name => name,
    };
    named(format!("{machine}-apple"))
}

/// The target behind a BFD name such as `elf64-x86-64`, where that settles it.
pub fn of_bfd(format: &str) -> Option<Target> {
    let entry = MACHINES.iter().find(|entry| entry.bfd == Some(format))?;
    Some(named(entry.name))
}

/// The target behind an `architecture` in libabigail's XML, where that settles it.
pub fn of_libabigail(architecture: &str, pointer_size: u64) -> Option<Target> {
    let mut entries = MACHINES.iter().filter(|entry| entry.libabigail == Some(architecture));
    Some(named(entries.find(|entry| entry.machine.pointer_size == pointer_size)?.name))
}

/// What dpkg knows of one of Debian's architectures.
pub struct DebianPort<'a> {
    /// The name that wildcards such as `any-arm` match.
    pub cpu: &'a str,
    pub machine: Machine,
}

/// The Debian architecture of this name, which is given without a system such as `hurd-`.
pub fn debian_port(name: &str) -> DebianPort<'_> {
    match MACHINES.iter().find(|entry| entry.debian.contains(&name)) {
        Some(entry) => DebianPort { cpu: entry.debian_cpu.unwrap_or(name), machine: entry.machine },
        None => DebianPort { cpu: name, machine: unlisted::debian_machine(name) },
    }
}

/// The Debian name of the machine that symgate runs on.
pub fn debian_host() -> &'static str {
    let byte_order = if cfg!(target_endian = "big") { ByteOrder::Big } else { ByteOrder::Little };
    debian_name_of_rust_arch(std::env::consts::ARCH, byte_order)
}

/// Rust has one name for both byte orders of a machine, where Debian may have two.
pub(super) fn debian_name_of_rust_arch(arch: &'static str, byte_order: ByteOrder) -> &'static str {
    let entries: Vec<&Entry> = MACHINES.iter().filter(|entry| entry.rust == Some(arch)).collect();
    let same_order = entries.iter().find(|entry| entry.machine.byte_order == byte_order);
    let Some(entry) = same_order.or(entries.first()) else {
        return arch;
    };
    entry.debian.first().copied().unwrap_or(arch)
}
