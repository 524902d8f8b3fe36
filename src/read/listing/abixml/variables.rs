//! What the loader does with a variable, as far as its declaration in C tells.

use rustc_hash::FxHashMap;

use super::document::{Corpus, Document, Entry, Id};
use crate::limits;
use crate::model::{Kind, Symbol};
use crate::names::without_version;

/// `None` for a constant that may be written after all: by a relocation, or if it is `volatile`.
pub fn is_writable(document: &Document, mut ty: Id) -> Option<bool> {
    let mut is_const = false;
    for _ in 0..limits::TYPE_DEPTH {
        match document.entry(ty) {
            Entry::Qualified { is_volatile: true, .. } => return None,
            Entry::Qualified { of, is_const: is_here, .. } => {
                (ty, is_const) = (*of, is_const | is_here)
            }
            Entry::Typedef { of, .. } | Entry::Array { element: of, .. } => ty = *of,
            _ if !is_const => return Some(true),
            _ => return document.scalar_bits(ty).map(|_| false),
        }
    }
    None
}

/// Gives each writable variable the first of its other names.
pub fn note_aliases(corpus: &Corpus, symbols: &mut [Symbol]) {
    let mut first_names: FxHashMap<&str, &str> = FxHashMap::default();
    for aliases in &corpus.aliases {
        let names = aliases.iter().map(|alias| without_version(alias));
        let first = names.min().unwrap_or_default();
        first_names.extend(aliases.iter().map(|alias| (alias.as_str(), first)));
    }
    for symbol in symbols {
        if symbol.kind == Some(Kind::Object)
            && symbol.writable == Some(true)
            && let Some(&first) = first_names.get(&*symbol.spelled())
            && first != symbol.name
        {
            symbol.alias_of = Some(first.into());
        }
    }
}
