//! The types behind the exports that both sides have. Pairs of named types are compared once
//! each, from a queue, and only their own differences are recorded; the symbols that reach a
//! change are found afterwards. Types pair by where they are reached, and by name only where the
//! headers define them or nothing is in their place.

mod by_name;
mod causes;
mod context;
mod declared;
mod definition;
mod enumeration;
mod findings;
mod passing;
mod queue;
mod reach;
mod record;
mod value;
mod vtable;

use std::collections::BTreeSet;
use std::ptr;

use rustc_hash::FxHashSet;

use super::matching::{Matching, SymbolPair};
use super::sides::Sides;
use crate::finding::Finding;
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedPart};
use crate::model::{Caller, Symbol, Type, TypeId};
use context::{Context, TypeSide};
use findings::Results;
use queue::{Position, RootId, Site};

/// What the walk met, beside its findings.
#[derive(Default)]
pub struct Walk {
    /// The types of OLD that were compared with one of NEW.
    pub paired: FxHashSet<TypeId>,
    /// The names of those that count, and that NEW has neither in their place nor by their name.
    pub missing: BTreeSet<String>,
}

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) -> Walk {
    let mut walk = Walk::default();
    let new = TypeSide::new(sides.new, sides.new_evidence);
    compare_roots(sides, new, matching.counterparts().collect(), findings, &mut walk);

    // An export that moved has the types of the library that provides it now.
    let mut moved: Vec<_> = matching.moved.iter().collect();
    moved.sort_by_key(|moved| moved.provider.abi.label());
    for group in moved.chunk_by(|a, b| ptr::eq(a.provider, b.provider)) {
        let provider = TypeSide::new(&group[0].provider.abi, &group[0].provider.evidence);
        let roots = group.iter().map(|moved| moved.symbols).collect();
        compare_roots(sides, provider, roots, findings, &mut walk);
    }
    walk
}

/// The roots are the exports from which the walk over the types starts.
fn compare_roots<'a>(
    sides: &Sides<'a>,
    new: TypeSide<'a>,
    mut roots: Vec<SymbolPair<'a>>,
    findings: &mut Vec<Finding>,
    walk: &mut Walk,
) {
    // A change of kind is the symbol table's finding.
    roots.retain(|SymbolPair { old, new }| {
        old.ty.is_some() && new.ty.is_some() && is_function(old) == is_function(new)
    });
    let mut context = Context::new(TypeSide::new(sides.old, sides.old_evidence), new);
    let mut results = Results {
        of_roots: vec![Vec::new(); roots.len()],
        of_pairs: Vec::new(),
        of_callbacks: Vec::new(),
    };

    // First in, first out: the way by which a pair was first reached is a shortest one. Exports
    // that count go first and then the headers, so that the way starts at one of those if it can.
    let (counting, others): (Vec<usize>, Vec<usize>) = (0..roots.len()).partition(|&index| {
        sides.exemption(roots[index].old).is_none() && roots[index].old.internal.is_none()
    });
    walk_from(&mut context, &roots, &counting, &mut results);
    let is_new_itself = ptr::eq(context.new.abi, sides.new);
    if is_new_itself {
        results.of_callbacks = declared::start(&mut context, sides, &roots);
        walk_from(&mut context, &roots, &[], &mut results);
    }
    walk_from(&mut context, &roots, &others, &mut results);
    walk.missing.extend(by_name::start(&mut context, is_new_itself));
    walk_from(&mut context, &roots, &[], &mut results);

    let explanations = findings::report(sides, &context, &roots, results, findings);
    explanations.link_size_changes(&roots, findings);
    walk.paired.extend(context.queue.pairs().iter().map(|pair| pair.old));
}

/// Compares the roots with these indexes, and then all that is queued.
fn walk_from<'a>(
    context: &mut Context<'a>,
    roots: &[SymbolPair<'a>],
    indexes: &[usize],
    results: &mut Results,
) {
    for &index in indexes {
        results.of_roots[index] = compare_root(context, RootId(index), roots[index]);
    }
    while let Some(pair) = context.queue.pop() {
        results.of_pairs.push(definition::compare(context, pair));
    }
}

fn compare_root<'a>(
    context: &mut Context<'a>,
    id: RootId,
    root: SymbolPair<'a>,
) -> Vec<Difference> {
    let (Some(old), Some(new)) = (&root.old.ty, &root.new.ty) else { return Vec::new() };
    let site = Site::of_root(id);
    let has_same_size = context.old.layout.size(old) == context.new.layout.size(new);
    let difference = match (old, new) {
        (Type::Function(old), Type::Function(new)) => {
            let mut found = value::compare_functions(context, site, old, new, Caller::Program);
            found.extend(lost_noreturn(context, root));
            return found;
        }
        // The symbol's size says how long an array is.
        (Type::Array(old), Type::Array(new)) if old.length != new.length && !has_same_size => {
            let mismatch =
                value::relate(context, site, &old.element, &new.element, Position::Memory);
            mismatch
                .map(|found| found.of_part(context, TypedPart::Element, &old.element, &new.element))
        }
        _ => {
            let mismatch = value::relate(context, site, old, new, Position::Memory);
            mismatch.map(|found| found.of_part(context, TypedPart::Variable, old, new))
        }
    };
    difference.into_iter().chain(variable_alignment(context, root)).collect()
}

/// A caller has no code after the call of a function that never returns. But debug info only tells
/// whether the definition saw such a declaration, and not whether it returns.
fn lost_noreturn(context: &Context, root: SymbolPair) -> Option<Difference> {
    // Compiled headers give a function's type without this attribute.
    let may_return = root.new.noreturn.map_or(context.new.abi.api.is_none(), |noreturn| !noreturn);
    if root.old.noreturn != Some(true) || !may_return || context.new.lacks_dwarf_5_attributes() {
        return None;
    }
    Some(Difference::new(Impact::Noreturn, DifferenceKind::NoLongerNoreturn))
}

/// A program's copy of a variable is aligned as the one that it was linked against.
fn variable_alignment(context: &Context, root: SymbolPair) -> Option<Difference> {
    // What follows from its type is that type's finding.
    if root.old.align == root.new.align {
        return None;
    }
    let old =
        root.old.align.unwrap_or(context.old.layout.variable_alignment(root.old.ty.as_ref()?));
    let new =
        root.new.align.unwrap_or(context.new.layout.variable_alignment(root.new.ty.as_ref()?));
    if old == new || context.is_alignment_unknown(old, new) {
        return None;
    }
    let impact = if new > old { Impact::Break } else { Impact::Source };
    Some(Difference::new(impact, DifferenceKind::Alignment { old, new }))
}

fn is_function(symbol: &Symbol) -> bool {
    matches!(symbol.ty, Some(Type::Function(_)))
}
