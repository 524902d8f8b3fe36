//! An export that program and library each had a copy of, and used as one, is gone.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::locals::LocalNames;
use super::matching::Matching;
use super::sides::Sides;
use crate::finding::change::SymbolChange;
use crate::finding::{Finding, Note, Rule};
use crate::model::Symbol;
use crate::names::special;

/// What shows that NEW still uses such a thing, now by itself. It is gathered only if needed.
pub struct SharedState<'a> {
    sides: &'a Sides<'a>,
    matching: &'a Matching<'a>,
    locals: OnceCell<LocalNames<'a>>,
    functions_with_new_variables: OnceCell<FxHashSet<String>>,
}

impl<'a> SharedState<'a> {
    pub fn new(sides: &'a Sides<'a>, matching: &'a Matching<'a>) -> Self {
        let functions_with_new_variables = OnceCell::new();
        Self { sides, matching, locals: OnceCell::new(), functions_with_new_variables }
    }

    pub fn loss_of(&self, old: &Symbol) -> Option<Finding> {
        if special::is_type_info(&old.name) && !self.sides.new.compares_type_info_by_address() {
            return None;
        }
        let locals = self.locals.get_or_init(|| LocalNames::of(self.sides.new_evidence));
        let finding = Finding::of_symbol(Rule::SharedStateSplit, old, SymbolChange::NoLongerShared);
        if locals.contains_symbol(old) {
            return Some(finding.with_note(Note::StillLocal));
        }
        if self.is_renamed(old) {
            return Some(finding);
        }
        Some(Finding::of_symbol(Rule::SharedStateRemoved, old, SymbolChange::SymbolRemoved))
    }

    fn is_renamed(&self, old: &Symbol) -> bool {
        let functions = self.functions_with_new_variables.get_or_init(|| {
            let added = self.matching.added.iter().filter(|added| added.new.is_shared_state());
            added.filter_map(|added| function_of(added.new)).collect()
        });
        function_of(old).is_some_and(|function| functions.contains(&function))
    }
}

/// The function that declares a static variable.
fn function_of(variable: &Symbol) -> Option<String> {
    if !special::is_in_function(&variable.name) {
        return None;
    }
    Some(variable.readable_name().rsplit_once("::")?.0.to_owned())
}
