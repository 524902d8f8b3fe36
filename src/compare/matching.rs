//! Binds each export of OLD in NEW as the loader would, and collects what is left on both sides.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::Sides;
use crate::model::{Kind, Library, Omission, Spelling, Symbol, Version};

#[derive(Default)]
pub struct Matching<'a> {
    /// Exports of OLD, each with the definition that its users now get.
    pub bound: Vec<(&'a Symbol, &'a Symbol)>,
    pub missing: Vec<Missing<'a>>,
    pub moved: Vec<Moved<'a>>,
    pub added: Vec<Added<'a>>,
    /// Exports of OLD that NEW's format could not show.
    pub unseen: Vec<&'a Symbol>,
    /// How many exports of NEW may or may not be new, since OLD is not all there.
    pub unproven_additions: usize,
}

pub struct Missing<'a> {
    pub old: &'a Symbol,
    /// The same name in NEW, under a version that OLD's users do not get.
    pub successor: Option<&'a Symbol>,
    pub node_is_gone: bool,
}

pub struct Moved<'a> {
    pub old: &'a Symbol,
    pub new: &'a Symbol,
    pub provider: &'a Library,
}

pub struct Added<'a> {
    pub new: &'a Symbol,
    /// Other versions of its name in OLD.
    pub earlier: &'a [Symbol],
}

impl<'a> Matching<'a> {
    pub fn of(sides: &Sides<'a>) -> Self {
        let mut matching = Self::default();
        let nodes = sides.old.abi.nodes.iter().map(|node| &*node.name);
        let gone: FxHashSet<&str> =
            nodes.filter(|node| is_absent(sides.new, node, sides)).collect();
        let (mut old, mut new) = (&sides.old.abi.symbols[..], &sides.new.abi.symbols[..]);
        while let Some(name) = old.first().into_iter().chain(new.first()).map(|s| &s.name).min() {
            let split = |symbols: &'a [Symbol]| {
                symbols.split_at(symbols.iter().take_while(|symbol| symbol.name == *name).count())
            };
            let ((old_versions, old_rest), (new_versions, new_rest)) = (split(old), split(new));
            matching.match_name(sides, &gone, old_versions, new_versions);
            (old, new) = (old_rest, new_rest);
        }
        matching
    }

    fn match_name(
        &mut self,
        sides: &Sides<'a>,
        gone: &FxHashSet<&str>,
        olds: &'a [Symbol],
        news: &'a [Symbol],
    ) {
        let is_fresh = |new: &&Symbol| olds.iter().all(|old| old.node() != new.node());
        let fresh =
            LazyCell::new(|| news.iter().filter(is_fresh).max_by_key(|new| new.default_mark()));
        let (bound_before, missing_before) = (self.bound.len(), self.missing.len());
        for old in olds.iter().filter(|old| !old.is_toolchain_artifact()) {
            let node_is_gone = old.node().is_some_and(|node| gone.contains(node));
            let definition = crate::target::binding::bind(&sides.new.abi, news, old.node())
                .filter(|_| !node_is_gone);
            match definition.or(news.first().filter(|_| old.version == Version::Unknown)) {
                // One of several rows that read the same has gone.
                Some(new) if old.spelling != Spelling::Exact && old.repeats > new.repeats => {
                    self.missing.push(Missing { old, successor: None, node_is_gone });
                }
                Some(new) => self.bound.push((old, new)),
                None if sides.new.abi.incomplete.is_some()
                    || is_left_out(sides.new, old, sides) =>
                {
                    self.unseen.push(old);
                }
                None => {
                    let only_hidden = || news.first().filter(|_| old.node().is_none());
                    let successor = fresh.or_else(only_hidden);
                    self.missing.push(Missing { old, successor, node_is_gone });
                }
            }
        }
        let has_unknown_version =
            |all: &[Symbol]| all.iter().any(|s| s.version == Version::Unknown);
        if !olds.is_empty() && (has_unknown_version(olds) || has_unknown_version(news)) {
            return;
        }
        for new in news.iter().filter(is_fresh).filter(|new| !new.is_toolchain_artifact()) {
            let bound = self.bound[bound_before..].iter().map(|(_, new)| *new);
            let successors = self.missing[missing_before..].iter().filter_map(|m| m.successor);
            if bound.chain(successors).any(|taken| std::ptr::eq(taken, new))
                || is_left_out(sides.old, new, sides)
            {
                continue;
            }
            match sides.old.abi.incomplete {
                Some(_) => self.unproven_additions += 1,
                None => self.added.push(Added { new, earlier: olds }),
            }
        }
    }

    /// Only the node is tied to the library's file; the symbol may be in any library loaded.
    pub fn missing_under_kept_nodes(&self) -> impl Iterator<Item = &'a Symbol> {
        self.missing.iter().filter(|missing| !missing.node_is_gone).map(|missing| missing.old)
    }

    pub fn find_moved(&mut self, dependencies: &'a [Library]) {
        self.missing.retain(|&Missing { old, node_is_gone, .. }| {
            let provide = |provider: &'a Library| {
                let new = crate::target::binding::bind(
                    &provider.abi,
                    provider.abi.versions_of(&old.name),
                    old.node(),
                )?;
                Some(Moved { old, new, provider })
            };
            let moved = dependencies.iter().filter(|_| !node_is_gone).find_map(provide);
            moved.map(|moved| self.moved.push(moved)).is_none()
        });
    }

    /// Every export of OLD that has a counterpart in NEW itself, under whatever version.
    pub fn counterparts(&self) -> impl Iterator<Item = (&'a Symbol, &'a Symbol)> {
        let succeeded =
            self.missing.iter().filter_map(|missing| Some((missing.old, missing.successor?)));
        // An old version that was dropped says nothing about the types of the new one.
        self.bound
            .iter()
            .copied()
            .chain(succeeded.filter(|(old, _)| old.default_mark() != Some(false)))
    }
}

/// Whether a library is known not to have a node.
pub fn is_absent(library: &Library, node: &str, sides: &Sides) -> bool {
    library.abi.node(node).is_none()
        && library.abi.incomplete.is_none()
        && !library.abi.omits.contains(&Omission::Nodes)
        && !(library.abi.omits.contains(&Omission::PrivateNodes) && is_private_by_name(node, sides))
}

fn is_private_by_name(node: &str, sides: &Sides) -> bool {
    node.ends_with("_PRIVATE") || sides.is_private(Some(node))
}

/// Whether a library's format would not show this symbol even if the library had it.
fn is_left_out(library: &Library, symbol: &Symbol, sides: &Sides) -> bool {
    library.abi.omits.iter().any(|omission| match omission {
        Omission::PrivateNodes => symbol.node().is_some_and(|node| is_private_by_name(node, sides)),
        Omission::Tls => symbol.kind == Some(Kind::Tls),
        Omission::CompatVersions => symbol.default_mark() == Some(false),
        Omission::Nodes | Omission::EmptyNodes | Omission::ExactKinds => false,
    })
}
