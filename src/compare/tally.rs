//! How many exports each node kept, gained and lost.

use rustc_hash::FxHashMap;

use super::matching::Matching;
use super::sides::Sides;
use crate::finding::NodeTally;
use crate::model::Omission;
use crate::names::version_order;

/// The exports without a node come first, and then the nodes by version.
pub fn tally(sides: &Sides, matching: &Matching) -> Vec<NodeTally> {
    let mut by_node: FxHashMap<Option<&str>, NodeTally> = FxHashMap::default();
    for node in sides.old.nodes.iter().chain(&sides.new.nodes) {
        let tally = NodeTally {
            name: Some(node.name.clone()),
            parents: node.parents.clone().unwrap_or_default(),
            is_new: sides.lacks_node(sides.old, &node.name),
            is_gone: sides.lacks_node(sides.new, &node.name),
            ..NodeTally::default()
        };
        by_node.insert(Some(&node.name), tally);
    }
    for pair in &matching.bound {
        by_node.entry(pair.old.node()).or_default().kept += 1;
    }
    for moved in &matching.moved {
        by_node.entry(moved.symbols.old.node()).or_default().kept += 1;
    }
    for missing in &matching.missing {
        let tally = by_node.entry(missing.old.node()).or_default();
        if missing.successor.is_some() {
            tally.reversioned += 1;
        } else {
            tally.removed += 1;
        }
    }
    for added in &matching.added {
        by_node.entry(added.new.node()).or_default().added += 1;
    }

    let mut tallies: Vec<NodeTally> = by_node.into_values().collect();
    for tally in &mut tallies {
        // A side that does not show empty nodes may have this one all the same.
        if tally.added == 0 && sides.old.omits.contains(&Omission::EmptyNodes) {
            tally.is_new = false;
        }
        if tally.removed + tally.reversioned == 0 && sides.new.omits.contains(&Omission::EmptyNodes)
        {
            tally.is_gone = false;
        }
    }
    tallies.sort_by(|a, b| {
        version_order(a.name.as_deref().unwrap_or(""), b.name.as_deref().unwrap_or(""))
    });
    tallies
}
