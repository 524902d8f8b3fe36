//! Mach-O dylibs, at the level of symbols.

use object::read::macho::{FatArch, LoadCommandVariant, MachHeader, MachOFatFile, MachOFile};
use object::{Endianness, FileKind, NameOrOrdinal, Object, macho};

use super::macho_pe::{describe_target, target};
use super::{Context, noise};
use crate::error::Result;
use crate::model::{
    Abi, Binding, Evidence, Library, Naming, NoTypes, Optionality, Requirement, Symbol, Version,
};
use crate::names::name_from_bytes;

pub fn is_library(bytes: &[u8]) -> bool {
    let first_slice = slices(bytes).ok().and_then(|slices| slices.first().copied());
    first_slice.is_some_and(|slice| match object::File::parse(slice) {
        Ok(file) => file.format() == object::BinaryFormat::MachO && is_dylib(&file),
        Err(_) => false,
    })
}

fn is_dylib(file: &object::File) -> bool {
    file.kind() == object::ObjectKind::Dynamic
}

/// One library for each architecture in the file.
pub fn read(bytes: &[u8], context: &Context) -> Result<Vec<Library>> {
    let read_slice = |slice| match FileKind::parse(slice)? {
        FileKind::MachO32 => read_as::<macho::MachHeader32<Endianness>>(slice, context),
        _ => read_as::<macho::MachHeader64<Endianness>>(slice, context),
    };
    slices(bytes)?.into_iter().map(read_slice).collect()
}

fn slices(bytes: &[u8]) -> Result<Vec<&[u8]>> {
    fn of_universal<Fat: FatArch>(bytes: &[u8]) -> Result<Vec<&[u8]>> {
        let file = MachOFatFile::<Fat>::parse(bytes)?;
        file.arches().iter().map(|arch| Ok(arch.data(bytes)?)).collect()
    }
    match FileKind::parse(bytes)? {
        FileKind::MachOFat32 => of_universal::<macho::FatArch32>(bytes),
        FileKind::MachOFat64 => of_universal::<macho::FatArch64>(bytes),
        FileKind::MachO32 | FileKind::MachO64 => Ok(vec![bytes]),
        _ => Ok(Vec::new()),
    }
}

fn read_as<Mach: MachHeader<Endian = Endianness>>(
    bytes: &[u8],
    context: &Context,
) -> Result<Library> {
    let file = MachOFile::<Mach>::parse(bytes)?;
    let endian = file.endian();
    let mut library = Library {
        abi: Abi {
            name: Some(context.file_name.to_owned()),
            naming: Naming::FileName,
            target: Some(target(&file, "apple")),
            ..Abi::default()
        },
        evidence: Evidence { untyped_because: Some(NoTypes::MachO), ..Evidence::default() },
        ..Library::default()
    };
    let mut requires = Vec::new();
    for command in file.macho_load_commands()? {
        let command = command?;
        match command.variant()? {
            LoadCommandVariant::IdDylib(id) => {
                library.abi.name = Some(name_from_bytes(command.string(endian, id.dylib.name)?));
                library.abi.naming = Naming::Soname;
                let packed = id.dylib.compatibility_version.get(endian).0;
                library.abi.compatibility =
                    Some(format!("{}.{}.{}", packed >> 16, (packed >> 8) & 0xff, packed & 0xff));
            }
            LoadCommandVariant::Dylib(load) => {
                let name = name_from_bytes(command.string(endian, load.dylib.name)?);
                if command.cmd() == macho::LC_REEXPORT_DYLIB {
                    library.abi.reexports.push(name.clone());
                }
                requires.push(Requirement { library: name, versions: Vec::new() });
            }
            _ => {}
        }
    }
    library.abi.requires = Some(requires);
    for export in file.exports()? {
        let export = export?;
        let NameOrOrdinal::Name(name) = export.name() else { continue };
        // The underscore before every C name is the platform's, not the source's.
        let name = name.strip_prefix(b"_").unwrap_or(name);
        let mut symbol = Symbol::new(name_from_bytes(name), Version::Unversioned);
        symbol.binding = Some(if export.is_weak() { Binding::Weak } else { Binding::Global });
        if export.is_weak() && name.starts_with(b"_Z") {
            symbol.optionality = Some(Optionality::MaybeInline);
        }
        describe_target(&file, export.target(), &mut symbol);
        library.abi.symbols.push(symbol);
    }
    noise::mark_by_name(&mut library);
    Ok(library)
}
