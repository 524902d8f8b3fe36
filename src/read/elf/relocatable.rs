//! Relocatable objects and static archives, whose exports are their visible global symbols.

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolFlags};
use rustc_hash::FxHashSet;

use super::name_allowance::NameAllowance;
use super::symbols::{self, Attributes};
use super::{MAGIC, target};
use crate::error::{Error, Result};
use crate::model::raw::{Export, Origin};
use crate::model::{Abi, Library, Omission, Target, Version};
use crate::names::name_from_bytes;
use crate::read::dwarf::SectionAddresses;
use crate::read::{Binary, Context};

/// Reads the ELF members of an archive as one library.
pub fn read_archive<'a>(bytes: &'a [u8], context: &Context) -> Result<Binary<'a>> {
    let mut objects = Vec::new();
    let mut first_foreign = None;
    for member in ArchiveFile::parse(bytes)?.members() {
        let member = member?;
        let data = member.data(bytes)?;
        if data.starts_with(MAGIC) {
            objects.push(data);
        } else if first_foreign.is_none() {
            first_foreign = Some(name_from_bytes(member.name()));
        }
    }
    if objects.is_empty() {
        return Err(Error::new("the archive holds no ELF objects")
            .help("if it was built with -flto, add -ffat-lto-objects or link a shared library"));
    }
    let mut binary = read_objects(&objects, context)?;
    if let Some(name) = first_foreign {
        binary.library.abi.incomplete = Some(format!("its member {name} is not ELF"));
    }
    Ok(binary)
}

/// Reads object files as the library that a linker would make of them.
pub fn read_objects<'a>(objects: &[&'a [u8]], context: &Context) -> Result<Binary<'a>> {
    let mut files = Vec::with_capacity(objects.len());
    let mut referenced = FxHashSet::default();
    for &bytes in objects {
        let file = object::File::parse(bytes)?;
        add_referenced_names(&file, &mut referenced);
        files.push(file);
    }
    let mut library = Library::from(Abi {
        name: Some(context.file_name.to_owned()),
        omits: vec![Omission::Nodes],
        ..Abi::default()
    });
    let mut exports = Vec::new();
    for ((file, addresses), bytes) in files.iter().zip(SectionAddresses::of(&files)).zip(objects) {
        check_readable(file, bytes.len())?;
        library.abi.target = target_of(file);
        library.evidence.locals.extend(symbols::locals(file, bytes.len()));
        add_exports(file, &addresses, &referenced, &mut exports)?;
    }
    // Like the linker, prefer a strong definition to a weak one.
    exports.sort_by(|a, b| {
        let by_name = a.symbol.key().cmp(&b.symbol.key());
        by_name.then(a.symbol.is_weak().cmp(&b.symbol.is_weak()))
    });
    exports.dedup_by(|later, kept| later.symbol.key() == kept.symbol.key());
    Ok(Binary { library, exports, files })
}

fn check_readable(file: &object::File, file_bytes: usize) -> Result<()> {
    let mut allowance = NameAllowance::for_file(file_bytes);
    for name in file.symbols().filter_map(|symbol| symbol.name_bytes().ok()) {
        allowance.spend(name.len())?;
    }
    if file.symbol_by_name("__gnu_lto_slim").is_some() {
        return Err(Error::new("it holds link-time bytecode in place of code")
            .help("build with -ffat-lto-objects, or link a shared library"));
    }
    Ok(())
}

fn add_exports(
    file: &object::File,
    addresses: &SectionAddresses,
    referenced: &FxHashSet<&[u8]>,
    exports: &mut Vec<Export>,
) -> Result<()> {
    for entry in file.symbols().filter(|entry| !entry.is_undefined()) {
        let SymbolFlags::Elf { st_info, st_other } = entry.flags() else { continue };
        let attributes = Attributes { info: st_info, other: st_other, size: entry.size() };
        if !attributes.is_visible() {
            continue;
        }
        let (name, version) = split_version(entry.name_bytes()?);
        let symbol = attributes.to_symbol(name, version, || is_writable(file, &entry));
        let mut address = addresses.of_symbol(&entry);
        // The low bit selects Thumb.
        if file.architecture() == object::Architecture::Arm && !symbol.is_data() {
            address &= !1;
        }
        exports.push(Export {
            symbol,
            address,
            copy_alignment: None,
            is_referenced: referenced.contains(name),
            has_only_visible_slots: false,
            origin: Origin::NotExamined,
        });
    }
    Ok(())
}

fn target_of(file: &object::File) -> Option<Target> {
    match file {
        object::File::Elf32(file) => Some(target::of(file.elf_header(), file.endian())),
        object::File::Elf64(file) => Some(target::of(file.elf_header(), file.endian())),
        _ => None,
    }
}

fn is_writable(file: &object::File, symbol: &object::Symbol) -> bool {
    // A common symbol has no section yet, and ends up in `.bss`.
    let Some(index) = symbol.section_index() else { return true };
    let Ok(section) = file.section_by_index(index) else { return true };
    matches!(section.kind(), SectionKind::Data | SectionKind::UninitializedData)
        && !section.name().is_ok_and(|name| name.starts_with(".data.rel.ro"))
}

/// Adds the names that the file's code and data refer to.
fn add_referenced_names<'a>(file: &object::File<'a>, names: &mut FxHashSet<&'a [u8]>) {
    for section in file.sections() {
        // Debug info and unwind tables refer to a function whether or not anything uses it.
        if !section.name().is_ok_and(|name| !name.starts_with(".debug") && name != ".eh_frame") {
            continue;
        }
        for (_, relocation) in section.relocations() {
            if let RelocationTarget::Symbol(index) = relocation.target()
                && let Ok(symbol) = file.symbol_by_index(index)
                && let Ok(name) = symbol.name_bytes()
            {
                names.insert(name);
            }
        }
    }
}

/// Only `.symver` gives a version this early; a version script may yet give one to the rest.
fn split_version(name: &[u8]) -> (&[u8], Version) {
    let Some(at) = name.iter().position(|&byte| byte == b'@') else {
        return (name, Version::Unknown);
    };
    let node = name_from_bytes(&name[at..]);
    let version = Version::node(node.replace('@', ""), Some(node.starts_with("@@")));
    (&name[..at], version)
}
