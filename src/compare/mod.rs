//! Two models in, findings out, judged by what the loader and the CPU do. No I/O happens here.

mod additions;
pub mod align;
mod attributes;
mod evidence;
mod identity;
pub mod losses;
mod matching;
mod next_node;
mod nodes;
pub mod patterns;
/// Transitional path.
pub mod process {
    pub use crate::program::{Absent, Process};
}
pub mod pairing;
pub use pairing as set;
mod tally;
mod types;

use std::borrow::Cow;

use crate::finding::{Comparison, Excuse, Fate, Finding, NodeTally, Part, Rule, Shape};
pub use next_node::next_node;

use crate::model::{Library, Symbol};
use crate::names::NameSet;
use crate::timings;
use matching::Matching;

pub struct Options<'a> {
    /// Nodes that promise nothing.
    pub private_nodes: &'a NameSet,
    /// Types that only the library allocates, so that they may grow at their end.
    pub library_allocated: &'a NameSet,
    pub symbols_only: bool,
    /// Rules that will not fail, so that their findings cannot stand for those of other rules.
    pub relaxed_rules: &'a [Rule],
    /// The libraries that NEW needs. It is asked only when the given names are missing.
    pub dependencies: &'a (dyn Fn(&[&str]) -> Vec<Library> + Sync),
}

#[cfg(any(test, fuzzing))]
impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            private_nodes: NameSet::NONE,
            library_allocated: NameSet::NONE,
            symbols_only: false,
            relaxed_rules: &[],
            dependencies: &|_| Vec::new(),
        }
    }
}

/// The two sides, as every family of rules sees them.
struct Sides<'a> {
    old: &'a Library,
    new: &'a Library,
    options: &'a Options<'a>,
}

pub fn compare(old: &Library, new: &Library, options: &Options) -> Comparison {
    let name =
        [new, old].into_iter().find_map(|library| library.abi.soname()).or(new.abi.name.as_deref());
    let mut comparison =
        Comparison { library: name.unwrap_or(old.abi.label()).to_owned(), ..Comparison::default() };
    let (mut old, mut new) = (Cow::Borrowed(old), Cow::Borrowed(new));
    timings::time("align names", || align::align(&mut old, &mut new, &mut comparison));
    let sides = Sides { old: &old, new: &new, options };

    let mut matching = timings::time("match symbols", || Matching::of(&sides));
    let sought: Vec<&str> = matching.missing_under_kept_nodes().map(|s| &*s.name).collect();
    let dependencies = if sought.is_empty() { Vec::new() } else { (options.dependencies)(&sought) };
    matching.find_moved(&dependencies);

    let findings = &mut comparison.findings;
    timings::time("compare symbols", || {
        identity::compare(&sides, findings);
        nodes::compare(&sides, &matching, findings);
        losses::report(&sides, &matching, &dependencies, findings);
        additions::report(&sides, &matching, findings);
        attributes::compare(&sides, &matching, findings);
    });
    if !options.symbols_only {
        let private =
            timings::time("compare types", || types::compare(&sides, &matching, findings));
        comparison.not_compared.extend(evidence::private_types(private));
    }
    evidence::describe(&sides, &matching, &mut comparison);
    comparison.nodes = tally::tally(&sides, &matching);
    comparison.added = additions::keys(&matching);
    comparison.next_node = next_node(&new, Some(&old), options.private_nodes);
    comparison
}

impl Sides<'_> {
    fn is_private(&self, node: Option<&str>) -> bool {
        node.is_some_and(|node| self.options.private_nodes.contains(node))
    }

    /// Why no program that counts can depend on a symbol of OLD.
    fn excuse(&self, old: &Symbol) -> Option<Excuse> {
        if self.is_private(old.node()) {
            Some(Excuse::PrivateNode)
        } else {
            old.unreleased.then_some(Excuse::Unreleased)
        }
    }

    /// An excuse for what concerns several symbols, if every one of them has one.
    fn excuse_all<'s>(&self, symbols: impl IntoIterator<Item = &'s Symbol>) -> Option<Excuse> {
        symbols.into_iter().try_fold(None, |_, symbol| self.excuse(symbol).map(Some))?
    }
}
