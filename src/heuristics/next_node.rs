//! A name for the version node that comes next.
//!
//! **Assumes** that the largest family of nodes is the library's own, and that its numbers go on
//! as they last did. **Wrong** where nodes are named after releases that skip numbers.
//! **Override:** `lint --fix --node NAME`. Elsewhere the name is only advice.

use rustc_hash::FxHashMap;

use crate::model::Abi;
use crate::names::split_node;

/// The node that new symbols belong in: one that has not shipped, or else a name that follows
/// the pattern of `nodes`, which are in the order of their versions.
pub fn next_node(nodes: &[&str], shipped: Option<&Abi>) -> Option<String> {
    let mut numbers_by_family: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for node in nodes {
        let (family, number) = split_node(node);
        numbers_by_family.entry(family).or_default().push(number);
    }
    let (family, numbers) =
        numbers_by_family.into_iter().max_by_key(|(family, numbers)| (numbers.len(), *family))?;
    let (last, earlier) = numbers.split_last()?;
    let newest = format!("{family}{last}");
    if shipped.is_some_and(|shipped| !shipped.has_shipped(&newest)) {
        Some(newest)
    } else if last.is_empty() {
        Some(format!("{family}_1"))
    } else {
        Some(format!("{family}{}", next_number(last, earlier.last().copied())))
    }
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
