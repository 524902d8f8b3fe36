//! The types behind the exports that both sides have. Pairs of named types are compared once
//! each, from a queue, and only their own differences are recorded; the symbols that reach a
//! change are found afterwards. Types pair by where they are reached, never by name.

mod enumeration;
mod fields;
mod passing;
mod reach;
mod record;
mod report;
mod signature;
mod value;
mod vtable;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::Matching;
use super::{Finding, Shape, Sides};
use crate::model::{Body, Library, Symbol, Type, TypeId};
use crate::target::layout::Layout;
use value::Place;

/// How much a difference matters, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    Respelled,
    Extended,
    Source,
    Unverified,
    Padding,
    /// Harmless if only the library allocates the type.
    Growth,
    Break,
}

#[derive(Debug, Clone)]
struct Change {
    harm: Harm,
    text: String,
}

/// What is being compared: an export, by its index among the roots, or a pair of named types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Root(usize),
    Pair(usize),
}

struct Pair<'a> {
    old: TypeId,
    new: TypeId,
    /// Where it was first reached from, and through which member or parameter.
    parent: (Source, &'a str),
    /// The root at the start of that way.
    start: (Source, &'a str),
    /// Programs hold it by value somewhere.
    is_held: bool,
    is_argument: bool,
    is_returned: bool,
    changes: Vec<Change>,
    vtable_changes: Vec<Change>,
    shapes: Option<Box<[Shape; 2]>>,
}

struct Comparer<'a> {
    old: Layout<'a>,
    new: Layout<'a>,
    /// The plain names of all types in OLD and in NEW.
    names: [OnceCell<FxHashSet<&'a str>>; 2],
    /// A calling convention that only one side states may be unchanged.
    hides_conventions: (bool, bool),
    pairs: Vec<Pair<'a>>,
    known: FxHashMap<(TypeId, TypeId), usize>,
    /// Types of NEW whose layout is known, and was passed over because programs cannot see it.
    private: FxHashSet<TypeId>,
    /// From a pair to something that mentions it.
    edges: Vec<(usize, Source)>,
    current: (Source, &'a str),
}

type Root<'a> = (&'a Symbol, &'a Symbol);

/// Returns the names of the private types, whose insides were not compared.
pub fn compare<'a>(
    sides: &Sides<'a>,
    matching: &Matching<'a>,
    findings: &mut Vec<Finding>,
) -> BTreeSet<&'a str> {
    let mut private = compare_roots(sides, sides.new, matching.counterparts().collect(), findings);
    let mut moved: Vec<_> = matching.moved.iter().collect();
    moved.sort_by_key(|moved| moved.provider.abi.label());
    for group in moved.chunk_by(|a, b| std::ptr::eq(a.provider, b.provider)) {
        let roots = group.iter().map(|moved| (moved.old, moved.new)).collect();
        private.extend(compare_roots(sides, group[0].provider, roots, findings));
    }
    private
}

fn compare_roots<'a>(
    sides: &Sides<'a>,
    new: &'a Library,
    mut roots: Vec<Root<'a>>,
    findings: &mut Vec<Finding>,
) -> BTreeSet<&'a str> {
    // A change of kind is the symbol table's finding.
    roots.retain(|(old, new)| {
        old.ty.is_some() && new.ty.is_some() && is_function(old) == is_function(new)
    });
    let mut comparer = Comparer {
        old: Layout::new(&sides.old.abi.types, sides.old.abi.target.as_ref()),
        new: Layout::new(&new.abi.types, new.abi.target.as_ref()),
        names: Default::default(),
        hides_conventions: (sides.old.evidence.hides_conventions, new.evidence.hides_conventions),
        pairs: Vec::new(),
        known: FxHashMap::default(),
        private: FxHashSet::default(),
        edges: Vec::new(),
        current: (Source::Root(0), ""),
    };
    // First in, first out: the way by which a pair was first reached is a shortest one. Exports
    // that count go first, so that the way starts at one of them if it can.
    let mut of_roots = vec![Vec::new(); roots.len()];
    let (counting, excused): (Vec<usize>, Vec<usize>) =
        (0..roots.len()).partition(|&at| sides.excuse(roots[at].0).is_none());
    let mut next = 0;
    for group in [counting, excused] {
        group.into_iter().for_each(|at| of_roots[at] = comparer.root(at, roots[at]));
        while next < comparer.pairs.len() {
            comparer.pair(next);
            next += 1;
        }
    }
    let private = comparer.private.iter().map(|&id| new.abi.types[id].bare_name()).collect();
    report::findings(sides, comparer, &roots, of_roots, findings);
    private
}

