//! Which exports are the interface. Any doubt leaves an export in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::heuristics::private_parts::takes_private_part;
use crate::model::declared::{Access, Declared, FunctionName, Vocabulary};
use crate::model::{Internal, Optionality, Symbol};
use crate::names::demangle::parameters_of;
use crate::names::{NameSet, mangling, special};

/// Sets `Symbol::internal`, and settles which weak C++ symbols are mere copies.
pub fn mark_internal(symbols: &mut [Symbol], declared: &Declared, interface: &NameSet) {
    // A compiler's runtime may have whole nodes that only generated code calls.
    let mut nodes_with_declarations = FxHashSet::default();
    for symbol in symbols.iter().filter(|symbol| declared.exports.contains_key(&symbol.name)) {
        nodes_with_declarations.extend(symbol.shared_node().cloned());
    }
    let uses = NameUses::in_headers(declared);
    for symbol in symbols {
        // The headers give each class, with or without debug info, but not each instance.
        if mangling::is_generated(&symbol.name) && !symbol.readable_name().contains('<') {
            symbol.ty = None;
        }
        // Older programs may use a version that no header leads to any more.
        if symbol.is_named_in(interface) || symbol.default_mark() == Some(false) {
            continue;
        }
        let path = symbol.source_path();
        let mut internal = why_internal(symbol, &path, declared, &uses);
        let is_among_declared = match symbol.shared_node() {
            Some(node) => nodes_with_declarations.contains(node),
            None => !declared.exports.is_empty(),
        };
        if !is_among_declared {
            internal = None;
        }
        symbol.internal = internal;
        if symbol.is_weak() && mangling::is_mangled(&symbol.name) {
            settle_copy(symbol, &path, declared);
        }
    }
}

fn why_internal(
    symbol: &Symbol,
    path: &[String],
    declared: &Declared,
    uses: &NameUses,
) -> Option<Internal> {
    if let Some(declaration) = declared.exports.get(&symbol.name) {
        let is_unreachable = match declaration.access {
            Access::Public => false,
            Access::Protected => takes_private_part(&declaration.ty, &declared.types.types),
            Access::Private => !uses.contains(path.last()?),
        };
        return if is_unreachable { Some(Internal::Private) } else { None };
    }
    let vocabulary = &declared.vocabulary;
    let is_mentioned = match mangling::described_class(&symbol.name) {
        Some(_) => path.iter().all(|scope| vocabulary.scopes.contains(scope)),
        // Its innermost scope is a function.
        None if special::is_in_function(&symbol.name) => {
            path.iter().rev().take(2).all(|name| vocabulary.words.contains_key(name))
        }
        None => {
            (vocabulary.mentions(path) && !takes_unknown_class(symbol, path, vocabulary))
                || is_declared_by_fortran_module(&symbol.name)
        }
    };
    if is_mentioned { None } else { Some(Internal::Undeclared) }
}

/// Whether a parameter is of a class in the function's own namespace that no header names. Such a
/// function only shares its name with a declared one, as any two operators may.
fn takes_unknown_class(symbol: &Symbol, path: &[String], vocabulary: &Vocabulary) -> bool {
    let [namespace, _, ..] = path else { return false };
    let prefix = format!("{namespace}::");
    for parameter in parameters_of(&symbol.name).unwrap_or_default() {
        if let Some(rest) = parameter.strip_prefix(&prefix)
            && let Some(name) = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()
            && !name.is_empty()
            && !vocabulary.words.contains_key(name)
        {
            return true;
        }
    }
    false
}

/// gfortran names what a module holds `__module_MOD_name`, and declares it in a `.mod` file.
fn is_declared_by_fortran_module(name: &str) -> bool {
    name.starts_with("__") && name.contains("_MOD_")
}

/// The names that are written anywhere but where a function of that name is declared. Inline code,
/// templates, macros and inactive branches are then all covered, without telling them apart.
struct NameUses<'a> {
    declared: &'a Declared,
    as_function: FxHashMap<&'a str, usize>,
}

impl<'a> NameUses<'a> {
    fn in_headers(declared: &'a Declared) -> Self {
        let mut as_function = FxHashMap::default();
        for (function, tally) in &declared.functions {
            let count = tally.declarations + tally.definitions + tally.definitions_in_class;
            *as_function.entry(function.name.as_str()).or_default() += count;
        }
        Self { declared, as_function }
    }

    fn contains(&self, name: &str) -> bool {
        // An operator or a destructor is used without being named.
        let Some(&mentions) = self.declared.vocabulary.words.get(name) else { return true };
        // A static data member is declared once.
        mentions > self.as_function.get(name).copied().unwrap_or(1)
    }
}

/// A program imports a weak symbol only if the headers name it and keep its body back.
fn settle_copy(symbol: &mut Symbol, path: &[String], declared: &Declared) {
    let is_instance = mangling::parts_of(&symbol.name)
        .is_some_and(|parts| parts.is_template || parts.scope_is_template);
    if is_instance && path.iter().any(|name| declared.extern_templates.contains(name)) {
        return;
    }
    let tally = function_name(path).and_then(|function| declared.functions.get(&function));
    let has_body = tally.is_some_and(|tally| tally.are_all_defined());
    let is_table = mangling::described_class(&symbol.name).is_some();
    if (has_body && !is_table) || symbol.internal == Some(Internal::Undeclared) {
        symbol.optionality = Some(Optionality::ToolchainArtifact);
        symbol.ty = None;
    } else if symbol.optionality == Some(Optionality::MaybeInline)
        && special::is_type_info(&symbol.name)
    {
        symbol.optionality = Some(Optionality::SharedState);
    }
}

fn function_name(path: &[String]) -> Option<FunctionName> {
    let (name, scopes) = path.split_last()?;
    Some(FunctionName { owner: scopes.last().cloned().unwrap_or_default(), name: name.clone() })
}
