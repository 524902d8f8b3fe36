//! Mach-O dylibs, at the level of symbols.

use object::read::macho::{FatArch, LoadCommandVariant, MachHeader, MachOFatFile, MachOFile};
use object::{BinaryFormat, Endianness, FileKind, NameOrOrdinal, Object, ObjectKind, macho};

use super::Context;
use super::macho_pe::{describe_export, target};
use crate::error::Result;
use crate::model::{
    Abi, Binding, Evidence, Library, Naming, NoTypes, Requirement, Symbol, Version,
};
use crate::names::name_from_bytes;

/// Reads one library for each architecture in the file.
pub fn read(bytes: &[u8], context: &Context) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    for slice in slices(bytes)? {
        libraries.push(match FileKind::parse(slice)? {
            FileKind::MachO32 => read_slice::<macho::MachHeader32<Endianness>>(slice, context)?,
            _ => read_slice::<macho::MachHeader64<Endianness>>(slice, context)?,
        });
    }
    Ok(libraries)
}

/// Whether it is a dylib, or a universal file that starts with one.
pub fn is_library(bytes: &[u8]) -> bool {
    let Ok(slices) = slices(bytes) else { return false };
    let Some(&first) = slices.first() else { return false };
    let Ok(file) = object::File::parse(first) else { return false };
    file.format() == BinaryFormat::MachO && file.kind() == ObjectKind::Dynamic
}

/// The bytes for each architecture: several in a universal file, and none in another format.
fn slices(bytes: &[u8]) -> Result<Vec<&[u8]>> {
    match FileKind::parse(bytes)? {
        FileKind::MachOFat32 => universal_slices::<macho::FatArch32>(bytes),
        FileKind::MachOFat64 => universal_slices::<macho::FatArch64>(bytes),
        FileKind::MachO32 | FileKind::MachO64 => Ok(vec![bytes]),
        _ => Ok(Vec::new()),
    }
}

fn universal_slices<Fat: FatArch>(bytes: &[u8]) -> Result<Vec<&[u8]>> {
    let file = MachOFatFile::<Fat>::parse(bytes)?;
    file.arches().iter().map(|arch| Ok(arch.data(bytes)?)).collect()
}

fn read_slice<Mach: MachHeader<Endian = Endianness>>(
    bytes: &[u8],
    context: &Context,
) -> Result<Library> {
    let file = MachOFile::<Mach>::parse(bytes)?;
    let mut abi = Abi {
        name: Some(context.file_name.to_owned()),
        naming: Naming::FileName,
        target: Some(target(&file, "apple")),
        ..Abi::default()
    };
    read_load_commands(&file, &mut abi)?;
    abi.symbols = exports(&file)?;
    let evidence = Evidence { untyped_because: Some(NoTypes::MachO), ..Evidence::default() };
    Ok(Library { abi, evidence, ..Library::default() })
}

/// Fills in the install name, the versions, and the dylibs that it loads.
fn read_load_commands<Mach: MachHeader<Endian = Endianness>>(
    file: &MachOFile<Mach>,
    abi: &mut Abi,
) -> Result<()> {
    let endian = file.endian();
    let mut requires = Vec::new();
    for command in file.macho_load_commands()? {
        let command = command?;
        match command.variant()? {
            LoadCommandVariant::IdDylib(id) => {
                abi.name = Some(name_from_bytes(command.string(endian, id.dylib.name)?));
                abi.naming = Naming::Soname;
                abi.compatibility = Some(dotted(id.dylib.compatibility_version.get(endian).0));
            }
            LoadCommandVariant::Dylib(load) => {
                let name = name_from_bytes(command.string(endian, load.dylib.name)?);
                if command.cmd() == macho::LC_REEXPORT_DYLIB {
                    abi.reexports.push(name.clone());
                }
                requires.push(Requirement { library: name, versions: Vec::new() });
            }
            // A dylib for two systems, such as macOS and Mac Catalyst, names its own first.
            LoadCommandVariant::BuildVersion(build, _) if abi.minimum_system.is_none() => {
                let version = dotted(build.minos.get(endian).0);
                let system = system_name(build.platform.get(endian).0);
                abi.minimum_system = Some(format!("{system} {version}"));
            }
            LoadCommandVariant::VersionMin(minimum) => {
                let platform = match command.cmd() {
                    macho::LC_VERSION_MIN_MACOSX => macho::PLATFORM_MACOS,
                    macho::LC_VERSION_MIN_IPHONEOS => macho::PLATFORM_IOS,
                    macho::LC_VERSION_MIN_TVOS => macho::PLATFORM_TVOS,
                    _ => macho::PLATFORM_WATCHOS,
                };
                let version = dotted(minimum.version.get(endian).0);
                abi.minimum_system = Some(format!("{} {version}", system_name(platform.0)));
            }
            _ => {}
        }
    }
    abi.requires = Some(requires);
    Ok(())
}

fn system_name(platform: u32) -> String {
    match platform {
        1 => "macos".to_owned(),
        2 => "ios".to_owned(),
        3 => "tvos".to_owned(),
        4 => "watchos".to_owned(),
        other => format!("platform-{other}"),
    }
}

/// Spells a version that is packed into 16, 8 and 8 bits.
fn dotted(version: u32) -> String {
    format!("{}.{}.{}", version >> 16, (version >> 8) & 0xff, version & 0xff)
}

fn exports<Mach: MachHeader<Endian = Endianness>>(file: &MachOFile<Mach>) -> Result<Vec<Symbol>> {
    let mut symbols = Vec::new();
    for export in file.exports()? {
        let export = export?;
        let NameOrOrdinal::Name(name) = export.name() else { continue };
        // The underscore before every C name is the platform's, not the source's.
        let name = name.strip_prefix(b"_").unwrap_or(name);
        let mut symbol = Symbol::new(name_from_bytes(name), Version::Unversioned);
        symbol.binding = Some(if export.is_weak() { Binding::Weak } else { Binding::Global });
        describe_export(file, export.target(), &mut symbol);
        symbols.push(symbol);
    }
    Ok(symbols)
}
