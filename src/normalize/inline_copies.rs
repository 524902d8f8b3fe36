//! Marks the C++ exports that only the compiler decides on, and that no program imports.
//! `heuristics::inline_copies` says how copies of inline functions are recognized.

use super::named_artifacts;
use crate::heuristics::inline_copies::{self, InlineCopy};
use crate::heuristics::installed_headers::Headers;
use crate::model::raw::{Export, exports_starting_with};
use crate::model::{Optionality, Symbol};
use crate::names::{mangling, special};

/// Marks all artifacts among the exports of a binary whose relocations are known.
pub fn mark_artifacts(exports: &mut [Export], headers: Option<&Headers>) {
    named_artifacts::mark_exports_by_name(exports);
    if !exports.iter().any(|export| mangling::is_mangled(&export.symbol.name)) {
        return;
    }
    mark_unusable_constructors(exports);
    if inline_copies::weak_functions_are_listed(exports) {
        return;
    }
    let copies = inline_copies::functions_and_variables(exports, headers);
    mark(exports, copies);
    let copies = inline_copies::generated_symbols(exports);
    mark(exports, copies);
}

/// Marks every weak C++ symbol as a likely copy, for a binary that shows nothing more about them.
pub fn mark_possible_copies(symbols: &mut [Symbol]) {
    for symbol in symbols {
        if inline_copies::is_candidate(symbol) {
            symbol.optionality = Some(Optionality::MaybeInline);
        }
    }
}

fn mark(exports: &mut [Export], copies: Vec<InlineCopy>) {
    for copy in copies {
        exports[copy.export].symbol.optionality = Some(copy.optionality);
    }
}

/// No complete object of an abstract class can exist. gcc emits its constructor; clang does not.
fn mark_unusable_constructors(exports: &mut [Export]) {
    let vtables = exports.iter().filter(|export| !export.symbol.pure_slots.is_empty());
    let classes = vtables.filter_map(|vtable| mangling::described_class(&vtable.symbol.name));
    let prefixes: Vec<String> = classes.map(special::complete_constructor_prefix).collect();
    for prefix in prefixes {
        for position in exports_starting_with(exports, &prefix) {
            exports[position].symbol.optionality = Some(Optionality::ToolchainArtifact);
        }
    }
}
