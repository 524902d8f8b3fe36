//! Leaves of the C library's storage types only their size and alignment. Their insides differ
//! from one version of libc to the next, and are no part of another library's ABI.

use super::visibility::PublicTypes;
use crate::heuristics::libc_storage::{is_libc, is_libc_storage};
use crate::model::raw::FactsByType;
use crate::model::{Abi, Body, Definition, Record, Type};
use crate::target::layout::Layout;

pub fn close_libc_types(abi: &mut Abi, facts: &FactsByType, public: PublicTypes) {
    if is_libc(abi) {
        return;
    }
    let layout = Layout::of(abi);
    let mut closed = Vec::new();
    for id in abi.types.ids() {
        let definition = &abi.types[id];
        if is_libc_storage(definition, facts[id].owner)
            && !is_claimed(definition, public)
            && let Some(size) = layout.size(&Type::Named(id))
        {
            closed.push((id, Record::libc_storage(size, Some(layout.alignment(id)))));
        }
    }
    for (id, record) in closed {
        abi.types[id].body = Body::Record(record);
    }
}

/// Whether the settings say that it is the library's own.
fn is_claimed(definition: &Definition, public: PublicTypes) -> bool {
    definition.in_headers
        || public.names.contains_type_in_any_scope(&definition.name)
        || public.headers.is_some_and(|headers| headers.define(definition.bare_name()))
}
