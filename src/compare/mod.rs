//! Two libraries in, findings out, judged by what the loader and the CPU do. It knows no settings
//! and no English, and reads no file.
//!
//! It takes two calls, because an export that is missing may have moved to a library that NEW
//! needs: `Aligned::match_symbols` says which are missing, the caller reads those libraries, and
//! `compare` does the rest.

pub mod account;
mod additions;
mod aliases;
pub mod align;
mod api;
mod attributes;
mod classes;
mod constants;
mod coverage;
mod kernel;
mod library;
pub mod loader;
mod locals;
mod losses;
mod matching;
mod musl;
mod nodes;
mod ordinals;
pub mod pairing;
pub mod placement;
mod reexports;
mod shared_state;
mod sides;
mod tally;
mod type_coverage;
mod types;

use std::borrow::Cow;

use rustc_hash::FxHashSet;

pub use locals::LocalNames;
pub use matching::Matching;

use crate::finding::{Comparison, Gap, Observation, SymbolName};
use crate::heuristics::next_node::next_nodes;
use crate::model::{Abi, Library};
use crate::timings;
use sides::Sides;

/// How far a comparison goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Symbols,
    Types,
}

/// Two libraries that spell each symbol which they share in the same way.
pub struct Aligned<'a> {
    old: &'a Library,
    new: &'a Library,
    old_abi: Cow<'a, Abi>,
    new_abi: Cow<'a, Abi>,
    doubts: align::Doubts,
}

impl<'a> Aligned<'a> {
    pub fn new(old: &'a Library, new: &'a Library) -> Self {
        let mut old_abi = Cow::Borrowed(&old.abi);
        let mut new_abi = Cow::Borrowed(&new.abi);
        let doubts = timings::time("align names", || align::align(&mut old_abi, &mut new_abi));
        Self { old, new, old_abi, new_abi, doubts }
    }

    pub fn match_symbols(&self) -> Matching<'_> {
        timings::time("match symbols", || Matching::new(&self.sides()))
    }

    fn sides(&self) -> Sides<'_> {
        Sides::new(&self.old_abi, &self.new_abi, &self.old.evidence, &self.new.evidence)
    }
}

/// What was found of the libraries that NEW needs.
#[derive(Default)]
pub struct Dependencies {
    /// In the loader's order. They are read only if an export may have moved to one.
    pub libraries: Vec<Library>,
    /// Those that lie only in a folder which was on OLD's search path, and is not on NEW's.
    pub out_of_reach: Vec<String>,
}

pub fn compare<'a>(
    libraries: &'a Aligned,
    mut matching: Matching<'a>,
    dependencies: &'a Dependencies,
    depth: Depth,
) -> Comparison {
    let sides = libraries.sides();
    matching.find_moved(sides.rules, &dependencies.libraries);
    let mut comparison = Comparison::named(sides.library_name());
    record_doubts(&libraries.doubts, &mut comparison);

    let findings = &mut comparison.findings;
    timings::time("compare symbols", || {
        library::compare(&sides, findings);
        loader::compare(&sides, &matching, &dependencies.out_of_reach, findings);
        reexports::compare(&sides, findings);
        let removed_nodes = nodes::compare(&sides, &matching, findings);
        losses::report(&sides, &matching, &dependencies.libraries, &removed_nodes, findings);
        additions::report(&sides, &matching, findings);
        attributes::compare(&sides, &matching, findings);
        ordinals::compare(&sides, &matching, findings);
        kernel::compare(&sides, &matching, findings);
        musl::compare(&sides, &matching, findings);
        aliases::compare(&sides, &matching, findings);
        classes::compare(&sides, &matching, findings);
    });
    let mut paired_types = FxHashSet::default();
    if depth == Depth::Types {
        let walk = timings::time("compare types", || types::compare(&sides, &matching, findings));
        paired_types = walk.paired;
        comparison.sought_types = Vec::from_iter(walk.missing);
    }

    coverage::describe_symbols(&sides, &matching, &mut comparison);
    match depth {
        Depth::Types => {
            type_coverage::describe(&sides, &matching, &paired_types, &mut comparison);
            api::compare(&sides, &paired_types, &mut comparison);
        }
        Depth::Symbols => comparison.coverage.gaps.push(Gap::TypesNotWanted),
    }
    api::describe_gaps(&sides, &mut comparison);
    coverage::describe_inputs(&sides, &mut comparison);
    comparison.nodes = tally::tally(&sides, &matching);
    comparison.added = matching.added.iter().map(|added| SymbolName::of(added.new)).collect();
    comparison.next_nodes = next_nodes(sides.new, &sides.public_nodes_of_new(), Some(sides.old));
    comparison
}

fn record_doubts(doubts: &align::Doubts, comparison: &mut Comparison) {
    if !doubts.old_wildcards.is_empty() {
        comparison.coverage.gaps.push(Gap::OldWildcards { patterns: doubts.old_wildcards.clone() });
    }
    if doubts.matched_by_pattern > 0 {
        let exports = doubts.matched_by_pattern;
        comparison.observations.push(Observation::MatchedByPattern { exports });
    }
    if doubts.matched_loosely > 0 {
        comparison.observations.push(Observation::MatchedLoosely { names: doubts.matched_loosely });
    }
}

/// Both calls in one, for libraries that need no others.
#[cfg(any(test, fuzzing))]
pub fn compare_alone(old: &Library, new: &Library) -> Comparison {
    let libraries = Aligned::new(old, new);
    compare(&libraries, libraries.match_symbols(), &Dependencies::default(), Depth::Types)
}
