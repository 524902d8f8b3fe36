//! What the words of a shared object's data point to once it is relocated.

use object::pod;
use object::read::elf::Sym;
use rayon::slice::ParallelSliceMut;

use super::Header;
use super::dynamic::{Dynamic, Relocation};

pub struct Pointers<'d, 'a, Elf: Header> {
    pub dynamic: &'d Dynamic<'a, Elf>,
    symbols: &'d [Elf::Sym],
    /// Sorted by place.
    relocations: Vec<Relocation>,
}

#[derive(Clone, Copy)]
pub enum Pointee {
    /// An index into the dynamic symbol table.
    Symbol(usize),
    /// The linker has settled it, so it is in this file. It may as well be a number.
    Address(u64),
}

impl<'d, 'a, Elf: Header> Pointers<'d, 'a, Elf> {
    pub fn new(
        dynamic: &'d Dynamic<'a, Elf>,
        symbols: &'d [Elf::Sym],
        mut relocations: Vec<Relocation>,
    ) -> Self {
        relocations.par_sort_unstable_by_key(|relocation| relocation.place);
        Self { dynamic, symbols, relocations }
    }

    pub fn word_size(&self) -> u64 {
        if self.dynamic.header.is_type_64() { 8 } else { 4 }
    }

    /// The relocations that name a symbol, within `size` bytes from `start`.
    pub fn within(&self, start: u64, size: u64) -> impl Iterator<Item = &Relocation> {
        let first = self.relocations.partition_point(|relocation| relocation.place < start);
        self.relocations[first..].iter().take_while(move |found| found.place - start < size)
    }

    pub fn at(&self, place: u64) -> Option<Pointee> {
        if let Some(relocation) = self.within(place, 1).next() {
            return Some(Pointee::Symbol(relocation.symbol));
        }
        self.dynamic.relative_addend(place).or_else(|| self.word_at(place)).map(Pointee::Address)
    }

    pub fn word_at(&self, place: u64) -> Option<u64> {
        if self.dynamic.header.is_type_64() {
            let (word, _) =
                pod::from_bytes::<object::U64<_>>(self.dynamic.bytes_at(place)?).ok()?;
            return Some(word.get(self.dynamic.endian));
        }
        self.u32_at(place).map(u64::from)
    }

    pub fn u32_at(&self, place: u64) -> Option<u32> {
        let (word, _) = pod::from_bytes::<object::U32<_>>(self.dynamic.bytes_at(place)?).ok()?;
        Some(word.get(self.dynamic.endian))
    }

    pub fn name_of(&self, symbol: usize) -> Option<&'a [u8]> {
        self.dynamic.string(self.symbols.get(symbol)?.st_name(self.dynamic.endian)).ok()
    }

    /// `None` for what another file defines.
    pub fn address_of(&self, pointee: Pointee) -> Option<u64> {
        let symbol = match pointee {
            Pointee::Address(address) => return Some(address),
            Pointee::Symbol(index) => self.symbols.get(index)?,
        };
        let endian = self.dynamic.endian;
        if symbol.is_undefined(endian) { None } else { Some(symbol.st_value(endian).into()) }
    }
}
