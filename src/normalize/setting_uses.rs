//! Which items of the settings name something in a library.

use super::declared::Declarations;
use crate::model::{Abi, Body, Library, SettingUse};
use crate::names::Overrides;

/// It has to run before `apply_declarations`, which drops what is ignored. A setting that has
/// nothing to apply to, as `opaque` without types, is left out: the report says why.
pub fn setting_uses(library: &Library, declarations: &Declarations) -> Vec<SettingUse> {
    let abi = &library.abi;
    let mut uses = Vec::new();
    if abi.api.is_some() {
        for item in declarations.interface.items() {
            let has_matched = abi.symbols.iter().any(|symbol| symbol.is_named_in(&item));
            uses.push(SettingUse::new("interface", &item.0[0], has_matched));
        }
    }
    if !abi.has_types() {
        return uses;
    }
    for (key, set) in [
        ("public", &declarations.public),
        ("opaque", &declarations.opaque),
        ("library-allocated", &declarations.library_allocated),
        ("size-prefixed", &declarations.size_prefixed),
    ] {
        for item in set.items() {
            let mut names = abi.types.ids().map(|id| &abi.types[id].name);
            let has_matched = names.any(|name| item.contains_type_in_any_scope(name));
            uses.push(SettingUse::new(key, &item.0[0], has_matched));
        }
    }
    for (written, item) in declarations.reserved.items() {
        uses.push(SettingUse::new("reserved", written, names_member(&item, abi)));
    }
    for (written, item) in declarations.end_markers.items() {
        uses.push(SettingUse::new("end-markers", written, names_enumerator(&item, abi)));
    }
    for (written, item) in declarations.ignored_constants.items() {
        let has_matched = names_constant(&item, library) || names_enumerator(&item, abi);
        uses.push(SettingUse::new("ignore-constants", written, has_matched));
    }
    uses
}

fn names_member(item: &Overrides, abi: &Abi) -> bool {
    abi.types.ids().map(|id| &abi.types[id]).any(|definition| {
        let Body::Record(record) = &definition.body else { return false };
        let mut names = record.members.iter().map(|member| &member.name);
        names.any(|name| item.decide_in(definition.bare_name(), name).is_some())
    })
}

fn names_enumerator(item: &Overrides, abi: &Abi) -> bool {
    abi.types.ids().map(|id| &abi.types[id]).any(|definition| {
        let Body::Enum(body) = &definition.body else { return false };
        let mut names = body.enumerators.iter().map(|enumerator| &enumerator.name);
        names.any(|name| item.decide_in(definition.bare_name(), name).is_some())
    })
}

fn names_constant(item: &Overrides, library: &Library) -> bool {
    let constants = library.abi.api.iter().flat_map(|api| &api.constants);
    let left_out = library.evidence.headers.iter().flat_map(|headers| &headers.constants_left_out);
    constants.map(|constant| &constant.name).chain(left_out).any(|name| item.decide(name).is_some())
}
