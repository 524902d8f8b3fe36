//! The types of OLD that count and have nothing in their place in NEW, so that they pair by name:
//! its roots, and those that NEW erased to an integer or a `void *`.

use std::collections::BTreeSet;
use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::queue::{Owner, Position, Site};
use crate::model::TypeId;

/// Queues them, and returns the names of those that NEW does not have.
pub fn start(context: &mut Context, with_roots: bool) -> BTreeSet<String> {
    let mut unpaired = mem::take(&mut context.erased);
    if with_roots {
        let site = Site { owner: Owner::Headers, through: None };
        unpaired.extend(context.old.abi.types.roots().map(|id| (id, site)));
    }
    let mut missing = BTreeSet::new();
    if unpaired.is_empty() {
        return missing;
    }
    let new_types = &context.new.abi.types;
    let described = new_types.ids().filter(|&id| !new_types[id].body.is_opaque());
    let by_name: FxHashMap<&str, TypeId> = described.map(|id| (&*new_types[id].name, id)).collect();
    // One that has a counterpart under another name lives on in a kept version of a symbol.
    let paired: FxHashSet<TypeId> = context.queue.pairs().iter().map(|pair| pair.old).collect();
    for (id, site) in unpaired.into_iter().filter(|(id, _)| !paired.contains(id)) {
        let name = &context.old.definition(id).name;
        match by_name.get(name.as_str()) {
            Some(&namesake) => context.queue.push(id, namesake, site, Position::Pointee),
            None => {
                missing.insert(name.clone());
            }
        }
    }
    missing
}
