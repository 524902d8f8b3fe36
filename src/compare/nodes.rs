//! Version nodes. One that is gone is one finding, with its symbols under it.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Matching, Missing};
use super::sides::Sides;
use crate::finding::change::{NodeChange, NodeParents};
use crate::finding::{Exemption, Finding, Note, Repair, Rule, Subject};
use crate::heuristics::renames;
use crate::model::{LoaderRules, Node, Omission, Symbol};

/// Returns the nodes that were removed. The finding of each stands for all of its symbols.
pub fn compare<'a>(
    sides: &Sides<'a>,
    matching: &Matching<'a>,
    findings: &mut Vec<Finding>,
) -> FxHashSet<&'a str> {
    let mut removed_nodes = FxHashSet::default();
    if sides.rules == LoaderRules::Musl {
        additions(sides, &FxHashSet::default(), findings);
        return removed_nodes;
    }
    if let Some(finding) = versions_dropped(sides, matching) {
        findings.push(finding);
        return removed_nodes;
    }

    let mut lost_by_node: FxHashMap<&str, Vec<&Missing>> = FxHashMap::default();
    for missing in matching.missing.iter().filter(|missing| missing.node_is_gone) {
        lost_by_node.entry(missing.old.node().unwrap_or_default()).or_default().push(missing);
    }
    let mut new_names = FxHashSet::default();
    for node in sides.old.nodes.iter().filter(|node| sides.lacks_node(sides.new, &node.name)) {
        let Some(lost) = lost_by_node.get(&*node.name) else {
            if !sides.new.omits.contains(&Omission::EmptyNodes) {
                findings.push(empty_node_removed(node));
            }
            continue;
        };
        // Each of its symbols gets a finding of its own.
        if lost.iter().all(|missing| missing.old.is_optional && missing.successor.is_none()) {
            continue;
        }
        let successors = lost.iter().filter_map(|missing| missing.successor);
        let finding = match renames::renamed_node(sides.old, successors, lost.len()) {
            Some(new_name) => {
                new_names.insert(&**new_name);
                renamed(node, new_name, lost)
            }
            None => {
                removed_nodes.insert(&*node.name);
                removed(node, lost)
            }
        };
        findings.push(finding.with_exemption(exemption(sides, node, lost)));
    }
    additions(sides, &new_names, findings);
    findings.extend(changed_parents(sides));
    removed_nodes
}

/// The linker makes programs require glibc's `GLIBC_ABI_` nodes, which stand for features of its
/// loader. No program has recorded any other node that has no symbols.
fn empty_node_removed(node: &Node) -> Finding {
    if node.name.starts_with("GLIBC_ABI_") {
        about(node, Rule::NodeRemoved, NodeChange::NodeRemoved { symbols: 0 })
    } else {
        about(node, Rule::EmptyNodeRemoved, NodeChange::EmptyNodeRemoved)
    }
}

/// A library that was linked without its version script is one finding, not one for each node.
fn versions_dropped(sides: &Sides, matching: &Matching) -> Option<Finding> {
    if !sides.new.nodes.is_empty() {
        return None;
    }
    let mut symbols = Vec::new();
    for missing in &matching.missing {
        if missing.node_is_gone && missing.successor.is_some() {
            symbols.push(missing.old);
        }
    }
    if symbols.is_empty() {
        return None;
    }
    let nodes = sides.old.nodes.iter().map(|node| node.name.clone()).collect();
    let finding = Finding::new(
        Rule::VersionsDropped,
        sides.new_library(),
        NodeChange::VersionsDropped { nodes },
    );
    Some(finding.with_exemption(sides.exemption_of_all(&symbols)).with_symbols(symbols))
}

fn renamed(node: &Node, new_name: &Arc<str>, lost: &[&Missing]) -> Finding {
    let symbols = still_exported(lost);
    let change = NodeChange::NodeRenamed { new: new_name.clone(), symbols: symbols.len() };
    about(node, Rule::NodeRenamed, change)
        .with_repair(Repair::RenameNodeBack { new_node: new_name.clone() })
        .with_symbols(symbols)
}

fn removed(node: &Node, lost: &[&Missing]) -> Finding {
    let finding = about(node, Rule::NodeRemoved, NodeChange::NodeRemoved { symbols: lost.len() })
        .with_symbols(lost.iter().map(|missing| missing.old));
    match still_exported(lost).len() {
        0 => finding,
        symbols => finding.with_note(Note::ExportedUnderOtherVersion { symbols }),
    }
}

/// Those whose names NEW exports with another version.
fn still_exported<'a>(lost: &[&Missing<'a>]) -> Vec<&'a Symbol> {
    lost.iter().filter(|missing| missing.successor.is_some()).map(|missing| missing.old).collect()
}

fn exemption(sides: &Sides, node: &Node, lost: &[&Missing]) -> Option<Exemption> {
    let symbols: Vec<&Symbol> = lost.iter().map(|missing| missing.old).collect();
    if sides.is_private(&node.name) {
        return Some(Exemption::PrivateNode);
    }
    sides.exemption_of_all(&symbols)
}

/// `new_names` are those of renamed nodes, which are no additions.
fn additions(sides: &Sides, new_names: &FxHashSet<&str>, findings: &mut Vec<Finding>) {
    let nodes_with_symbols = LazyCell::new(|| {
        sides.new.interface().filter_map(Symbol::node).collect::<FxHashSet<&str>>()
    });
    for node in &sides.new.nodes {
        if !sides.lacks_node(sides.old, &node.name) || new_names.contains(&*node.name) {
            continue;
        }
        let old_would_omit_it = sides.old.omits.contains(&Omission::EmptyNodes)
            && !nodes_with_symbols.contains(&*node.name);
        if !old_would_omit_it {
            findings.push(about(node, Rule::NodeAdded, NodeChange::NodeAdded));
        }
    }
}

fn changed_parents(sides: &Sides) -> Option<Finding> {
    let mut nodes = Vec::new();
    for node in &sides.old.nodes {
        if let Some(old) = &node.parents
            && let Some(Node { parents: Some(new), .. }) = sides.new.node(&node.name)
            && FxHashSet::from_iter(old) != FxHashSet::from_iter(new)
        {
            nodes.push(NodeParents { node: node.name.clone(), old: old.clone(), new: new.clone() });
        }
    }
    if nodes.is_empty() {
        return None;
    }
    let change = NodeChange::ParentsChanged { nodes };
    Some(Finding::new(Rule::NodeParentsChanged, sides.new_library(), change))
}

fn about(node: &Node, rule: Rule, change: NodeChange) -> Finding {
    let finding = Finding::new(rule, Subject::node(node.name.clone()), change);
    Finding { node: Some(node.name.clone()), ..finding }
}
