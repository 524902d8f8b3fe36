//! The walk over a dynamic symbol table that tells exports from imports.

use std::borrow::Cow;

use object::read::elf::Sym;
use object::{Endianness, elf, pod};
use rustc_hash::FxHashSet;

use super::Header;
use super::dynamic::Dynamic;
use super::exports::{self, Defined};
use super::name_allowance::NameAllowance;
use super::versions::{self, IndexedVersion};
use crate::error::{Result, damaged};
use crate::model::raw::Export;
use crate::model::{Abi, Import, Library, Symbol, Version};
use crate::names::name_from_bytes;
use crate::read::Detail;

/// Returns the exports, and fills in the library's nodes, requirements and imports.
pub fn read<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    detail: Detail,
    library: &mut Library,
) -> Result<Vec<Export>> {
    let endian = dynamic.endian;
    let symbols = dynamic.symbols()?;
    let versions = versions::read(dynamic)?;
    let version_table = version_table(dynamic, symbols.len())?;
    let copies = copied_variables(dynamic, symbols);

    let mut allowance = NameAllowance::for_file(dynamic.bytes.len());
    let mut defined = Vec::with_capacity(symbols.len());
    let mut pure_virtual = None;
    let mut has_node_symbols = false;
    for (index, symbol) in symbols.iter().enumerate().filter(|(_, symbol)| !symbol.is_local()) {
        let name = dynamic.string(symbol.st_name(endian))?;
        allowance.spend(name.len())?;
        if name == b"__cxa_pure_virtual" {
            pure_virtual = Some(index);
        }
        let versym = version_table.get(index).map(|entry| entry.0.get(endian));
        let indexed = versions.named_by(versym)?;

        // GNU ld declares each node with an absolute symbol of the same name.
        if let Some(IndexedVersion::Defined(node)) = indexed
            && symbol.is_absolute(endian)
            && name == node.as_bytes()
        {
            has_node_symbols = true;
            continue;
        }

        // A program's copy of a library's variable is defined here, yet an import.
        let is_copy = copies.contains(&index);
        let required = indexed.and_then(IndexedVersion::required);
        let attributes = dynamic.attributes(symbol);
        if symbol.is_undefined(endian) || is_copy || required.is_some() {
            if required.is_none() && !symbol.is_weak() && !name.is_empty() {
                library.imports.unversioned.push(name_from_bytes(name));
            }
            if detail == Detail::Imports {
                library.imports.symbols.push(Import {
                    name: name_from_bytes(name),
                    version: required.cloned(),
                    weak: symbol.is_weak(),
                    kind: attributes.kind(),
                    copied: if is_copy { Some(attributes.size) } else { None },
                });
            }
        } else if attributes.is_visible() {
            let version = version_of(indexed, versym);
            defined.push(Defined { name, index, version });
        }
    }

    library.abi.nodes = versions.nodes;
    library.abi.requires = Some(versions.requires);
    library.evidence.has_version_table = !version_table.is_empty();
    library.evidence.lacks_node_symbols = !has_node_symbols;
    Ok(exports::build(dynamic, symbols, defined, pure_virtual))
}

/// Fills in the nodes, the requirements, and the exports of these names with their versions.
pub fn read_named<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    names: &FxHashSet<&str>,
    abi: &mut Abi,
) -> Result<()> {
    let endian = dynamic.endian;
    let symbols = dynamic.symbols()?;
    let versions = versions::read(dynamic)?;
    let version_table = version_table(dynamic, symbols.len())?;
    let mut allowance = NameAllowance::for_file(dynamic.bytes.len());
    for (index, symbol) in symbols.iter().enumerate() {
        if symbol.is_undefined(endian) || !dynamic.attributes(symbol).is_visible() {
            continue;
        }
        let name = dynamic.string(symbol.st_name(endian))?;
        allowance.spend(name.len())?;
        let name =
            str::from_utf8(name).map_or_else(|_| name_from_bytes(name).into(), Cow::Borrowed);
        if names.contains(&*name) {
            let versym = version_table.get(index).map(|entry| entry.0.get(endian));
            let indexed = versions.named_by(versym)?;
            abi.symbols.push(Symbol::new(name, version_of(indexed, versym)));
        }
    }
    abi.nodes = versions.nodes;
    abi.requires = Some(versions.requires);
    abi.sort_and_merge();
    Ok(())
}

fn version_of(indexed: Option<&IndexedVersion>, versym: Option<elf::VersymIndex>) -> Version {
    match indexed {
        Some(IndexedVersion::Defined(node)) => {
            Version::node(node.clone(), versym.map(|versym| !versym.is_hidden()))
        }
        _ => Version::Unversioned,
    }
}

/// `DT_VERSYM`, which has an entry for each symbol. Empty if the file has none.
fn version_table<'a, Elf: Header>(
    dynamic: &Dynamic<'a, Elf>,
    symbol_count: usize,
) -> Result<&'a [elf::Versym<Endianness>]> {
    let Some(table) = dynamic.table(elf::DT_VERSYM)? else { return Ok(&[]) };
    let (entries, _) = pod::slice_from_bytes(table, symbol_count)
        .map_err(|()| damaged("the symbol version table runs past its segment"))?;
    Ok(entries)
}

/// The indexes of the symbols that a program has a copy relocation for. Each machine has its own
/// number for that kind, but it is the only one that applies to the very symbol that it names.
fn copied_variables<Elf: Header>(dynamic: &Dynamic<Elf>, symbols: &[Elf::Sym]) -> FxHashSet<usize> {
    let mut copies = FxHashSet::default();
    if !dynamic.is_program() {
        return copies;
    }
    for relocation in dynamic.relocations() {
        if let Some(symbol) = symbols.get(relocation.symbol)
            && symbol.st_value(dynamic.endian).into() == relocation.place
        {
            copies.insert(relocation.symbol);
        }
    }
    copies
}
