//! The debug sections of one file: decompressed, and for an object file, relocated.

use std::borrow::Cow;
use std::convert::Infallible;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use gimli::{EndianSlice, RunTimeEndian, SectionId};
use object::{
    CompressedFileRange, CompressionFormat, Object, ObjectSection, ObjectSymbol, RelocationKind,
    RelocationTarget, SectionIndex,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Result, damaged};
use crate::limits;
use crate::read::{Blob, Found};

pub type Reader<'a> = EndianSlice<'a, RunTimeEndian>;

/// The sections that are loaded. A section's position here is its "slot".
const LOADED: [SectionId; 16] = [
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

/// How many at the end of `LOADED` are not always loaded. They can cost more to decompress than
/// types do to read, and only Fortran needs the location lists. But the index of a `.dwp` gives
/// ranges in all of them, which gimli checks.
const RARELY_NEEDED: usize = 4;
const LOCATION_LISTS: [SectionId; 2] = [SectionId::DebugLoc, SectionId::DebugLocLists];

/// The contents of one file's debug sections.
pub struct Sections<'a> {
    endian: RunTimeEndian,
    by_slot: Vec<Cow<'a, [u8]>>,
}

impl<'a> Sections<'a> {
    /// `addresses` is given for an object file, whose sections refer to each other by relocation.
    pub fn load(file: &object::File<'a>, addresses: Option<&SectionAddresses>) -> Result<Self> {
        Self::load_from(file, addresses, None)
    }

    /// `whole` has the bytes of `file`, if they can be streamed.
    fn load_from(
        file: &object::File<'a>,
        addresses: Option<&SectionAddresses>,
        whole: Option<&Blob>,
    ) -> Result<Self> {
        // An object file may have several sections of one name.
        let mut parts_by_slot: Vec<Vec<SectionIndex>> = vec![Vec::new(); LOADED.len()];
        let mut is_split = false;
        for section in file.sections() {
            if let Some(slot) = slot_of(&section) {
                parts_by_slot[slot].push(section.index());
                is_split |= section.name().is_ok_and(|name| name.ends_with(".dwo"));
            }
        }
        let (usual, rare) = parts_by_slot.split_at(LOADED.len() - RARELY_NEEDED);
        let loaded = usual.par_iter().map(|parts| concatenated(file, parts, addresses, whole));
        let mut by_slot: Vec<Cow<[u8]>> = loaded.collect::<Result<_>>()?;
        // The compiler's name is among the strings.
        let has_fortran = LOADED.iter().zip(&by_slot).any(|(id, data)| {
            *id == SectionId::DebugStr && memchr::memmem::find(data, b"GNU Fortran").is_some()
        });
        for (id, parts) in LOADED[usual.len()..].iter().zip(rare) {
            let is_needed = is_split || (has_fortran && LOCATION_LISTS.contains(id));
            by_slot.push(concatenated(
                file,
                if is_needed { parts } else { &[] },
                addresses,
                whole,
            )?);
        }
        let endian =
            if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
        Ok(Self { endian, by_slot })
    }

    /// Loads those of a file other than the input itself, which an error then names.
    pub fn load_found(found: &'a Found) -> Result<Self> {
        let sections = match object::File::parse(&*found.bytes) {
            Ok(file) => Self::load_from(&file, None, Some(&found.bytes)),
            Err(error) => Err(error.into()),
        };
        sections.map_err(|error| error.in_file(&found.path))
    }

    /// A section that the file lacks is empty.
    pub fn get(&self, id: SectionId) -> Reader<'_> {
        match LOADED.iter().position(|loaded| *loaded == id) {
            Some(slot) => EndianSlice::new(&self.by_slot[slot], self.endian),
            None => EndianSlice::new(&[], self.endian),
        }
    }

    /// All of them, as gimli takes them.
    pub fn dwarf(&self) -> gimli::Dwarf<Reader<'_>> {
        let Ok(dwarf) = gimli::Dwarf::load(|id| Ok::<_, Infallible>(self.get(id)));
        dwarf
    }
}

/// Whether the file has a `.debug_info` with contents.
pub fn has_debug_info(file: &object::File) -> bool {
    file.sections().any(|section| {
        slot_of(&section).is_some_and(|slot| LOADED[slot] == SectionId::DebugInfo)
            && section.file_range().is_some()
    })
}

/// `None` for a section that is not loaded.
fn slot_of(section: &object::Section) -> Option<usize> {
    let name = section.name().ok()?;
    let name = name.strip_prefix(".debug_").or_else(|| name.strip_prefix(".zdebug_"))?;
    let name = name.strip_suffix(".dwo").unwrap_or(name);
    LOADED.iter().position(|id| id.name().strip_prefix(".debug_") == Some(name))
}

