//! How many exports each node kept, gained and lost.

use rustc_hash::FxHashMap;

use super::matching::{Matching, is_absent};
use super::{NodeTally, Sides};
use crate::model::{Library, Omission};
use crate::names::version_order;

pub fn tally(sides: &Sides, matching: &Matching) -> Vec<NodeTally> {
    let &Sides { old, new, .. } = sides;
    let mut tallies: FxHashMap<Option<&str>, NodeTally> = FxHashMap::default();
    for node in old.abi.nodes.iter().chain(&new.abi.nodes) {
        let tally = NodeTally {
            name: Some(node.name.clone()),
            parents: node.parents.clone().unwrap_or_default(),
            is_new: is_absent(old, &node.name, sides),
            is_gone: is_absent(new, &node.name, sides),
            ..NodeTally::default()
        };
        tallies.insert(Some(&node.name), tally);
    }
    for symbol in
        matching.bound.iter().map(|(old, _)| *old).chain(matching.moved.iter().map(|m| m.old))
    {
        tallies.entry(symbol.node()).or_default().kept += 1;
    }
    for missing in &matching.missing {
        let tally = tallies.entry(missing.old.node()).or_default();
        *if missing.successor.is_some() { &mut tally.reversioned } else { &mut tally.removed } += 1;
    }
    for added in &matching.added {
        tallies.entry(added.new.node()).or_default().added += 1;
    }
    let hidden_if_empty = |side: &Library| side.abi.omits.contains(&Omission::EmptyNodes);
    let mut tallies: Vec<NodeTally> = tallies.into_values().collect();
    for tally in &mut tallies {
        tally.is_new &= tally.added > 0 || !hidden_if_empty(old);
        tally.is_gone &= tally.removed + tally.reversioned > 0 || !hidden_if_empty(new);
    }
    tallies.sort_by(|a, b| {
        version_order(a.name.as_deref().unwrap_or(""), b.name.as_deref().unwrap_or(""))
    });
    tallies
}
