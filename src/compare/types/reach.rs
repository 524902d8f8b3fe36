//! Which exports reach a pair of types, and by what way.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::context::Context;
use super::queue::{Mention, Owner, PairId, RootId};
use crate::compare::matching::SymbolPair;
use crate::finding::{PathStep, SymbolName, Through};

/// A long chain of changed types, each with exports of its own, makes the lists grow as the square
/// of its length. This is about a second's work.
const MOST_STEPS: usize = 10_000_000;
/// A longer path is shown by its two ends.
const PATH_LENGTH: usize = 8;

pub struct Reach<'a> {
    roots: &'a [SymbolPair<'a>],
    /// By root, made when first needed.
    names: Vec<Option<SymbolName>>,
    /// By pair.
    links: Vec<Links>,
    all_exports: Option<Arc<[SymbolName]>>,
    steps_left: usize,
}

#[derive(Clone, Default)]
struct Links {
    mentioned_by: Vec<Owner>,
    mentions: Vec<PairId>,
    /// The exports that reach it, once they are traced.
    exports: Option<Arc<[SymbolName]>>,
}

impl<'a> Reach<'a> {
    pub fn new(roots: &'a [SymbolPair<'a>], pairs: usize, mentions: &[Mention]) -> Self {
        let mut mentions = mentions.to_vec();
        mentions.sort_unstable();
        mentions.dedup();
        let mut links = vec![Links::default(); pairs];
        for Mention { pair, owner } in mentions {
            links[pair.0].mentioned_by.push(owner);
            if let Owner::Pair(parent) = owner {
                links[parent.0].mentions.push(pair);
            }
        }
        Self {
            roots,
            names: vec![None; roots.len()],
            links,
            all_exports: None,
            steps_left: MOST_STEPS,
        }
    }

    /// The exports that lead to a pair, in order; `None` once too much has been walked.
    pub fn exports_reaching(&mut self, pair: PairId) -> Option<Arc<[SymbolName]>> {
        if self.links[pair.0].exports.is_none() && self.steps_left > 0 {
            self.trace(pair);
        }
        self.links[pair.0].exports.clone()
    }

    pub fn all_exports(&mut self) -> Arc<[SymbolName]> {
        let roots = self.roots;
        let all = self
            .all_exports
            .get_or_insert_with(|| roots.iter().map(|root| SymbolName::of(root.old)).collect());
        all.clone()
    }

    fn trace(&mut self, pair: PairId) {
        let mut ancestors = FxHashSet::from_iter([pair]);
        let mut roots = Vec::new();
        let mut pending = vec![pair];
        while let Some(current) = pending.pop() {
            let owners = &self.links[current.0].mentioned_by;
            self.steps_left = self.steps_left.saturating_sub(owners.len());
            for &owner in owners {
                match owner {
                    Owner::Root(root) => roots.push(root),
                    Owner::Headers => {}
                    Owner::Pair(parent) => {
                        if ancestors.insert(parent) {
                            pending.push(parent);
                        }
                    }
                }
            }
        }
        roots.sort_unstable();
        roots.dedup();
        let exports: Arc<[SymbolName]> = roots.into_iter().map(|root| self.name_of(root)).collect();

        // An ancestor that the pair also leads to is in a cycle with it, and has the same exports.
        // They share the list, so that a large cycle costs one walk.
        pending.push(pair);
        while let Some(current) = pending.pop() {
            if ancestors.remove(&current) {
                self.links[current.0].exports = Some(exports.clone());
                pending.extend(&self.links[current.0].mentions);
            }
        }
    }

    fn name_of(&mut self, root: RootId) -> SymbolName {
        let symbol = self.roots[root.0].old;
        self.names[root.0].get_or_insert_with(|| SymbolName::of(symbol)).clone()
    }
}

/// A shortest way from an export to a pair.
pub fn path_to(context: &Context, roots: &[SymbolPair], pair: PairId) -> Vec<PathStep> {
    let mut steps = vec![PathStep::Type { name: old_name(context, pair), through: None }];
    let mut site = context.queue[pair].parent;
    loop {
        let through = site.through.map(Through::into_owned);
        match site.owner {
            Owner::Root(root) => {
                steps.push(PathStep::Export { name: roots[root.0].old.name.clone(), through });
                steps.reverse();
                return steps;
            }
            Owner::Headers => {
                steps.push(PathStep::Headers);
                steps.reverse();
                return steps;
            }
            Owner::Pair(parent) if steps.len() == PATH_LENGTH => {
                steps.push(PathStep::Omitted);
                site = context.queue[parent].start;
            }
            Owner::Pair(parent) => {
                steps.push(PathStep::Type { name: old_name(context, parent), through });
                site = context.queue[parent].parent;
            }
        }
    }
}

fn old_name(context: &Context, pair: PairId) -> String {
    context.old.definition(context.queue[pair].old).name.clone()
}
