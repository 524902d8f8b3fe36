//! Binds each export of OLD in NEW as the loader would, and collects what is left on both sides.

use std::cell::LazyCell;
use std::ptr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::Sides;
use crate::model::{Abi, Library, LoaderRules, Spelling, Symbol, Version};
use crate::target::binding::bind;

#[derive(Default)]
pub struct Matching<'a> {
    /// Exports of OLD, each with the definition that its users now get.
    pub(super) bound: Vec<SymbolPair<'a>>,
    pub(super) missing: Vec<Missing<'a>>,
    pub(super) moved: Vec<Moved<'a>>,
    pub(super) added: Vec<Added<'a>>,
    /// Exports of OLD that NEW's format could not show.
    pub(super) unseen: Vec<&'a Symbol>,
    /// How many exports of NEW may or may not be new, since OLD is not all there.
    pub(super) unproven_additions: usize,
}

#[derive(Clone, Copy)]
pub struct SymbolPair<'a> {
    pub old: &'a Symbol,
    pub new: &'a Symbol,
}

pub struct Missing<'a> {
    pub old: &'a Symbol,
    /// The same name in NEW, under a version that OLD's users do not get.
    pub successor: Option<&'a Symbol>,
    pub node_is_gone: bool,
}

/// An export that a library which NEW needs defines now.
pub struct Moved<'a> {
    pub symbols: SymbolPair<'a>,
    pub provider: &'a Library,
}

pub struct Added<'a> {
    pub new: &'a Symbol,
    /// Other versions of its name in OLD.
    pub earlier: &'a [Symbol],
}

/// All versions of one name, on each side.
#[derive(Clone, Copy)]
struct Versions<'a> {
    old: &'a [Symbol],
    new: &'a [Symbol],
}

impl<'a> Matching<'a> {
    pub(super) fn new(sides: &Sides<'a>) -> Self {
        let old_nodes = sides.old.nodes.iter().map(|node| &*node.name);
        let gone_nodes: FxHashSet<&str> = match sides.rules {
            LoaderRules::Glibc => {
                old_nodes.filter(|node| sides.lacks_node(sides.new, node)).collect()
            }
            LoaderRules::Musl => FxHashSet::default(),
        };

        let mut matching = Self::default();
        // Both sides are sorted by name, so one walk meets every name.
        let mut old = &sides.old.symbols[..];
        let mut new = &sides.new.symbols[..];
        while let Some(name) = first_name(old, new) {
            let versions =
                Versions { old: take_named(&mut old, name), new: take_named(&mut new, name) };
            let bound_before = matching.bound.len();
            let missing_before = matching.missing.len();
            matching.bind_old_versions(sides, versions, &gone_nodes);
            matching.collect_additions(sides, versions, bound_before, missing_before);
        }
        matching.bind_by_ordinal(sides.old, sides.new);
        matching
    }

    /// Programs import an export that had no name by its ordinal, even if it has one now. An export
    /// that OLD had too has only been given a number that was free.
    fn bind_by_ordinal(&mut self, old: &Abi, new: &'a Abi) {
        if !self.missing.iter().any(|missing| missing.old.has_only_ordinal()) {
            return;
        }
        let newly_named = new.symbols.iter().filter(|new| old.versions_of(&new.name).is_empty());
        let by_ordinal: FxHashMap<u32, &Symbol> =
            newly_named.filter_map(|new| Some((new.ordinal?, new))).collect();
        for missing in std::mem::take(&mut self.missing) {
            match missing.old.ordinal.and_then(|ordinal| by_ordinal.get(&ordinal)) {
                Some(new) if missing.old.has_only_ordinal() => {
                    self.bound.push(SymbolPair { old: missing.old, new });
                }
                _ => self.missing.push(missing),
            }
        }
    }

    fn bind_old_versions(
        &mut self,
        sides: &Sides<'a>,
        versions: Versions<'a>,
        gone_nodes: &FxHashSet<&str>,
    ) {
        let best_new_version =
            LazyCell::new(|| versions.only_in_new().max_by_key(|new| new.default_mark()));
        for old in versions.old.iter().filter(|old| !old.is_toolchain_artifact()) {
            if sides.rules == LoaderRules::Musl && old.default_mark() == Some(false) {
                continue;
            }
            // The loader refuses a program whose node is gone before it looks for any symbol.
            let node_is_gone = old.node().is_some_and(|node| gone_nodes.contains(node));
            let mut definition = if node_is_gone {
                None
            } else {
                bind(sides.rules, sides.new, versions.new, old.node())
            };
            if old.version == Version::Unknown {
                definition = definition.or(versions.new.first());
            }
            match definition {
                // One of several rows that read the same has gone.
                Some(new) if old.spelling != Spelling::Exact && old.repeats > new.repeats => {
                    self.missing.push(Missing { old, successor: None, node_is_gone });
                }
                Some(new) => self.bound.push(SymbolPair { old, new }),
                // What NEW does not show cannot be in a node that it is known to lack.
                None if sides.new.incomplete.is_some()
                    || (!node_is_gone && sides.would_omit(sides.new, old)) =>
                {
                    self.unseen.push(old);
                }
                None => {
                    let mut successor = *best_new_version;
                    // An unversioned reference passes over versions that are not the default.
                    if old.node().is_none() {
                        successor = successor.or(versions.new.first());
                    }
                    self.missing.push(Missing { old, successor, node_is_gone });
                }
            }
        }
    }

