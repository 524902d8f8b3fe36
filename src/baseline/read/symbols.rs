//! The entries under `symbols:`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::BadEntry;
use super::types::parse_type;
use crate::baseline::document::{Fact, KernelEntry, Optional, SymbolEntry};
use crate::baseline::markers::{FUNCTION, NO_NODE};
use crate::baseline::shapes::{Entries, TextOr};
use crate::baseline::type_syntax::{self, TypeNames};
use crate::model::{
    Binding, KernelExport, Kind, Node, Optionality, Symbol, Type, Version, Visibility,
};

/// The symbols in the order of the file. `unknown_to_all` is the document's own `unknown`.
pub(super) fn read(
    entries: Entries<TextOr<SymbolEntry>>,
    nodes: &[Node],
    unknown_to_all: &[Fact],
    type_names: &TypeNames,
) -> Result<Vec<Symbol>, BadEntry> {
    let node_names = nodes.iter().map(|node| (&*node.name, &node.name)).collect();
    let reader = SymbolReader { node_names, unknown_to_all, type_names };
    let mut symbols = Vec::with_capacity(entries.0.len());
    for (key, entry) in entries.0 {
        let symbol = reader.symbol(&key, in_long_form(entry));
        symbols.push(symbol.map_err(|cause| BadEntry::new(key, cause))?);
    }
    Ok(symbols)
}

/// A function with nothing unusual about it is written as its type alone, or as `function`.
fn in_long_form(entry: TextOr<SymbolEntry>) -> SymbolEntry {
    match entry {
        TextOr::Details(entry) => *entry,
        TextOr::Text(text) if text == FUNCTION => SymbolEntry::default(),
        TextOr::Text(text) => SymbolEntry { r#type: Some(text), ..SymbolEntry::default() },
    }
}

/// What the rest of the document says that bears on every symbol.
struct SymbolReader<'a> {
    /// The symbols of a node share its name.
    node_names: FxHashMap<&'a str, &'a Arc<str>>,
    unknown_to_all: &'a [Fact],
    type_names: &'a TypeNames,
}

impl SymbolReader<'_> {
    fn symbol(&self, key: &str, entry: SymbolEntry) -> Result<Symbol, String> {
        let mut symbol = Symbol {
            kind: entry.kind,
            size: entry.size,
            align: entry.align,
            pure_slots: entry.pure,
            bases: entry.bases,
            noreturn: if entry.noreturn { Some(true) } else { None },
            has_variant_pcs: entry.variant_pcs,
            name_in_source: entry.source_name.map(Box::from),
            alias_of: entry.alias_of.map(Box::from),
            language: entry.language.map(Box::from),
            writable: entry.writable,
            binding: entry.binding,
            visibility: entry.visibility,
            optionality: entry.optional.map(optionality),
            internal: entry.internal,
            spelling: entry.spelling,
            repeats: entry.repeats,
            unreleased: entry.unreleased,
            since: entry.since.map(Arc::from),
            ordinal: entry.ordinal,
            forward: entry.forward.map(Box::from),
            kernel: entry.kernel.map(|KernelEntry { crc, gpl, namespace }| {
                Box::new(KernelExport { checksum: crc, is_gpl_only: gpl, namespace })
            }),
            ..self.name_and_version(key)?
        };
        if let Some(text) = &entry.r#type {
            symbol.ty = Some(parse_type(text, self.type_names)?);
        }
        if let Some(class) = &entry.class {
            let class = type_syntax::look_up(class, self.type_names)?;
            symbol.ty = Some(Type::pointer_to(Type::Named(class)));
        }
        if let Some(bases) = &mut symbol.bases {
            bases.sort();
        }
        for fact in Fact::ALL {
            if self.unknown_to_all.contains(&fact) || entry.unknown.contains(&fact) {
                forget(&mut symbol, fact);
            } else {
                assume_usual(&mut symbol, fact);
            }
        }
        Ok(symbol)
    }

    /// Reads `name`, `name@NODE` or `name@@NODE`.
    fn name_and_version(&self, key: &str) -> Result<Symbol, String> {
        let Some((name, node)) = key.rsplit_once('@') else {
            return Ok(Symbol::new(key, Version::Unversioned));
        };
        let Some(&node) = self.node_names.get(node) else {
            if node == NO_NODE {
                return Ok(Symbol::new(name, Version::Unversioned));
            }
            return Err(format!("its node {node} is not under `nodes:`"));
        };
        let version = Version::node(Arc::clone(node), Some(name.ends_with('@')));
        Ok(Symbol::new(name.strip_suffix('@').unwrap_or(name), version))
    }
}

/// Takes back what the form of the key implied, since a key cannot spell "unknown".
fn forget(symbol: &mut Symbol, fact: Fact) {
    match (fact, &mut symbol.version) {
        (Fact::Version, Version::Unversioned) => symbol.version = Version::Unknown,
        (Fact::Default, Version::Node { default, .. }) => *default = None,
        _ => {}
    }
}

/// Fills in a fact that is known, where the line leaves it out because it has the usual value.
fn assume_usual(symbol: &mut Symbol, fact: Fact) {
    match fact {
        Fact::Kind => symbol.kind = symbol.kind.or(Some(Kind::Function)),
        Fact::Binding => symbol.binding = symbol.binding.or(Some(Binding::Global)),
        Fact::Visibility => symbol.visibility = symbol.visibility.or(Some(Visibility::Default)),
        Fact::Writable if symbol.kind == Some(Kind::Object) => {
            symbol.writable = symbol.writable.or(Some(true));
        }
        Fact::Writable | Fact::Version | Fact::Default | Fact::Size => {}
    }
}

fn optionality(optional: Optional) -> Optionality {
    match optional {
        Optional::Tagged => Optionality::Tagged,
        Optional::SharedState => Optionality::SharedState,
        Optional::MaybeInline => Optionality::MaybeInline,
    }
}
