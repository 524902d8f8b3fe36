//! Which items of the settings name something in a library.

use super::declared::Declarations;
use crate::model::{Abi, Body, Library, SettingUse};
use crate::names::NameSet;

/// It has to run before `apply_declarations`, which drops what is ignored. A setting that has
/// nothing to apply to, as `opaque` without types, is left out: the report says why.
pub fn setting_uses(library: &Library, declarations: &Declarations) -> Vec<SettingUse> {
    let abi = &library.abi;
    let mut uses = Uses::default();
    if abi.has_types() {
        let names: Vec<&str> = abi.types.ids().map(|id| abi.types[id].name.as_str()).collect();
        for (key, set) in [
            ("public", &declarations.public),
            ("opaque", &declarations.opaque),
            ("library-allocated", &declarations.library_allocated),
        ] {
            uses.add(key, set, |item| {
                names.iter().any(|name| item.contains_type_in_any_scope(name))
            });
        }
    }
    if abi.api.is_some() {
        uses.add("interface", &declarations.interface, |item| {
            abi.symbols.iter().any(|symbol| symbol.is_named_in(item))
        });
    }
    if abi.has_types() {
        uses.add("ignore-constants", &declarations.ignored_constants, |item| {
            let headers = library.evidence.headers.iter();
            let mut left_out = headers.flat_map(|headers| &headers.constants_left_out);
            constant_names(abi).any(|name| item.contains(name))
                || left_out.any(|name| item.contains(name))
        });
    }
    uses.0
}

#[derive(Default)]
struct Uses(Vec<SettingUse>);

impl Uses {
    fn add(&mut self, key: &'static str, set: &NameSet, matches: impl Fn(&NameSet) -> bool) {
        for item in set.items() {
            self.0.push(SettingUse::new(key, &item.0[0], matches(&item)));
        }
    }
}

fn constant_names(abi: &Abi) -> impl Iterator<Item = &str> {
    let mut names = Vec::new();
    if let Some(api) = &abi.api {
        names.extend(api.constants.iter().map(|constant| constant.name.as_str()));
    }
    for id in abi.types.ids() {
        if let Body::Enum(body) = &abi.types[id].body {
            names.extend(body.enumerators.iter().map(|enumerator| enumerator.name.as_str()));
        }
    }
    names.into_iter()
}
