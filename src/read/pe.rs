//! Windows DLLs, at the level of symbols.

use object::{ExportFlags, LittleEndian, Object, ObjectKind};

use super::Context;
use super::macho_pe::{describe_export, export_name, target};
use crate::error::Result;
use crate::model::{Abi, Evidence, Library, Naming, NoTypes, Requirement, Symbol, Version};
use crate::names::name_from_bytes;

/// Reads a DLL's name, its exports, and the DLLs that it imports from.
pub fn read(bytes: &[u8], context: &Context) -> Result<Library> {
    let file = object::File::parse(bytes)?;
    let dll_name = dll_name(&file)?;
    let abi = Abi {
        naming: if dll_name.is_some() { Naming::Soname } else { Naming::FileName },
        name: dll_name.or_else(|| Some(context.file_name.to_owned())),
        target: Some(target(&file, "windows")),
        requires: Some(imported_dlls(&file)?),
        symbols: exports(&file)?,
        ..Abi::default()
    };
    let evidence = Evidence { untyped_because: Some(NoTypes::Dll), ..Evidence::default() };
    Ok(Library { abi, evidence, ..Library::default() })
}

/// Whether it is a DLL.
pub fn is_library(bytes: &[u8]) -> bool {
    bytes.starts_with(b"MZ")
        && object::File::parse(bytes).is_ok_and(|file| file.kind() == ObjectKind::Dynamic)
}

/// The name in the export directory, which import libraries record. Windows ignores its case.
fn dll_name(file: &object::File) -> Result<Option<String>> {
    let table = match file {
        object::File::Pe32(file) => file.export_table()?,
        object::File::Pe64(file) => file.export_table()?,
        _ => None,
    };
    let Some(table) = table else { return Ok(None) };
    let name = table.name_from_pointer(table.directory().name.get(LittleEndian));
    Ok(name.ok().map(|name| name_from_bytes(name).to_lowercase()))
}

fn imported_dlls(file: &object::File) -> Result<Vec<Requirement>> {
    let mut requires = Vec::new();
    for import in file.import_libraries()? {
        let library = name_from_bytes(import?.name()).to_lowercase();
        requires.push(Requirement { library, versions: Vec::new() });
    }
    Ok(requires)
}

fn exports(file: &object::File) -> Result<Vec<Symbol>> {
    let mut symbols = Vec::new();
    for export in file.exports()? {
        let export = export?;
        let mut symbol = Symbol::new(export_name(export.name()), Version::Unversioned);
        if let ExportFlags::Pe { ordinal } = export.flags() {
            symbol.ordinal = Some(ordinal.0.into());
        }
        describe_export(file, export.target(), &mut symbol);
        symbols.push(symbol);
    }
    Ok(symbols)
}
