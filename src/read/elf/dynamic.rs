//! The dynamic section and the tables that it points to (gABI, "Dynamic Section"). Like the
//! loader, this goes through program headers, so a library without section headers reads the same.

use object::read::StringTable;
use object::read::elf::{Dyn, GnuHashTable, HashTable, ProgramHeader, Rela, SectionHeader, Sym};
use object::{Endianness, elf, pod};

use super::Header;
use super::name_allowance::NameAllowance;
use super::symbols::Attributes;
use crate::error::{Error, Result, damaged};
use crate::names::name_from_bytes;

/// A dynamically linked file.
pub struct Dynamic<'a, Elf: Header> {
    pub header: &'a Elf,
    pub endian: Endianness,
    /// The whole file.
    pub bytes: &'a [u8],
    segments: &'a [Elf::ProgramHeader],
    sections: &'a [Elf::SectionHeader],
    entries: &'a [Elf::Dyn],
    strings: &'a [u8],
}

/// A relocation that names a symbol.
pub struct Relocation {
    /// The address that it applies to.
    pub place: u64,
    /// An index into the dynamic symbol table.
    pub symbol: usize,
}

/// Where the dynamic section says that a table of relocations is.
struct RelocationTable {
    address: elf::DynamicTag,
    size: elf::DynamicTag,
    entry_size: usize,
    /// How many relative relocations it starts with.
    relative_count: u64,
}

impl<'a, Elf: Header> Dynamic<'a, Elf> {
    /// `None` for a file that is not dynamically linked.
    pub fn parse(header: &'a Elf, bytes: &'a [u8]) -> Result<Option<Self>> {
        let endian = header.endian()?;
        let segments = header.program_headers(endian, bytes)?;
        let Ok(sections) = header.section_headers(endian, bytes) else {
            let size = u64::from(header.e_shnum(endian)) * u64::from(header.e_shentsize(endian));
            let end = size.saturating_add(header.e_shoff(endian).into());
            return Err(cut_short("its section table", end, bytes));
        };
        // A separate debug file keeps the headers of segments whose contents it lacks.
        if sections.len() > 1 && !sections.iter().any(|s| s.sh_type(endian) == elf::SHT_DYNAMIC) {
            return Ok(None);
        }

        let mut entries = None;
        for segment in segments {
            if segment.p_type(endian) == elf::PT_LOAD && segment.data(endian, bytes).is_err() {
                let (offset, size) = segment.file_range(endian);
                return Err(cut_short("a segment", offset.saturating_add(size), bytes));
            }
            entries = entries.or(segment.dynamic(endian, bytes)?);
        }
        let entries = entries.unwrap_or_default();
        if entries.is_empty() {
            return Ok(None);
        }
        let used = entries.iter().take_while(|entry| entry.tag(endian) != elf::DT_NULL).count();
        let entries = &entries[..used];

        let mut dynamic = Self { header, endian, bytes, segments, sections, entries, strings: &[] };
        dynamic.strings =
            dynamic.table(elf::DT_STRTAB)?.ok_or_else(|| damaged("no string table"))?;
        Ok(Some(dynamic))
    }

    /// A few libraries can also be run, and their soname tells them from programs.
    pub fn is_program(&self) -> bool {
        let flags = self.value(elf::DT_FLAGS_1).unwrap_or(0);
        let has_interpreter = self.segments_of(elf::PT_INTERP).next().is_some();
        self.header.e_type(self.endian) == elf::ET_EXEC
            || flags & elf::DF_1_PIE.0 != 0
            || (has_interpreter && self.value(elf::DT_SONAME).is_none())
    }

    pub fn machine(&self) -> elf::Machine {
        self.header.e_machine(self.endian)
    }

    pub fn soname(&self) -> Result<Option<String>> {
        Ok(self.strings_of(elf::DT_SONAME)?.pop())
    }

    /// The folders in `DT_RUNPATH` or `DT_RPATH`.
    pub fn search_path(&self, tag: elf::DynamicTag) -> Result<Vec<String>> {
        let lists = self.strings_of(tag)?;
        Ok(lists.iter().flat_map(|list| list.split(':')).map(str::to_owned).collect())
    }

