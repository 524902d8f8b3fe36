//! Which of the weak objects that a program could have too it really may: those of public headers.
//! The others become artifacts, so that a baseline does not list what an optimiser can drop.

use crate::heuristics::installed_headers::Headers;
use crate::model::raw::{FactsByType, HeaderOwner};
use crate::model::{Abi, Optionality, Symbol};
use crate::names::mangling::is_generated;
use crate::names::{file_name, special};

/// It needs to know what is private.
pub fn drop_what_is_not_shared(abi: &mut Abi, facts: &FactsByType, headers: Option<&Headers>) {
    if !abi.symbols.iter().any(Symbol::is_shared_state) {
        return;
    }
    let ordinary = abi.interface().filter(|symbol| !is_generated(&symbol.name));
    let reached = abi.types.reachable(ordinary.filter_map(|symbol| symbol.ty.as_ref()));
    let compares_by_address = abi.compares_type_info_by_address();
    for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.is_shared_state()) {
        let is_shared = if special::is_type_info(&symbol.name) {
            let has_bases = symbol.bases.as_ref().is_some_and(|bases| !bases.is_empty());
            let matters_itself = has_bases || compares_by_address;
            match symbol.described_class() {
                Some(class) => {
                    let definition = &abi.types[class];
                    let is_own = facts[class].owner != HeaderOwner::Other;
                    let is_open = !definition.is_private() && !definition.is_undescribed();
                    is_own && is_open && (matters_itself || reached.binary_search(&class).is_err())
                }
                // Compiled headers stand for its class.
                None => abi.api.is_some() && matters_itself,
            }
        } else {
            let file = symbol.location.as_ref().map(|location| file_name(&location.file));
            headers.zip(file).is_none_or(|(headers, file)| headers.show_file(file, None))
        };
        if !is_shared {
            symbol.optionality = Some(Optionality::ToolchainArtifact);
            symbol.ty = None;
        }
    }
}
