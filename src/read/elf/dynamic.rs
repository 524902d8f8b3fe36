//! The dynamic section and the tables that it points to. Like the loader, this goes through
//! program headers, so a library without section headers reads the same.

use std::ops::Range;

use object::read::StringTable;
use object::read::elf::{Dyn, GnuHashTable, HashTable, ProgramHeader, Rela, SectionHeader};
use object::{Endianness, elf, pod};

use super::Header;
use crate::error::{Result, damaged};
use crate::names::name_from_bytes;

pub struct Dynamic<'a, Elf: Header> {
    pub header: &'a Elf,
    pub endian: Endianness,
    pub bytes: &'a [u8],
    segments: &'a [Elf::ProgramHeader],
    sections: &'a [Elf::SectionHeader],
    entries: &'a [Elf::Dyn],
    strings: &'a [u8],
}

impl<'a, Elf: Header> Dynamic<'a, Elf> {
    /// `None` for a file that is not dynamically linked.
    pub fn parse(header: &'a Elf, bytes: &'a [u8]) -> Result<Option<Self>> {
        let endian = header.endian()?;
        let segments = header.program_headers(endian, bytes)?;
        let short = |part: &str, end: u64| {
            damaged(format!("{part} reaches offset {end}, but it has {} bytes", bytes.len()))
        };
        let sections = header.section_headers(endian, bytes).map_err(|_| {
            let table = u64::from(header.e_shnum(endian)) * u64::from(header.e_shentsize(endian));
            short("its section table", table.saturating_add(header.e_shoff(endian).into()))
        })?;
        // A separate debug file keeps the headers of segments whose contents it lacks.
        let has_dynamic = |s: &Elf::SectionHeader| s.sh_type(endian) == elf::SHT_DYNAMIC;
        if sections.len() > 1 && !sections.iter().any(has_dynamic) {
            return Ok(None);
        }
        let mut entries = None;
        for segment in segments {
            let (offset, size) = segment.file_range(endian);
            if segment.p_type(endian) == elf::PT_LOAD && segment.data(endian, bytes).is_err() {
                return Err(short("a segment", offset.saturating_add(size)));
            }
            entries = entries.or(segment.dynamic(endian, bytes)?);
        }
        let Some(entries) = entries.filter(|entries| !entries.is_empty()) else { return Ok(None) };
        let used = entries.iter().take_while(|entry| entry.tag(endian) != elf::DT_NULL).count();
        let entries = &entries[..used];
        let mut dynamic = Self { header, endian, bytes, segments, sections, entries, strings: &[] };
        dynamic.strings =
            dynamic.table(elf::DT_STRTAB)?.ok_or_else(|| damaged("no string table"))?;
        Ok(Some(dynamic))
    }

    fn values(&self, tag: elf::DynamicTag) -> impl Iterator<Item = u64> {
        let endian = self.endian;
        self.entries.iter().filter(move |e| e.tag(endian) == tag).map(move |e| e.val(endian))
    }

    pub fn value(&self, tag: elf::DynamicTag) -> Option<u64> {
        self.values(tag).next()
    }

    /// A few libraries can also be run, and their soname tells them from programs.
    pub fn is_program(&self) -> bool {
        let has_interpreter = self.segments.iter().any(|s| s.p_type(self.endian) == elf::PT_INTERP);
        self.header.e_type(self.endian) == elf::ET_EXEC
            || self.value(elf::DT_FLAGS_1).is_some_and(|flags| flags & elf::DF_1_PIE.0 != 0)
            || (has_interpreter && self.value(elf::DT_SONAME).is_none())
    }