fn concatenated<'a>(
    file: &object::File<'a>,
    parts: &[SectionIndex],
    addresses: Option<&SectionAddresses>,
    bytes: Option<&Blob>,
) -> Result<Cow<'a, [u8]>> {
    let mut whole = Cow::Borrowed(&[][..]);
    for &index in parts {
        let section = file.section_by_index(index)?;
        let mut data = decompressed(&section, bytes)?;
        if let Some(addresses) = addresses {
            relocate(file, &section, addresses, data.to_mut());
        }
        if whole.is_empty() {
            whole = data;
        } else {
            whole.to_mut().extend_from_slice(&data);
        }
    }
    Ok(whole)
}

fn decompressed<'a>(
    section: &object::Section<'a, '_>,
    file: Option<&Blob>,
) -> Result<Cow<'a, [u8]>> {
    let name = section.name().unwrap_or_default();
    let packed = section.compressed_data()?;
    let allowance = limits::unpacked_allowance(packed.data.len() as u64, limits::SECTION_BYTES);
    if packed.uncompressed_size > allowance {
        return Err(limits::exceeded_bytes(&format!("the decompressed size of {name}"), allowance));
    }
    match file {
        Some(file) if packed.format == CompressionFormat::Zlib => {
            let inflated = inflate(file, section.compressed_file_range()?);
            inflated.map(Cow::Owned).map_err(|error| damaged(format!("{name}: {error}")))
        }
        _ => packed.decompress().map_err(|error| damaged(format!("{name}: {error}"))),
    }
}

/// As `object` does it, but without all of the compressed bytes in memory beside the result.
fn inflate(file: &Blob, range: CompressedFileRange) -> io::Result<Vec<u8>> {
    let start = range.offset as usize;
    let mut decoder = ZlibDecoder::new(file.stream(start..start + range.compressed_size as usize));
    let mut data = vec![0; range.uncompressed_size as usize];
    decoder.read_exact(&mut data)?;
    // Only at its end does the stream compare its checksum.
    if decoder.read(&mut [0])? > 0 {
        return Err(io::Error::other("it is longer than its header says"));
    }
    Ok(data)
}

/// Where a linker might put the sections of an object file: debug sections of one name end to
/// end, and all others, of all objects, at addresses of their own.
pub struct SectionAddresses(FxHashMap<SectionIndex, u64>);

impl SectionAddresses {
    /// Lays out the objects of one library, and returns the addresses for each.
    pub fn of(files: &[object::File]) -> Vec<Self> {
        // Zero would read as the mark of a discarded function.
        let mut next_address = 0x1000;
        let mut all = Vec::with_capacity(files.len());
        for file in files {
            all.push(Self::lay_out(file, &mut next_address));
        }
        all
    }

    fn lay_out(file: &object::File, next_address: &mut u64) -> Self {
        let mut addresses = FxHashMap::default();
        let mut slot_ends = [0u64; LOADED.len()];
        for section in file.sections() {
            if let Some(slot) = slot_of(&section) {
                addresses.insert(section.index(), slot_ends[slot]);
                let size = section.compressed_file_range().map_or(0, |r| r.uncompressed_size);
                slot_ends[slot] = slot_ends[slot].saturating_add(size);
            } else {
                addresses.insert(section.index(), *next_address);
                // With a gap, so that even empty sections have addresses of their own.
                let size = section.size().saturating_add(16) & !7;
                *next_address = next_address.saturating_add(size);
            }
        }
        Self(addresses)
    }

    /// Zero for a symbol that is in no section.
    pub fn of_symbol(&self, symbol: &object::Symbol) -> u64 {
        match symbol.section_index().and_then(|index| self.0.get(&index)) {
            Some(section) => section.wrapping_add(symbol.address()),
            None => 0,
        }
    }
}

/// Applies a section's absolute relocations to its data. The other kinds give code lengths and
/// TLS offsets, on which no type depends.
fn relocate(
    file: &object::File,
    section: &object::Section,
    addresses: &SectionAddresses,
    data: &mut [u8],
) {
    let is_big_endian = !file.is_little_endian();
    for (offset, relocation) in section.relocations() {
        if relocation.kind() != RelocationKind::Absolute {
            continue;
        }
        let RelocationTarget::Symbol(index) = relocation.target() else { continue };
        let Ok(symbol) = file.symbol_by_index(index) else { continue };
        let width = usize::from(relocation.size() / 8).min(8);
        let Some(rest) = data.get_mut(offset as usize..) else { continue };
        let Some(field) = rest.get_mut(..width) else { continue };

        // The field is worked on as little-endian, where its width does not matter.
        if is_big_endian {
            field.reverse();
        }
        let mut implicit_addend = [0; 8];
        if relocation.has_implicit_addend() {
            implicit_addend[..width].copy_from_slice(field);
        }
        let value = u64::from_le_bytes(implicit_addend)
            .wrapping_add(addresses.of_symbol(&symbol))
            .wrapping_add_signed(relocation.addend());
        field.copy_from_slice(&value.to_le_bytes()[..width]);
        if is_big_endian {
            field.reverse();
        }
    }
}
