//! What a library asks of the loader.

use super::matching::Matching;
use super::sides::Sides;
use crate::finding::change::LibraryChange;
use crate::finding::{Finding, Rule};
use crate::model::{Kind, Symbol};

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let (Some(old), Some(new)) = (&sides.old.loader, &sides.new.loader) else { return };
    if new.symbolic && !old.symbolic {
        findings.push(became_symbolic(sides, matching));
    }
}

/// A program that uses a variable has its own copy of it, which the library no longer looks at.
fn became_symbolic(sides: &Sides, matching: &Matching) -> Finding {
    let mut variables: Vec<&Symbol> = matching.bound.iter().map(|pair| pair.old).collect();
    variables.retain(|old| old.kind == Some(Kind::Object) && old.writable == Some(true));
    let rule = if variables.is_empty() { Rule::LinkageChanged } else { Rule::BecameSymbolic };
    Finding::new(rule, sides.new_library(), LibraryChange::BecameSymbolic)
        .with_exemption(sides.exemption_of_all(&variables))
        .with_symbols(variables)
}
