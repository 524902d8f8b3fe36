//! How many of the exports' types were compared, and the findings for types that were lost.

use std::mem;

use rustc_hash::FxHashSet;

use super::account::Account;
use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::LostEvidence;
use crate::finding::{
    Compared, Comparison, Finding, Gap, Observation, Repair, Rule, Side, Subject,
};
use crate::heuristics::lost_types::is_fault_of_build;
use crate::model::{InputKind, NoTypes, Omission, Symbol, TypeId, TypeKeyword};
use crate::names::mangling::is_generated;

/// `paired` are the types of OLD that were compared with one of NEW.
pub fn describe(
    sides: &Sides,
    matching: &Matching,
    paired: &FxHashSet<TypeId>,
    comparison: &mut Comparison,
) {
    for name in &sides.new_evidence.undescribed_in_headers {
        let subject = Subject::Type { name: name.clone(), keyword: TypeKeyword::of_name(name) };
        let change = LostEvidence::TypeNotDescribed;
        comparison.findings.push(Finding::new(Rule::TypeNotDescribed, subject, change));
    }
    for side in [Side::Old, Side::New] {
        for fault in &sides.evidence(side).debug_faults {
            let change = LostEvidence::DebugInfoUnusable { side, fault: fault.clone() };
            comparison.findings.push(sides.lost_evidence(Rule::DebugInfoUnusable, change));
        }
    }
    let mut typed_in_old = 0;
    let mut lost = Vec::new();
    for pair in matching.counterparts().filter(|pair| pair.old.has_own_type()) {
        // Headers cannot give the type of what they do not declare, and nothing fails on it.
        if pair.new.ty.is_none() && (pair.old.internal.is_some() || pair.new.internal.is_some()) {
            continue;
        }
        // Whether a compiler describes it depends on what it inlined.
        if pair.new.ty.is_none() && pair.new.is_shared_state() {
            continue;
        }
        typed_in_old += 1;
        if pair.new.ty.is_none() && !pair.new.is_toolchain_artifact() {
            lost.push(pair);
        }
    }
    // Of the listings, only libabigail's XML could have had types.
    let could_have_types = sides.new_evidence.input != InputKind::Listing
        || (sides.new_evidence.untyped_because == Some(NoTypes::AbiXml) && !sides.new.has_types());
    if !lost.is_empty() && could_have_types {
        comparison.findings.extend(lost_types(sides, &lost, typed_in_old));
    }

    let typed = typed_in_old - lost.len();
    if typed == 0 && (!sides.old.has_types() || !sides.new.has_types()) {
        describe_no_types(sides, comparison);
        return;
    }
    let mut account = Account::default();
    for pair in matching.counterparts() {
        account.add_export(pair.old, pair.new);
    }
    account.add_types(sides.old, sides.new, paired);
    account.add_missing(&comparison.sought_types);

    let coverage = &mut comparison.coverage;
    let exports = matching.counterparts().filter(|pair| !is_generated(&pair.old.name)).count();
    coverage.compared.push(Compared::Types { typed: account.typed_exports, exports });
    let types = Vec::from_iter(mem::take(&mut account.compared));
    if !types.is_empty() {
        coverage.compared.push(Compared::Definitions { types });
    }
    let types = Vec::from_iter(mem::take(&mut account.changed_in_private));
    if !types.is_empty() {
        comparison.observations.push(Observation::PrivateTypesChanged { types });
    }
    coverage.gaps.extend(account.into_gaps());
    for (side, abi) in [(Side::Old, sides.old), (Side::New, sides.new)] {
        if abi.omits.contains(&Omission::Dwarf5Attributes) {
            coverage.gaps.push(Gap::StrictDwarf { side });
        }
        if abi.omits.contains(&Omission::AbidwDetails) {
            let has_locations = !abi.omits.contains(&Omission::Locations);
            coverage.gaps.push(Gap::AbidwDetails { side, has_locations });
        }
    }
}

fn describe_no_types(sides: &Sides, comparison: &mut Comparison) {
    let old_reason = &sides.old_evidence.untyped_because;
    let new_reason = &sides.new_evidence.untyped_because;
    let gap = if sides.new.has_types() {
        if sides.old_evidence.input == InputKind::Baseline {
            comparison.observations.push(Observation::TypesNotRecorded);
        }
        Gap::NoTypes { side: Some(Side::Old), reason: old_reason.clone() }
    } else if !sides.old.has_types() && old_reason == new_reason {
        Gap::NoTypes { side: None, reason: new_reason.clone() }
    } else {
        Gap::NoTypes { side: Some(Side::New), reason: new_reason.clone() }
    };
    comparison.coverage.gaps.push(gap);
}

/// `lost` are those of the `typed` exports of OLD that have no type in NEW.
fn lost_types(sides: &Sides, lost: &[SymbolPair], typed: usize) -> Option<Finding> {
    let symbols: Vec<&Symbol> = lost.iter().map(|pair| pair.old).collect();
    if !is_fault_of_build(lost.iter().map(|pair| pair.new), typed) {
        let change = LostEvidence::SomeTypesLost { lost: lost.len(), typed };
        let finding = sides
            .lost_evidence(Rule::TypeNotCompared, change)
            .with_repair(Repair::BuildWithDebugInfo)
            .with_exemption(sides.exemption_of_all(&symbols));
        return Some(finding.with_symbols(symbols));
    }
    // Unusable debug info has a finding of its own, which is the cause.
    if !sides.new_evidence.debug_faults.is_empty() {
        return None;
    }
    let reason = sides.new_evidence.untyped_because.clone();
    let change = LostEvidence::TypesLost { lost: lost.len(), typed, reason };
    Some(sides.lost_evidence(Rule::TypesLost, change).with_symbols(symbols))
}
