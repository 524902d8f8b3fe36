//! The debug sections of one file: decompressed, and for an object file, relocated.

use std::borrow::Cow;

use gimli::{EndianSlice, RunTimeEndian, SectionId};
use object::{Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationKind, RelocationTarget};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Result, damaged};
use crate::limits;

pub type Reader<'a> = EndianSlice<'a, RunTimeEndian>;

/// The last `ONLY_SPLIT` are no use for types and can cost more to decompress than types do to
/// read, but the index of a `.dwp` gives ranges in them, which gimli checks.
const USED: [SectionId; 16] = [
    SectionId::DebugInfo,
    SectionId::DebugAbbrev,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugAddr,
    SectionId::DebugTypes,
    SectionId::DebugRanges,
    SectionId::DebugRngLists,
    SectionId::DebugCuIndex,
    SectionId::DebugTuIndex,
    SectionId::DebugLoc,
    SectionId::DebugLocLists,
    SectionId::DebugMacinfo,
    SectionId::DebugMacro,
];
const ONLY_SPLIT: usize = 4;

pub struct Sections<'a> {
    endian: RunTimeEndian,
    data: Vec<Cow<'a, [u8]>>,
}

impl<'a> Sections<'a> {
    /// `addresses` is given for an object file, whose sections refer to each other by relocation.
    pub fn load(file: &object::File<'a>, addresses: Option<&SectionAddresses>) -> Result<Self> {
        let mut parts: Vec<Vec<object::SectionIndex>> = vec![Vec::new(); USED.len()];
        for section in file.sections() {
            if let Some(slot) = section.name().ok().and_then(slot_of) {
                parts[slot].push(section.index());
            }
        }
        let load_slot = |indices: &Vec<object::SectionIndex>| -> Result<Cow<'a, [u8]>> {
            let mut whole = Cow::Borrowed(&[][..]);
            for &index in indices {
                let section = file.section_by_index(index)?;
                let mut data = decompressed(&section)?;
                if let Some(addresses) = addresses {
                    relocate(file, &section, addresses, data.to_mut());
                }
                if whole.is_empty() { whole = data } else { whole.to_mut().extend(&*data) }
            }
            Ok(whole)
        };
        let endian =
            if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        Ok(Self { endian, data: parts.par_iter().map(load_slot).collect::<Result<_>>()? })
    }

    pub fn get(&self, id: SectionId) -> gimli::Result<Reader<'_>> {
        let slot = USED.iter().position(|used| *used == id);
        Ok(EndianSlice::new(slot.map_or(&[], |slot| &self.data[slot]), self.endian))
    }
}

pub fn has_debug_info(file: &object::File) -> bool {
    file.sections().any(|s| s.name().ok().and_then(slot_of) == Some(0) && s.file_range().is_some())
}

fn slot_of(name: &str) -> Option<usize> {
    let name = name.strip_prefix(".debug_").or_else(|| name.strip_prefix(".zdebug_"))?;
    let (name, unused) = name.strip_suffix(".dwo").map_or((name, ONLY_SPLIT), |name| (name, 0));
    USED[..USED.len() - unused]
        .iter()
        .position(|id| id.name().strip_prefix(".debug_") == Some(name))
}

fn decompressed<'a>(section: &object::Section<'a, '_>) -> Result<Cow<'a, [u8]>> {
    let name = section.name().unwrap_or_default();
    let packed = section.compressed_data()?;
    let allowance = limits::unpacked_allowance(packed.data.len() as u64, limits::SECTION_BYTES);
    if packed.uncompressed_size > allowance {
        return Err(limits::exceeded_bytes(&format!("the decompressed size of {name}"), allowance));
    }
    packed.decompress().map_err(|error| damaged(format!("{name}: {error}")))
}

/// Where a linker might put the sections of an object file: debug sections of one name end to
/// end, and all others, of all objects, at addresses of their own.
pub struct SectionAddresses(FxHashMap<object::SectionIndex, u64>);

impl SectionAddresses {
    pub fn of(files: &[object::File]) -> Vec<Self> {
        // Zero would read as the mark of a discarded function.
        let mut next: u64 = 0x1000;
        let lay_out = |file: &object::File| {
            let mut debug_ends = [0u64; USED.len()];
            let place = |section: object::Section| {
                let (end, size) = match section.name().ok().and_then(slot_of) {
                    Some(slot) => {
                        let size = section.compressed_file_range().map(|r| r.uncompressed_size);
                        (&mut debug_ends[slot], size.unwrap_or(0))
                    }
                    None => (&mut next, section.size().saturating_add(16) & !7),
                };
                (section.index(), std::mem::replace(end, end.saturating_add(size)))
            };
            Self(file.sections().map(place).collect())
        };
        files.iter().map(lay_out).collect()
    }

    pub fn of_symbol(&self, symbol: &object::Symbol) -> u64 {
        let base = symbol.section_index().and_then(|index| self.0.get(&index));
        base.map_or(0, |base| base.wrapping_add(symbol.address()))
    }
}

pub fn is_relocatable(file: &object::File) -> bool {
    file.kind() == ObjectKind::Relocatable
}

fn relocate(
    file: &object::File,
    section: &object::Section,
    addresses: &SectionAddresses,
    data: &mut [u8],
) {
    let little = file.is_little_endian();
    for (offset, relocation) in section.relocations() {
        // The other kinds give code lengths and TLS offsets, on which no type depends.
        let (RelocationKind::Absolute, RelocationTarget::Symbol(index)) =
            (relocation.kind(), relocation.target())
        else {
            continue;
        };
        let width = usize::from(relocation.size() / 8).min(8);
        let field = data.get_mut(offset as usize..).and_then(|rest| rest.get_mut(..width));
        let (Some(field), Ok(symbol)) = (field, file.symbol_by_index(index)) else { continue };
        if !little {
            field.reverse();
        }
        let mut stored = [0; 8];
        if relocation.has_implicit_addend() {
            stored[..width].copy_from_slice(field);
        }
        let value = u64::from_le_bytes(stored)
            .wrapping_add(addresses.of_symbol(&symbol))
            .wrapping_add_signed(relocation.addend());
        field.copy_from_slice(&value.to_le_bytes()[..width]);
        if !little {
            field.reverse();
        }
    }
}
