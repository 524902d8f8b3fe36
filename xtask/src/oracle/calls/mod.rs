//! A function or a callback, with the structs and unions that it takes and returns.

mod declarations;
mod edits;
mod generator;
mod model;
mod scalars;
mod slots;
mod source;

use fastrand::Rng;

pub use model::Function;
pub use source::write;

use super::setup::Setup;
use generator::Generator;

/// A function, and the same after this many edits, whose names are added to `done`.
pub fn random_pair(
    setup: &Setup,
    rng: &mut Rng,
    count: usize,
    done: &mut Vec<&'static str>,
) -> (Function, Function) {
    let mut generator = Generator::new(setup, rng);
    let mut old = generator.function();
    let mut new = old.clone();
    // An interface may also start from what a regrouping leads to.
    if generator.one_in(4) && edits::apply_regrouping(&mut generator, &mut old).is_some() {
        if generator.one_in(2) {
            done.push("a regrouping is undone");
        } else {
            new = old.clone();
        }
    }
    if count == 1 && done.is_empty() && generator.one_in(6) {
        done.extend(edits::apply_sole_edit(&mut generator, &mut new));
    }
    while done.len() < count {
        done.extend(edits::apply_any(&mut generator, &mut new));
    }
    (old, new)
}
