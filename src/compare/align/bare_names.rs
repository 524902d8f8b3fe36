//! What a list of bare names means, which only the other side can tell.

use crate::model::{Abi, Omission, Target, Version};

/// Whether it lists as a symbol what the other side has as a version node, as `nm` does.
pub fn has_node_markers(list: &Abi, other: &Abi) -> bool {
    list.omits.contains(&Omission::Nodes)
        && other.nodes.iter().any(|node| is_marker(list, other, &node.name))
}

pub fn drop_node_markers(list: &mut Abi, other: &Abi) {
    let markers = other.nodes.iter().filter(|node| is_marker(list, other, &node.name));
    let mut markers: Vec<&str> = markers.map(|node| &*node.name).collect();
    markers.sort_unstable();
    list.symbols.retain(|symbol| markers.binary_search(&&*symbol.name).is_err());
}

fn is_marker(list: &Abi, other: &Abi, name: &str) -> bool {
    matches!(list.versions_of(name), [only] if only.version == Version::Unknown)
        && other.versions_of(name).is_empty()
}

/// Whether its names are as Apple's linker has them, while those of a dylib lack the underscore.
pub fn has_apples_underscores(list: &Abi, other: &Abi) -> bool {
    if list.target.is_some() || !other.target.as_ref().is_some_and(Target::is_mach_o) {
        return false;
    }
    let (mut found_as_they_are, mut found_without) = (0, 0);
    for symbol in &list.symbols {
        let Some(bare) = symbol.name.strip_prefix('_') else { return false };
        found_as_they_are += other.versions_of(&symbol.name).len();
        found_without += other.versions_of(bare).len();
    }
    found_without >= found_as_they_are
}

pub fn drop_underscores(list: &mut Abi) {
    let names = list.symbols.iter_mut().map(|symbol| &mut symbol.name);
    for name in names.chain(list.patterns.iter_mut().map(|pattern| &mut pattern.text)) {
        if name.starts_with('_') {
            name.remove(0);
        }
    }
}
