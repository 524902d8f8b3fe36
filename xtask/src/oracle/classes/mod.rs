//! A C++ class with virtual functions, and with up to two bases that have some too.

mod edits;
mod model;
mod source;

use fastrand::Rng;

pub use model::Hierarchy;
pub use source::write;

/// A hierarchy, and the same after this many edits, whose names are added to `done`.
pub fn random_pair(
    rng: &mut Rng,
    count: usize,
    done: &mut Vec<&'static str>,
) -> (Hierarchy, Hierarchy) {
    let old = Hierarchy::random(rng);
    let mut new = old.clone();
    if count == 1 && rng.u8(..12) == 0 {
        done.extend(edits::devirtualize(rng, &mut new));
    }
    while done.len() < count {
        done.extend(edits::apply_any(rng, &mut new));
    }
    (old, new)
}
