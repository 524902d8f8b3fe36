//! What passing a named type by value adds to its differences, and what it takes away.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::context::{Context, TypeSide};
use super::queue::{Misplacement, TypePair};
use crate::finding::change::{Difference, DifferenceKind, Impact};
use crate::model::{CallFlags, Type, TypeId, Uses};
use crate::target::calling::{self, Passing, Usage};

/// What to say about how the type travels. If its layout is broken, a summary is enough.
pub fn difference(context: &Context, pair: &TypePair, is_broken: bool) -> Option<DifferenceKind> {
    if is_broken {
        return changed_summary(context, pair);
    }
    let Misplacement { moved, is_of_later_argument } = pair.misplacement.clone()?;
    let in_call = DifferenceKind::MovesInCall { moved, is_of_later_argument };
    Some(changed_summary(context, pair).unwrap_or(in_call))
}

fn changed_summary(context: &Context, pair: &TypePair) -> Option<DifferenceKind> {
    if pair.is_argument
        && let Some((old, new)) = different_ways(context, pair, Usage::Argument)
    {
        return Some(DifferenceKind::PassedDifferently { old, new });
    }
    if pair.is_returned
        && let Some((old, new)) = different_ways(context, pair, Usage::ReturnValue)
    {
        return Some(DifferenceKind::ReturnedDifferently { old, new });
    }
    None
}

/// The old and the new way in which the type travels, if both are known and they differ.
fn different_ways(context: &Context, pair: &TypePair, usage: Usage) -> Option<(Passing, Passing)> {
    let old = calling::summarize(&context.old.layout, &Type::Named(pair.old), usage)?;
    let new = calling::summarize(&context.new.layout, &Type::Named(pair.new), usage)?;
    // A constructor that is not known to be defaulted makes a class look non-trivial.
    let (by_address, other) = match old {
        Passing::Address => (&context.old, &context.new),
        _ => (&context.new, &context.old),
    };
    let is_unknown = (old == Passing::Address || new == Passing::Address)
        && by_address.lacks_dwarf_5_attributes()
        && !other.lacks_dwarf_5_attributes();
    if old == new || is_unknown { None } else { Some((old, new)) }
}

/// The types of OLD of which program and library ever work on the same object. Of the others, each
/// has only its own copies, which calls fill.
#[derive(Default)]
pub struct SharedTypes(OnceCell<FxHashSet<TypeId>>);

impl SharedTypes {
    /// The size and alignment of a type that is only copied matter no more than where they put it.
    pub fn lower_impacts(&self, context: &Context, pair: &TypePair, found: &mut [Difference]) {
        let is_in_place = pair.is_held && pair.misplacement.is_none() && !pair.is_unplaced;
        let is_record = context.old.layout.types.record(&Type::Named(pair.old)).is_some();
        if !is_in_place
            || !is_record
            || !found.iter().any(is_of_size_or_alignment)
            || self.0.get_or_init(|| shared_types(&context.old)).contains(&pair.old)
        {
            return;
        }
        let stays_in_padding = stays_in_argument_padding(context, pair);
        for difference in found {
            if is_of_size_or_alignment(difference) {
                difference.impact = difference.impact.min(Impact::Source);
            } else if stays_in_padding && difference.impact == Impact::Growth {
                difference.impact = Impact::Padding;
            }
        }
    }
}

fn is_of_size_or_alignment(difference: &Difference) -> bool {
    matches!(difference.kind, DifferenceKind::Size { .. } | DifferenceKind::Alignment { .. })
}

fn shared_types(side: &TypeSide) -> FxHashSet<TypeId> {
    let Uses { arguments, results, mut in_memory } = Uses::of(side.abi);
    for (ids, usage) in [(arguments, Usage::Argument), (results, Usage::ReturnValue)] {
        for id in ids {
            let placement =
                calling::place_alone(&side.layout, &Type::Named(id), usage, CallFlags::default());
            if !placement.is_ok_and(|placement| !placement.by_address) {
                in_memory.insert(id);
            }
        }
    }
    side.abi.with_parts(in_memory)
}

/// i386 aligns a `double` to 4 bytes, so a struct may end where other machines pad it. As the last
/// argument it is followed by padding all the same, which keeps the stack aligned.
fn stays_in_argument_padding(context: &Context, pair: &TypePair) -> bool {
    let old = Type::Named(pair.old);
    let layout = &context.old.layout;
    let has_wide_scalar =
        layout.leaves(&old, 0).is_some_and(|leaves| leaves.iter().any(|leaf| leaf.bits == 64));
    let padded_size = layout.size(&old).and_then(|size| size.checked_next_multiple_of(8));
    pair.is_argument
        && layout.target.scalar_alignment(8) < 8
        && has_wide_scalar
        && context.new.layout.size(&Type::Named(pair.new)) <= padded_size
}
