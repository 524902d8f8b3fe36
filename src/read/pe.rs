//! Windows DLLs, at the level of symbols.

use object::{ExportFlags, Object, ObjectKind};

use super::Context;
use super::macho_pe::{describe_target, export_name, target};
use crate::error::Result;
use crate::model::{Abi, Evidence, Library, Naming, NoTypes, Requirement, Symbol, Version};
use crate::names::name_from_bytes;

pub fn is_library(bytes: &[u8]) -> bool {
    bytes.starts_with(b"MZ")
        && object::File::parse(bytes).is_ok_and(|file| file.kind() == ObjectKind::Dynamic)
}

pub fn read(bytes: &[u8], context: &Context) -> Result<Library> {
    let file = object::File::parse(bytes)?;
    let own_name = own_name(&file)?;
    let mut library = Library {
        abi: Abi {
            naming: if own_name.is_some() { Naming::Soname } else { Naming::FileName },
            name: own_name.or_else(|| Some(context.file_name.to_owned())),
            target: Some(target(&file, "windows")),
            ..Abi::default()
        },
        evidence: Evidence { untyped_because: Some(NoTypes::Dll), ..Evidence::default() },
        ..Library::default()
    };
    let mut requires = Vec::new();
    for import in file.import_libraries()? {
        let library = name_from_bytes(import?.name()).to_lowercase();
        requires.push(Requirement { library, versions: Vec::new() });
    }
    library.abi.requires = Some(requires);
    for export in file.exports()? {
        let export = export?;
        let mut symbol = Symbol::new(export_name(export.name()), Version::Unversioned);
        if let ExportFlags::Pe { ordinal } = export.flags() {
            symbol.ordinal = Some(ordinal.0.into());
        }
        describe_target(&file, export.target(), &mut symbol);
        library.abi.symbols.push(symbol);
    }
    Ok(library)
}

/// The name that import libraries record. Windows ignores its case.
fn own_name(file: &object::File) -> Result<Option<String>> {
    let table = match file {
        object::File::Pe32(file) => file.export_table()?,
        object::File::Pe64(file) => file.export_table()?,
        _ => None,
    };
    let name = table.and_then(|table| {
        table.name_from_pointer(table.directory().name.get(object::LittleEndian)).ok()
    });
    Ok(name.map(|name| name_from_bytes(name).to_lowercase()))
}
