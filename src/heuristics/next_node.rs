//! A name for the version node that comes next, in each family of nodes.
//!
//! Assumes: a family's numbers go on as they last did, and a node without default versions only
//! serves old programs.
//!
//! Can be wrong: where nodes are named after releases that skip numbers.
//!
//! Overridden by: `lint --fix --node NAME`. Elsewhere the name is only advice.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::Abi;
use crate::names::split_node;

#[derive(Default)]
struct Family<'a> {
    /// Of the nodes that do not only serve compatibility.
    numbers: Vec<&'a str>,
    /// Of all its nodes.
    highest: &'a str,
    /// The default versions in its nodes.
    exports: usize,
}

/// The nodes that new symbols of `abi` belong in, that of the largest family first. `nodes` are
/// its public ones, in the order of their versions.
pub fn next_nodes(abi: &Abi, nodes: &[&str], shipped: Option<&Abi>) -> Vec<String> {
    let mut families = families_of(abi, nodes);
    families.retain(|(_, family)| !family.numbers.is_empty());
    if families.iter().any(|(_, family)| family.exports > 0) {
        families.retain(|(_, family)| family.exports > 0);
    }
    // Beside numbered nodes, one without a number marks a feature and starts no series.
    if families.iter().any(|(_, family)| !family.highest.is_empty()) {
        families.retain(|(_, family)| !family.highest.is_empty());
    }
    families.sort_by_key(|(_, family)| Reverse((family.numbers.len(), family.exports)));
    families.iter().map(|(name, family)| next_in(name, family, shipped)).collect()
}

fn families_of<'a>(abi: &Abi, nodes: &[&'a str]) -> Vec<(&'a str, Family<'a>)> {
    let mut defaults_by_node: FxHashMap<&str, usize> = FxHashMap::default();
    for symbol in &abi.symbols {
        if let Some(node) = symbol.node() {
            *defaults_by_node.entry(node).or_default() +=
                usize::from(symbol.default_mark() != Some(false));
        }
    }
    let mut families: BTreeMap<&str, Family> = BTreeMap::new();
    for node in nodes {
        let (name, number) = split_node(node);
        let family = families.entry(name).or_default();
        family.highest = number;
        let defaults = defaults_by_node.get(node).copied();
        if defaults != Some(0) {
            family.numbers.push(number);
            family.exports += defaults.unwrap_or(0);
        }
    }
    families.into_iter().collect()
}

/// The family's last node if that has not shipped, or else a name that follows its pattern.
fn next_in(name: &str, family: &Family, shipped: Option<&Abi>) -> String {
    let newest = format!("{name}{}", family.highest);
    let takes_symbols = family.numbers.last() == Some(&family.highest);
    if takes_symbols && shipped.is_some_and(|shipped| !shipped.has_shipped(&newest)) {
        return newest;
    }
    if family.highest.is_empty() {
        return format!("{name}_1");
    }
    let previous = family.numbers.iter().rfind(|number| **number != family.highest);
    format!("{name}{}", next_number(family.highest, previous.copied()))
}

/// Steps the part that stepped last time, but never the major of a longer number.
fn next_number(last: &str, previous: Option<&str>) -> String {
    let mut parts = parts_of(last);
    let previous_parts = previous.map(parts_of).unwrap_or_default();
    let stepped = (0..parts.len()).find(|&index| previous_parts.get(index) != Some(&parts[index]));
    let index = stepped.unwrap_or(0).max(1).min(parts.len() - 1);
    parts[index] = parts[index].saturating_add(1);
    parts[index + 1..].fill(0);
    let separator = if last.contains('_') { "_" } else { "." };
    parts.iter().map(u64::to_string).collect::<Vec<String>>().join(separator)
}

fn parts_of(number: &str) -> Vec<u64> {
    number.split(['.', '_']).map(|part| part.parse().unwrap_or(0)).collect()
}
