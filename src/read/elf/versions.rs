//! The version nodes that a binary defines, and those that it requires of others.

use std::sync::Arc;

use object::pod::{self, Pod};
use object::{Endianness, elf};
use rustc_hash::FxHashMap;

use super::{Dynamic, Header};
use crate::error::{Result, damaged};
use crate::limits;
use crate::model::{Node, Requirement};
use crate::names::{name_from_bytes, version_order};

/// The index that the linker gives the first node of a version script.
const FIRST_NODE: u16 = 2;

pub struct Versions {
    pub nodes: Vec<Node>,
    pub requires: Vec<Requirement>,
    pub by_index: FxHashMap<u16, Indexed>,
}

pub enum Indexed {
    Defined(Arc<str>),
    Required { node: Arc<str>, library: Arc<str> },
}

pub fn read<Elf: Header>(dynamic: &Dynamic<Elf>) -> Result<Versions> {
    let endian = dynamic.endian;
    let mut allowance = limits::name_allowance(dynamic.bytes.len());
    let mut name = |offset| -> Result<Arc<str>> {
        let bytes = dynamic.string(offset)?;
        allowance = allowance
            .checked_sub(bytes.len() + 1)
            .ok_or_else(|| damaged("its version tables overlap"))?;
        // An `@` in a node's name would make `name@NODE` ambiguous.
        Ok(name_from_bytes(bytes).replace('@', "\\x40").into())
    };
    let needed = dynamic.strings_of(elf::DT_NEEDED)?.into_iter();
    let mut versions = Versions {
        nodes: Vec::new(),
        requires: needed.map(|library| Requirement { library, versions: Vec::new() }).collect(),
        by_index: FxHashMap::default(),
    };

    let table = dynamic.table(elf::DT_VERDEF)?;
    for (definition, at) in chain(table, |d: &elf::Verdef<Endianness>| d.vd_next.get(endian))? {
        if definition.vd_flags.get(endian).contains(elf::VER_FLG_BASE) {
            continue;
        }
        let entries = at.get(definition.vd_aux.get(endian) as usize..);
        let entries = chain(entries, |a: &elf::Verdaux<Endianness>| a.vda_next.get(endian))?;
        let mut names = entries.iter().map(|(entry, _)| name(entry.vda_name.get(endian)));
        let own = names.next().ok_or_else(|| damaged("a version node has no name"))??;
        let index = definition.vd_ndx.get(endian).0;
        versions.by_index.insert(index, Indexed::Defined(own.clone()));
        let parents = Some(names.collect::<Result<_>>()?);
        versions.nodes.push(Node { parents, first: index == FIRST_NODE, ..Node::new(own) });
    }

    let table = dynamic.table(elf::DT_VERNEED)?;
    for (need, at) in chain(table, |n: &elf::Verneed<Endianness>| n.vn_next.get(endian))? {
        let library = name(need.vn_file.get(endian))?;
        let entries = at.get(need.vn_aux.get(endian) as usize..);
        let mut required = Vec::new();
        for (entry, _) in chain(entries, |a: &elf::Vernaux<Endianness>| a.vna_next.get(endian))? {
            let node = name(entry.vna_name.get(endian))?;
            if !entry.vna_flags.get(endian).contains(elf::VER_FLG_WEAK) {
                required.push(node.to_string());
            }
            let indexed = Indexed::Required { node, library: library.clone() };
            versions.by_index.insert(entry.vna_other.get(endian).0, indexed);
        }
        required.sort_by(|a, b| version_order(a, b));
        match versions.requires.iter_mut().find(|known| *known.library == *library) {
            Some(known) => known.versions = required,
            None => {
                let library = library.to_string();
                versions.requires.push(Requirement { library, versions: required });
            }
        }
    }
    Ok(versions)
}

/// Follows records that each give the distance to the next, with the bytes from each one on.
fn chain<T: Pod>(start: Option<&[u8]>, next: impl Fn(&T) -> u32) -> Result<Vec<(&T, &[u8])>> {
    let cut = || damaged("a version table runs past its segment");
    let mut records = Vec::new();
    let mut rest = start;
    while let Some(at) = rest {
        let (record, _) = pod::from_bytes::<T>(at).map_err(|()| cut())?;
        records.push((record, at));
        rest = match next(record) {
            0 => None,
            distance => Some(at.get(distance as usize..).ok_or_else(cut)?),
        };
    }
    Ok(records)
}
