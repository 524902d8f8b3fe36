//! Which items of the settings name something in a library.

use std::borrow::Cow;

use super::declared::Declarations;
use crate::model::{Abi, Body, Library, SettingUse};
use crate::names::{NameSet, Overrides, member_spellings, type_spellings};

/// It has to run before `apply_declarations`, which drops what is ignored. A setting that has
/// nothing to apply to, as `opaque` without types, is left out: the report says why.
pub fn setting_uses(library: &Library, declarations: &Declarations) -> Vec<SettingUse> {
    let abi = &library.abi;
    let mut uses = Vec::new();
    if abi.api.is_some() {
        let names =
            abi.symbols.iter().flat_map(|symbol| [Cow::from(&symbol.name), symbol.readable_name()]);
        uses.extend(uses_of("interface", "", &declarations.interface, names));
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
        let names = abi.types.definitions().flat_map(|definition| type_spellings(&definition.name));
        uses.extend(uses_of(key, "", set, names));
    }
    let Declarations { reserved, end_markers, ignored_constants, .. } = declarations;
    uses.extend(uses_of_overrides("reserved", reserved, || members(abi)));
    uses.extend(uses_of_overrides("end-markers", end_markers, || enumerators(abi)));
    uses.extend(uses_of_overrides("ignore-constants", ignored_constants, || {
        [constants(library), enumerators(abi)].concat()
    }));
    uses
}

/// `sign` is what stands before each pattern where it is written.
fn uses_of(
    key: &'static str,
    sign: &str,
    set: &NameSet,
    names: impl Iterator<Item = impl AsRef<str>>,
) -> Vec<SettingUse> {
    if set.is_empty() {
        return Vec::new();
    }
    let mut has_matched = vec![false; set.patterns().len()];
    for name in names {
        for position in set.matching(name.as_ref()) {
            has_matched[position] = true;
        }
    }
    let outcomes = set.patterns().iter().zip(has_matched);
    outcomes.map(|(item, matched)| SettingUse::new(key, format!("{sign}{item}"), matched)).collect()
}

fn uses_of_overrides(
    key: &'static str,
    overrides: &Overrides,
    names: impl FnOnce() -> Vec<String>,
) -> Vec<SettingUse> {
    if overrides.is_empty() {
        return Vec::new();
    }
    let names = names();
    let mut uses = uses_of(key, "", &overrides.included, names.iter());
    uses.extend(uses_of(key, "!", &overrides.excluded, names.iter()));
    uses
}

fn members(abi: &Abi) -> Vec<String> {
    let mut names = Vec::new();
    for definition in abi.types.definitions() {
        let Body::Record(record) = &definition.body else { continue };
        for member in &record.members {
            names.extend(member_spellings(definition.bare_name(), &member.name));
        }
    }
    names
}

fn enumerators(abi: &Abi) -> Vec<String> {
    let mut names = Vec::new();
    for definition in abi.types.definitions() {
        let Body::Enum(body) = &definition.body else { continue };
        for enumerator in &body.enumerators {
            names.extend(member_spellings(definition.bare_name(), &enumerator.name));
        }
    }
    names
}

fn constants(library: &Library) -> Vec<String> {
    let constants = library.abi.api.iter().flat_map(|api| &api.constants);
    let left_out = library.evidence.headers.iter().flat_map(|headers| &headers.constants_left_out);
    constants.map(|constant| &constant.name).chain(left_out).cloned().collect()
}
