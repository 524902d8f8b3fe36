//! Tells which of a program's libraries a listing is of, where the listing does not say.

use crate::model::{Abi, Import, Imports};
use crate::program::Absent;

/// The index of the absent library for which the listing has the most of the program's imports,
/// the first if several tie. `None` if it has none for any.
pub fn best_match(listing: &Abi, imports: &Imports, absent: &[Absent]) -> Option<usize> {
    let mut best_index = None;
    let mut best_count = 0;
    for (index, library) in absent.iter().enumerate() {
        let provided = imports.symbols.iter().filter(|import| provides(listing, library, import));
        let count = provided.count();
        if count > best_count {
            best_index = Some(index);
            best_count = count;
        }
    }
    best_index
}

/// Whether the listing has an import that the program would take from `library`.
fn provides(listing: &Abi, library: &Absent, import: &Import) -> bool {
    if !exports(listing, &import.name) {
        return false;
    }
    match &import.version {
        Some(version) => {
            *version.library == library.name
                && (listing.nodes.is_empty() || listing.node(&version.node).is_some())
        }
        // Only this machine's copy can tell where an import with no version comes from.
        None => library.stand_in.as_ref().is_none_or(|copy| exports(&copy.abi, &import.name)),
    }
}

fn exports(abi: &Abi, name: &str) -> bool {
    !abi.versions_of(name).is_empty()
}
