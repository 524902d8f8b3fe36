//! The version nodes that a binary defines (`DT_VERDEF`), and those that it requires of others
//! (`DT_VERNEED`). See "Symbol Versioning" in the Linux Standard Base.

use std::sync::Arc;

use object::pod::{self, Pod};
use object::{Endianness, elf};
use rustc_hash::FxHashMap;

use super::Header;
use super::dynamic::Dynamic;
use super::name_allowance::NameAllowance;
use crate::error::{Error, Result, damaged};
use crate::model::{Node, RequiredVersion, Requirement};
use crate::names::{name_from_bytes, version_order};

/// The index that the linker gives the first node of a version script.
const FIRST_NODE: u16 = 2;

/// The bit that marks a version as hidden, and is no part of its index.
const HIDDEN: u16 = 0x8000;

/// All that the version tables say.
#[derive(Default)]
pub struct Versions {
    pub nodes: Vec<Node>,
    /// Every needed library, also one of which no version is required.
    pub requires: Vec<Requirement>,
    by_index: FxHashMap<u16, IndexedVersion>,
}

impl Versions {
    /// What a symbol's entry in `DT_VERSYM` stands for. `None` if the symbol has no version.
    pub fn named_by(&self, versym: Option<elf::VersymIndex>) -> Result<Option<&IndexedVersion>> {
        let Some(versym) = versym else { return Ok(None) };
        let index = versym.index().0;
        let version = self.by_index.get(&index);
        if version.is_none() && index >= FIRST_NODE {
            return Err(damaged(format!("no version table defines the version index {index}")));
        }
        Ok(version)
    }
}

/// What an index in `DT_VERSYM` stands for.
pub enum IndexedVersion {
    Defined(Arc<str>),
    Required(RequiredVersion),
}

impl IndexedVersion {
    /// `None` for a node of the binary's own.
    pub fn required(&self) -> Option<&RequiredVersion> {
        match self {
            Self::Defined(_) => None,
            Self::Required(version) => Some(version),
        }
    }
}

pub fn read<Elf: Header>(dynamic: &Dynamic<Elf>) -> Result<Versions> {
    let mut versions = Versions::default();
    for library in dynamic.strings_of(elf::DT_NEEDED)? {
        versions.requires.push(Requirement { library, versions: Vec::new() });
    }
    let mut allowance = NameAllowance::for_file(dynamic.bytes.len());
    read_definitions(dynamic, &mut allowance, &mut versions)?;
    read_requirements(dynamic, &mut allowance, &mut versions)?;
    Ok(versions)
}

fn read_definitions<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    allowance: &mut NameAllowance,
    versions: &mut Versions,
) -> Result<()> {
    let endian = dynamic.endian;
    let table = dynamic.table(elf::DT_VERDEF)?;
    for definition in list::<elf::Verdef<Endianness>>(table, |d| d.vd_next.get(endian))? {
        // The base entry names the file itself.
        if definition.fields.vd_flags.get(endian).contains(elf::VER_FLG_BASE) {
            continue;
        }
        // The first name is the node's own, and the others are those of its parents.
        let names = definition.bytes_after(definition.fields.vd_aux.get(endian));
        let names = list::<elf::Verdaux<Endianness>>(names, |a| a.vda_next.get(endian))?;
        let Some((own, others)) = names.split_first() else {
            return Err(damaged("a version node has no name"));
        };
        let name = read_name(dynamic, own.fields.vda_name.get(endian), allowance)?;
        let mut parents = Vec::new();
        for parent in others {
            parents.push(read_name(dynamic, parent.fields.vda_name.get(endian), allowance)?);
        }
        let index = definition.fields.vd_ndx.get(endian).0 & !HIDDEN;
        versions.by_index.insert(index, IndexedVersion::Defined(name.clone()));
        let first = index == FIRST_NODE;
        versions.nodes.push(Node { parents: Some(parents), first, ..Node::new(name) });
    }
    Ok(())
}

fn read_requirements<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    allowance: &mut NameAllowance,
    versions: &mut Versions,
) -> Result<()> {
    let endian = dynamic.endian;
    let table = dynamic.table(elf::DT_VERNEED)?;
    for need in list::<elf::Verneed<Endianness>>(table, |n| n.vn_next.get(endian))? {
        let library = read_name(dynamic, need.fields.vn_file.get(endian), allowance)?;
        let entries =
            Some(need.bytes_after(need.fields.vn_aux.get(endian)).ok_or_else(table_is_cut)?);
        let mut required = Vec::new();
        for entry in list::<elf::Vernaux<Endianness>>(entries, |a| a.vna_next.get(endian))? {
            let node = read_name(dynamic, entry.fields.vna_name.get(endian), allowance)?;
            // The loader only warns if a weak version is missing.
            if !entry.fields.vna_flags.get(endian).contains(elf::VER_FLG_WEAK) {
                required.push(node.to_string());
            }
            let index = entry.fields.vna_other.get(endian).0 & !HIDDEN;
            let version = RequiredVersion { node, library: library.clone() };
            versions.by_index.insert(index, IndexedVersion::Required(version));
        }
        match versions.requires.iter_mut().find(|known| *known.library == *library) {
            Some(known) => known.versions.extend(required),
            None => {
                let library = library.to_string();
                versions.requires.push(Requirement { library, versions: required });
            }
        }
    }
    for requirement in &mut versions.requires {
        requirement.versions.sort_by(|a, b| version_order(a, b));
        requirement.versions.dedup();
    }
    Ok(())
}

fn read_name<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    offset: u32,
    allowance: &mut NameAllowance,
) -> Result<Arc<str>> {
    let bytes = dynamic.string(offset)?;
    // With its terminator, so that empty names are bounded too.
    allowance.spend(bytes.len() + 1).map_err(|_| damaged("its version tables overlap"))?;
    // An `@` in a node's name would make `name@NODE` ambiguous.
    Ok(name_from_bytes(bytes).replace('@', "\\x40").into())
}

/// An entry of a version table. The offsets in it count from its own start.
struct ListEntry<'a, Fields> {
    fields: &'a Fields,
    /// From its start to the end of the segment.
    bytes: &'a [u8],
}

impl<'a, Fields> ListEntry<'a, Fields> {
    fn bytes_after(&self, offset: u32) -> Option<&'a [u8]> {
        self.bytes.get(offset as usize..)
    }
}

/// Follows entries that each give the offset of the next, or zero at the end.
fn list<Fields: Pod>(
    start: Option<&[u8]>,
    offset_of_next: impl Fn(&Fields) -> u32,
) -> Result<Vec<ListEntry<'_, Fields>>> {
    let mut entries = Vec::new();
    let mut next = start;
    while let Some(bytes) = next {
        let (fields, _) = pod::from_bytes::<Fields>(bytes).map_err(|()| table_is_cut())?;
        let entry = ListEntry { fields, bytes };
        next = match offset_of_next(fields) {
            0 => None,
            offset => Some(entry.bytes_after(offset).ok_or_else(table_is_cut)?),
        };
        entries.push(entry);
    }
    Ok(entries)
}

fn table_is_cut() -> Error {
    damaged("a version table runs past its segment")
}
