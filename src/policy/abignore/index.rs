//! The sections that hold for two libraries, for looking up by name.

use std::cell::Cell;

use super::section::{Section, SectionKind, Text, TextPattern};
use crate::names::PatternIndex;

/// A section, and whether it has named anything so far.
pub struct Active<'a> {
    pub section: &'a Section,
    pub has_matched: Cell<bool>,
}

/// Those of some kinds. Generated files have thousands, each with one name.
pub struct Index<'a> {
    sections: Vec<&'a Active<'a>>,
    by_name: PatternIndex,
}

impl<'a> Index<'a> {
    pub fn new(sections: &'a [Active<'a>], kinds: &[SectionKind]) -> Self {
        let sections = sections.iter().filter(|active| kinds.contains(&active.section.kind));
        let sections = Vec::from_iter(sections);
        let pieces = sections.iter().map(|Active { section, .. }| {
            let patterns = section.patterns(Text::Name).chain(section.patterns(Text::SymbolName));
            patterns.flat_map(TextPattern::pieces).collect()
        });
        Self { by_name: PatternIndex::new(&Vec::from_iter(pieces)), sections }
    }

    pub fn is_empty(&self) -> bool {
        self.sections.is_empty()
    }

    /// Those that may match something with these names.
    pub fn candidates(&self, names: &[&str]) -> Vec<&'a Active<'a>> {
        self.by_name.candidates(names).into_iter().map(|position| self.sections[position]).collect()
    }
}
