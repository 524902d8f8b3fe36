//! What only a library for musl can get wrong, since that loader binds to the default version.

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::SymbolChange;
use crate::finding::{Finding, Rule, SymbolName};
use crate::model::LoaderRules;

/// Whoever keeps an old version beside a new one means the two to differ.
pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    if sides.rules != LoaderRules::Musl {
        return;
    }
    for &SymbolPair { old, new } in &matching.bound {
        if old.node() != new.node() && sides.new.symbol(old.key()).is_some() {
            let kept = SymbolName::of_reference(&old.name, old.node());
            let finding =
                Finding::of_symbol(Rule::VersionIgnored, new, SymbolChange::DefaultMoved { kept });
            findings.push(finding.with_exemption(sides.exemption(old)));
        }
    }
}