fn is_function(symbol: &Symbol) -> bool {
    matches!(symbol.ty, Some(Type::Function(_)))
}

impl Change {
    fn new(harm: Harm, text: impl Into<String>) -> Self {
        Self { harm, text: text.into() }
    }
}

fn worst(changes: &[Change]) -> Option<Harm> {
    changes.iter().map(|change| change.harm).max()
}

impl<'a> Comparer<'a> {
    fn root(&mut self, index: usize, (old, new): Root<'a>) -> Vec<Change> {
        self.current = (Source::Root(index), "");
        match (&old.ty, &new.ty) {
            (Some(Type::Function(old)), Some(Type::Function(new))) => {
                self.signature(old, new, signature::Caller::Program)
            }
            // The symbol's size says how long an array is.
            (Some(Type::Array(old)), Some(Type::Array(new))) if old.length != new.length => self
                .describe("element type", &old.element, &new.element, Place::Memory)
                .into_iter()
                .collect(),
            (Some(old), Some(new)) => {
                self.describe("type", old, new, Place::Memory).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn enqueue(&mut self, old: TypeId, new: TypeId, place: Place) {
        let index = *self.known.entry((old, new)).or_insert_with(|| {
            let start = match self.current.0 {
                Source::Pair(parent) => self.pairs[parent].start,
                Source::Root(_) => self.current,
            };
            self.pairs.push(Pair {
                old,
                new,
                parent: self.current,
                start,
                is_held: false,
                is_argument: false,
                is_returned: false,
                changes: Vec::new(),
                vtable_changes: Vec::new(),
                shapes: None,
            });
            self.pairs.len() - 1
        });
        let pair = &mut self.pairs[index];
        pair.is_held |= place != Place::Pointee;
        pair.is_argument |= matches!(place, Place::Argument(_));
        pair.is_returned |= place == Place::Returned;
        self.edges.push((index, self.current.0));
    }

    fn pair(&mut self, index: usize) {
        self.current = (Source::Pair(index), "");
        let (old, new) =
            (&self.old.types[self.pairs[index].old], &self.new.types[self.pairs[index].new]);
        let (mut changes, shapes) = match (&old.body, &new.body) {
            (Body::Record(was), Body::Record(is)) => {
                self.pairs[index].vtable_changes = self.vtable(was, is);
                self.record(self.pairs[index].old, self.pairs[index].new, was, is)
            }
            (Body::Enum(was), Body::Enum(is)) => enumeration::compare(was, is),
            (Body::Opaque { holds: was }, Body::Opaque { holds: is }) => {
                self.held_types(was, is);
                (Vec::new(), None)
            }
            (_, Body::Opaque { .. }) if old.is_standard() => (Vec::new(), None),
            (_, Body::Opaque { .. }) => {
                (vec![Change::new(Harm::Unverified, "NEW has no definition of it")], None)
            }
            _ => (Vec::new(), None),
        };
        if new.private && !matches!(old.body, Body::Opaque { .. }) {
            changes.push(Change::new(Harm::Source, "its definition is no longer public"));
        }
        if old.name != new.name && !matches!(old.body, Body::Opaque { .. }) {
            changes.insert(0, Change::new(Harm::Respelled, format!("is now {}", new.name)));
        }
        (self.pairs[index].changes, self.pairs[index].shapes) = (changes, shapes);
    }

    fn held_types(&mut self, old: &[TypeId], new: &[TypeId]) {
        let by_name: FxHashMap<&str, &TypeId> =
            new.iter().rev().map(|is| (&*self.new.types[*is].name, is)).collect();
        for (position, &was) in old.iter().enumerate() {
            let same_name = by_name.get(&*self.old.types[was].name).copied();
            if let Some(&is) = same_name.or(new.get(position).filter(|_| old.len() == new.len())) {
                self.current.1 = "element";
                self.enqueue(was, is, Place::Pointee);
            }
        }
    }
}
