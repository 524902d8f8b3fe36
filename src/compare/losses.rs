//! Exports of OLD that its programs no longer find in the library itself.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::locals::LocalNames;
use super::matching::{Matching, Missing};
use super::shared_state::SharedState;
use super::sides::Sides;
use crate::finding::change::{LibraryChange, SymbolChange};
use crate::finding::{Finding, Note, Repair, Rule, Subject, SymbolName};
use crate::heuristics::renames::SymbolRenames;
use crate::model::{Library, Optionality, Spelling, Symbol};
use crate::names::mangling::is_mangled;

/// `removed_nodes` have findings of their own, which stand for their symbols.
pub fn report(
    sides: &Sides,
    matching: &Matching,
    dependencies: &[Library],
    removed_nodes: &FxHashSet<&str>,
    findings: &mut Vec<Finding>,
) {
    let mut missing: Vec<&Missing> = matching.missing.iter().collect();
    missing.retain(|missing| !is_under_node_finding(missing, removed_nodes));
    let new_names = matching.added.iter().filter(|added| added.earlier.is_empty());
    let hints = RemovalHints {
        sides,
        locals: OnceCell::new(),
        renames: SymbolRenames {
            old_types: &sides.old.types,
            new_types: &sides.new.types,
            new_names: new_names.map(|added| added.new).collect(),
            removals: missing.len(),
            additions: matching.added.len(),
        },
        unread_dependencies: unread_dependencies(sides, dependencies),
    };

    let shared_state = SharedState::new(sides, matching);
    for &Missing { old, successor, .. } in missing {
        let finding = match (old.optionality, successor) {
            (_, None) if old.is_optional => removed(Rule::OptionalSymbolRemoved, old),
            (Some(Optionality::Tagged), _) => removed(Rule::OptionalSymbolRemoved, old),
            (Some(Optionality::SharedState), _) => match shared_state.loss_of(old) {
                Some(finding) => finding,
                None => continue,
            },
            (Some(_), _) => removed(Rule::InlineCopyRemoved, old),
            (None, Some(new)) => reversioned(sides, old, new),
            (None, None) => hints.add_to(removed(Rule::SymbolRemoved, old), old),
        };
        findings.push(finding.with_exemption(sides.exemption(old)));
    }
    report_moves(matching, findings);
}

/// A removed node stands for all its symbols; a renamed one only for those that went along.
fn is_under_node_finding(missing: &Missing, removed_nodes: &FxHashSet<&str>) -> bool {
    missing.node_is_gone
        && (missing.successor.is_some()
            || missing.old.node().is_some_and(|node| removed_nodes.contains(node)))
}

fn removed(rule: Rule, old: &Symbol) -> Finding {
    Finding::of_symbol(rule, old, SymbolChange::SymbolRemoved)
}

fn reversioned(sides: &Sides, old: &Symbol, new: &Symbol) -> Finding {
    let repair = match (old.shared_node().cloned(), new.shared_node().cloned()) {
        // A second version would be an addition to a node that has shipped.
        (Some(old_node), Some(new_node)) if sides.old.has_shipped(&new_node) => {
            Repair::MoveBack { old_node, new_node }
        }
        (Some(old_node), Some(new_node)) => Repair::KeepBothVersions { old_node, new_node },
        _ => Repair::GiveDefaultVersion,
    };
    let change = SymbolChange::Reversioned { new: SymbolName::of(new) };
    Finding::of_symbol(Rule::SymbolReversioned, old, change).with_repair(repair)
}

/// What may have become of a removed export.
struct RemovalHints<'a> {
    sides: &'a Sides<'a>,
    /// Of NEW. A large library has very many, so they are gathered only if needed.
    locals: OnceCell<LocalNames<'a>>,
    renames: SymbolRenames<'a>,
    unread_dependencies: Vec<String>,
}

impl RemovalHints<'_> {
    fn add_to(&self, mut finding: Finding, old: &Symbol) -> Finding {
        let node = old.shared_node().cloned();
        let locals = self.locals.get_or_init(|| LocalNames::of(self.sides.new_evidence));
        if locals.contains_symbol(old) {
            finding.notes.push(Note::StillLocal);
            finding.repair = Some(Repair::ExportAgain { node });
        } else if let Some(new) = self.renames.renamed_to(old) {
            finding.notes.push(Note::MaybeRenamed { new_name: new.name.clone() });
            // The repair is C, and spells the old name.
            if !is_mangled(&old.name) && old.spelling == Spelling::Exact {
                finding.repair = Some(Repair::Alias { new_name: new.name.clone(), node });
            }
        }
        if !self.unread_dependencies.is_empty() {
            let libraries = self.unread_dependencies.clone();
            finding.notes.push(Note::MaybeInUnreadDependency { libraries });
        }
        finding
    }
}

/// The libraries that NEW newly needs and that were not there to be read.
fn unread_dependencies(sides: &Sides, dependencies: &[Library]) -> Vec<String> {
    if sides.old.requires.is_none() {
        return Vec::new();
    }
    let mut known: FxHashSet<&str> = sides.old.needed().collect();
    known.extend(dependencies.iter().map(|library| library.abi.label()));
    sides.new.needed().filter(|name| !known.contains(name)).map(str::to_owned).collect()
}

/// One finding for each library that took symbols over.
fn report_moves(matching: &Matching, findings: &mut Vec<Finding>) {
    let mut by_provider: BTreeMap<&str, Vec<&Symbol>> = BTreeMap::new();
    for moved in &matching.moved {
        by_provider.entry(moved.provider.abi.label()).or_default().push(moved.symbols.old);
    }
    for (provider, symbols) in by_provider {
        if let [only] = symbols[..] {
            let change = SymbolChange::MovedToDependency { library: provider.to_owned() };
            findings.push(Finding::of_symbol(Rule::SymbolMoved, only, change));
        } else {
            let change = LibraryChange::SymbolsTakenOver { symbols: symbols.len() };
            let finding = Finding::new(Rule::SymbolMoved, Subject::library(provider), change);
            findings.push(finding.with_symbols(symbols));
        }
    }
}
