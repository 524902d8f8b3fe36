//! Takes from a library what a baseline of format 1 could not say of it, so that the two differ
//! only where the library does.

use crate::model::{Abi, Body};

/// `baseline` is the other side.
pub fn reduce(abi: &mut Abi, baseline: &Abi) {
    let _ = baseline;
    for id in abi.types.ids() {
        if let Body::Enum(body) = &mut abi.types[id].body {
            body.is_signed = None;
        }
    }
}
