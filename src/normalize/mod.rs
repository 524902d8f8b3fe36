//! Passes that turn what a reader found into the model that is compared and stored.
//!
//! No pass knows a file format: each works on the model and on the facts of `model::raw`.
//! `input::pipeline` runs them, first those on symbols, then `add_api`, `add_types` and
//! `apply_declarations`.

mod api;
mod call_facts;
mod declared;
mod implied_layout;
mod inherited_traits;
mod inline_copies;
mod libc_types;
mod named_artifacts;
mod roots;
mod same_names;
mod setting_uses;
mod shared_state;
mod standard_types;
mod template_arguments;
mod visibility;

pub use api::add_api;
pub use declared::{Declarations, apply_declarations};
pub use inline_copies::{mark_artifacts, mark_possible_copies};
pub use named_artifacts::mark_artifacts_by_name;
pub use setting_uses::setting_uses;
pub use visibility::PublicTypes;

use crate::model::raw::RawTypes;
use crate::model::{Library, Remark};

/// Normalizes the types that a library's symbols refer to, and hands them to the library.
pub fn add_types(library: &mut Library, raw: RawTypes, public: PublicTypes) {
    let RawTypes { types, facts } = raw;
    let abi = &mut library.abi;
    abi.types = types;

    libc_types::close_libc_types(abi, &facts, public);
    visibility::hide_by_origin(&mut abi.types, &facts, public);
    template_arguments::add_holds(&mut abi.types, &facts);
    shared_state::drop_what_is_not_shared(abi, &facts, public.headers);
    inherited_traits::inherit_from_members(&mut abi.types, &facts);
    // This needs to know what is private and what is trivial for calls. It ends the walk of the
    // next pass at a container, so that a container's private elements stay private.
    standard_types::close_standard_types(abi, &facts);
    visibility::expose_by_value_types(abi);
    template_arguments::drop_implied_holds(&mut abi.types);
    roots::drop_implied_roots(abi);
    implied_layout::drop_implied_layout(abi);
    implied_layout::drop_implied_alignments(abi);
    call_facts::drop_what_no_call_depends_on(abi);

    // Renaming comes last, so that `public` matches the names in the source.
    let reached = abi.reached_types();
    same_names::rename_same_named_types(&mut abi.types, &reached, &facts);
    let (Some(headers), None) = (public.headers, &abi.api) else { return };
    if visibility::hides_every_definition(&abi.types, &reached) {
        library.evidence.remarks.push(Remark::HeadersDefineNoType);
    }
    for definition in reached.into_iter().map(|id| &abi.types[id]) {
        if definition.is_undescribed() && headers.define(definition.bare_name()) {
            library.evidence.undescribed_in_headers.push(definition.name.clone());
        }
    }
}
