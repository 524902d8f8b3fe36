//! Links an exported object's change of size to the change of a type that explains it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::queue::TypePair;
use crate::compare::matching::SymbolPair;
use crate::finding::{Cause, Finding, Rule, SymbolName};
use crate::model::{Definition, Type, TypeId};
use crate::names::demangle::demangle;

/// The findings about types that can change the size of an object.
#[derive(Default)]
pub struct Explanations {
    changed_layouts: FxHashSet<(TypeId, TypeId)>,
    retyped_variables: FxHashSet<SymbolName>,
    /// By the demangled name of the vtable's symbol.
    changed_vtables: FxHashMap<String, Vec<Cause>>,
}

impl Explanations {
    pub fn note_export_finding(&mut self, finding: &Finding) {
        if finding.rule == Rule::VariableTypeChanged && finding.level.fails() {
            self.retyped_variables.extend(finding.subject.symbol().cloned());
        }
    }

    pub fn note_type_finding(&mut self, finding: &Finding, pair: &TypePair, old: &Definition) {
        match finding.rule {
            Rule::TypeLayoutChanged if finding.level.fails() => {
                self.changed_layouts.insert((pair.old, pair.new));
            }
            Rule::VtableChanged if finding.level.fails() => {
                self.note_vtable(old, Cause::Break(Rule::VtableChanged));
            }
            // Only a program that constructs the class can hold a copy of its vtable.
            Rule::TypeExtended if old.library_allocated || old.has_only_the_librarys_vtable() => {
                self.note_vtable(old, Cause::PermittedGrowth)
            }
            _ => {}
        }
    }

    fn note_vtable(&mut self, class: &Definition, cause: Cause) {
        let demangled = format!("vtable for {}", class.bare_name());
        self.changed_vtables.entry(demangled).or_default().push(cause);
    }

    pub fn link_size_changes(&self, roots: &[SymbolPair], findings: &mut [Finding]) {
        let mut holders = FxHashSet::default();
        for root in roots {
            if let (Some(Type::Named(old)), Some(Type::Named(new))) = (&root.old.ty, &root.new.ty)
                && self.changed_layouts.contains(&(*old, *new))
            {
                holders.insert(SymbolName::of(root.old));
            }
        }
        for finding in findings.iter_mut().filter(|finding| finding.rule == Rule::ObjectSizeChanged)
        {
            let Some(symbol) = finding.subject.symbol() else { continue };
            if holders.contains(symbol) {
                finding.caused_by.push(Cause::Break(Rule::TypeLayoutChanged));
            }
            if self.retyped_variables.contains(symbol) {
                finding.caused_by.push(Cause::Break(Rule::VariableTypeChanged));
            }
            if let Some(demangled) = demangle(symbol.name())
                && let Some(causes) = self.changed_vtables.get(&demangled)
            {
                finding.caused_by.extend(causes);
            }
        }
    }
}
