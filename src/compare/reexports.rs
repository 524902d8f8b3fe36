//! The exports that a dylib has from those which it re-exports. Programs name only the outer one.

use rustc_hash::FxHashSet;

use super::sides::Sides;
use crate::finding::change::{LibraryChange, SymbolChange};
use crate::finding::{Finding, Rule, Subject, SymbolName};
use crate::model::{Abi, Target};

pub fn compare(sides: &Sides, findings: &mut Vec<Finding>) {
    let &Sides { old, new, .. } = sides;
    // Only a binary, a stub, or the baseline of one says what it re-exports.
    let new_says = new.requires.is_some() || new.target.as_ref().is_some_and(Target::is_mach_o);
    if old.reexports.is_empty() || !new_says {
        return;
    }
    let kept: FxHashSet<&String> = new.reexports.iter().collect();
    let is_all_followed = not_followed(new).next().is_none();
    let provided: FxHashSet<&String> = new.reexported.values().flatten().collect();
    for library in &old.reexports {
        let Some(names) = old.reexported.get(library) else {
            if !kept.contains(library) {
                findings.push(removed(library));
            }
            continue;
        };
        let mut lost = names
            .iter()
            .filter(|name| !provided.contains(name) && new.versions_of(name).is_empty());
        if !kept.contains(library) {
            if lost.next().is_some() {
                findings.push(removed(library));
            }
        } else if is_all_followed {
            for name in lost {
                let subject = Subject::Symbol(SymbolName::of_reference(name, None));
                findings.push(Finding::new(
                    Rule::SymbolRemoved,
                    subject,
                    SymbolChange::SymbolRemoved,
                ));
            }
        }
    }
}

fn removed(library: &str) -> Finding {
    Finding::new(Rule::ReexportRemoved, Subject::library(library), LibraryChange::ReexportRemoved)
}

/// The re-exported dylibs whose exports are not known.
pub fn not_followed(abi: &Abi) -> impl Iterator<Item = &String> {
    abi.reexports.iter().filter(|library| !abi.reexported.contains_key(*library))
}
