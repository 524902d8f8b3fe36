//! Makes the classes of the C++ standard library opaque. Their insides are the runtime's ABI, not
//! the library's, and compilers differ in whether they describe them. Only those that may travel
//! in registers stay open: the ones that are used by value and are trivial for calls.

use super::visibility::Mention;
use crate::model::raw::FactsByType;
use crate::model::{Abi, Body};

/// Leaves of each standard class only the library's own types that it holds.
pub fn close_standard_types(abi: &mut Abi, facts: &FactsByType) {
    let is_open = open_types(abi, facts);
    let types = &mut abi.types;
    for id in types.ids() {
        if facts[id].is_standard && !is_open[id.index()] {
            types[id].body = Body::Opaque { holds: types[id].holds().to_vec() };
            types[id].is_closed = true;
        }
    }
}

/// For each type, whether the interface depends on what is inside it.
fn open_types(abi: &Abi, facts: &FactsByType) -> Vec<bool> {
    let types = &abi.types;
    let mut is_open = vec![false; types.len()];
    let mut visited_as_opaque = vec![false; types.len()];
    let mut pending = Mention::all_in_interface(abi);
    while let Some(Mention { id, by_value }) = pending.pop() {
        let body = &types[id].body;
        let is_trivial = matches!(body, Body::Record(record) if !record.by_reference);
        if facts[id].is_standard && !(by_value && is_trivial) {
            if !visited_as_opaque[id.index()] {
                visited_as_opaque[id.index()] = true;
                pending.extend(types[id].holds().iter().map(|&id| Mention { id, by_value: false }));
            }
            continue;
        }
        let is_hidden = types[id].is_private() && !by_value;
        if !is_hidden && !is_open[id.index()] {
            is_open[id.index()] = true;
            body.for_each_named(&mut |id, by_value| pending.push(Mention { id, by_value }));
        }
    }
    is_open
}
