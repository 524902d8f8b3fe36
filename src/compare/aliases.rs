//! Variables that had several names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::SymbolChange;
use crate::finding::{Finding, Rule};
use crate::model::Symbol;

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let aliased: FxHashSet<&str> =
        sides.old.symbols.iter().filter_map(|symbol| symbol.alias_of.as_deref()).collect();
    if aliased.is_empty() || sides.new.loader.is_none() {
        return;
    }
    // For each variable of OLD, the first of its names that NEW still has.
    let mut first_pairs: FxHashMap<&str, SymbolPair> = FxHashMap::default();
    for &pair in &matching.bound {
        if !aliased.contains(variable_of(pair.old)) || pair.new.writable != Some(true) {
            continue;
        }
        let first = *first_pairs.entry(variable_of(pair.old)).or_insert(pair);
        if variable_of(first.new) != variable_of(pair.new) {
            let change = SymbolChange::NoLongerAlias { of: first.old.name.clone() };
            let finding = Finding::of_symbol(Rule::AliasSplit, pair.old, change);
            let exemption = sides.exemption(pair.old).or(sides.exemption(first.old));
            findings.push(finding.with_exemption(exemption));
        }
    }
}

/// The name that all names of one variable share.
fn variable_of(symbol: &Symbol) -> &str {
    symbol.alias_of.as_deref().unwrap_or(&symbol.name)
}
