//! Which exports reach a pair of types.

use std::rc::Rc;

use super::Source;

/// A long chain of changed types, each with exports of its own, makes the lists grow as the square
/// of its length. This is about a second's work.
const STEPS: usize = 10_000_000;

pub struct Reach {
    /// By pair: what mentions it, and the pairs that it mentions.
    mentions: Vec<Vec<Source>>,
    mentioned: Vec<Vec<usize>>,
    known: Vec<Option<Rc<[usize]>>>,
    steps_left: usize,
}

impl Reach {
    pub fn new(pairs: usize, mut edges: Vec<(usize, Source)>) -> Self {
        edges.sort_unstable();
        edges.dedup();
        let mut reach = Self {
            mentions: vec![Vec::new(); pairs],
            mentioned: vec![Vec::new(); pairs],
            known: vec![None; pairs],
            steps_left: STEPS,
        };
        for (pair, source) in edges {
            reach.mentions[pair].push(source);
            if let Source::Pair(parent) = source {
                reach.mentioned[parent].push(pair);
            }
        }
        reach
    }

    /// The roots that lead to a pair, in order. Types that lead to each other share one list, so
    /// that a large cycle costs one walk. `None` once too much has been walked.
    pub fn roots(&mut self, pair: usize) -> Option<Rc<[usize]>> {
        if self.known[pair].is_some() || self.steps_left == 0 {
            return self.known[pair].clone();
        }
        let mut ancestors = rustc_hash::FxHashSet::from_iter([pair]);
        let (mut pending, mut roots) = (vec![pair], Vec::new());
        while let Some(current) = pending.pop() {
            self.steps_left = self.steps_left.saturating_sub(self.mentions[current].len());
            for &source in &self.mentions[current] {
                match source {
                    Source::Root(root) => roots.push(root),
                    Source::Pair(parent) => {
                        pending.extend(ancestors.insert(parent).then_some(parent))
                    }
                }
            }
        }
        roots.sort_unstable();
        roots.dedup();
        let roots: Rc<[usize]> = roots.into();
        pending.push(pair);
        while let Some(current) = pending.pop() {
            if ancestors.remove(&current) {
                self.known[current] = Some(roots.clone());
                pending.extend(&self.mentioned[current]);
            }
        }
        Some(roots)
    }
}
