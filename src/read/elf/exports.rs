//! Turns the symbols that a shared object defines into exports, with what its relocations show.

use object::read::elf::Sym;
use object::{Endianness, elf, pod};
use rayon::slice::ParallelSliceMut;

use super::Header;
use super::dynamic::Dynamic;
use super::writable::WritableMemory;
use crate::model::raw::{Export, Origin};
use crate::model::{Kind, Version};
use crate::names::special;

/// An export before it is copied out of the file.
pub struct Defined<'a> {
    pub name: &'a [u8],
    /// Into the dynamic symbol table.
    pub index: usize,
    pub version: Version,
}

/// The exports, sorted. `pure_virtual` is the index of `__cxa_pure_virtual` among `symbols`.
pub fn build<Elf: Header>(
    dynamic: &Dynamic<Elf>,
    symbols: &[Elf::Sym],
    mut defined: Vec<Defined>,
    pure_virtual: Option<usize>,
) -> Vec<Export> {
    defined.par_sort_unstable_by(|a, b| (a.name, &a.version).cmp(&(b.name, &b.version)));
    let mut references = References::none(symbols.len());
    // Only C++ symbols are judged by their relocations, which take long to read.
    if defined.iter().any(|entry| special::is_mangled_bytes(entry.name)) {
        references.read(dynamic, pure_virtual);
    }
    let writable = WritableMemory::of(dynamic);

    let mut exports = Vec::with_capacity(defined.len());
    for Defined { name, index, version } in defined {
        let attributes = dynamic.attributes(&symbols[index]);
        let value = symbols[index].st_value(dynamic.endian).into();
        let symbol = attributes.to_symbol(name, version, || writable.contains(value));
        exports.push(Export {
            address: debug_address(dynamic, attributes.kind(), value),
            copy_alignment: dynamic.copy_alignment(&symbols[index]),
            is_referenced: references.is_referenced[index],
            is_abstract_vtable: special::is_vtable(&symbol.name)
                && references.has_pure_virtual_slot(value, attributes.size),
            origin: Origin::NotExamined,
            symbol,
        });
    }
    exports
}

/// What the library's own relocations refer to.
struct References {
    /// For each entry of the dynamic symbol table.
    is_referenced: Vec<bool>,
    /// The addresses of the vtable slots that hold `__cxa_pure_virtual`, sorted.
    pure_virtual_slots: Vec<u64>,
}

impl References {
    fn none(symbol_count: usize) -> Self {
        Self { is_referenced: vec![false; symbol_count], pure_virtual_slots: Vec::new() }
    }

    fn read<Elf: Header>(&mut self, dynamic: &Dynamic<Elf>, pure_virtual: Option<usize>) {
        for relocation in dynamic.relocations() {
            if let Some(is_referenced) = self.is_referenced.get_mut(relocation.symbol) {
                *is_referenced = true;
            }
            if pure_virtual == Some(relocation.symbol) {
                self.pure_virtual_slots.push(relocation.place);
            }
        }
        self.pure_virtual_slots.sort_unstable();
    }

    fn has_pure_virtual_slot(&self, vtable: u64, size: u64) -> bool {
        let next = self.pure_virtual_slots.partition_point(|&slot| slot < vtable);
        self.pure_virtual_slots.get(next).is_some_and(|slot| slot - vtable < size)
    }
}

/// The address by which debug info knows a symbol with this `st_value`.
fn debug_address<Elf: Header>(dynamic: &Dynamic<Elf>, kind: Kind, value: u64) -> u64 {
    /// `EF_PPC64_ABI`: the bits of `e_flags` that hold the version of the ABI.
    const PPC64_ABI_VERSION: u32 = 3;

    if !kind.is_code() {
        return value;
    }
    let endian = dynamic.endian;
    match dynamic.header.e_machine(endian) {
        // The low bit selects Thumb or microMIPS.
        elf::EM_ARM | elf::EM_MIPS => value & !1,
        // In the ELFv1 ABI, the symbol of a function points to its function descriptor.
        elf::EM_PPC64 if dynamic.header.e_flags(endian).0 & PPC64_ABI_VERSION < 2 => {
            entry_point(dynamic, value).unwrap_or(value)
        }
        _ => value,
    }
}

/// The first doubleword of a function descriptor.
fn entry_point<Elf: Header>(dynamic: &Dynamic<Elf>, descriptor: u64) -> Option<u64> {
    let bytes = dynamic.bytes_at(descriptor)?;
    let (entry, _) = pod::from_bytes::<object::U64<Endianness>>(bytes).ok()?;
    Some(entry.get(dynamic.endian))
}
