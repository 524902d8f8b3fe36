//! What NEW adds, judged by what a program built against it does on OLD.

use std::sync::Arc;

use super::matching::{Added, Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::{NodeChange, SymbolChange};
use crate::finding::{Exemption, Finding, NewNode, Note, Repair, Rule, SymbolName};
use crate::heuristics::next_node::next_nodes;
use crate::model::{Internal, LoaderRules, Omission, Symbol, Version};
use crate::names::split_node;

pub fn report(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let first = findings.len();
    let mut misplaced = Vec::new();
    for added in &matching.added {
        let mut finding = addition(sides, added);
        if added.new.node().is_some_and(|node| sides.is_private(node)) {
            finding.exempt(Exemption::PrivateNode);
        }
        if added.new.internal == Some(Internal::Undeclared) {
            finding.notes.push(Note::AddedUndeclared);
        }
        if finding.level.fails() {
            misplaced.push(added.new);
        }
        findings.push(finding);
    }
    if let Some(node) = node_for(sides, &misplaced).map(Arc::new) {
        for finding in findings[first..].iter_mut().filter(|finding| finding.level.fails()) {
            finding.repair = Some(Repair::MoveToNewNode(node.clone()));
        }
    }
    report_gained_versions(sides, matching, findings);
}

fn addition(sides: &Sides, &Added { new, earlier }: &Added) -> Finding {
    // musl checks no version, so no node can make a promise there.
    let can_be_missed = new.can_be_missed() && sides.rules == LoaderRules::Glibc;
    let takes_default = !earlier.is_empty() && new.default_mark() == Some(true);

    // An unversioned definition in OLD serves a reference to any version.
    if can_be_missed
        && let Some(node) = new.shared_node()
        && sides.old.has_shipped(node)
        && earlier.iter().all(|old| old.node().is_some())
    {
        let node = node.clone();
        if takes_default {
            let change = SymbolChange::DefaultMovedToReleasedNode { node };
            return Finding::of_symbol(Rule::DefaultMovedToReleasedNode, new, change);
        }
        let change = SymbolChange::AddedToReleasedNode { node };
        return Finding::of_symbol(Rule::AddedToReleasedNode, new, change);
    }
    if can_be_missed
        && new.version == Version::Unversioned
        && earlier.is_empty()
        && are_versioned(sides)
    {
        return Finding::of_symbol(
            Rule::AddedWithoutVersion,
            new,
            SymbolChange::AddedWithoutVersion,
        );
    }
    if takes_default
        && sides.new.versions_of(&new.name).len() > 1
        && let Some(kept) = earlier.last()
    {
        let kept = SymbolName::of_reference(&kept.name, kept.node());
        return Finding::of_symbol(Rule::DefaultMoved, new, SymbolChange::DefaultMoved { kept });
    }
    Finding::of_symbol(Rule::SymbolAdded, new, SymbolChange::SymbolAdded)
}

fn are_versioned(sides: &Sides) -> bool {
    !sides.old.nodes.is_empty()
        && !sides.new.nodes.is_empty()
        && !sides.old.omits.contains(&Omission::Nodes)
}

/// The node that has not shipped, in which these symbols belong.
fn node_for(sides: &Sides, symbols: &[&Symbol]) -> Option<NewNode> {
    let meant_family = symbols.first()?.node().map(|node| split_node(node).0);
    let nodes = sides.public_nodes_of_new();
    let names = next_nodes(sides.new, &nodes, Some(sides.old));
    // In a library with several families of nodes, stay in the family that was meant.
    let in_meant_family = names.iter().find(|name| Some(split_node(name).0) == meant_family);
    let name = in_meant_family.or(names.first())?.clone();
    let (family, _) = split_node(&name);
    let parent = nodes.into_iter().rfind(|node| is_of_family(node, family) && *node != name);
    let symbols = symbols.iter().map(|symbol| symbol.name.clone()).collect();
    Some(NewNode { parent: parent.map(Arc::from), name, symbols })
}

/// `TIDE` is followed by `TIDE_1`, and so is of the family `TIDE_`.
fn is_of_family(node: &str, family: &str) -> bool {
    split_node(node).0.trim_end_matches('_') == family.trim_end_matches('_')
}

fn report_gained_versions(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let mut versioned = Vec::new();
    for &SymbolPair { old, new } in &matching.bound {
        if old.version != Version::Unversioned || new.node().is_none() {
            continue;
        }
        if sides.old.nodes.is_empty() {
            versioned.push(old);
        } else {
            let change = SymbolChange::VersionGained { new: SymbolName::of(new) };
            findings.push(Finding::of_symbol(Rule::SymbolVersioned, old, change));
        }
    }
    // A library's first version script is one finding.
    if !versioned.is_empty() {
        let change = NodeChange::VersionsIntroduced { symbols: versioned.len() };
        let finding = Finding::new(Rule::VersionsIntroduced, sides.new_library(), change);
        findings.push(finding.with_symbols(versioned));
    }
}
