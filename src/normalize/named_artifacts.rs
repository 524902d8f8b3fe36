//! Marks the toolchain's artifacts that a name and a binding give away: the linker's own symbols,
//! construction vtables, and what leaks from the headers of the C++ standard library.

use crate::heuristics::{cxx_runtime, linker_symbols};
use crate::model::raw::Export;
use crate::model::{Optionality, Symbol};
use crate::names::{mangling, special};

/// Marks them among the symbols of a source that shows nothing more, such as a listing.
pub fn mark_artifacts_by_name(symbols: &mut [Symbol]) {
    let standard_names = StandardNames::in_library(symbols.iter());
    for symbol in symbols {
        mark(symbol, standard_names);
    }
}

/// Marks them among the exports of a binary.
pub fn mark_exports_by_name(exports: &mut [Export]) {
    let standard_names = StandardNames::in_library(exports.iter().map(|export| &export.symbol));
    for export in exports {
        mark(&mut export.symbol, standard_names);
    }
}

/// What the weak `std` symbols of a library are.
#[derive(Clone, Copy, PartialEq)]
enum StandardNames {
    Interface,
    Leaked,
}

impl StandardNames {
    fn in_library<'a>(symbols: impl Iterator<Item = &'a Symbol>) -> Self {
        if cxx_runtime::is_cxx_runtime(symbols) { Self::Interface } else { Self::Leaked }
    }
}

fn mark(symbol: &mut Symbol, standard_names: StandardNames) {
    let name = &symbol.name;
    let is_leaked = standard_names == StandardNames::Leaked
        && mangling::is_standard(name)
        && (symbol.is_weak() || is_plain_variable(symbol));
    // Only its own class's VTT refers to a construction vtable.
    if is_leaked || linker_symbols::is_linker_symbol(name) || special::is_construction_vtable(name)
    {
        symbol.optionality = Some(Optionality::ToolchainArtifact);
    } else if special::is_thread_local_initializer(name) && symbol.optionality.is_none() {
        // Programs refer to it weakly, and call it if it is there.
        symbol.optionality = Some(Optionality::SharedState);
    }
}

/// Link-time optimisation may make a copy strong. A library can specialize a standard template,
/// but not define anything else in `std`.
fn is_plain_variable(symbol: &Symbol) -> bool {
    let parts = mangling::parts_of(&symbol.name);
    let is_plain = parts.is_some_and(|parts| !parts.is_template && !parts.scope_is_template);
    symbol.is_data() && (is_plain || special::is_in_function(&symbol.name))
}
