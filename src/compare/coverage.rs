//! What was compared of the symbols and what was not, and the findings for a listing that is cut.

use super::locals::LocalNames;
use super::matching::Matching;
use super::reexports::not_followed;
use super::sides::Sides;
use crate::finding::change::LostEvidence;
use crate::finding::{
    Compared, Comparison, Coverage, Fact, Gap, Note, Observation, Rule, Side, SymbolName,
};
use crate::model::{Abi, InputKind, LoaderRules, Symbol, Version};

pub fn describe_symbols(sides: &Sides, matching: &Matching, comparison: &mut Comparison) {
    describe_facts(sides, &mut comparison.coverage);
    comparison.observations.extend(vanished_artifacts(sides));
    let artifacts = sides.new.symbols.iter().filter(|symbol| symbol.is_toolchain_artifact());
    let exports: Vec<String> = artifacts.map(Symbol::spelled).collect();
    if !exports.is_empty() {
        comparison.coverage.gaps.push(Gap::ToolchainArtifacts { exports });
    }
    describe_other_libraries(sides, &mut comparison.coverage);
    if sides.rules == LoaderRules::Musl {
        comparison.observations.push(Observation::JudgedForMusl);
    }
    describe_what_new_omits(sides, matching, comparison);
    describe_what_old_omits(sides, matching, comparison);
}

/// Passes on what the readers noticed.
pub fn describe_inputs(sides: &Sides, comparison: &mut Comparison) {
    if sides.old.interface().next().is_none() && sides.old.incomplete.is_none() {
        comparison.observations.push(Observation::OldExportsNothing);
    }
    for side in [Side::Old, Side::New] {
        comparison.settings.extend_from_slice(&sides.evidence(side).settings);
        for remark in &sides.evidence(side).remarks {
            comparison.observations.push(Observation::Reader { side, remark: remark.clone() });
        }
    }
}

fn describe_other_libraries(sides: &Sides, coverage: &mut Coverage) {
    if sides.old.loader.is_some()
        && let Some(undecided) = &sides.new_evidence.undecided_imports
    {
        coverage.gaps.push(Gap::UndecidedImports(undecided.clone()));
    }
    let mut libraries: Vec<String> =
        not_followed(sides.old).chain(not_followed(sides.new)).cloned().collect();
    libraries.sort();
    libraries.dedup();
    if !libraries.is_empty() {
        coverage.gaps.push(Gap::ReexportsNotFollowed { libraries });
    }
}

fn describe_facts(sides: &Sides, coverage: &mut Coverage) {
    coverage.compared.push(Compared::Names);
    for fact in [Fact::Version, Fact::Default, Fact::Kind, Fact::Size] {
        if never_gives(sides.old, fact) {
            add_lacking_fact(coverage, Side::Old, fact);
        } else if never_gives(sides.new, fact) {
            add_lacking_fact(coverage, Side::New, fact);
        } else if fact != Fact::Default {
            // Defaults go with versions, and are named only where they are lacking.
            coverage.compared.push(Compared::Fact { fact });
        }
    }
}

fn add_lacking_fact(coverage: &mut Coverage, lacking_side: Side, fact: Fact) {
    for gap in &mut coverage.gaps {
        if let Gap::Facts { side, facts } = gap
            && *side == lacking_side
        {
            facts.push(fact);
            return;
        }
    }
    coverage.gaps.push(Gap::Facts { side: lacking_side, facts: vec![fact] });
}

/// Whether a fact applies to some symbols of a library, and is known for none of them.
fn never_gives(abi: &Abi, fact: Fact) -> bool {
    let mut concerned = abi.symbols.iter().filter(|symbol| applies(fact, symbol)).peekable();
    concerned.peek().is_some() && concerned.all(|symbol| !is_known(fact, symbol))
}

fn applies(fact: Fact, symbol: &Symbol) -> bool {
    match fact {
        Fact::Version | Fact::Kind => true,
        Fact::Default => symbol.node().is_some(),
        Fact::Size => symbol.is_data() || symbol.kind.is_none(),
    }
}

fn is_known(fact: Fact, symbol: &Symbol) -> bool {
    match fact {
        Fact::Version => symbol.version != Version::Unknown,
        Fact::Default => symbol.default_mark().is_some(),
        Fact::Kind => symbol.kind.is_some(),
        Fact::Size => symbol.size.is_some(),
    }
}

fn vanished_artifacts(sides: &Sides) -> Option<Observation> {
    // Neither of these would show them.
    if sides.new.incomplete.is_some() || sides.new_evidence.input == InputKind::Baseline {
        return None;
    }
    let mut names = Vec::new();
    for symbol in &sides.old.symbols {
        if symbol.is_toolchain_artifact() && sides.new.versions_of(&symbol.name).is_empty() {
            names.push(symbol.name.clone());
        }
    }
    if names.is_empty() { None } else { Some(Observation::ToolchainArtifactsGone { names }) }
}

fn describe_what_new_omits(sides: &Sides, matching: &Matching, comparison: &mut Comparison) {
    let exports = matching.unseen.len();
    let Some(reason) = sides.new.incomplete.clone() else {
        if exports > 0 {
            comparison.coverage.gaps.push(Gap::OmittedByNew { exports });
        }
        return;
    };
    if exports == 0 {
        comparison.observations.push(Observation::IncompleteButSufficient { reason });
        return;
    }
    let change = LostEvidence::NewIncomplete { exports, reason };
    let mut finding = sides
        .lost_evidence(Rule::ListingIncomplete, change)
        .with_symbols(matching.unseen.iter().copied());
    let locals = LocalNames::of(sides.new_evidence);
    let local = matching.unseen.iter().filter(|symbol| locals.contains_symbol(symbol));
    let symbols: Vec<SymbolName> = local.map(|symbol| SymbolName::of(symbol)).collect();
    if !symbols.is_empty() {
        finding.notes.push(Note::ListedAsLocal { symbols });
    }
    comparison.findings.push(finding);
}

fn describe_what_old_omits(sides: &Sides, matching: &Matching, comparison: &mut Comparison) {
    let Some(reason) = sides.old.incomplete.clone() else { return };
    if sides.old.symbols.is_empty() {
        let change = LostEvidence::OldEmpty { reason };
        comparison.findings.push(sides.lost_evidence(Rule::ListingIncomplete, change));
    } else {
        let exports = matching.unproven_additions;
        comparison.coverage.gaps.push(Gap::OmittedByOld { exports, reason });
    }
}
