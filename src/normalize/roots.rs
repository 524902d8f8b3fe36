//! Keeps the mark of a root only on a type that nothing else leads to.

use crate::model::Abi;

pub fn drop_implied_roots(abi: &mut Abi) {
    let roots: Vec<_> = abi.types.roots().collect();
    if roots.is_empty() {
        return;
    }
    for &id in &roots {
        abi.types[id].is_root = false;
    }
    let reached = abi.reached_types();
    for id in roots {
        abi.types[id].is_root = reached.binary_search(&id).is_err();
    }
}
