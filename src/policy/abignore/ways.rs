//! The ways from exports to types in one library. libabigail reports a change if any way to it
//! passes nothing that is suppressed.

use std::collections::VecDeque;
use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::section::{ChangeKind, Section};
use super::spelling::TypeUse;
use super::symbols::SymbolSections;
use super::types::{Matches, TypeSections};
use crate::finding::SymbolName;
use crate::model::{Abi, Body, PointerKind, Type, TypeId, Written};
use crate::names::special::is_table_or_thunk;

/// What the sections make of each type of one library.
pub struct Ways<'a> {
    /// By name, the types that only suppressed ways lead to, each with a section on one of them.
    pub hidden: FxHashMap<&'a str, &'a Section>,
    /// The types and exports that are at, below or above a change that `[allow_type]` names.
    pub allowed: FxHashSet<&'a str>,
}

/// One mention of a named type.
struct Edge<'a> {
    from: Start<'a>,
    to: TypeId,
    matches: Matches<'a>,
}

#[derive(Clone, Copy)]
enum Start<'a> {
    Export(&'a str),
    /// The headers or the settings, for a type that no export leads to.
    Nowhere,
    Type(TypeId),
}

struct Graph<'g, 'a> {
    abi: &'a Abi,
    sections: &'g TypeSections<'a>,
    edges: Vec<Edge<'a>>,
}

impl<'a> Ways<'a> {
    /// `other` is the other side, and `changed` has the names of the types with a finding.
    pub fn of(
        abi: &'a Abi,
        other: &Abi,
        symbols: &SymbolSections<'a>,
        types: &TypeSections<'a>,
        changed: &FxHashSet<&str>,
    ) -> Self {
        let mut graph = Graph { abi, sections: types, edges: Vec::new() };
        graph.add_exports(other, symbols);
        graph.add_types();
        let mut outgoing = vec![Vec::new(); abi.types.len()];
        for edge in &graph.edges {
            if let Start::Type(from) = edge.from {
                outgoing[from.index()].push(edge);
            }
        }
        Self { hidden: graph.hidden(&outgoing), allowed: graph.allowed(&outgoing, changed) }
    }
}

