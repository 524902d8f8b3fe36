//! The sections that hold for two libraries, for looking up by name.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::section::{Section, SectionKind, Text};

/// A section, and whether it has named anything so far.
pub struct Active<'a> {
    pub section: &'a Section,
    pub has_matched: Cell<bool>,
}

/// Those of some kinds. Generated files have thousands, each with one name.
#[derive(Default)]
pub struct Index<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a Active<'a>>>,
    others: Vec<&'a Active<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(sections: &'a [Active<'a>], kinds: &[SectionKind]) -> Self {
        let mut index = Self::default();
        for active in sections.iter().filter(|active| kinds.contains(&active.section.kind)) {
            match active.section.exact(Text::Name).or(active.section.exact(Text::SymbolName)) {
                Some(name) => index.by_name.entry(name).or_default().push(active),
                None => index.others.push(active),
            }
        }
        index
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty() && self.others.is_empty()
    }

    /// Those that may match something with these names.
    pub fn candidates(&self, names: &[&str]) -> Vec<&'a Active<'a>> {
        let named = names.iter().filter_map(|name| self.by_name.get(name)).flatten();
        named.chain(&self.others).copied().collect()
    }
}
