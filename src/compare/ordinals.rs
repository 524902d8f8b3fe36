//! The numbers by which programs can import from a DLL.

use rustc_hash::FxHashMap;

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::{LibraryChange, Renumbering};
use crate::finding::{Finding, Rule};
use crate::model::Symbol;

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    findings.extend(renumbered(sides, Rule::OrdinalChanged, &matching.bound));

    // Only a module definition file tells which function an export without a name is.
    let unnamed = sides.old.symbols.iter().filter(|old| old.name_in_source.is_some());
    let unnamed: Vec<&Symbol> = unnamed.collect();
    if unnamed.is_empty() {
        return;
    }
    let by_name: FxHashMap<&str, &Symbol> =
        sides.new.symbols.iter().map(|new| (name_in_source(new), new)).collect();
    let mut pairs = Vec::new();
    for old in unnamed {
        if let Some(new) = by_name.get(name_in_source(old)) {
            pairs.push(SymbolPair { old, new });
        }
    }
    findings.extend(renumbered(sides, Rule::UnnamedExportRenumbered, &pairs));
}

fn name_in_source(symbol: &Symbol) -> &str {
    symbol.name_in_source.as_deref().unwrap_or(&symbol.name)
}

/// One inserted export renumbers all that follow it, so this is one finding.
fn renumbered(sides: &Sides, rule: Rule, pairs: &[SymbolPair]) -> Option<Finding> {
    let mut exports = Vec::new();
    let mut symbols = Vec::new();
    for pair in pairs {
        if let (Some(old), Some(new)) = (pair.old.ordinal, pair.new.ordinal)
            && old != new
        {
            exports.push(Renumbering { name: name_in_source(pair.old).to_owned(), old, new });
            symbols.push(pair.old);
        }
    }
    if exports.is_empty() {
        return None;
    }
    let change = LibraryChange::OrdinalsChanged { exports };
    Some(Finding::new(rule, sides.new_library(), change).with_symbols(symbols))
}