impl<'a> Graph<'_, 'a> {
    fn add_exports(&mut self, other: &Abi, symbols: &SymbolSections<'a>) {
        for symbol in self.abi.interface() {
            let Some(ty) = &symbol.ty else { continue };
            let namesakes = other.versions_of(&symbol.name);
            let first = self.edges.len();
            let suppressing = symbols.covering(&SymbolName::of(symbol), ChangeKind::Subtype);
            let above = Matches { suppressing, is_allowed: false };
            self.add(Start::Export(&symbol.name), TypeUse::new(ty, &symbol.written), None, above);
            // It only served to see which sections match anything.
            if namesakes.is_empty() {
                self.edges.truncate(first);
            }
            // The size of a variable is its own, and programs have a copy of that size.
            let is_variable = symbol.is_data() && !is_table_or_thunk(&symbol.name);
            if is_variable && namesakes.iter().any(|namesake| namesake.size != symbol.size) {
                for edge in &mut self.edges[first..] {
                    edge.matches.suppressing = suppressing;
                }
            }
        }
    }

    fn add_types(&mut self) {
        let (abi, plain) = (self.abi, &Written::default());
        let mut is_reached = vec![false; abi.types.len()];
        for id in abi.types.reachable(abi.interface().filter_map(|symbol| symbol.ty.as_ref())) {
            is_reached[id.index()] = true;
        }
        for id in abi.types.declared().chain(abi.types.roots()).filter(|id| !is_reached[id.index()])
        {
            self.add(
                Start::Nowhere,
                TypeUse::new(&Type::Named(id), plain),
                None,
                Matches::default(),
            );
        }
        for id in abi.reached_types() {
            let (from, definition) = (Start::Type(id), &abi.types[id]);
            let mut unwritten =
                Vec::from_iter(definition.holds().iter().map(|&id| Type::Named(id)));
            if let Body::Record(record) = definition.public_body() {
                for member in &record.members {
                    self.add(from, TypeUse::of_member(member), None, Matches::default());
                }
                unwritten.extend(record.bases.iter().map(|base| base.ty.clone()));
                unwritten.extend(record.virtuals.iter().filter_map(|method| method.ty.clone()));
            }
            for ty in &unwritten {
                self.add(from, TypeUse::new(ty, plain), None, Matches::default());
            }
        }
    }

    /// `above` is what has matched on the way from `from`.
    fn add(
        &mut self,
        from: Start<'a>,
        used: TypeUse,
        through: Option<PointerKind>,
        above: Matches<'a>,
    ) {
        let matches = above.or(self.sections.matching(self.abi, used, through));
        match used.ty {
            Type::Void | Type::Unknown | Type::Scalar(_) => {}
            Type::Named(to) => self.edges.push(Edge { from, to: *to, matches }),
            Type::Pointer(pointer) => {
                self.add(
                    from,
                    TypeUse::new(&pointer.to, &pointer.written),
                    Some(pointer.kind),
                    matches,
                );
            }
            Type::Array(array) => {
                self.add(from, TypeUse::new(&array.element, &array.written), None, matches)
            }
            Type::Function(signature) => {
                self.add(
                    from,
                    TypeUse::new(&signature.returns, &signature.written_result),
                    None,
                    matches,
                );
                for parameter in &signature.parameters {
                    self.add(from, TypeUse::new(&parameter.ty, &parameter.written), None, matches);
                }
            }
            Type::MemberPointer(parts) => {
                for part in [&parts.0, &parts.1] {
                    self.add(from, TypeUse::new(part, &Written::default()), None, matches);
                }
            }
        }
    }

    fn hidden(&self, outgoing: &[Vec<&Edge<'a>>]) -> FxHashMap<&'a str, &'a Section> {
        // What `[allow_type]` names counts wherever it is.
        let starts = self
            .edges
            .iter()
            .filter(|edge| !matches!(edge.from, Start::Type(_)) || edge.matches.is_allowed);
        let mut pending = Vec::from_iter(starts);
        let mut is_open = vec![false; outgoing.len()];
        let mut suppressed = Vec::new();
        while let Some(edge) = pending.pop() {
            if let Some(section) = edge.matches.suppressing {
                suppressed.push((edge.to, section));
            } else if !mem::replace(&mut is_open[edge.to.index()], true) {
                pending.extend(&outgoing[edge.to.index()]);
            }
        }

        // First in, first out, so that a type gets the section that is nearest to it.
        let mut suppressed = VecDeque::from(suppressed);
        let mut is_seen = is_open.clone();
        let mut hidden = FxHashMap::default();
        while let Some((id, section)) = suppressed.pop_front() {
            if !mem::replace(&mut is_seen[id.index()], true) {
                hidden.insert(self.name(id), section);
                suppressed.extend(outgoing[id.index()].iter().map(|edge| (edge.to, section)));
            }
        }
        for id in self.abi.types.ids().filter(|id| is_open[id.index()]) {
            hidden.remove(self.name(id));
        }
        hidden
    }

    fn allowed(
        &self,
        outgoing: &[Vec<&Edge<'a>>],
        changed: &FxHashSet<&str>,
    ) -> FxHashSet<&'a str> {
        let mut allowed = FxHashSet::default();
        let mut pending = Vec::from_iter(self.edges.iter().filter(|edge| edge.matches.is_allowed));
        let named = pending.clone();
        while let Some(edge) = pending.pop() {
            if allowed.insert(self.name(edge.to)) {
                pending.extend(&outgoing[edge.to.index()]);
            }
        }

        let mut incoming = vec![Vec::new(); outgoing.len()];
        for edge in &self.edges {
            incoming[edge.to.index()].push(edge);
        }
        let into_changes = self.edges.iter().filter(|edge| changed.contains(self.name(edge.to)));
        let above_changes = self.starts_above(into_changes.collect(), &incoming);
        let mut leading_to_changes = named;
        leading_to_changes.retain(|edge| {
            changed.contains(self.name(edge.to)) || above_changes.contains(self.name(edge.to))
        });
        allowed.extend(self.starts_above(leading_to_changes, &incoming));
        allowed
    }

    /// The names of the types and exports from which these edges are reached.
    fn starts_above<'e>(
        &self,
        mut edges: Vec<&'e Edge<'a>>,
        incoming: &[Vec<&'e Edge<'a>>],
    ) -> FxHashSet<&'a str> {
        let mut names = FxHashSet::default();
        while let Some(edge) = edges.pop() {
            match edge.from {
                Start::Type(id) if names.insert(self.name(id)) => {
                    edges.extend(&incoming[id.index()])
                }
                Start::Export(name) => _ = names.insert(name),
                Start::Type(_) | Start::Nowhere => {}
            }
        }
        names
    }

    fn name(&self, id: TypeId) -> &'a str {
        &self.abi.types[id].name
    }
}
