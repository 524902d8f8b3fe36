//! What a removed export or node may have been renamed to.
//!
//! Assumes: a similar name, or the same symbols, mean the same thing.
//!
//! Can be wrong: where a release removes one thing and adds another like it.
//!
//! Overridden by: no setting. The finding is a break either way, and only its hint, repair or rule
//! differs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{Abi, Symbol, Types};
use crate::names::demangle::demangle_bare;
use crate::text::nearest;

/// Past this many pairs of a removed and an added name, the library was rewritten, not renamed.
const MOST_PAIRS: usize = 5_000;

/// The new node that took over at least half of the `lost` symbols of a node that is gone.
/// `successors` are the symbols of NEW that have their names.
pub fn renamed_node<'a>(
    old: &Abi,
    successors: impl Iterator<Item = &'a Symbol>,
    lost: usize,
) -> Option<&'a Arc<str>> {
    let mut symbols_by_node: FxHashMap<&Arc<str>, usize> = FxHashMap::default();
    for node in successors.filter_map(Symbol::shared_node) {
        *symbols_by_node.entry(node).or_default() += 1;
    }
    let (node, symbols) =
        symbols_by_node.into_iter().max_by_key(|&(node, symbols)| (symbols, node))?;
    if old.node(node).is_none() && symbols * 2 >= lost { Some(node) } else { None }
}

pub struct SymbolRenames<'a> {
    pub old_types: &'a Types,
    pub new_types: &'a Types,
    /// The added symbols whose names OLD did not have in any version.
    pub new_names: Vec<&'a Symbol>,
    /// How many symbols were removed, and how many added, in all.
    pub removals: usize,
    pub additions: usize,
}

impl<'a> SymbolRenames<'a> {
    pub fn renamed_to(&self, old: &Symbol) -> Option<&'a Symbol> {
        if self.removals * self.additions > MOST_PAIRS {
            return None;
        }
        let mut candidates = self.new_names.clone();
        candidates.retain(|new| old.kind.is_none() || new.kind.is_none() || old.kind == new.kind);
        with_other_parameters(old, &candidates)
            .or_else(|| with_similar_name(old, &candidates))
            .or_else(|| with_longer_name(old, &candidates))
            .or_else(|| self.only_same_typed_addition(old, &candidates))
    }

    fn only_same_typed_addition(
        &self,
        old: &Symbol,
        candidates: &[&'a Symbol],
    ) -> Option<&'a Symbol> {
        let &[new] = candidates else { return None };
        let old_type = self.old_types.show(old.ty.as_ref()?);
        let new_type = self.new_types.show(new.ty.as_ref()?);
        if self.removals == 1 && old_type == new_type { Some(new) } else { None }
    }
}

fn with_other_parameters<'a>(old: &Symbol, candidates: &[&'a Symbol]) -> Option<&'a Symbol> {
    let function = demangle_bare(&old.name)?;
    candidates.iter().copied().find(|new| demangle_bare(&new.name).as_ref() == Some(&function))
}

fn with_similar_name<'a>(old: &Symbol, candidates: &[&'a Symbol]) -> Option<&'a Symbol> {
    let name = nearest(&old.name, candidates.iter().map(|new| new.name.as_str()))?;
    candidates.iter().copied().find(|new| new.name == name)
}

fn with_longer_name<'a>(old: &Symbol, candidates: &[&'a Symbol]) -> Option<&'a Symbol> {
    candidates
        .iter()
        .copied()
        .find(|new| new.name.starts_with(&old.name) || new.name.ends_with(&old.name))
}
