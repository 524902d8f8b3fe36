//! What vtables and type information say of their classes, with or without debug info. See "Virtual
//! Table Layout" and "RTTI Layout" in the Itanium C++ ABI.

use std::collections::BTreeSet;

use super::Header;
use super::pointers::{Pointee, Pointers};
use crate::limits;
use crate::names::name_from_bytes;

/// The words before the first slot: the offset to the top, and the type information.
const USUAL_ADDRESS_POINT: u64 = 2;
/// `__base_class_type_info::__public_mask`.
const PUBLIC_BASE: u64 = 2;
/// A vtable with more words than this is not looked at word by word.
const MOST_WORDS: u64 = 1_024;
/// How many bases are followed, at any depth.
const MOST_BASES: usize = 256;

/// The slots that hold `__cxa_pure_virtual`, which has the index `pure_virtual`. Those of further
/// bases go on counting from the first vtable of the group.
pub fn pure_slots<Elf: Header>(
    pointers: &Pointers<Elf>,
    vtable: u64,
    size: u64,
    pure_virtual: Option<usize>,
) -> Vec<u64> {
    let word = pointers.word_size();
    let mut address_point = None;
    let mut slots = Vec::new();
    for relocation in pointers.within(vtable, size.min(MOST_WORDS * word)) {
        let index = (relocation.place - vtable) / word;
        // With virtual bases, their offsets come before the usual two words.
        let first_slot = *address_point.get_or_insert_with(|| {
            let name = pointers.name_of(relocation.symbol).unwrap_or_default();
            if name.starts_with(b"_ZTI") { index + 1 } else { USUAL_ADDRESS_POINT }
        });
        if Some(relocation.symbol) == pure_virtual {
            slots.push(index.saturating_sub(first_slot));
        }
    }
    slots
}

/// Whether each slot is empty or names a symbol.
pub fn has_only_visible_slots<Elf: Header>(
    pointers: &Pointers<Elf>,
    vtable: u64,
    size: u64,
) -> bool {
    let word = pointers.word_size();
    let words = size / word;
    words <= MOST_WORDS
        && (USUAL_ADDRESS_POINT..words).all(|index| {
            match pointers.at(vtable.wrapping_add(index * word)) {
                Some(Pointee::Symbol(_) | Pointee::Address(0)) => true,
                // An offset to the top is negative, and so lies in no segment.
                Some(Pointee::Address(address)) => pointers.dynamic.bytes_at(address).is_none(),
                None => false,
            }
        })
}

/// The symbols for the type information of the public bases. Those of another library's class are
/// not followed. `None` if the type is no class, or a base cannot be read.
pub fn public_bases<Elf: Header>(pointers: &Pointers<Elf>, type_info: u64) -> Option<Vec<String>> {
    let mut names = BTreeSet::new();
    let mut pending = direct_public_bases(pointers, type_info)?;
    let mut bases_left = MOST_BASES;
    while let Some(base) = pending.pop() {
        bases_left = bases_left.checked_sub(1)?;
        let is_new = names.insert(symbol_for(pointers, base)?);
        if is_new && let Some(address) = pointers.address_of(base) {
            pending.extend(direct_public_bases(pointers, address)?);
        }
    }
    Some(Vec::from_iter(names))
}

fn direct_public_bases<Elf: Header>(
    pointers: &Pointers<Elf>,
    type_info: u64,
) -> Option<Vec<Pointee>> {
    let word = pointers.word_size();
    let Pointee::Symbol(vtable) = pointers.at(type_info)? else { return None };
    // Its own vtable pointer and its name come first.
    let fields = type_info.checked_add(2 * word)?;
    match pointers.name_of(vtable)? {
        b"_ZTVN10__cxxabiv117__class_type_infoE" => Some(Vec::new()),
        b"_ZTVN10__cxxabiv120__si_class_type_infoE" => Some(vec![pointers.at(fields)?]),
        // Flags and a count, and then a pointer and a word of flags for each base.
        b"_ZTVN10__cxxabiv121__vmi_class_type_infoE" => {
            let count = pointers.u32_at(fields.checked_add(4)?)?;
            let mut bases = Vec::new();
            for index in 0..u64::from(count).min(MOST_BASES as u64) {
                let entry = fields.checked_add(8 + 2 * word * index)?;
                if pointers.word_at(entry.checked_add(word)?)? & PUBLIC_BASE != 0 {
                    bases.push(pointers.at(entry)?);
                }
            }
            Some(bases)
        }
        _ => None,
    }
}

/// Hidden type information has no dynamic symbol, but still the mangled name of its class.
fn symbol_for<Elf: Header>(pointers: &Pointers<Elf>, type_info: Pointee) -> Option<String> {
    let name = match type_info {
        Pointee::Symbol(index) => pointers.name_of(index)?.to_vec(),
        Pointee::Address(address) => {
            let name = pointers.at(address.checked_add(pointers.word_size())?)?;
            let text = pointers.dynamic.bytes_at(pointers.address_of(name)?)?;
            let length = text.iter().take(limits::MANGLED_BYTES).position(|&byte| byte == 0)?;
            // gcc puts a star before a name that is to be compared by its address.
            let class = text[..length].strip_prefix(b"*").unwrap_or(&text[..length]);
            [b"_ZTI", class].concat()
        }
    };
    if name.len() > limits::MANGLED_BYTES { None } else { Some(name_from_bytes(&name)) }
}
