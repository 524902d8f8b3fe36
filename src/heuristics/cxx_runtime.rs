//! Whether a library is the C++ standard library itself. In any other, weak `std` symbols have
//! leaked from headers, and the insides of `std` classes are not that library's ABI.
//!
//! Assumes: only the standard library has a strong function in its namespaces that is no template.
//!
//! Can be wrong: a library that links the standard library statically and exports it is taken
//! for one. Its `std` symbols and types are then compared too.
//!
//! Overridden by: no setting.

use crate::model::Symbol;
use crate::names::mangling;

/// Whether a library with these symbols has the `std` names as its own interface.
pub fn is_cxx_runtime<'a>(mut symbols: impl Iterator<Item = &'a Symbol>) -> bool {
    symbols.any(is_defined_only_by_runtime)
}

fn is_defined_only_by_runtime(symbol: &Symbol) -> bool {
    if symbol.is_weak() || symbol.is_data() || !mangling::is_standard(&symbol.name) {
        return false;
    }
    let Some(parts) = mangling::parts_of(&symbol.name) else { return false };
    !parts.is_template && !parts.scope_is_template
}
