//! Puts what the compiled headers declare into a library.

mod agreement;
mod exports;
mod merge;

use rustc_hash::FxHashSet;

use super::Declarations;
use crate::heuristics::build_constants::is_about_the_build;
use crate::model::declared::Declared;
use crate::model::raw::RawTypes;
use crate::model::{Api, Body, Constant, HeaderEvidence, Library, Omission, Remark, Types};

/// Marks the exports that are no interface, and adds the constants. `own_types` are those from the
/// library's debug info. Returns them merged with those of the headers, for `add_types`.
pub fn add_api(
    library: &mut Library,
    own_types: RawTypes,
    mut declared: Declared,
    mut evidence: HeaderEvidence,
    declarations: &Declarations,
) -> RawTypes {
    let abi = &mut library.abi;
    exports::mark_internal(&mut abi.symbols, &declared, &declarations.interface);
    evidence.declared_exports =
        abi.interface().filter(|symbol| declared.exports.contains_key(&symbol.name)).count();

    let mut constants =
        without_enumerators(std::mem::take(&mut declared.constants), &declared.types.types);
    for constant in
        constants.extract_if(.., |constant| is_left_out(constant, &declared, declarations))
    {
        evidence.constants_left_out.push(constant.name);
    }
    let mut callbacks = std::mem::take(&mut declared.callbacks);
    callbacks.sort_by(|a, b| a.name.cmp(&b.name));
    callbacks.dedup_by(|a, b| a.name == b.name);
    // The headers were compiled with all attributes.
    abi.omits.retain(|omission| *omission != Omission::Dwarf5Attributes);
    abi.api = Some(Api { constants, callbacks });

    let merged = merge::merge(abi, own_types, declared, &evidence.unread_words);
    if !merged.disagreements.is_empty() {
        library.evidence.remarks.push(Remark::HeadersDisagree { names: merged.disagreements });
    }
    if evidence.declared_exports == 0 && evidence.read > 0 {
        library.evidence.remarks.push(Remark::HeadersDeclareNoExport);
    }
    library.evidence.hides_conventions &= evidence.read == 0;
    library.evidence.headers = Some(evidence);
    merged.types
}

/// Sorts the constants, and drops a macro that only repeats an enumerator: `#define RED RED`.
fn without_enumerators(mut constants: Vec<Constant>, types: &Types) -> Vec<Constant> {
    let mut enumerators = FxHashSet::default();
    for definition in types.definitions().filter(|definition| definition.in_headers) {
        if let Body::Enum(body) = &definition.body {
            enumerators.extend(body.enumerators.iter().map(|enumerator| enumerator.name.as_str()));
        }
    }
    constants.retain(|constant| !enumerators.contains(constant.name.as_str()));
    constants.sort_by(|a, b| a.name.cmp(&b.name));
    constants.dedup_by(|a, b| a.name == b.name);
    constants
}

fn is_left_out(constant: &Constant, declared: &Declared, declarations: &Declarations) -> bool {
    is_about_the_build(constant, declared)
        && declarations.ignored_constants.decide(&constant.name) != Some(false)
}
