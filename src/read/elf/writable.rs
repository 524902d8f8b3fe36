//! Which addresses of a shared object can be written once it is loaded.

use std::ops::Range;

use object::elf;
use object::read::elf::{ProgramHeader, SectionHeader};

use super::Header;
use super::dynamic::Dynamic;

/// The writable segments, less the parts that only the loader writes to.
pub struct WritableMemory {
    segments: Vec<Range<u64>>,
    constant_parts: Vec<Range<u64>>,
}

impl WritableMemory {
    pub fn of<Elf: Header>(dynamic: &Dynamic<Elf>) -> Self {
        let endian = dynamic.endian;
        let mut segments = Vec::new();
        for segment in dynamic.segments_of(elf::PT_LOAD) {
            if segment.p_flags(endian).contains(elf::PF_W) {
                segments.push(span(segment.p_vaddr(endian), segment.p_memsz(endian)));
            }
        }
        let mut constant_parts = Vec::new();
        for segment in dynamic.segments_of(elf::PT_GNU_RELRO) {
            constant_parts.push(span(segment.p_vaddr(endian), segment.p_memsz(endian)));
        }
        // Such data is constant in the source whether or not the linker protects it.
        if let Ok(sections) = dynamic.header.sections(endian, dynamic.bytes)
            && let Some((_, section)) = sections.section_by_name(endian, b".data.rel.ro")
        {
            constant_parts.push(span(section.sh_addr(endian), section.sh_size(endian)));
        }
        Self { segments, constant_parts }
    }

    pub fn contains(&self, address: u64) -> bool {
        self.segments.iter().any(|range| range.contains(&address))
            && !self.constant_parts.iter().any(|range| range.contains(&address))
    }
}

fn span(start: impl Into<u64>, size: impl Into<u64>) -> Range<u64> {
    let start = start.into();
    start..start.saturating_add(size.into())
}