    /// The string of each entry with this tag.
    pub fn strings_of(&self, tag: elf::DynamicTag) -> Result<Vec<String>> {
        let mut allowance = NameAllowance::for_file(self.bytes.len());
        let mut strings = Vec::new();
        for offset in self.values(tag) {
            let name = self.string(u32::try_from(offset).unwrap_or(u32::MAX))?;
            allowance.spend(name.len())?;
            strings.push(name_from_bytes(name));
        }
        Ok(strings)
    }

    /// The string at an offset into `DT_STRTAB`.
    pub fn string(&self, offset: u32) -> Result<&'a [u8]> {
        let table: StringTable = StringTable::new(self.strings);
        table.get(offset).map_err(|()| damaged(format!("no name at string offset {offset}")))
    }

    pub fn value(&self, tag: elf::DynamicTag) -> Option<u64> {
        self.values(tag).next()
    }

    fn values(&self, tag: elf::DynamicTag) -> impl Iterator<Item = u64> {
        let endian = self.endian;
        let entries = self.entries.iter().filter(move |entry| entry.tag(endian) == tag);
        entries.map(move |entry| entry.val(endian))
    }

    /// The segments of one type.
    pub fn segments_of(
        &self,
        kind: elf::ProgramType,
    ) -> impl Iterator<Item = &'a Elf::ProgramHeader> {
        self.segments.iter().filter(move |segment| segment.p_type(self.endian) == kind)
    }

    /// The bytes from the address that a tag gives to the end of its segment.
    pub fn table(&self, tag: elf::DynamicTag) -> Result<Option<&'a [u8]>> {
        let Some(address) = self.value(tag) else { return Ok(None) };
        match self.bytes_at(address) {
            Some(table) => Ok(Some(table)),
            None => Err(damaged(format!("no segment holds the table at {address:#x}"))),
        }
    }

    /// The bytes from an address to the end of its segment.
    pub fn bytes_at(&self, address: u64) -> Option<&'a [u8]> {
        self.segments_of(elf::PT_LOAD).find_map(|segment| self.bytes_in(segment, address))
    }

    fn bytes_in(&self, segment: &Elf::ProgramHeader, address: u64) -> Option<&'a [u8]> {
        let offset = address.checked_sub(segment.p_vaddr(self.endian).into())?;
        let data = segment.data(self.endian, self.bytes).ok()?;
        data.get(usize::try_from(offset).ok()?..).filter(|rest| !rest.is_empty())
    }

    /// The dynamic symbol table.
    pub fn symbols(&self) -> Result<&'a [Elf::Sym]> {
        let table = self.table(elf::DT_SYMTAB)?.ok_or_else(|| damaged("no symbol table"))?;
        let (symbols, _) = pod::slice_from_bytes(table, self.symbol_count()?)
            .map_err(|()| damaged("the symbol table runs past its segment"))?;
        Ok(symbols)
    }

    /// What one of `symbols` is.
    pub fn attributes(&self, symbol: &Elf::Sym) -> Attributes {
        let size = symbol.st_size(self.endian).into();
        Attributes { info: symbol.st_info(), other: symbol.st_other(), size }
    }

    /// A symbol has no alignment of its own, so linkers go by its section and its address.
    pub fn copy_alignment(&self, symbol: &Elf::Sym) -> Option<u64> {
        if symbol.st_type() != elf::STT_OBJECT {
            return None;
        }
        let section = self.sections.get(usize::from(symbol.st_shndx(self.endian).0))?;
        let address: u64 = symbol.st_value(self.endian).into();
        let of_address = 1u64.checked_shl(address.trailing_zeros())?;
        Some(of_address.min(section.sh_addralign(self.endian).into()))
    }

    /// No tag gives the size of the symbol table, so a section header or a hash table must.
    fn symbol_count(&self) -> Result<usize> {
        let endian = self.endian;
        if let Some(section) = self.sections.iter().find(|s| s.sh_type(endian) == elf::SHT_DYNSYM) {
            let size: u64 = section.sh_size(endian).into();
            return Ok(size as usize / size_of::<Elf::Sym>());
        }
        if let Some(data) = self.table(elf::DT_GNU_HASH)? {
            let table = GnuHashTable::<Elf>::parse(endian, data)?;
            let hashed = table.symbol_table_length(endian).unwrap_or(table.symbol_base());
            // An empty table says nothing of the imports, which the relocations do name.
            let relocated = self.relocations().map(|relocation| relocation.symbol + 1).max();
            return Ok(relocated.unwrap_or(0).max(hashed as usize));
        }
        // `nchain`, the second word, equals the number of symbols (gABI, "Hash Table").
        let data = self.table(elf::DT_HASH)?.ok_or_else(|| damaged("no symbol hash table"))?;
        // These two machines alone have 64-bit hash entries.
        if self.header.is_type_64() && matches!(self.machine(), elf::EM_S390 | elf::EM_ALPHA) {
            let ([_, chains], _) = pod::from_bytes::<[object::U64<Endianness>; 2]>(data)
                .map_err(|()| damaged("the hash table is cut"))?;
            return Ok(chains.get(endian) as usize);
        }
        Ok(HashTable::<Elf>::parse(endian, data)?.symbol_table_length() as usize)
    }

    /// The dynamic relocations that name a symbol. A damaged table counts as empty.
    pub fn relocations(&self) -> impl Iterator<Item = Relocation> {
        let with_addend = size_of::<Elf::Rela>();
        let without_addend = size_of::<Elf::Rel>();
        let plt_has_addends = self.value(elf::DT_PLTREL) == Some(elf::DT_RELA.0 as u64);
        let tables = [
            RelocationTable {
                address: elf::DT_RELA,
                size: elf::DT_RELASZ,
                entry_size: with_addend,
                relative_count: self.value(elf::DT_RELACOUNT).unwrap_or(0),
            },
            RelocationTable {
                address: elf::DT_REL,
                size: elf::DT_RELSZ,
                entry_size: without_addend,
                relative_count: self.value(elf::DT_RELCOUNT).unwrap_or(0),
            },
            RelocationTable {
                address: elf::DT_JMPREL,
                size: elf::DT_PLTRELSZ,
                entry_size: if plt_has_addends { with_addend } else { without_addend },
                relative_count: 0,
            },
        ];
        tables.into_iter().flat_map(|table| self.relocations_in(table))
    }

    /// Whether `DT_RELA` has one of this type, with or without a symbol.
    pub fn has_relocation(&self, kind: elf::RelocationType) -> bool {
        let table = self.table(elf::DT_RELA).ok().flatten().unwrap_or_default();
        let count = self.value(elf::DT_RELASZ).unwrap_or(0) as usize / size_of::<Elf::Rela>();
        let Ok((entries, _)) = pod::slice_from_bytes::<Elf::Rela>(table, count) else {
            return false;
        };
        let relative = self.value(elf::DT_RELACOUNT).unwrap_or(0) as usize;
        entries.iter().skip(relative).any(|entry| entry.r_type(self.endian, false) == kind)
    }

    /// The addend of the relative relocation for an address, where it is not kept in place. Linkers
    /// put those relocations first, in the order of their addresses.
    pub fn relative_addend(&self, place: u64) -> Option<u64> {
        let count = usize::try_from(self.value(elf::DT_RELACOUNT)?).ok()?;
        let table = self.table(elf::DT_RELA).ok()??;
        let (entries, _) = pod::slice_from_bytes::<Elf::Rela>(table, count).ok()?;
        let index =
            entries.binary_search_by_key(&place, |entry| entry.r_offset(self.endian).into());
        let addend: i64 = entries[index.ok()?].r_addend(self.endian).into();
        Some(addend as u64)
    }

    fn relocations_in(&self, table: RelocationTable) -> impl Iterator<Item = Relocation> {
        let data = self.table(table.address).ok().flatten().unwrap_or_default();
        let size = self.value(table.size).unwrap_or(0) as usize;
        let entries = data.get(..size).unwrap_or_default().chunks_exact(table.entry_size);
        let is_mips64el = self.header.is_mips64el(self.endian);
        // The leading relative relocations name no symbol, and are most of a large library's.
        let entries = entries.skip(table.relative_count as usize);
        entries.filter_map(move |entry| {
            // An entry with an addend starts like one without.
            let (entry, _) = pod::from_bytes::<Elf::Rel>(entry).ok()?;
            let entry = Elf::Rela::from(*entry);
            let place = entry.r_offset(self.endian).into();
            match entry.r_sym(self.endian, is_mips64el) {
                0 => None,
                symbol => Some(Relocation { place, symbol: symbol as usize }),
            }
        })
    }
}

fn cut_short(part: &str, end: u64, file: &[u8]) -> Error {
    damaged(format!("{part} reaches offset {end}, but it has {} bytes", file.len()))
}
