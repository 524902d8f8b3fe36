//! ELF: shared objects and executables as the loader sees them, and objects and archives as the
//! linker does.

mod dynamic;
mod exports;
mod relocatable;
mod target;
mod versions;

use object::read::elf::{FileHeader, ProgramHeader};
use object::{Endianness, FileKind, Object, ObjectSymbol, SymbolKind, elf};

use super::noise::{self, InlineEvidence, Placement};
use super::{Context, Detail, Role, dwarf};
use crate::error::{Error, Result};
use crate::model::{
    Abi, Binding, Imports, Kind, Library, Local, Naming, Symbol, Version, Visibility,
};
use crate::names::name_from_bytes;
use crate::{limits, timings};
use dynamic::Dynamic;
pub use relocatable::read_archive;

trait Header: FileHeader<Endian = Endianness> {}
impl<Elf: FileHeader<Endian = Endianness>> Header for Elf {}

pub fn read(bytes: &[u8], context: &Context) -> Result<Library> {
    match FileKind::parse(bytes)? {
        FileKind::Elf32 => read_as::<elf::FileHeader32<Endianness>>(bytes, context),
        _ => read_as::<elf::FileHeader64<Endianness>>(bytes, context),
    }
}

pub fn role(bytes: &[u8]) -> Result<Role> {
    match FileKind::parse(bytes)? {
        FileKind::Elf32 => role_as::<elf::FileHeader32<Endianness>>(bytes),
        _ => role_as::<elf::FileHeader64<Endianness>>(bytes),
    }
}

fn role_as<Elf: Header>(bytes: &[u8]) -> Result<Role> {
    let header = Elf::parse(bytes)?;
    let endian = header.endian()?;
    let segments = header.program_headers(endian, bytes)?;
    let has =
        |kind| segments.iter().any(|s| s.p_type(endian) == kind && s.file_range(endian).1 > 0);
    if !has(elf::PT_DYNAMIC) {
        return Ok(Role::Other);
    }
    let Some(dynamic) = Dynamic::parse(header, bytes)? else { return Ok(Role::Other) };
    let soname = dynamic.strings_of(elf::DT_SONAME)?.pop();
    Ok(if dynamic.is_program() {
        Role::Program
    } else {
        Role::Library(soname, Some(target::of(header, endian)))
    })
}

fn read_as<Elf: Header>(bytes: &[u8], context: &Context) -> Result<Library> {
    let header = Elf::parse(bytes)?;
    let endian = header.endian()?;
    if header.e_type(endian) == elf::ET_REL {
        return relocatable::read(&[bytes], context);
    }
    let dynamic = Dynamic::parse(header, bytes)?.ok_or_else(|| {
        Error::new("no dynamic section: a static program, a core dump or a separate debug file")
            .help("give the shared library itself, and its debug file with --debug")
    })?;
    let soname = dynamic.strings_of(elf::DT_SONAME)?.pop();
    let search_path = |tag| -> Result<Vec<String>> {
        Ok(dynamic.strings_of(tag)?.iter().flat_map(|s| s.split(':')).map(str::to_owned).collect())
    };
    let mut library = Library {
        abi: Abi {
            naming: if soname.is_some() { Naming::Soname } else { Naming::FileName },
            name: soname.or_else(|| Some(context.file_name.to_owned())),
            target: Some(target::of(header, endian)),
            ..Abi::default()
        },
        imports: Imports {
            runpath: search_path(elf::DT_RUNPATH)?,
            rpath: search_path(elf::DT_RPATH)?,
            ..Imports::default()
        },
        ..Library::default()
    };
    let placements =
        timings::time("read symbols", || exports::read(&dynamic, context.detail, &mut library))?;

    // Without section headers there are neither local symbols nor debug sections.
    let file = object::File::parse(bytes).ok();
    if let Some(file) = file.as_ref().filter(|_| context.detail != Detail::Imports) {
        library.evidence.locals = locals(file, bytes.len());
    }
    finish(&mut library, &placements, file.as_slice(), context)?;
    Ok(library)
}

/// Adds types where they are wanted and to be had, and tells toolchain noise from interface.
fn finish(
    library: &mut Library,
    placements: &[Placement],
    files: &[object::File],
    context: &Context,
) -> Result<()> {
    let evidence = InlineEvidence { placements, origins: &[], headers: context.headers };
    match context.detail {
        Detail::Types if dwarf::add_types(library, evidence, files, context)? => {}
        Detail::Imports => noise::mark_by_name(library),
        _ => timings::time("find inline copies", || noise::mark(library, evidence)),
    }
    Ok(())
}

fn locals(file: &object::File, file_bytes: usize) -> Vec<Local> {
    let mut allowance = limits::name_allowance(file_bytes);
    let defined = file.symbols().filter(|s| s.is_local() && !s.is_undefined());
    let named = defined.filter_map(|symbol| {
        let kind = match symbol.kind() {
            SymbolKind::Text => "function",
            SymbolKind::Data => "object",
            SymbolKind::Tls => "tls",
            _ => return None,
        };
        Some((symbol.name_bytes().ok()?, kind))
    });
    named
        .map_while(|(name, kind)| {
            allowance = allowance.checked_sub(name.len())?;
            Some(Local { name: name_from_bytes(name), kind })
        })
        .collect()
}

fn kind(info: elf::SymbolInfo) -> Kind {
    match info.st_type() {
        elf::STT_FUNC => Kind::Function,
        elf::STT_GNU_IFUNC => Kind::Ifunc,
        elf::STT_OBJECT | elf::STT_COMMON => Kind::Object,
        elf::STT_TLS => Kind::Tls,
        _ => Kind::Notype,
    }
}

/// Whether other modules can bind to a defined symbol.
fn is_visible(info: elf::SymbolInfo, other: elf::SymbolOther) -> bool {
    info.st_bind() != elf::STB_LOCAL
        && matches!(other.visibility(), elf::STV_DEFAULT | elf::STV_PROTECTED)
}

fn export(
    name: &[u8],
    version: Version,
    (info, other): (elf::SymbolInfo, elf::SymbolOther),
    size: u64,
    is_writable: impl FnOnce() -> bool,
) -> Symbol {
    let kind = kind(info);
    Symbol {
        kind: Some(kind),
        size: matches!(kind, Kind::Object | Kind::Tls).then_some(size),
        writable: (kind == Kind::Object).then(is_writable),
        binding: Some(match info.st_bind() {
            elf::STB_WEAK => Binding::Weak,
            elf::STB_GNU_UNIQUE => Binding::Unique,
            _ => Binding::Global,
        }),
        visibility: Some(match other.visibility() {
            elf::STV_PROTECTED => Visibility::Protected,
            _ => Visibility::Default,
        }),
        ..Symbol::new(name_from_bytes(name), version)
    }
}

/// Refuses a string table whose names overlap so much that copying them would exhaust memory.
fn check_name_bytes<'a>(names: impl Iterator<Item = &'a [u8]>, file_bytes: usize) -> Result<()> {
    let allowance = limits::name_allowance(file_bytes);
    let mut left = Some(allowance);
    for name in names {
        left = left.and_then(|left| left.checked_sub(name.len()));
        left.ok_or_else(|| limits::exceeded_bytes("the text of its names", allowance as u64))?;
    }
    Ok(())
}
