//! What a file's header, segments and dynamic flags ask of the loader.

use object::elf;
use object::read::elf::ProgramHeader;

use super::Header;
use super::dynamic::Dynamic;
use crate::error::Result;
use crate::heuristics::search_paths::lasting_entry;
use crate::model::{FloatAbi, Imports, Loader};

/// The largest page size that kernels for the machines in `page_size` are commonly built with.
const LARGE_PAGE: u64 = 1 << 16;

/// All but `from_host`, which takes the needed libraries to tell.
pub fn read<Elf: Header>(dynamic: &Dynamic<Elf>, imports: &Imports) -> Result<Loader> {
    let flags = dynamic.value(elf::DT_FLAGS).unwrap_or(0);
    let flags_1 = dynamic.value(elf::DT_FLAGS_1).unwrap_or(0);
    let entries = if imports.runpath.is_empty() { &imports.rpath } else { &imports.runpath };
    let search_path: Vec<String> =
        entries.iter().filter_map(|entry| lasting_entry(entry)).collect();
    Ok(Loader {
        program: dynamic.is_program(),
        float_abi: float_abi(dynamic),
        variant: variant(dynamic),
        symbolic: dynamic.value(elf::DT_SYMBOLIC).is_some() || flags & elf::DF_SYMBOLIC.0 != 0,
        executable_stack: has_executable_stack(dynamic),
        static_tls: flags & elf::DF_STATIC_TLS.0 != 0 || has_unflagged_static_tls(dynamic),
        nodlopen: flags_1 & elf::DF_1_NOOPEN.0 != 0,
        isa_level: isa_level(dynamic),
        page_size: page_size(dynamic),
        rpath: imports.runpath.is_empty() && !search_path.is_empty(),
        search_path,
        filters: dynamic.strings_of(elf::DT_FILTER)?,
        auxiliaries: dynamic.strings_of(elf::DT_AUXILIARY)?,
        from_host: Vec::new(),
    })
}

fn float_abi<Elf: Header>(dynamic: &Dynamic<Elf>) -> FloatAbi {
    let flags = dynamic.header.e_flags(dynamic.endian).0;
    match (dynamic.machine(), flags & 7) {
        (elf::EM_ARM, _) if flags & elf::EF_ARM_ABI_FLOAT_HARD == 0 => FloatAbi::Soft,
        // The lowest of RISC-V's three bits is for compressed instructions.
        (elf::EM_RISCV, 0 | 1) | (elf::EM_LOONGARCH, 1) => FloatAbi::Soft,
        (elf::EM_RISCV, 2 | 3) | (elf::EM_LOONGARCH, 2) => FloatAbi::Single,
        (elf::EM_RISCV, 6 | 7) => FloatAbi::Quad,
        _ => FloatAbi::Hard,
    }
}

/// The loader passes over a file that differs from the program in any of these.
fn variant<Elf: Header>(dynamic: &Dynamic<Elf>) -> Vec<String> {
    const MIPS_N32: u32 = 0x20;
    const MIPS_NAN_2008: u32 = 0x400;

    let ident = dynamic.header.e_ident();
    let flags = dynamic.header.e_flags(dynamic.endian).0;
    let mut words = Vec::new();
    // The linker chooses between these two by whether GNU's extensions are used.
    if ![elf::ELFOSABI_SYSV, elf::ELFOSABI_GNU].contains(&ident.os_abi) {
        words.push(format!("os-abi={}", ident.os_abi.0));
    }
    // On MIPS it counts the features of the loader that the file needs.
    if ident.abi_version != 0 && dynamic.machine() != elf::EM_MIPS {
        words.push(format!("abi-version={}", ident.abi_version));
    }
    match dynamic.machine() {
        elf::EM_PPC64 => {
            let usual = if dynamic.header.is_little_endian() { 2 } else { 1 };
            if ![0, usual].contains(&(flags & elf::EF_PPC64_ABI)) {
                words.push(format!("elfv{}", flags & elf::EF_PPC64_ABI));
            }
        }
        elf::EM_MIPS => {
            let names = [(MIPS_N32, "n32"), (MIPS_NAN_2008, "nan2008")];
            words.extend(
                names.iter().filter(|(bit, _)| flags & bit != 0).map(|(_, name)| name.to_string()),
            );
        }
        _ => {}
    }
    words
}

/// Without `PT_GNU_STACK`, it is executable on the machines that are older than that segment.
fn has_executable_stack<Elf: Header>(dynamic: &Dynamic<Elf>) -> bool {
    match dynamic.segments_of(elf::PT_GNU_STACK).next() {
        Some(stack) => stack.p_flags(dynamic.endian).0 & elf::PF_X.0 != 0,
        None => matches!(
            dynamic.machine(),
            elf::EM_X86_64 | elf::EM_386 | elf::EM_ARM | elf::EM_S390 | elf::EM_MIPS
        ),
    }
}

/// GNU ld leaves out `DF_STATIC_TLS` on AArch64.
fn has_unflagged_static_tls<Elf: Header>(dynamic: &Dynamic<Elf>) -> bool {
    dynamic.machine() == elf::EM_AARCH64 && dynamic.has_relocation(elf::R_AARCH64_TLS_TPREL)
}

/// `GNU_PROPERTY_X86_ISA_1_NEEDED` has a bit for each level, from the lowest.
fn isa_level<Elf: Header>(dynamic: &Dynamic<Elf>) -> Option<u8> {
    if !matches!(dynamic.machine(), elf::EM_X86_64 | elf::EM_386) {
        return None;
    }
    let endian = dynamic.endian;
    for segment in dynamic.segments_of(elf::PT_NOTE) {
        let Ok(Some(notes)) = segment.notes(endian, dynamic.bytes) else { continue };
        let lists =
            notes.map_while(|found| found.ok()).filter_map(|note| note.gnu_properties(endian));
        for property in lists.flat_map(|list| list.map_while(|found| found.ok())) {
            if property.pr_type() == elf::GNU_PROPERTY_X86_ISA_1_NEEDED {
                let level = property.data_u32(endian).ok()?.checked_ilog2()? as u8 + 1;
                return if level > 1 { Some(level) } else { None };
            }
        }
    }
    None
}

fn page_size<Elf: Header>(dynamic: &Dynamic<Elf>) -> Option<u64> {
    let has_large_pages = matches!(
        dynamic.machine(),
        elf::EM_AARCH64 | elf::EM_PPC | elf::EM_PPC64 | elf::EM_MIPS | elf::EM_LOONGARCH
    );
    let loaded = dynamic.segments_of(elf::PT_LOAD);
    let alignment: u64 = loaded.map(|segment| segment.p_align(dynamic.endian).into()).min()?;
    if has_large_pages && alignment < LARGE_PAGE { Some(alignment) } else { None }
}
