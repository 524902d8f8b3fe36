//! Baselines store the names of targets, so what each name means is frozen here.

use object::{Architecture, SubArchitecture, elf};

use super::ElfClass::{Elf32, Elf64};
use super::lookup::debian_name_of_rust_arch;
use super::machines::MACHINES;
use super::{debian_port, named, of_architecture, of_bfd, of_elf};
use crate::model::ByteOrder::{Big, Little};

/// The name, the pointer size, the byte order, the alignments of scalars of 8 and of 16 bytes,
/// the calling convention, and whether the format is ELF.
const LISTED: &str = "\
    x86_64         8 little 8 16 SystemVAmd64 elf
    x32            4 little 8 16 SystemVAmd64 elf
    i386           4 little 4 16 SystemVI386  elf
    aarch64        8 little 8 16 Aapcs64      elf
    aarch64_be     8 big    8 16 Aapcs64      elf
    arm64e         8 little 8 16 Unknown      elf
    arm64ec        8 little 8 16 Unknown      elf
    aarch64_ilp32  8 little 8 16 Unknown      elf
    arm            4 little 8 8  Aapcs32      elf
    armeb          4 big    8 8  Unknown      elf
    ppc            4 big    8 16 Unknown      elf
    ppc64          8 big    8 16 Unknown      elf
    ppc64le        8 little 8 16 PowerElfV2   elf
    s390           4 big    8 8  Unknown      elf
    s390x          8 big    8 8  S390x        elf
    riscv32        4 little 8 16 Unknown      elf
    riscv64        8 little 8 16 RiscV64      elf
    loongarch64    8 little 8 16 Unknown      elf
    mips           4 big    8 16 Unknown      elf
    mipsel         4 little 8 16 Unknown      elf
    mips64         8 big    8 16 Unknown      elf
    mips64el       8 little 8 16 Unknown      elf
    sparc64        8 big    8 16 Unknown      elf
    m68k           4 big    2 2  Unknown      elf
    hppa           4 big    8 16 Unknown      elf
    alpha          8 little 8 16 Unknown      elf";

/// The same columns, for names with a suffix and for machines that the table lacks.
const DERIVED: &str = "\
    x86_64-apple   8 little 8 16 Unknown      other
    i386-windows   4 little 4 16 Unknown      other
    ppc-apple      4 big    8 16 Unknown      other
    unknown-apple  4 little 8 16 Unknown      other
    x86_64-linux   8 little 8 16 Unknown      elf
    elf64be-123    8 big    8 16 Unknown      elf
    elf32le-64     4 little 8 16 Unknown      elf
    sparc          4 big    8 16 Unknown      elf
    sh4eb          4 big    8 16 Unknown      elf
    ia64           8 little 8 16 Unknown      elf";

fn row_of(name: &str) -> String {
    let target = named(name);
    format!(
        "{target} {} {} {} {} {:?} {}",
        target.pointer_size(),
        if target.is_big_endian() { "big" } else { "little" },
        target.scalar_alignment(8),
        target.scalar_alignment(16),
        target.convention(),
        if target.is_elf() { "elf" } else { "other" },
    )
}

#[test]
fn each_name_keeps_its_facts() {
    for row in LISTED.lines().chain(DERIVED.lines()) {
        let columns: Vec<&str> = row.split_whitespace().collect();
        assert_eq!(row_of(columns[0]), columns.join(" "));
    }
}

#[test]
fn each_machine_has_a_row() {
    let rows: Vec<&str> = LISTED.lines().filter_map(|row| row.split_whitespace().next()).collect();
    let entries: Vec<&str> = MACHINES.iter().map(|entry| entry.name).collect();
    assert_eq!(rows, entries);
}

#[test]
fn no_two_machines_claim_one_elf_header() {
    for e_machine in (0..=u16::MAX).map(elf::Machine) {
        for (class, byte_order) in [(Elf32, Little), (Elf32, Big), (Elf64, Little), (Elf64, Big)] {
            let headers = MACHINES.iter().filter_map(|entry| entry.elf);
            let claims = headers.filter(|header| header.matches(e_machine, class, byte_order));
            assert!(claims.count() <= 1, "e_machine {}", e_machine.0);
        }
    }
}

#[test]
fn elf_headers_name_their_machine() {
    assert_eq!(of_elf(elf::EM_X86_64, Elf32, Little).name(), "x32");
    assert_eq!(of_elf(elf::EM_MIPS, Elf64, Little).name(), "mips64el");
    assert_eq!(of_elf(elf::EM_AARCH64, Elf32, Little).name(), "elf32le-183");
    assert_eq!(of_elf(elf::Machine(123), Elf64, Big).name(), "elf64be-123");
}

#[test]
fn mach_o_and_pe_files_name_their_machine_and_system() {
    for (architecture, variant, name) in [
        (Architecture::X86_64, None, "x86_64-apple"),
        (Architecture::I386, None, "i386-apple"),
        (Architecture::Arm, None, "arm-apple"),
        (Architecture::Aarch64, None, "aarch64-apple"),
        (Architecture::Aarch64, Some(SubArchitecture::Arm64E), "arm64e-apple"),
        (Architecture::Aarch64, Some(SubArchitecture::Arm64EC), "arm64ec-apple"),
        (Architecture::Aarch64_Ilp32, None, "aarch64_ilp32-apple"),
        (Architecture::Mips, None, "mips-apple"),
        (Architecture::PowerPc, None, "ppc-apple"),
        (Architecture::PowerPc64, None, "ppc64-apple"),
        (Architecture::Unknown, None, "unknown-apple"),
    ] {
        assert_eq!(of_architecture(architecture, variant, "apple"), named(name));
    }
}

#[test]
fn a_bfd_name_that_several_machines_share_names_none() {
    assert_eq!(of_bfd("elf64-powerpcle"), Some(named("ppc64le")));
    assert_eq!(of_bfd("elf64-little"), None);
}

#[test]
fn debian_has_names_of_its_own() {
    assert_eq!(debian_port("armel").cpu, "arm");
    assert_eq!(debian_port("powerpc").machine.byte_order, Big);
    assert_eq!(debian_port("ia64").machine.pointer_size, 8);
    assert_eq!(debian_name_of_rust_arch("x86_64", Little), "amd64");
    assert_eq!(debian_name_of_rust_arch("powerpc64", Little), "ppc64el");
    assert_eq!(debian_name_of_rust_arch("powerpc64", Big), "ppc64");
    assert_eq!(debian_name_of_rust_arch("s390x", Big), "s390x");
}
