//! The symbols that a library defines and does not export.

use rustc_hash::FxHashSet;

use crate::model::{Evidence, Symbol};

pub struct LocalNames<'a>(FxHashSet<&'a str>);

impl<'a> LocalNames<'a> {
    pub fn of(evidence: &'a Evidence) -> Self {
        Self(evidence.locals.iter().map(|local| local.name.as_str()).collect())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// A listing may show its local symbols demangled.
    pub fn contains_symbol(&self, symbol: &Symbol) -> bool {
        !self.0.is_empty()
            && (self.contains(&symbol.name) || self.contains(&symbol.readable_name()))
    }

    pub fn iter(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().copied()
    }
}
