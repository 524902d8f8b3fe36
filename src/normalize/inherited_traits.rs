//! Passes two traits of C++ classes on to the classes that contain them. In the terms of the
//! Itanium C++ ABI ("Definitions"): a class with a base or member that is "non-trivial for the
//! purposes of calls" is so too, and one with a part that is no "POD for the purpose of layout" is
//! none either. The model calls these `by_reference` and `tail_reused`.

use crate::model::raw::FactsByType;
use crate::model::{Body, Type, TypeId, Types};

/// Sets `by_reference` and `tail_reused` on each record that holds one which has them.
pub fn inherit_from_members(types: &mut Types, facts: &FactsByType) {
    let holders = holders_by_type(types);
    let mut pending: Vec<TypeId> = types.ids().collect();
    while let Some(id) = pending.pop() {
        let Some(part) = Traits::of(&types[id].body) else { continue };
        for &holder in &holders[id.index()] {
            let Body::Record(record) = &mut types[holder].body else { continue };
            let gains_by_reference =
                part.by_reference && !record.by_reference && !facts[holder].passing_is_stated;
            let gains_tail_reused =
                part.tail_reused && !record.tail_reused && !facts[holder].tail_reuse_is_stated;
            if gains_by_reference || gains_tail_reused {
                record.by_reference |= gains_by_reference;
                record.tail_reused |= gains_tail_reused;
                pending.push(holder);
            }
        }
    }
}

struct Traits {
    by_reference: bool,
    tail_reused: bool,
}

impl Traits {
    fn of(body: &Body) -> Option<Self> {
        match body {
            Body::Record(record) => {
                Some(Self { by_reference: record.by_reference, tail_reused: record.tail_reused })
            }
            // Compilers leave a class undefined only for a constructor or vtable that is elsewhere.
            Body::Opaque { .. } => Some(Self { by_reference: true, tail_reused: true }),
            Body::Scalar { .. } | Body::Enum(_) => None,
        }
    }
}

/// For each type, the records that have it as a base or member.
fn holders_by_type(types: &Types) -> Vec<Vec<TypeId>> {
    let mut holders = vec![Vec::new(); types.len()];
    for id in types.ids() {
        let Body::Record(record) = &types[id].body else { continue };
        for part in record.subobjects() {
            if let Type::Named(held) = part.without_arrays() {
                holders[held.index()].push(id);
            }
        }
    }
    holders
}