    pub fn string(&self, offset: u32) -> Result<&'a [u8]> {
        let table: StringTable = StringTable::new(self.strings);
        table.get(offset).map_err(|()| damaged(format!("no name at string offset {offset}")))
    }

    pub fn strings_of(&self, tag: elf::DynamicTag) -> Result<Vec<String>> {
        let names = self.values(tag).map(|at| self.string(u32::try_from(at).unwrap_or(u32::MAX)));
        super::check_name_bytes(names.flatten(), self.bytes.len())?;
        self.values(tag).map(|at| Ok(name_from_bytes(self.string(at as u32)?))).collect()
    }

    /// The bytes from an address to the end of its segment.
    pub fn at(&self, address: u64) -> Option<&'a [u8]> {
        let loads = self.segments.iter().filter(|s| s.p_type(self.endian) == elf::PT_LOAD);
        loads.into_iter().find_map(|segment| {
            let offset = address.checked_sub(segment.p_vaddr(self.endian).into())?;
            let data = segment.data(self.endian, self.bytes).ok()?;
            data.get(usize::try_from(offset).ok()?..).filter(|rest| !rest.is_empty())
        })
    }

    pub fn table(&self, tag: elf::DynamicTag) -> Result<Option<&'a [u8]>> {
        let unmapped = |address| damaged(format!("no segment holds the table at {address:#x}"));
        self.value(tag).map(|address| self.at(address).ok_or_else(|| unmapped(address))).transpose()
    }

    pub fn symbols(&self) -> Result<&'a [Elf::Sym]> {
        let table = self.table(elf::DT_SYMTAB)?.ok_or_else(|| damaged("no symbol table"))?;
        let (symbols, _) = pod::slice_from_bytes(table, self.symbol_count()?)
            .map_err(|()| damaged("the symbol table runs past its segment"))?;
        Ok(symbols)
    }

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
            let relocated = self.symbol_relocations().map(|(_, index)| index as usize + 1).max();
            return Ok(relocated.unwrap_or(0).max(hashed as usize));
        }
        let data = self.table(elf::DT_HASH)?.ok_or_else(|| damaged("no symbol hash table"))?;
        // These two machines alone have 64-bit hash entries.
        if self.header.is_type_64()
            && matches!(self.header.e_machine(endian), elf::EM_S390 | elf::EM_ALPHA)
        {
            let ([_, chains], _) = pod::from_bytes::<[object::U64<Endianness>; 2]>(data)
                .map_err(|()| damaged("the hash table is cut"))?;
            return Ok(chains.get(endian) as usize);
        }
        Ok(HashTable::<Elf>::parse(endian, data)?.symbol_table_length() as usize)
    }

    /// The place and the symbol index of each relocation that names a symbol.
    pub fn symbol_relocations(&self) -> impl Iterator<Item = (u64, u32)> {
        let plt_has_addends = self.value(elf::DT_PLTREL) == Some(elf::DT_RELA.0 as u64);
        let tables = [
            (elf::DT_RELA, elf::DT_RELASZ, self.value(elf::DT_RELACOUNT), true),
            (elf::DT_REL, elf::DT_RELSZ, self.value(elf::DT_RELCOUNT), false),
            (elf::DT_JMPREL, elf::DT_PLTRELSZ, None, plt_has_addends),
        ];
        let is_mips64el = self.header.is_mips64el(self.endian);
        tables.into_iter().flat_map(move |(start, size, relative, has_addends)| {
            let data = self.table(start).ok().flatten().unwrap_or_default();
            let data = data.get(..self.value(size).unwrap_or(0) as usize).unwrap_or_default();
            let step = if has_addends { size_of::<Elf::Rela>() } else { size_of::<Elf::Rel>() };
            // The leading relative relocations name no symbol, and are most of a large library's.
            let entries = data.chunks_exact(step).skip(relative.unwrap_or(0) as usize);
            entries.filter_map(move |entry| {
                let (relocation, _) = pod::from_bytes::<Elf::Rel>(entry).ok()?;
                let relocation = Elf::Rela::from(*relocation);
                let index = relocation.r_sym(self.endian, is_mips64el);
                (index != 0).then(|| (relocation.r_offset(self.endian).into(), index))
            })
        })
    }

    /// Tells whether an address can be written once the library is loaded.
    pub fn writability(&self) -> impl Fn(u64) -> bool {
        let endian = self.endian;
        let span = |start: u64, size: u64| start..start.saturating_add(size);
        let segments = |kind| -> Vec<(Range<u64>, bool)> {
            let of_kind = self.segments.iter().filter(|s| s.p_type(endian) == kind);
            let described = of_kind.map(|s| {
                let range = span(s.p_vaddr(endian).into(), s.p_memsz(endian).into());
                (range, s.p_flags(endian).contains(elf::PF_W))
            });
            described.collect()
        };
        let loads = segments(elf::PT_LOAD);
        let mut constant: Vec<_> = segments(elf::PT_GNU_RELRO).into_iter().map(|s| s.0).collect();
        // Such data is constant in the source whether or not the linker protects it.
        if let Ok(table) = self.header.sections(endian, self.bytes)
            && let Some((_, section)) = table.section_by_name(endian, b".data.rel.ro")
        {
            constant.push(span(section.sh_addr(endian).into(), section.sh_size(endian).into()));
        }
        move |address| {
            loads.iter().any(|(range, writable)| *writable && range.contains(&address))
                && !constant.iter().any(|range| range.contains(&address))
        }
    }
}
