//! What the variables of an object file start out as.

use std::borrow::Cow;

use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex, SectionKind};
use rustc_hash::FxHashMap;

use crate::read::Binary;

/// More zeros than any number has are of no interest.
const MOST_ZEROS: u64 = 16;

pub enum Initializer<'a> {
    Bytes(Cow<'a, [u8]>),
    /// The linker fills in the address of this symbol.
    Address(&'a str),
}

/// By the name of each global variable.
pub fn initializers<'a>(binary: &Binary<'a>) -> FxHashMap<&'a str, Initializer<'a>> {
    let mut found = FxHashMap::default();
    for file in &binary.files {
        let addresses = relocations(file);
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let (Ok(name), Some(index)) = (symbol.name(), symbol.section_index()) else { continue };
            let Ok(section) = file.section_by_index(index) else { continue };
            if let Some(&target) = addresses.get(&(index, symbol.address())) {
                found.insert(name, Initializer::Address(target));
            } else if section.kind() == SectionKind::UninitializedData {
                let zeros = vec![0; symbol.size().min(MOST_ZEROS) as usize];
                found.insert(name, Initializer::Bytes(zeros.into()));
            } else if let Ok(Some(bytes)) = section.data_range(symbol.address(), symbol.size()) {
                found.insert(name, Initializer::Bytes(bytes.into()));
            }
        }
    }
    found
}

/// The name of the symbol that each place in a data section refers to.
fn relocations<'a>(file: &object::File<'a>) -> FxHashMap<(SectionIndex, u64), &'a str> {
    let mut targets = FxHashMap::default();
    for section in file.sections() {
        if !matches!(section.kind(), SectionKind::Data | SectionKind::ReadOnlyData) {
            continue;
        }
        for (offset, relocation) in section.relocations() {
            if let RelocationTarget::Symbol(index) = relocation.target()
                && let Ok(symbol) = file.symbol_by_index(index)
            {
                targets.insert((section.index(), offset), symbol.name().unwrap_or_default());
            }
        }
    }
    targets
}
