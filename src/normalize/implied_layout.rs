//! Drops what a record's members imply anyway, so that every compiler gives the same baseline.

use crate::model::{Abi, Body, Record, TypeId};
use crate::target::layout::Layout;

/// Drops an alignment that is no more than that of the members, since compilers differ in stating
/// it, and keeps `tail_reused` only where there is tail padding to reuse.
pub fn drop_implied_layout(abi: &mut Abi) {
    let layout = Layout::of(abi);
    let mut updates = Vec::new();
    for id in abi.types.ids() {
        let Body::Record(record) = &abi.types[id].body else { continue };
        updates.push(Update {
            id,
            align: record.align.filter(|&align| align > layout.natural_alignment(record)),
            tail_reused: record.tail_reused && has_tail_padding(&layout, record),
        });
    }
    for update in updates {
        if let Body::Record(record) = &mut abi.types[update.id].body {
            record.align = update.align;
            record.tail_reused = update.tail_reused;
        }
    }
}

/// Drops the alignment of a variable that would have it anyway. gcc repeats that of a struct on an
/// array of them, and clang does not.
pub fn drop_implied_alignments(abi: &mut Abi) {
    let layout = Layout::new(&abi.types, abi.target.as_ref());
    for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.align.is_some()) {
        let Some(ty) = &symbol.ty else { continue };
        let element = ty.without_arrays();
        let is_that_of_element = abi.types.record(element).is_some()
            && symbol.align == Some(layout.variable_alignment(element));
        if is_that_of_element || symbol.align == Some(layout.variable_alignment(ty)) {
            symbol.align = None;
        }
    }
}

/// The new values for one record, kept aside while `Layout` still reads the old ones.
struct Update {
    id: TypeId,
    align: Option<u64>,
    tail_reused: bool,
}

/// An empty class does not count: all of it is padding.
fn has_tail_padding(layout: &Layout, record: &Record) -> bool {
    let data_size = layout.data_end(record).div_ceil(8);
    data_size > 0 && data_size < record.size
}
