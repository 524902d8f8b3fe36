//! What the symbol table says about an export that both sides have.

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::change::SymbolChange;
use crate::finding::{Finding, Rule};
use crate::model::{Binding, Kind, LoaderRules, Omission, Version, Visibility};
use crate::names::special::is_table_or_thunk;

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let has_exact_kinds = !sides.old.omits.contains(&Omission::ExactKinds)
        && !sides.new.omits.contains(&Omission::ExactKinds);
    let moved = matching.moved.iter().map(|moved| moved.symbols);
    for pair in matching.counterparts().chain(moved) {
        let kind_finding = kind(pair, has_exact_kinds, sides.rules);
        // Once the kind is another, the rest follows from that.
        let explains_the_rest =
            kind_finding.as_ref().is_some_and(|finding| finding.rule == Rule::KindChanged);
        let first = findings.len();
        findings.extend(kind_finding);
        if !explains_the_rest {
            findings.extend(size(pair));
            findings.extend(visibility(pair));
            findings.extend(writability(pair));
            findings.extend(linkage(pair));
            findings.extend(variant_pcs(sides, pair));
        }
        for finding in &mut findings[first..] {
            finding.location = pair.new.location.clone();
            if let Some(exemption) = sides.exemption(pair.old) {
                finding.exempt(exemption);
            }
        }
    }
    for &pair in &matching.bound {
        if let Some(finding) = version(sides, pair) {
            findings.push(finding.with_exemption(sides.exemption(pair.old)));
        }
    }
}

/// The old and the new value, if both sides know it and they differ.
fn changed<T: PartialEq>(old: Option<T>, new: Option<T>) -> Option<(T, T)> {
    let (old, new) = (old?, new?);
    if old == new { None } else { Some((old, new)) }
}

fn kind(pair: SymbolPair, has_exact_kinds: bool, rules: LoaderRules) -> Option<Finding> {
    let (old, new) = changed(pair.old.kind, pair.new.kind)?;
    // A label with no type serves as code or as data, but never as a thread-local.
    let is_label =
        (old == Kind::Notype || new == Kind::Notype) && old != Kind::Tls && new != Kind::Tls;
    let is_harmless = is_label || (old.is_code() && new.is_code());
    // A listing with inexact kinds still tells code from data.
    if !has_exact_kinds && (is_harmless || old.is_code() == new.is_code()) {
        return None;
    }
    let rule = match rules {
        LoaderRules::Musl if new == Kind::Ifunc => Rule::IfuncUnsupported,
        _ if is_harmless => Rule::LinkageChanged,
        _ => Rule::KindChanged,
    };
    Some(Finding::of_symbol(rule, pair.old, SymbolChange::KindChanged { old, new }))
}

/// A program's copy relocation has the size of the object that it was linked against.
fn size(pair: SymbolPair) -> Option<Finding> {
    let (old, new) = changed(pair.old.size, pair.new.size)?;
    let is_grown_tls = pair.new.kind == Some(Kind::Tls) && new > old;
    let rule = if is_grown_tls { Rule::TlsGrown } else { Rule::ObjectSizeChanged };
    Some(Finding::of_symbol(rule, pair.old, SymbolChange::SizeChanged { old, new }))
}

fn visibility(SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    let (_, new_visibility) = changed(old.visibility, new.visibility)?;
    if new_visibility == Visibility::Default {
        return Some(Finding::of_symbol(
            Rule::LinkageChanged,
            old,
            SymbolChange::NoLongerProtected,
        ));
    }
    let rule = match new.kind {
        Some(Kind::Object) => Rule::ObjectBecameProtected,
        // Programs never copy a thread-local variable.
        Some(Kind::Tls) => Rule::LinkageChanged,
        _ => Rule::FunctionBecameProtected,
    };
    Some(Finding::of_symbol(rule, old, SymbolChange::BecameProtected))
}

fn writability(SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    let (_, is_writable) = changed(old.writable, new.writable)?;
    // Nothing writes to vtables and type information, wherever the linker puts them.
    if is_table_or_thunk(&old.name) {
        return None;
    }
    let change =
        if is_writable { SymbolChange::BecameWritable } else { SymbolChange::BecameReadOnly };
    Some(Finding::of_symbol(Rule::WritabilityChanged, old, change))
}

fn linkage(SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    // Inline copies are given no type, so one with a type was shown to be a real definition.
    let had_own_definition = old.has_own_type() && old.optionality.is_none();
    let is_copy = new.is_toolchain_artifact() || new.is_shared_state();
    if had_own_definition && is_copy && new.is_weak() {
        return Some(Finding::of_symbol(Rule::SymbolBecameInline, old, SymbolChange::BecameInline));
    }
    let change = match changed(old.portable_binding(), new.portable_binding()) {
        Some((_, Binding::Global)) => SymbolChange::NoLongerWeak,
        Some(_) => SymbolChange::BecameWeak,
        None => {
            let target = new.forward.as_deref()?;
            // A list of names says neither that an export is defined nor that it is forwarded.
            let old_says = old.kind.is_some() || old.forward.is_some();
            if !old_says || old.forward == new.forward {
                return None;
            }
            SymbolChange::Forwarded { target: target.to_owned() }
        }
    };
    Some(Finding::of_symbol(Rule::LinkageChanged, old, change))
}

/// Callers count on more registers surviving the call than the usual convention keeps.
fn variant_pcs(sides: &Sides, SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    if !old.has_variant_pcs || new.has_variant_pcs || sides.new.loader.is_none() {
        return None;
    }
    Some(Finding::of_symbol(Rule::SignatureChanged, old, SymbolChange::VariantPcsLost))
}

fn version(sides: &Sides, SymbolPair { old, new }: SymbolPair) -> Option<Finding> {
    if new.version == Version::Unversioned {
        let change = SymbolChange::VersionLost { node: old.shared_node()?.clone() };
        return Some(Finding::of_symbol(Rule::VersionLost, old, change));
    }
    let is_default = new.default_mark()?;
    if is_default && old.default_mark() == Some(false) {
        return Some(Finding::of_symbol(Rule::DefaultMoved, new, SymbolChange::DefaultRestored));
    }
    let old_is_linkable = old.version == Version::Unversioned || old.default_mark() == Some(true);
    if !is_default
        && old_is_linkable
        && sides.new.versions_of(&new.name).iter().all(|other| other.default_mark() == Some(false))
    {
        return Some(Finding::of_symbol(Rule::DefaultRetired, old, SymbolChange::DefaultRetired));
    }
    None
}
