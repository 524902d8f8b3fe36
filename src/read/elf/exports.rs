//! Turns the symbols that a shared object defines into exports, with what its relocations show.

use object::read::elf::Sym;
use object::{Endianness, elf, pod};
use rayon::slice::ParallelSliceMut;
use rustc_hash::FxHashMap;

use super::dynamic::Dynamic;
use super::pointers::Pointers;
use super::writable::WritableMemory;
use super::{Header, class_tables};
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
    // Only C++ symbols are judged by their relocations, which take long to read.
    let mut relocations = Vec::new();
    if defined.iter().any(|entry| special::is_mangled_bytes(entry.name)) {
        relocations.extend(dynamic.relocations());
    }
    let mut is_referenced = vec![false; symbols.len()];
    for relocation in &relocations {
        if let Some(is_referenced) = is_referenced.get_mut(relocation.symbol) {
            *is_referenced = true;
        }
    }
    let pointers = Pointers::new(dynamic, symbols, relocations);
    let writable = WritableMemory::of(dynamic);

    let mut exports = Vec::with_capacity(defined.len());
    for Defined { name, index, version } in defined {
        let attributes = dynamic.attributes(&symbols[index]);
        let value = symbols[index].st_value(dynamic.endian).into();
        let size = attributes.size;
        let mut symbol = attributes.to_symbol(name, version, || writable.contains(value));
        symbol.has_variant_pcs = has_variant_pcs(dynamic, attributes.other);
        let is_vtable = special::is_vtable(&symbol.name);
        if is_vtable {
            symbol.pure_slots = class_tables::pure_slots(&pointers, value, size, pure_virtual);
        } else if special::is_type_info(&symbol.name) {
            symbol.bases = class_tables::public_bases(&pointers, value);
        }
        exports.push(Export {
            address: debug_address(dynamic, attributes.kind(), value),
            copy_alignment: dynamic.copy_alignment(&symbols[index]),
            is_referenced: is_referenced[index],
            // It is only asked of one that the library does not use.
            has_only_visible_slots: is_vtable
                && !is_referenced[index]
                && class_tables::has_only_visible_slots(&pointers, value, size),
            origin: Origin::NotExamined,
            symbol,
        });
    }
    mark_aliases(&mut exports);
    exports
}

/// `STO_AARCH64_VARIANT_PCS` and `STO_RISCV_VARIANT_CC` are the same bit.
fn has_variant_pcs<Elf: Header>(dynamic: &Dynamic<Elf>, other: elf::SymbolOther) -> bool {
    matches!(dynamic.machine(), elf::EM_AARCH64 | elf::EM_RISCV)
        && other.0 & elf::STO_AARCH64_VARIANT_PCS.0 != 0
}

/// Linkers merge equal constants, so only writable variables show that they are meant to be one.
fn mark_aliases(sorted: &mut [Export]) {
    let mut first_names: FxHashMap<u64, Box<str>> = FxHashMap::default();
    for Export { symbol, address, .. } in sorted {
        if symbol.writable != Some(true) || symbol.size == Some(0) {
            continue;
        }
        let first_name = first_names.entry(*address).or_insert_with(|| symbol.name.as_str().into());
        if **first_name != symbol.name {
            symbol.alias_of = Some(first_name.clone());
        }
    }
}

/// The address by which debug info knows a symbol with this `st_value`.
fn debug_address<Elf: Header>(dynamic: &Dynamic<Elf>, kind: Kind, value: u64) -> u64 {
    if !kind.is_code() {
        return value;
    }
    let endian = dynamic.endian;
    match dynamic.machine() {
        // The low bit selects Thumb or microMIPS.
        elf::EM_ARM | elf::EM_MIPS => value & !1,
        // In the ELFv1 ABI, the symbol of a function points to its function descriptor.
        elf::EM_PPC64 if dynamic.header.e_flags(endian).0 & elf::EF_PPC64_ABI < 2 => {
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
