//! The pairs of named types that the walk has met, and what mentions each.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::finding::Through;
use crate::model::{Caller, Type, TypeId};
use crate::target::calling::Move;

/// An export, by its index among the roots of the walk.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RootId(pub usize);

/// A pair of named types, by the order in which it was met.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PairId(pub usize);

/// What has a type among its parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Root(RootId),
    /// The compiled headers, which define the type.
    Headers,
    Pair(PairId),
}

/// Where a type is mentioned: in what, and in which part of that.
#[derive(Debug, Clone, Copy)]
pub struct Site<'a> {
    pub owner: Owner,
    pub through: Option<Through<&'a str>>,
}

/// Where a value of a type is, which decides what about the type matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// A variable or a member.
    Memory,
    Pointee,
    Argument(Caller),
    ReturnValue,
}

/// A named type of OLD, and the one that NEW has in its place.
pub struct TypePair<'a> {
    pub old: TypeId,
    pub new: TypeId,
    /// Where it was first met.
    pub parent: Site<'a>,
    /// Where that way leaves its root.
    pub start: Site<'a>,
    /// Programs hold it by value somewhere.
    pub is_held: bool,
    pub is_argument: bool,
    pub is_returned: bool,
    /// The first that it causes in a call.
    pub misplacement: Option<Misplacement>,
    /// It is in a call whose values could not all be followed to their places.
    pub is_unplaced: bool,
}

/// A value of a call that is not where the other side looks for it.
#[derive(Clone)]
pub struct Misplacement {
    /// `None` if the places are not known, so that it may have moved.
    pub moved: Option<Move>,
    /// The value is not the one that has the type.
    pub is_of_later_argument: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub pair: PairId,
    pub owner: Owner,
}

#[derive(Default)]
pub struct Queue<'a> {
    pairs: Vec<TypePair<'a>>,
    /// How many of `pairs` have been handed out.
    popped: usize,
    ids: FxHashMap<(TypeId, TypeId), PairId>,
    pub mentions: Vec<Mention>,
}

impl<'a> Queue<'a> {
    /// Notes a mention of two types, and queues them if they are met for the first time.
    pub fn push(&mut self, old: TypeId, new: TypeId, site: Site<'a>, position: Position) {
        let next_id = PairId(self.pairs.len());
        let id = *self.ids.entry((old, new)).or_insert(next_id);
        if id == next_id {
            let start = match site.owner {
                Owner::Root(_) | Owner::Headers => site,
                Owner::Pair(parent) => self[parent].start,
            };
            self.pairs.push(TypePair {
                old,
                new,
                parent: site,
                start,
                is_held: false,
                is_argument: false,
                is_returned: false,
                misplacement: None,
                is_unplaced: false,
            });
        }
        let pair = &mut self.pairs[id.0];
        pair.is_held |= position != Position::Pointee;
        pair.is_argument |= matches!(position, Position::Argument(_));
        pair.is_returned |= position == Position::ReturnValue;
        self.mentions.push(Mention { pair: id, owner: site.owner });
    }

    /// The pair of these two types, if they are one.
    pub fn find(&mut self, old: &Type, new: &Type) -> Option<&mut TypePair<'a>> {
        let (Type::Named(old), Type::Named(new)) = (old, new) else { return None };
        Some(&mut self.pairs[self.ids.get(&(*old, *new))?.0])
    }

    pub fn pairs(&self) -> &[TypePair<'a>] {
        &self.pairs
    }

    /// The next pair to compare, in the order of their ids.
    pub fn pop(&mut self) -> Option<PairId> {
        if self.popped == self.pairs.len() {
            return None;
        }
        self.popped += 1;
        Some(PairId(self.popped - 1))
    }
}

impl<'a> Index<PairId> for Queue<'a> {
    type Output = TypePair<'a>;

    fn index(&self, id: PairId) -> &TypePair<'a> {
        &self.pairs[id.0]
    }
}

impl<'a> Site<'a> {
    pub fn of_root(id: RootId) -> Self {
        Self { owner: Owner::Root(id), through: None }
    }

    pub fn in_pair(id: PairId, through: Through<&'a str>) -> Self {
        Self { owner: Owner::Pair(id), through: Some(through) }
    }

    /// The site of a parameter or a return value. In a type, the member that holds the function
    /// says more than they do, and stays.
    pub fn in_signature(self, through: Through<&'a str>) -> Self {
        match self.owner {
            Owner::Root(_) => Self { through: Some(through), ..self },
            Owner::Headers | Owner::Pair(_) => self,
        }
    }
}
