//! The exports and imports in a dynamic symbol table.

use object::read::elf::Sym;
use object::{Endianness, elf, pod};
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashSet;

use super::versions::{self, Indexed, Versions};
use super::{Dynamic, Header};
use crate::error::{Result, damaged};
use crate::limits;
use crate::model::{Import, Kind, Library, RequiredVersion, Version};
use crate::names::name_from_bytes;
use crate::read::Detail;
use crate::read::noise::Placement;

/// An export before it is copied out of the file.
struct Entry<'a> {
    name: &'a [u8],
    index: usize,
    version: Version,
}

/// Fills in symbols, nodes and requirements, and returns where each symbol lies.
pub fn read<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    detail: Detail,
    library: &mut Library,
) -> Result<Vec<Placement>> {
    let endian = dynamic.endian;
    let symbols = dynamic.symbols()?;
    let Versions { nodes, requires, by_index } = versions::read(dynamic)?;
    let version_table: &[elf::Versym<Endianness>] = match dynamic.table(elf::DT_VERSYM)? {
        Some(table) => {
            let cut = |()| damaged("the symbol version table runs past its segment");
            pod::slice_from_bytes(table, symbols.len()).map_err(cut)?.0
        }
        None => &[],
    };

    let limit = limits::name_allowance(dynamic.bytes.len());
    let mut allowance = limit;
    let mut entries = Vec::with_capacity(symbols.len());
    let mut pure_virtual = None;
    library.evidence.lacks_node_symbols = true;
    let copies = if dynamic.is_program() {
        copied_variables(dynamic, symbols)
    } else {
        FxHashSet::default()
    };
    for (index, symbol) in symbols.iter().enumerate().filter(|(_, symbol)| !symbol.is_local()) {
        let name = dynamic.string(symbol.st_name(endian))?;
        allowance = allowance
            .checked_sub(name.len())
            .ok_or_else(|| limits::exceeded_bytes("the text of its names", limit as u64))?;
        if name == b"__cxa_pure_virtual" {
            pure_virtual = Some(index);
        }
        let versym = version_table.get(index).map(|entry| entry.0.get(endian));
        let indexed = versym.and_then(|versym| by_index.get(&versym.index().0));
        let version = match indexed {
            // A program's copy of a library's variable is defined here, yet an import.
            _ if symbol.is_undefined(endian) => None,
            Some(Indexed::Required { .. }) => None,
            Some(Indexed::Defined(node)) if is_marker::<Elf>(symbol, endian, name, node) => {
                library.evidence.lacks_node_symbols = false;
                continue;
            }
            Some(Indexed::Defined(node)) => {
                Some(Version::node(node.clone(), versym.map(|versym| !versym.is_hidden())))
            }
            None => Some(Version::Unversioned),
        };
        let is_visible = super::is_visible(symbol.st_info(), symbol.st_other());
        match version.filter(|_| !copies.contains(&index)) {
            Some(version) if is_visible => entries.push(Entry { name, index, version }),
            Some(_) => {}
            _ if detail == Detail::Imports => library.imports.symbols.push(Import {
                name: name_from_bytes(name),
                version: match indexed {
                    Some(Indexed::Required { node, library }) => {
                        Some(RequiredVersion { node: node.clone(), library: library.clone() })
                    }
                    _ => None,
                },
                weak: symbol.is_weak(),
                kind: super::kind(symbol.st_info()),
                copied: copies.contains(&index).then(|| symbol.st_size(endian).into()),
            }),
            _ => {}
        }
    }
    entries.par_sort_unstable_by(|a, b| (a.name, &a.version).cmp(&(b.name, &b.version)));

    let placements = place(dynamic, symbols, &entries, pure_virtual);
    let is_writable = dynamic.writability();
    library.abi.symbols = entries
        .into_iter()
        .map(|Entry { name, index, version }| {
            let symbol = &symbols[index];
            let (flags, size) = ((symbol.st_info(), symbol.st_other()), symbol.st_size(endian));
            let address = symbol.st_value(endian).into();
            super::export(name, version, flags, size.into(), || is_writable(address))
        })
        .collect();
    library.abi.nodes = nodes;
    library.abi.requires = Some(requires);
    library.evidence.has_version_table = !version_table.is_empty();
    Ok(placements)
}

/// A copy relocation is the only kind that applies to the very symbol that it names.
fn copied_variables<Elf: Header>(dynamic: &Dynamic<Elf>, symbols: &[Elf::Sym]) -> FxHashSet<usize> {
    let is_at = |symbol: &Elf::Sym, place: u64| symbol.st_value(dynamic.endian).into() == place;
    let relocations = dynamic.symbol_relocations().map(|(place, index)| (place, index as usize));
    let copies =
        relocations.filter(|&(place, index)| symbols.get(index).is_some_and(|s| is_at(s, place)));
    copies.map(|(_, index)| index).collect()
}

/// GNU ld declares each node with an absolute symbol of the same name.
fn is_marker<Elf: Header>(symbol: &Elf::Sym, endian: Endianness, name: &[u8], node: &str) -> bool {
    symbol.is_absolute(endian) && name == node.as_bytes()
}

fn place<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    symbols: &[Elf::Sym],
    entries: &[Entry],
    pure_virtual: Option<usize>,
) -> Vec<Placement> {
    let endian = dynamic.endian;
    let mut referenced = vec![false; symbols.len()];
    let mut pure_slots = Vec::new();
    if entries.iter().any(|entry| entry.name.starts_with(b"_Z")) {
        for (place, index) in dynamic.symbol_relocations() {
            if let Some(flag) = referenced.get_mut(index as usize) {
                *flag = true;
            }
            if pure_virtual == Some(index as usize) {
                pure_slots.push(place);
            }
        }
        pure_slots.sort_unstable();
    }
    let placement = |entry: &Entry| {
        let symbol = &symbols[entry.index];
        let value: u64 = symbol.st_value(endian).into();
        let is_abstract = entry.name.starts_with(b"_ZTV") && {
            let next_slot = pure_slots.get(pure_slots.partition_point(|&slot| slot < value));
            next_slot.is_some_and(|slot| slot - value < symbol.st_size(endian).into())
        };
        let address = code_address(dynamic, super::kind(symbol.st_info()), value);
        Placement { address, referenced: referenced[entry.index], is_abstract }
    };
    entries.iter().map(placement).collect()
}

/// The address by which debug info knows a symbol.
fn code_address<Elf: Header>(dynamic: &Dynamic<Elf>, kind: Kind, value: u64) -> u64 {
    const PPC64_ABI_VERSION: u32 = 3;
    let (header, endian) = (dynamic.header, dynamic.endian);
    match header.e_machine(endian) {
        // The low bit selects Thumb or microMIPS.
        elf::EM_ARM | elf::EM_MIPS if kind.is_code() => value & !1,
        // The first ABI's function symbols point to descriptors.
        elf::EM_PPC64 if kind.is_code() && header.e_flags(endian).0 & PPC64_ABI_VERSION < 2 => {
            let descriptor = dynamic.at(value).map(pod::from_bytes::<object::U64<Endianness>>);
            descriptor.and_then(Result::ok).map_or(value, |(entry, _)| entry.get(endian))
        }
        _ => value,
    }
}
