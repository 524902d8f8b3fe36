//! Lets an instance of a template lead to its arguments, which its members need not: a list may
//! keep its elements behind a `void *`, and a set of flags its enum in an `int`.

use crate::model::raw::FactsByType;
use crate::model::{Body, Types};

/// It needs to know what is private.
pub fn add_holds(types: &mut Types, facts: &FactsByType) {
    for id in types.ids() {
        // Whether a private type is described at all depends on the compiler.
        let public = facts[id].holds.iter().filter(|&&held| !types[held].is_private());
        let arguments = public.copied().collect();
        match &mut types[id].body {
            Body::Opaque { holds } => *holds = arguments,
            Body::Record(record) => record.holds = arguments,
            Body::Scalar { .. } | Body::Enum(_) => {}
        }
    }
}

/// Drops the arguments that a record leads to in another way.
pub fn drop_implied_holds(types: &mut Types) {
    for id in types.ids() {
        let Body::Record(record) = &mut types[id].body else { continue };
        let mut holds = std::mem::take(&mut record.holds);
        for ty in record.subobjects() {
            ty.for_each_named(true, &mut |mentioned, _| holds.retain(|&held| held != mentioned));
        }
        record.holds = holds;
    }
}
