//! Gives different types of one name, which C allows, names of their own. They are told apart by
//! their file, since the order in which they were read is the linker's choice.

use rustc_hash::FxHashMap;

use crate::model::raw::FactsByType;
use crate::model::{TypeId, Types};

/// Appends `(opaque)`, `(a.h)` or `(a.h, 2)` to the names that several of `reached` share.
pub fn rename_same_named_types(types: &mut Types, reached: &[TypeId], facts: &FactsByType) {
    for mut group in groups_by_name(types, reached) {
        group.sort_by_key(|&id| &facts[id].discriminator);
        let (opaque, defined): (Vec<TypeId>, Vec<TypeId>) =
            group.iter().partition(|&&id| types[id].public_body().is_opaque());
        if !defined.is_empty() {
            for &id in &opaque {
                types[id].name.push_str(" (opaque)");
            }
        }
        if defined.len() > 1 {
            append_files(types, &defined, facts);
        }
    }
}

/// The groups of two or more types with one name.
fn groups_by_name(types: &Types, ids: &[TypeId]) -> Vec<Vec<TypeId>> {
    let mut by_name: FxHashMap<&str, Vec<TypeId>> = FxHashMap::default();
    for &id in ids {
        by_name.entry(&types[id].name).or_default().push(id);
    }
    by_name.into_values().filter(|group| group.len() > 1).collect()
}

fn append_files(types: &mut Types, sorted: &[TypeId], facts: &FactsByType) {
    for same_file in sorted.chunk_by(|&a, &b| file_of(facts, a) == file_of(facts, b)) {
        for (position, &id) in same_file.iter().enumerate() {
            let file = file_of(facts, id);
            let suffix = match position {
                0 => format!(" ({file})"),
                _ => format!(" ({file}, {})", position + 1),
            };
            types[id].name.push_str(&suffix);
        }
    }
}

fn file_of(facts: &FactsByType, id: TypeId) -> &str {
    facts[id].discriminator.file.as_deref().unwrap_or("built in")
}
