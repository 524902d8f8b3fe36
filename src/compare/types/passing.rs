//! What passing a named type by value adds to its differences, and what it takes away.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::context::{Context, TypeSide};
use super::queue::{Misplacement, TypePair};
use crate::finding::change::{Difference, DifferenceKind, Impact, worst_impact};
use crate::model::{Type, TypeId, Uses};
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

/// How programs and the library exchange the types of OLD. It is worked out only if needed.
#[derive(Default)]
pub struct Exchange(OnceCell<ExchangedTypes>);

/// Each set includes the types of their members.
struct ExchangedTypes {
    /// Both sides may work on one object. Of other types, each has only its own copies.
    shared: FxHashSet<TypeId>,
    sent_by_programs: FxHashSet<TypeId>,
}

impl Exchange {
    /// The size and alignment of a type that calls only copy matter no more than where they put it.
    pub fn lower_impacts(&self, context: &Context, pair: &TypePair, found: &mut [Difference]) {
        let is_in_place = pair.is_held && pair.misplacement.is_none() && !pair.is_unplaced;
        let is_record = context.old.layout.types.record(&Type::Named(pair.old)).is_some();
        if !is_in_place || !is_record || worst_impact(found) <= Some(Impact::Source) {
            return;
        }
        let types = self.0.get_or_init(|| ExchangedTypes::of(&context.old));
        if types.shared.contains(&pair.old) {
            return;
        }
        // Without a reason, another size may hide an alignment that the debug info leaves out.
        let is_size_explained = found.iter().any(|difference| {
            matches!(
                difference.kind,
                DifferenceKind::Alignment { .. } | DifferenceKind::MemberAdded { .. }
            )
        });
        let of_new_member = if !types.sent_by_programs.contains(&pair.old) {
            Impact::Extended
        } else if stays_in_argument_padding(context, pair) {
            Impact::Padding
        } else {
            Impact::Growth
        };
        for difference in found {
            let at_most = match difference.kind {
                DifferenceKind::Alignment { .. } => Impact::Source,
                DifferenceKind::Size { .. } if is_size_explained => Impact::Source,
                DifferenceKind::MemberAdded { .. } => of_new_member,
                _ => continue,
            };
            difference.impact = difference.impact.min(at_most);
        }
    }
}

impl ExchangedTypes {
    fn of(side: &TypeSide) -> Self {
        let Uses { calls, sent_by_programs, mut in_memory } = Uses::of(side.abi);
        for signature in calls {
            let call = calling::place(&side.layout, signature, signature.flags);
            for (number, value) in signature.values().enumerate() {
                // The callee makes such a result in the caller's memory, and the caller destroys
                // the copy of such a class.
                let is_shared = match &call {
                    Ok(call) if number == 0 => call.result.by_address,
                    Ok(_) => calling::is_non_trivial(side.layout.types, value),
                    Err(_) => true,
                };
                if is_shared && let Type::Named(id) = value {
                    in_memory.insert(*id);
                }
            }
        }
        Self {
            shared: side.abi.with_parts(in_memory),
            sent_by_programs: side.abi.with_parts(sent_by_programs),
        }
    }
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
