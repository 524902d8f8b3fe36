//! A name for the node that comes next.

use rustc_hash::FxHashMap;

use crate::model::Library;
use crate::names::{NameSet, split_node};

/// The node that new symbols belong in: one that has not shipped, or else a name that follows
/// the library's own pattern.
pub fn next_node(
    library: &Library,
    shipped: Option<&Library>,
    private: &NameSet,
) -> Option<String> {
    let public = || library.abi.nodes.iter().filter(|node| !private.contains(&node.name));
    let mut sizes: FxHashMap<&str, usize> = FxHashMap::default();
    public().for_each(|node| *sizes.entry(split_node(&node.name).0).or_default() += 1);
    let (family, _) = sizes.into_iter().max_by_key(|&(family, size)| (size, family))?;
    let numbers: Vec<&str> = public()
        .map(|node| split_node(&node.name))
        .filter(|(f, _)| *f == family)
        .map(|(_, n)| n)
        .collect();
    let last = *numbers.last()?;
    let latest = [family, last].concat();
    if shipped.is_some_and(|old| !old.abi.has_shipped(&latest)) {
        return Some(latest);
    }
    if last.is_empty() {
        return Some(format!("{family}_1"));
    }
    let separator = if last.contains('_') { "_" } else { "." };
    let parts = |number: &str| -> Vec<u64> {
        number.split(['.', '_']).map(|n| n.parse().unwrap_or(0)).collect()
    };
    let mut next = parts(last);
    // Step the part that stepped last time, but never the major of a longer number.
    let previous = numbers.iter().nth_back(1).map(|number| parts(number)).unwrap_or_default();
    let stepped = (0..next.len()).find(|&at| previous.get(at) != Some(&next[at])).unwrap_or(0);
    let at = stepped.max(1).min(next.len() - 1);
    next[at] = next[at].saturating_add(1);
    next[at + 1..].fill(0);
    Some(family.to_owned() + &next.iter().map(u64::to_string).collect::<Vec<_>>().join(separator))
}
