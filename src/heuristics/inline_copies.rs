//! Which weak C++ exports are mere copies of inline functions and implicit instantiations. Every
//! program that uses one has its own ("Vague Linkage" in the Itanium C++ ABI), so none imports it.
//! A variable among them is shared state all the same, since the loader picks one copy for all.
//!
//! Assumes: nothing in a binary marks an instantiation as explicit. But an implicit one exists
//! only because the library uses it, which leaves a relocation. So one without a relocation is
//! explicit, and so are the other members of its class. When in doubt, a symbol is kept.
//!
//! Can be wrong: an explicit instantiation with its body in a header, all of which the library
//! itself calls, is taken as a copy. With `-Bsymbolic` the library's own calls leave no
//! relocation, and copies are kept.
//!
//! Overridden by: `headers`, for what they declare `extern template`. No setting names a symbol
//! as a copy or as interface.

use rustc_hash::FxHashSet;

use super::installed_headers::Headers;
use crate::model::raw::{Export, Origin, exports_starting_with};
use crate::model::{Optionality, Symbol};
use crate::names::mangling::{self, MangledParts};
use crate::names::special;

/// An export that is a copy, or may be one.
pub struct InlineCopy {
    /// Its position among the exports.
    pub export: usize,
    pub optionality: Optionality,
}

/// Whether a symbol is a weak C++ one that is not yet known to be an artifact.
pub fn is_candidate(symbol: &Symbol) -> bool {
    symbol.is_weak() && !symbol.is_toolchain_artifact() && mangling::is_mangled(&symbol.name)
}

/// Whether the version script lists weak functions as interface. A wildcard sweeps them all into
/// one version node, so if they are in several, someone chose them.
pub fn weak_functions_are_listed(exports: &[Export]) -> bool {
    let symbols = exports.iter().map(|export| &export.symbol);
    let mut nodes = symbols.filter(|symbol| is_weak_function(symbol)).filter_map(Symbol::node);
    let Some(first) = nodes.next() else { return false };
    nodes.any(|node| node != first)
}

fn is_weak_function(symbol: &Symbol) -> bool {
    is_candidate(symbol) && !symbol.is_data() && !special::is_table_or_thunk(&symbol.name)
}

/// The copies among functions and variables. Of two entries for one export, the later counts.
pub fn functions_and_variables(exports: &[Export], headers: Option<&Headers>) -> Vec<InlineCopy> {
    let candidates = parse_candidates(exports);
    let explicit_classes = explicitly_instantiated_classes(&candidates);

    let mut copies = Vec::new();
    for candidate in &candidates {
        let export = &exports[candidate.export];
        if candidate.is_explicit(&explicit_classes)
            || headers.is_some_and(|headers| headers.declare_instance(&export.symbol.name))
        {
            continue;
        }
        let optionality = match export.origin {
            _ if is_shared_variable(export) => Optionality::SharedState,
            Origin::Header | Origin::Unreachable => Optionality::ToolchainArtifact,
            Origin::NotExamined | Origin::Undescribed => Optionality::MaybeInline,
            Origin::SourceFile => continue,
        };
        copies.push(InlineCopy { export: candidate.export, optionality });
    }
    // What lives inside an inline function is copied along with it.
    for (position, export) in exports.iter().enumerate() {
        if is_candidate(&export.symbol) && special::is_local_entity(&export.symbol.name) {
            let optionality = if is_shared_variable(export) {
                Optionality::SharedState
            } else {
                Optionality::ToolchainArtifact
            };
            copies.push(InlineCopy { export: position, optionality });
        }
    }
    copies
}

/// Any copy of a constant is as good as another.
fn is_shared_variable(export: &Export) -> bool {
    let symbol = &export.symbol;
    symbol.is_data()
        && symbol.writable != Some(false)
        && !mangling::is_generated(&symbol.name)
        && !matches!(export.origin, Origin::SourceFile | Origin::Unreachable)
}

/// A weak function or variable whose name could be parsed.
struct Candidate<'a> {
    export: usize,
    name: &'a str,
    parts: MangledParts<'a>,
    /// The library itself refers to it, or to another variant of it.
    is_used: bool,
}

impl Candidate<'_> {
    /// For a constructor or destructor, a name that all its variants share.
    fn name_without_variant(&self) -> Option<String> {
        Some(mangling::with_variant(self.name, self.parts.variant_at?, '_'))
    }

    fn is_explicit(&self, explicit_classes: &FxHashSet<&str>) -> bool {
        if self.parts.is_template {
            return !self.is_used;
        }
        self.parts.scope_is_template && explicit_classes.contains(self.parts.scope)
    }
}

