//! ELF: shared objects and executables as the loader sees them, and objects and archives as the
//! linker does. "gABI" is the generic System V ABI, which defines the format.

mod class_tables;
mod dynamic;
mod dynamic_symbols;
mod exports;
mod initializers;
mod loader;
mod name_allowance;
mod pointers;
mod relocatable;
mod symbols;
mod target;
mod versions;
mod writable;

use object::read::elf::{FileHeader, ProgramHeader};
use object::{Endianness, FileKind, elf};
use rustc_hash::FxHashSet;

use super::{Binary, Context, Detail, Role};
use crate::error::{Error, Result};
use crate::model::{Abi, Imports, Library, Naming};
use crate::timings;
use dynamic::Dynamic;
pub use initializers::{Initializer, initializers};
pub use relocatable::read_objects;

/// The bytes that every ELF file starts with.
pub const MAGIC: &[u8] = b"\x7fELF";

/// The header of a 32-bit or a 64-bit file, of either byte order.
trait Header: FileHeader<Endian = Endianness> {}
impl<Elf: FileHeader<Endian = Endianness>> Header for Elf {}

/// Reads the symbols of a shared object, an executable, an object file or a static archive.
pub fn read<'a>(bytes: &'a [u8], context: &Context) -> Result<Binary<'a>> {
    match FileKind::parse(bytes)? {
        FileKind::Archive => relocatable::read_archive(bytes, context),
        FileKind::Elf32 => read_as::<elf::FileHeader32<Endianness>>(bytes, context),
        _ => read_as::<elf::FileHeader64<Endianness>>(bytes, context),
    }
}

/// A shared object with only its exports of these names, and of those only the versions. That is
/// many times faster than reading it all. `None` for any other file.
pub fn read_definitions(
    bytes: &[u8],
    file_name: &str,
    names: &FxHashSet<&str>,
) -> Result<Option<Library>> {
    match FileKind::parse(bytes)? {
        FileKind::Elf32 => definitions_as::<elf::FileHeader32<Endianness>>(bytes, file_name, names),
        FileKind::Elf64 => definitions_as::<elf::FileHeader64<Endianness>>(bytes, file_name, names),
        _ => Ok(None),
    }
}

/// Tells a library from a program, and both from any other ELF file.
pub fn role(bytes: &[u8]) -> Result<Role> {
    match FileKind::parse(bytes)? {
        FileKind::Elf32 => role_as::<elf::FileHeader32<Endianness>>(bytes),
        _ => role_as::<elf::FileHeader64<Endianness>>(bytes),
    }
}

/// The names in `DT_NEEDED`.
pub fn needed(bytes: &[u8]) -> Result<Vec<String>> {
    match FileKind::parse(bytes)? {
        FileKind::Elf32 => needed_as::<elf::FileHeader32<Endianness>>(bytes),
        _ => needed_as::<elf::FileHeader64<Endianness>>(bytes),
    }
}

fn needed_as<Elf: Header>(bytes: &[u8]) -> Result<Vec<String>> {
    match Dynamic::parse(Elf::parse(bytes)?, bytes)? {
        Some(dynamic) => dynamic.strings_of(elf::DT_NEEDED),
        None => Ok(Vec::new()),
    }
}

fn read_as<'a, Elf: Header>(bytes: &'a [u8], context: &Context) -> Result<Binary<'a>> {
    let header = Elf::parse(bytes)?;
    let endian = header.endian()?;
    if header.e_type(endian) == elf::ET_REL {
        return relocatable::read_objects(&[bytes], context);
    }
    let Some(dynamic) = Dynamic::parse(header, bytes)? else {
        let cause = "no dynamic section: a static program, a core dump or a separate debug file";
        return Err(Error::new(cause)
            .help("give the shared library itself, and its debug file with --debug"));
    };
    let mut library = without_symbols(&dynamic, context.file_name)?;
    let exports = timings::time("read symbols", || {
        dynamic_symbols::read(&dynamic, context.detail, &mut library)
    })?;

    // Without section headers there are neither local symbols nor debug sections.
    let mut files = Vec::new();
    if let Ok(file) = object::File::parse(bytes) {
        if context.detail != Detail::Imports {
            library.evidence.locals = symbols::locals(&file, bytes.len());
        }
        files.push(file);
    }
    Ok(Binary { library, exports, files })
}

fn definitions_as<Elf: Header>(
    bytes: &[u8],
    file_name: &str,
    names: &FxHashSet<&str>,
) -> Result<Option<Library>> {
    let Some(dynamic) = Dynamic::parse(Elf::parse(bytes)?, bytes)? else { return Ok(None) };
    let mut library = without_symbols(&dynamic, file_name)?;
    dynamic_symbols::read_named(&dynamic, names, &mut library.abi)?;
    Ok(Some(library))
}

fn without_symbols<Elf: Header>(dynamic: &Dynamic<Elf>, file_name: &str) -> Result<Library> {
    let soname = dynamic.soname()?;
    let mut library = Library {
        abi: Abi {
            naming: if soname.is_some() { Naming::Soname } else { Naming::FileName },
            name: soname.or_else(|| Some(file_name.to_owned())),
            target: Some(target::of(dynamic.header, dynamic.endian)),
            ..Abi::default()
        },
        imports: Imports {
            runpath: dynamic.search_path(elf::DT_RUNPATH)?,
            rpath: dynamic.search_path(elf::DT_RPATH)?,
            ..Imports::default()
        },
        ..Library::default()
    };
    library.abi.loader = Some(loader::read(dynamic, &library.imports)?);
    Ok(library)
}

fn role_as<Elf: Header>(bytes: &[u8]) -> Result<Role> {
    let header = Elf::parse(bytes)?;
    let endian = header.endian()?;
    let segments = header.program_headers(endian, bytes)?;
    if !segments.iter().any(|segment| holds_dynamic_section(segment, endian)) {
        return Ok(Role::Other);
    }
    let Some(dynamic) = Dynamic::parse(header, bytes)? else { return Ok(Role::Other) };
    let soname = dynamic.soname()?;
    if dynamic.is_program() {
        return Ok(Role::Program);
    }
    Ok(Role::Library(soname, Some(target::of(header, endian))))
}

/// A separate debug file may have such a segment too, but an empty one.
fn holds_dynamic_section<Segment: ProgramHeader>(
    segment: &Segment,
    endian: Segment::Endian,
) -> bool {
    let (_, size) = segment.file_range(endian);
    segment.p_type(endian) == elf::PT_DYNAMIC && size > 0
}
