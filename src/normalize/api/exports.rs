//! Which exports are the interface. Any doubt leaves an export in it.

use rustc_hash::FxHashSet;

use crate::model::declared::{Declared, FunctionName};
use crate::model::{Internal, Optionality, Symbol};
use crate::names::demangle::source_path;
use crate::names::{NameSet, mangling};

/// Sets `Symbol::internal`, and settles which weak C++ symbols are mere copies.
pub fn mark_internal(symbols: &mut [Symbol], declared: &Declared, interface: &NameSet) {
    // A compiler's runtime may have whole nodes that only generated code calls.
    let mut nodes_with_declarations: FxHashSet<Option<String>> = FxHashSet::default();
    for symbol in symbols.iter().filter(|symbol| declared.exports.contains_key(&symbol.name)) {
        nodes_with_declarations.insert(symbol.node().map(str::to_owned));
    }
    for symbol in symbols {
        // Older programs may use a version that no header leads to any more.
        if symbol.is_named_in(interface) || symbol.default_mark() == Some(false) {
            continue;
        }
        let path = source_path(&symbol.name).unwrap_or_else(|| vec![symbol.name.clone()]);
        let mut internal = why_internal(symbol, &path, declared);
        if !nodes_with_declarations.contains(&symbol.node().map(str::to_owned)) {
            internal = None;
        }
        symbol.internal = internal;
        if symbol.is_weak() && mangling::is_mangled(&symbol.name) {
            settle_copy(symbol, &path, declared);
        }
    }
}

fn why_internal(symbol: &Symbol, path: &[String], declared: &Declared) -> Option<Internal> {
    if let Some(declaration) = declared.exports.get(&symbol.name) {
        let is_unreachable = declaration.is_private && !is_used_in_headers(path, declared);
        return if is_unreachable { Some(Internal::Private) } else { None };
    }
    let vocabulary = &declared.vocabulary;
    let is_mentioned = match mangling::described_class(&symbol.name) {
        Some(_) => path.iter().all(|scope| vocabulary.scopes.contains(scope)),
        None => vocabulary.mentions(path) || is_declared_by_fortran_module(&symbol.name),
    };
    if is_mentioned { None } else { Some(Internal::Undeclared) }
}

/// gfortran names what a module holds `__module_MOD_name`, and declares it in a `.mod` file.
fn is_declared_by_fortran_module(name: &str) -> bool {
    name.starts_with("__") && name.contains("_MOD_")
}

/// Whether the name of a member is written anywhere but in its own declarations. Inline code,
/// templates, macros and inactive branches are then all covered, without telling them apart.
fn is_used_in_headers(path: &[String], declared: &Declared) -> bool {
    let Some(function) = function_name(path) else { return true };
    let Some(&mentions) = declared.vocabulary.words.get(&function.name) else { return true };
    // A static data member is declared once.
    let declarations = declared.functions.get(&function).map_or(1, |tally| tally.declarations);
    mentions > declarations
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
    }
}

fn function_name(path: &[String]) -> Option<FunctionName> {
    let (name, scopes) = path.split_last()?;
    Some(FunctionName { owner: scopes.last().cloned().unwrap_or_default(), name: name.clone() })
}