fn parse_candidates(exports: &[Export]) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::new();
    for (position, export) in exports.iter().enumerate() {
        let name = export.symbol.name.as_str();
        if is_candidate(&export.symbol)
            && let Some(parts) = mangling::parts_of(name)
        {
            let is_used = export.is_referenced;
            candidates.push(Candidate { export: position, name, parts, is_used });
        }
    }
    // Compilers emit all variants of a constructor or destructor when one is used.
    let used = candidates.iter().filter(|candidate| candidate.is_used);
    let used: FxHashSet<String> = used.filter_map(Candidate::name_without_variant).collect();
    for candidate in candidates.iter_mut().filter(|candidate| !candidate.is_used) {
        candidate.is_used = candidate.name_without_variant().is_some_and(|n| used.contains(&n));
    }
    candidates
}

/// The instances of class templates that have a member which the library does not use.
fn explicitly_instantiated_classes<'a>(candidates: &[Candidate<'a>]) -> FxHashSet<&'a str> {
    let mut classes = FxHashSet::default();
    for Candidate { parts, is_used, .. } in candidates {
        if parts.scope_is_template && !parts.is_template && !is_used {
            classes.insert(parts.scope);
        }
    }
    classes
}

/// The copies among what the compiler generates, given exports whose functions and variables are
/// marked. Thunks and guards follow what they serve; vtables and type information, their class.
pub fn generated_symbols(exports: &[Export]) -> Vec<InlineCopy> {
    let mut copies = Vec::new();
    for (position, export) in exports.iter().enumerate() {
        if is_candidate(&export.symbol)
            && let Some(optionality) = optionality_of_generated(exports, export)
        {
            copies.push(InlineCopy { export: position, optionality });
        }
    }
    copies
}

fn optionality_of_generated(exports: &[Export], export: &Export) -> Option<Optionality> {
    let name = &export.symbol.name;
    // Without debug info, the members that a vtable follows are themselves only likely copies.
    let as_copy = match export.origin {
        Origin::NotExamined => Optionality::MaybeInline,
        _ => Optionality::ToolchainArtifact,
    };
    if let Some(variable) = special::guarded_variable(name) {
        return match find(exports, &variable) {
            Some(variable) if variable.is_shared_state() => Some(Optionality::ToolchainArtifact),
            Some(variable) => variable.optionality,
            None => Some(as_copy),
        };
    }
    if let Some(target) = mangling::thunk_target(name) {
        return match find(exports, &target) {
            // Whoever has the body of a weak function makes its thunks too.
            Some(target) if target.is_weak() && export.origin == Origin::NotExamined => {
                target.optionality.or(Some(as_copy))
            }
            Some(target) => target.optionality,
            None => Some(as_copy),
        };
    }
    let class = mangling::described_class(name)?;
    if has_member_in_interface(exports, class) || has_vtable_for_programs(exports, class) {
        return None;
    }
    // It is what a handler or a `dynamic_cast` goes by, if the debug info shows its class.
    if special::is_type_info(name) && export.origin != Origin::NotExamined {
        return Some(Optionality::SharedState);
    }
    Some(as_copy)
}

fn find<'a>(exports: &'a [Export], name: &str) -> Option<&'a Symbol> {
    let position = exports.partition_point(|export| export.symbol.name.as_str() < name);
    let symbol = &exports.get(position)?.symbol;
    if symbol.name == name { Some(symbol) } else { None }
}

fn has_member_in_interface(exports: &[Export], class: &str) -> bool {
    for prefix in special::member_prefixes(class) {
        let members = &exports[exports_starting_with(exports, &prefix)];
        if members.iter().any(|member| member.symbol.optionality.is_none()) {
            return true;
        }
    }
    false
}

/// A vtable that the library does not use is there for an explicit instantiation or for a hidden
/// key function, or else the optimiser left it behind.
fn has_vtable_for_programs(exports: &[Export], class: &str) -> bool {
    let [member_prefix, _] = special::member_prefixes(class);
    let as_member = format!("{member_prefix}1mE");
    let is_template = mangling::parts_of(&as_member).is_none_or(|parts| parts.scope_is_template);
    for name in special::vtable_names(class) {
        if let Some(vtable) = exports[exports_starting_with(exports, &name)].first()
            && !vtable.is_referenced
            && (is_template || !vtable.has_only_visible_slots)
        {
            return true;
        }
    }
    false
}
