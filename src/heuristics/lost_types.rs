//! Whether exports lost their types because of how the library was built.
//!
//! Assumes: a few functions may move to assembly in any release, and more than a tenth do not.
//!
//! Can be wrong: where one small file is built without `-g`. That is then a warning, and not an
//! inconclusive verdict.
//!
//! Overridden by: `--deny type-not-compared`, or `--allow types-lost`.

use crate::model::{Kind, Symbol};

/// `untyped` are the symbols of NEW among the `typed` exports of OLD that have no type any more.
pub fn is_fault_of_build<'a>(untyped: impl Iterator<Item = &'a Symbol>, typed: usize) -> bool {
    // An indirect function rarely has debug info of its own, however it is built.
    let direct = untyped.filter(|symbol| symbol.kind != Some(Kind::Ifunc)).count();
    direct * 10 > typed
}
