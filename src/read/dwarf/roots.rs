//! The types that count although no export's own type leads to them: the classes of vtables and of
//! type information, and those that the settings name.

use gimli::constants as dw;

use super::entry::{Entry, is_record_or_enum};
use super::lower::{Hint, Lowerer};
use super::named_types::keyword_of;
use crate::model::raw::Export;
use crate::model::{Type, TypeId, is_in_standard_namespace};
use crate::names::demangle::class_name;
use crate::names::type_spelling::unqualified;
use crate::names::{NameSet, special};
use crate::read::Headers;

/// Which types to look for by their names.
#[derive(Clone, Copy)]
pub struct NamedRoots<'a> {
    pub names: &'a NameSet,
    /// The enums that these define count too, since programs may pass their values as any integer.
    pub headers: Option<&'a Headers>,
}

impl NamedRoots<'_> {
    pub fn is_empty(self) -> bool {
        self.names.is_empty() && self.headers.is_none()
    }
}

/// Gives each vtable and each type information of the interface its class.
pub fn add_classes(lowerer: &mut Lowerer, exports: &mut [Export]) {
    for Export { symbol, .. } in exports {
        if (special::is_vtable(&symbol.name) || special::is_type_info(&symbol.name))
            && !symbol.is_toolchain_artifact()
        {
            let class = class_of(lowerer, &symbol.name);
            symbol.ty = class.map(|id| Type::pointer_to(Type::Named(id)));
        }
    }
}

fn class_of(lowerer: &mut Lowerer, symbol: &str) -> Option<TypeId> {
    // Anything else is for a built-in type, a pointer, a function or a local class.
    if !symbol["_ZTV".len()..].starts_with(|c: char| c.is_ascii_digit() || c == 'N' || c == 'S') {
        return None;
    }
    let name = class_name(symbol)?;
    if let Some(id) = lowerer.named.find(&name) {
        return Some(id);
    }
    // A template's arguments may only be spelled otherwise, and `std` has its abbreviations.
    let is_spelled_alike = !name.contains(['<', '{']) && !is_in_standard_namespace(&name);
    if is_spelled_alike { Some(lowerer.named.undescribed(&name)) } else { None }
}

/// Lowers and marks the types that `roots` asks for.
pub fn add_named(lowerer: &mut Lowerer, roots: NamedRoots) {
    let innermost = NameSet::new(
        roots.names.patterns().iter().map(|pattern| innermost_name(pattern)).collect(),
    );
    let index = lowerer.index;
    for namesakes in index.types_by_name() {
        let mut namesakes = namesakes.filter_map(|die| index.entry(die)).peekable();
        let Some(name) = namesakes.peek().and_then(Entry::name) else { continue };
        // Nearly all are passed over by their unqualified name, which is much quicker.
        let is_in_headers = roots.headers.is_some_and(|headers| headers.define(&name));
        if is_in_headers || innermost.contains(&name) {
            for entry in namesakes {
                add_if_wanted(lowerer, &entry, roots);
            }
        }
    }
}

fn innermost_name(pattern: &str) -> String {
    let without_keyword =
        ["struct ", "union ", "enum "].iter().find_map(|k| pattern.strip_prefix(k));
    unqualified(without_keyword.unwrap_or(pattern)).to_owned()
}

fn add_if_wanted<'a>(lowerer: &mut Lowerer<'a>, entry: &Entry<'a>, roots: NamedRoots) {
    let Some(definition) = entry.clone().peeled() else { return };
    // A typedef names only an anonymous type.
    let is_alias = entry.tag == dw::DW_TAG_typedef && definition.name_bytes().is_some();
    if is_alias || !is_record_or_enum(definition.tag) {
        return;
    }
    let Some(name) = lowerer.named.names.qualified(entry) else { return };
    let is_enum = definition.tag == dw::DW_TAG_enumeration_type;
    let keyword = keyword_of(&definition).as_str();
    let is_wanted = roots.names.contains_type_in_any_scope(&format!("{keyword} {name}"))
        || (is_enum && roots.headers.is_some_and(|headers| headers.define(&name)));
    if is_wanted
        && !is_in_standard_namespace(&name)
        && let Type::Named(id) = lowerer.entry(entry, Hint::new(&name, None))
    {
        lowerer.named.raw.types[id].is_root = true;
    }
}
