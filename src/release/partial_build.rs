//! What a baseline keeps although one build, or one machine, does not show it.

use crate::baseline::Outline;
use crate::error::Result;
use crate::model::{Abi, Library, Optionality, Symbol};
use crate::read::Detail;

/// The ABI of `build`, with what `old` knows and the build cannot deny.
pub fn completed(build: &Library, old: &Abi, detail: Detail) -> Result<Abi> {
    let mut next = build.abi.clone();
    keep_what_was_not_found(&mut next, old, build);
    if detail != Detail::Types && old.has_types() && !next.has_types() {
        keep_types(&mut next, old);
    }
    let mut unbuilt: Vec<&Symbol> = old.symbols.iter().filter(|old| old.is_optional).collect();
    unbuilt.retain(|symbol| next.versions_of(&symbol.name).is_empty());
    if unbuilt.is_empty() {
        return Ok(next);
    }
    let mut outline = Outline::of(&next);
    outline.add_exports(old, &unbuilt);
    outline.to_abi(next.name.as_deref())
}

/// A machine that lacks a needed library changes nothing in the baseline.
fn keep_what_was_not_found(next: &mut Abi, old: &Abi, build: &Library) {
    if let (Some(next), Some(old), Some(undecided)) =
        (&mut next.loader, &old.loader, &build.evidence.undecided_imports)
    {
        let kept =
            old.from_host.iter().filter(|name| undecided.imports.binary_search(name).is_ok());
        next.from_host.extend(kept.cloned());
        next.from_host.sort();
    }
    for library in &next.reexports {
        if let Some(names) = old.reexported.get(library) {
            next.reexported.entry(library.clone()).or_insert_with(|| names.clone());
        }
    }
}

/// Carries over all that only debug info or headers tell.
fn keep_types(next: &mut Abi, old: &Abi) {
    next.types = old.types.clone();
    next.api = old.api.clone();
    next.omits = old.omits.clone();
    // What format 2 says of types is not known, so it cannot be upgraded.
    if old.is_format_1 {
        next.is_format_1 = true;
        next.loader = None;
    }
    for symbol in &mut next.symbols {
        let Some(known) = old.symbol(symbol.key()) else {
            // With debug info, it would most likely be left out as an inline copy.
            if symbol.optionality.is_some() {
                symbol.optionality = Some(Optionality::ToolchainArtifact);
            }
            continue;
        };
        symbol.ty = known.ty.clone();
        symbol.align = known.align;
        symbol.noreturn = known.noreturn;
        symbol.language = known.language.clone();
        symbol.optionality = known.optionality;
        symbol.internal = known.internal;
    }
}
