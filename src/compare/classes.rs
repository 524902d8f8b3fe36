//! What the symbols of both sides say of their classes: vtables, type information and operators.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::{Difference, DifferenceKind, Impact, SymbolChange, TypeChange};
use crate::finding::{Cause, Finding, Rule};
use crate::limits;
use crate::model::{Abi, Definition, Optionality, Symbol, Type};
use crate::names::demangle::{class_name, demangle_bare};
use crate::names::{mangling, standard_classes};

/// It follows `attributes`, whose findings on a size it may explain.
pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let mut found = Vec::new();
    for &pair in &matching.bound {
        let finding = lost_bases(sides, pair).or_else(|| newly_pure(sides, pair));
        found.extend(finding.map(|finding| finding.with_exemption(sides.exemption(pair.old))));
    }
    let explained: FxHashSet<&str> = found
        .iter()
        .filter(|finding| finding.rule == Rule::BaseClassLost && finding.level.fails())
        .map(|finding| finding.subject.key())
        .collect();
    for finding in findings.iter_mut().filter(|finding| finding.rule == Rule::ObjectSizeChanged) {
        if explained.contains(finding.subject.key()) {
            finding.caused_by.push(Cause::Break(Rule::BaseClassLost));
        }
    }
    findings.append(&mut found);
    report_new_delete_operators(sides, matching, findings);
}

fn report_new_delete_operators(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let old_classes = LazyCell::new(|| {
        let classes = sides.old.types.definitions();
        let open = classes.filter(|class| !class.is_private() && !class.library_allocated);
        open.map(Definition::bare_name).collect::<FxHashSet<&str>>()
    });
    let classes_with_one = LazyCell::new(|| {
        let symbols = sides.old.symbols.iter();
        symbols.filter_map(class_of_delete_operator).collect::<FxHashSet<String>>()
    });
    for added in &matching.added {
        if let Some(class) = class_of_delete_operator(added.new)
            && old_classes.contains(&*class)
            && !classes_with_one.contains(&class)
        {
            let change = SymbolChange::ReplacesGlobalDelete;
            findings.push(Finding::of_symbol(Rule::SpecialMemberChanged, added.new, change));
        }
    }
}

fn class_of_delete_operator(symbol: &Symbol) -> Option<String> {
    // The end of its name, and a first parameter of `void *`.
    if !symbol.name.contains("dlEPv") {
        return None;
    }
    Some(demangle_bare(&symbol.name)?.strip_suffix("::operator delete")?.to_owned())
}

/// Handlers and `dynamic_cast` find a base through the type information.
fn lost_bases(sides: &Sides, SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    let (old_bases, new_bases) = (old.bases.as_ref()?, new.bases.as_ref()?);
    let mut lost: Vec<&String> =
        old_bases.iter().filter(|base| new_bases.binary_search(base).is_err()).collect();
    lost.retain(|base| !new_bases.iter().any(|kept| is_standard_descendant(kept, base)));
    if lost.is_empty() {
        return None;
    }
    // One that is gone altogether may have been renamed, and another library's class may derive
    // from anything.
    let is_certain = lost.iter().any(|base| is_known(sides.new, base))
        && new_bases.iter().all(|base| is_known(sides.new, base))
        && old.optionality != Some(Optionality::MaybeInline);
    let rule = if is_certain { Rule::BaseClassLost } else { Rule::SourceChanged };
    let bases = lost.into_iter().map(|base| class_name(base).unwrap_or(base.clone())).collect();
    Some(Finding::of_symbol(rule, old, SymbolChange::BasesLost { bases }))
}

fn is_known(abi: &Abi, type_info: &str) -> bool {
    mangling::is_standard(type_info) || !abi.versions_of(type_info).is_empty()
}

fn is_standard_descendant(class: &str, ancestor: &str) -> bool {
    mangling::is_standard(class)
        && class_name(class)
            .zip(class_name(ancestor))
            .is_some_and(|(class, ancestor)| standard_classes::derives_from(&class, &ancestor))
}

/// An object that a program makes of the class gets the library's vtable. Of a class that was
/// abstract already, there are only derived ones, with vtables of their own.
fn newly_pure(sides: &Sides, SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    // With another size the slots have moved, and compiled headers tell by themselves.
    if new.pure_slots.is_empty()
        || !old.pure_slots.is_empty()
        || old.size != new.size
        || old.optionality.is_some()
        || !shows_pure_slots(sides.old)
        || (sides.old.api.is_some() && sides.new.api.is_some())
    {
        return None;
    }
    let mut differences = Vec::new();
    for &slot in &new.pure_slots {
        let name = virtual_in_slot(sides.old, old, slot).unwrap_or(format!("slot {slot}"));
        differences
            .push(Difference::new(Impact::Break, DifferenceKind::VirtualBecamePure { name }));
    }
    Some(Finding::of_symbol(Rule::VtableChanged, old, TypeChange { differences }))
}

/// With the C++ runtime linked in and hidden, a pure slot looks like any other.
fn shows_pure_slots(abi: &Abi) -> bool {
    let mut needed = abi.needed();
    abi.loader.is_some()
        && (needed.any(|library| library.starts_with("libstdc++") || library.starts_with("libc++"))
            || !abi.versions_of("__cxa_pure_virtual").is_empty())
}

/// Its name, from the class or from a primary base.
fn virtual_in_slot(abi: &Abi, vtable: &Symbol, slot: u64) -> Option<String> {
    let mut class = abi.types.record(&Type::Named(vtable.described_class()?))?;
    for _ in 0..limits::TYPE_DEPTH {
        if let Some(method) = class.virtuals.iter().find(|method| method.slot == Some(slot)) {
            return Some(method.name.clone());
        }
        class = abi.types.record(&class.bases.iter().find(|base| base.offset == Some(0))?.ty)?;
    }
    None
}
