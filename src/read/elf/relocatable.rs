//! Relocatable objects and static archives, whose exports are their visible global symbols.

use object::read::archive::ArchiveFile;
use object::read::elf::ElfFile;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind, SymbolFlags};
use rustc_hash::FxHashSet;

use super::{Header, target};
use crate::error::{Error, Result};
use crate::model::{Abi, Library, Omission, Symbol, Target, Version};
use crate::names::name_from_bytes;
use crate::read::Context;
use crate::read::dwarf::SectionAddresses;
use crate::read::noise::Placement;

pub fn read_archive(bytes: &[u8], context: &Context) -> Result<Library> {
    let mut objects = Vec::new();
    let mut foreign = Vec::new();
    for member in ArchiveFile::parse(bytes)?.members() {
        let member = member?;
        match member.data(bytes)? {
            data if data.starts_with(b"\x7fELF") => objects.push(data),
            _ => foreign.push(name_from_bytes(member.name())),
        }
    }
    if objects.is_empty() {
        return Err(Error::new("the archive holds no ELF objects")
            .help("if it was built with -flto, add -ffat-lto-objects or link a shared library"));
    }
    let mut library = read(&objects, context)?;
    library.abi.incomplete = foreign.first().map(|name| format!("its member {name} is not ELF"));
    Ok(library)
}

pub fn read(objects: &[&[u8]], context: &Context) -> Result<Library> {
    let files: Vec<_> =
        objects.iter().map(|o| object::File::parse(*o)).collect::<Result<_, _>>()?;
    let mut exports = Vec::new();
    let mut library = Library::from(Abi {
        name: Some(context.file_name.to_owned()),
        omits: vec![Omission::Nodes],
        ..Abi::default()
    });
    let referenced: FxHashSet<&[u8]> = files.iter().flat_map(referenced_names).collect();
    for ((file, addresses), bytes) in files.iter().zip(SectionAddresses::of(&files)).zip(objects) {
        super::check_name_bytes(file.symbols().filter_map(|s| s.name_bytes().ok()), bytes.len())?;
        if file.symbol_by_name("__gnu_lto_slim").is_some() {
            return Err(Error::new("it holds link-time bytecode in place of code")
                .help("build with -ffat-lto-objects, or link a shared library"));
        }
        library.abi.target = target_of(file);
        library.evidence.locals.extend(super::locals(file, bytes.len()));
        for symbol in file.symbols().filter(|symbol| !symbol.is_undefined()) {
            let SymbolFlags::Elf { st_info, st_other } = symbol.flags() else { continue };
            if !super::is_visible(st_info, st_other) {
                continue;
            }
            let section = symbol.section_index().and_then(|i| file.section_by_index(i).ok());
            let is_writable = || section.as_ref().is_none_or(is_writable);
            let (name, version) = split_version(symbol.name_bytes()?);
            let export =
                super::export(name, version, (st_info, st_other), symbol.size(), is_writable);
            let mut address = addresses.of_symbol(&symbol);
            if file.architecture() == object::Architecture::Arm && !export.is_data() {
                address &= !1;
            }
            let referenced = referenced.contains(name);
            exports.push((export, Placement { address, referenced, is_abstract: false }));
        }
    }
    // Like the linker, prefer a strong definition to a weak one.
    exports.sort_by(|(a, _), (b, _)| (a.key(), a.is_weak()).cmp(&(b.key(), b.is_weak())));
    exports.dedup_by(|(later, _), (kept, _)| later.key() == kept.key());
    let (symbols, placements): (Vec<Symbol>, Vec<Placement>) = exports.into_iter().unzip();
    library.abi.symbols = symbols;
    super::finish(&mut library, &placements, &files, context)?;
    Ok(library)
}

fn target_of(file: &object::File) -> Option<Target> {
    fn of<Elf: Header>(file: &ElfFile<Elf>) -> Option<Target> {
        Some(target::of(file.elf_header(), file.endian()))
    }
    match file {
        object::File::Elf32(file) => of(file),
        object::File::Elf64(file) => of(file),
        _ => None,
    }
}

fn is_writable(section: &object::Section) -> bool {
    matches!(section.kind(), SectionKind::Data | SectionKind::UninitializedData)
        && !section.name().is_ok_and(|name| name.starts_with(".data.rel.ro"))
}

fn referenced_names<'a>(file: &object::File<'a>) -> Vec<&'a [u8]> {
    let loaded = file.sections().filter(|section| {
        section.name().is_ok_and(|name| !name.starts_with(".debug") && name != ".eh_frame")
    });
    let relocations = loaded.flat_map(|section| section.relocations());
    let names = relocations.filter_map(|(_, relocation)| match relocation.target() {
        RelocationTarget::Symbol(index) => file.symbol_by_index(index).ok()?.name_bytes().ok(),
        _ => None,
    });
    names.collect()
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