    /// The old versions of this name are in `bound` and `missing`, from the given indexes on.
    fn collect_additions(
        &mut self,
        sides: &Sides<'a>,
        versions: Versions<'a>,
        first_bound: usize,
        first_missing: usize,
    ) {
        if !versions.old.is_empty() && versions.has_unknown_version() {
            return;
        }
        for new in versions.only_in_new().filter(|new| !new.is_toolchain_artifact()) {
            let is_bound = self.bound[first_bound..].iter().any(|pair| ptr::eq(pair.new, new));
            let mut successors =
                self.missing[first_missing..].iter().filter_map(|lost| lost.successor);
            if is_bound
                || successors.any(|other| ptr::eq(other, new))
                || sides.would_omit(sides.old, new)
            {
                continue;
            }
            if sides.old.incomplete.is_some() {
                self.unproven_additions += 1;
            } else {
                self.added.push(Added { new, earlier: versions.old });
            }
        }
    }

    /// The names that may have moved to another library. Only a node is tied to its library's
    /// file; the symbol may be in any library that is loaded.
    pub fn names_sought_elsewhere(&self) -> Vec<&'a str> {
        let under_kept_nodes = self.missing.iter().filter(|missing| !missing.node_is_gone);
        under_kept_nodes.map(|missing| missing.old.name.as_str()).collect()
    }

    pub(super) fn find_moved(&mut self, rules: LoaderRules, dependencies: &'a [Library]) {
        for missing in std::mem::take(&mut self.missing) {
            match provided_by(rules, dependencies, missing.old) {
                Some(moved) if !missing.node_is_gone => self.moved.push(moved),
                _ => self.missing.push(missing),
            }
        }
    }

    /// Every export of OLD that has a counterpart in NEW itself, under whatever version.
    pub(super) fn counterparts(&self) -> impl Iterator<Item = SymbolPair<'a>> {
        let reversioned = self.missing.iter().filter_map(Missing::with_successor);
        // An old version that was dropped says nothing about the types of the new one.
        let reversioned = reversioned.filter(|pair| pair.old.default_mark() != Some(false));
        self.bound.iter().copied().chain(reversioned)
    }
}

impl<'a> Missing<'a> {
    fn with_successor(&self) -> Option<SymbolPair<'a>> {
        Some(SymbolPair { old: self.old, new: self.successor? })
    }
}

impl<'a> Versions<'a> {
    fn only_in_new(self) -> impl Iterator<Item = &'a Symbol> {
        self.new.iter().filter(move |new| self.old.iter().all(|old| old.node() != new.node()))
    }

    fn has_unknown_version(self) -> bool {
        self.old.iter().chain(self.new).any(|symbol| symbol.version == Version::Unknown)
    }
}

fn first_name<'a>(old: &'a [Symbol], new: &'a [Symbol]) -> Option<&'a str> {
    match (old.first(), new.first()) {
        (Some(old), Some(new)) => Some(old.name.as_str().min(&new.name)),
        (Some(only), None) | (None, Some(only)) => Some(&only.name),
        (None, None) => None,
    }
}

/// Takes the versions of a name off the front of sorted symbols.
fn take_named<'a>(symbols: &mut &'a [Symbol], name: &str) -> &'a [Symbol] {
    let count = symbols.iter().take_while(|symbol| symbol.name == name).count();
    let (named, rest) = symbols.split_at(count);
    *symbols = rest;
    named
}

fn provided_by<'a>(
    rules: LoaderRules,
    dependencies: &'a [Library],
    old: &'a Symbol,
) -> Option<Moved<'a>> {
    for provider in dependencies {
        let versions = provider.abi.versions_of(&old.name);
        if let Some(new) = bind(rules, &provider.abi, versions, old.node()) {
            return Some(Moved { symbols: SymbolPair { old, new }, provider });
        }
    }
    None
}
