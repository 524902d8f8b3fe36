//! Whether the bits that a program has for one type still mean the same as another type.

mod extension;
mod named;
mod places;
mod primitive;
mod reordering;
mod signature;
mod wrapped;

use std::ptr;

pub use signature::{compare_functions, compare_methods};

use super::context::{Context, TypeSide};
use super::queue::{Position, Site};
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedPart, Unlike, worst_impact};
use crate::limits;
use crate::model::{Body, CallFlags, Caller, Pointer, Signature, Type, TypeId};
use crate::target::calling::{self, Unplaced, Usage};
use crate::target::layout::Leaf;

/// How two types differ in themselves, apart from the insides of the named types in them.
pub struct Mismatch {
    pub impact: Impact,
    /// The reason, where the two types do not show it.
    because: Option<Unlike>,
}

const BROKEN: Option<Mismatch> = Some(Mismatch::of(Impact::Break));
const UNVERIFIED: Option<Mismatch> = Some(Mismatch::of(Impact::Unverified));
const SOURCE_ONLY: Option<Mismatch> = Some(Mismatch::of(Impact::Source));
const EXTENDED: Option<Mismatch> = Some(Mismatch::of(Impact::Extended));
const RESPELLED: Option<Mismatch> = Some(Mismatch::of(Impact::Respelled));

impl Mismatch {
    const fn of(impact: Impact) -> Self {
        Self { impact, because: None }
    }

    /// As a difference in whatever has this part.
    pub fn of_part(self, context: &Context, part: TypedPart, old: &Type, new: &Type) -> Difference {
        let old = context.old.show(old);
        let new = context.new.show(new);
        Difference::new(
            self.impact,
            DifferenceKind::Retyped { part, old, new, because: self.because },
        )
    }
}

/// `None` if the two types are the same here. The named types within them are queued.
pub fn relate<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Type,
    new: &'a Type,
    position: Position,
) -> Option<Mismatch> {
    // Unwrapping may go round a circle, as for `struct a { struct a **p; }` against a pointer to
    // it. The whole use is given up then, since a circle may branch.
    context.is_too_deep |= context.depth > 2 * limits::TYPE_DEPTH;
    if context.is_too_deep {
        return BROKEN;
    }
    context.depth += 1;
    let mismatch = relate_by_kind(context, site, old, new, position);
    context.depth -= 1;
    if context.depth == 0 {
        context.is_too_deep = false;
    }
    mismatch
}

fn relate_by_kind<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Type,
    new: &'a Type,
    position: Position,
) -> Option<Mismatch> {
    if *old == Type::Unknown {
        return None;
    }
    if (matches!(old, Type::Named(_)) || matches!(new, Type::Named(_)))
        && let Some(mismatch) = wrapped::relate_wrapped(context, site, old, new, position)
    {
        return Some(mismatch);
    }
    match (old, new) {
        (Type::Void, Type::Void) => None,
        (_, Type::Unknown) => UNVERIFIED,
        (Type::Pointer(old), Type::Pointer(new)) => pointers(context, site, old, new, position),
        (Type::Function(old), Type::Function(new)) => {
            callbacks(context, site, old, new, Caller::Either)
        }
        (Type::MemberPointer(old), Type::MemberPointer(new)) => {
            let class = pointees(context, site, &old.0, &new.0);
            let member = pointees(context, site, &old.1, &new.1);
            worse(class, member)
        }
        // `[1]` is how a flexible array member was written before C99.
        (Type::Array(old), Type::Array(new))
            if old.vector == new.vector && old.length.unwrap_or(1) == new.length.unwrap_or(1) =>
        {
            let length = if old.length == new.length { None } else { RESPELLED };
            worse(length, relate(context, site, &old.element, &new.element, Position::Memory))
        }
        (Type::Array(_), Type::Array(_)) if have_other_rows(context, old, new) => BROKEN,
        (Type::Named(old), Type::Named(new)) if named::are_of_one_kind(context, *old, *new) => {
            named::relate(context, site, *old, *new, position)
        }
        _ if primitive::is_primitive(&context.old, old)
            && primitive::is_primitive(&context.new, new) =>
        {
            let mismatch = primitive::relate(context, old, new);
            old.for_each_named(false, &mut |id, _| note_erased(context, site, id, &mismatch));
            mismatch
        }
        _ => {
            let mismatch = regrouped(context, site, old, new, position);
            if let Type::Named(id) = old {
                for &held in context.old.definition(*id).holds() {
                    note_erased(context, site, held, &mismatch);
                }
            }
            mismatch
        }
    }
}

/// Unless the use is a break anyway, programs go on using the type as they know it.
fn note_erased<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    id: TypeId,
    of_use: &Option<Mismatch>,
) {
    let is_broken = of_use.as_ref().is_some_and(|mismatch| mismatch.impact == Impact::Break);
    if !is_broken
        && matches!(context.old.definition(id).public_body(), Body::Record(_) | Body::Enum(_))
    {
        context.erased.push((id, site));
    }
}

/// The second, if they are equally bad.
fn worse(first: Option<Mismatch>, second: Option<Mismatch>) -> Option<Mismatch> {
    std::cmp::max_by_key(first, second, |mismatch| mismatch.as_ref().map(|found| found.impact))
}

fn pointers<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Pointer,
    new: &'a Pointer,
    position: Position,
) -> Option<Mismatch> {
    let pointee = match (&old.to, &new.to, position) {
        // The function takes any object of the base class now.
        (Type::Named(old_id), Type::Named(new_id), Position::Argument(Caller::Program))
            if let Some(base) = base_named_like(&context.old, *old_id, &context.new, *new_id) =>
        {
            worse(RESPELLED, pointees(context, site, base, &new.to))
        }
        (Type::Function(old), Type::Function(new), Position::Argument(caller)) => {
            callbacks(context, site, old, new, caller.of_callback())
        }
        _ => pointees(context, site, &old.to, &new.to),
    };
    worse(qualifiers(old, new, position), pointee)
}

/// The part with which `derived` starts, if that has the name of a type of the other side.
fn base_named_like<'a>(
    side: &TypeSide<'a>,
    derived: TypeId,
    other_side: &TypeSide,
    other: TypeId,
) -> Option<&'a Type> {
    let name = other_side.definition(other).source_name();
    if side.definition(derived).source_name() == name {
        return None;
    }
    side.leading_part(derived, name)
}

fn qualifiers(old: &Pointer, new: &Pointer, position: Position) -> Option<Mismatch> {
    if old.to_const == new.to_const {
        return if old.kind == new.kind { None } else { SOURCE_ONLY };
    }
    // A program may pass a pointer to const only where that is taken, and must take one that it
    // gets.
    let stops_compiling = match position {
        Position::Argument(Caller::Program) => old.to_const,
        _ => new.to_const,
    };
    if stops_compiling { SOURCE_ONLY } else { RESPELLED }
}

fn pointees<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Type,
    new: &'a Type,
) -> Option<Mismatch> {
    match (old, new) {
        (Type::Void, Type::Void) => return None,
        (_, Type::Void) => {
            old.for_each_named(false, &mut |id, _| note_erased(context, site, id, &RESPELLED));
            return RESPELLED;
        }
        (Type::Void, _) => return RESPELLED,
        (Type::Named(old), Type::Named(new)) if named::are_of_one_kind(context, *old, *new) => {
            return named::relate(context, site, *old, *new, Position::Pointee);
        }
        (Type::Named(id), _) => {
            let definition = context.old.definition(*id);
            // Programs only hand a handle back, so what it points to is the library's business,
            // unless the type is still there and they get it from other functions.
            if definition.public_body().is_opaque() {
                let still_exists =
                    definition.is_standard() || context.new.has_type_named_like(definition);
                return if still_exists { BROKEN } else { RESPELLED };
            }
        }
        _ => {}
    }
    // A pointer to an array also points to its first element.
    let (old_first, new_first) = match (element_of(old), element_of(new)) {
        (Some(element), None) => (element, new),
        (None, Some(element)) => (old, element),
        _ => return relate(context, site, old, new, Position::Pointee),
    };
    if context.old.layout.size(old_first) == context.new.layout.size(new_first) {
        worse(SOURCE_ONLY, relate(context, site, old_first, new_first, Position::Pointee))
    } else {
        relate(context, site, old, new, Position::Pointee)
    }
}

fn element_of(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Array(array) if !array.vector => Some(&array.element),
        _ => None,
    }
}

/// Rows may be split or joined, as `[6]` is in `[2][3]`. In `[3][2]` an index means another
/// element.
fn have_other_rows(context: &Context, old: &Type, new: &Type) -> bool {
    let old = row_sizes(&context.old, old);
    let new = row_sizes(&context.new, new);
    !old.iter().all(|size| new.contains(size)) && !new.iter().all(|size| old.contains(size))
}

/// In bytes, for each dimension of an array but the outermost.
fn row_sizes(side: &TypeSide, array: &Type) -> Vec<Option<u64>> {
    let mut sizes = Vec::new();
    let mut next = element_of(array);
    while let Some(row) = next.filter(|ty| element_of(ty).is_some()) {
        sizes.push(side.layout.size(row));
        next = element_of(row);
    }
    sizes
}

fn callbacks<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Signature,
    new: &'a Signature,
    caller: Caller,
) -> Option<Mismatch> {
    worst_impact(&compare_functions(context, site, old, new, caller)).map(Mismatch::of)
}

/// Types of different build, such as a number and a struct that wraps it, agree if they are made
/// of the same scalars and travel the same way.
fn regrouped<'a>(
    context: &mut Context<'a>,
    site: Site<'a>,
    old: &'a Type,
    new: &'a Type,
    position: Position,
) -> Option<Mismatch> {
    let Some(old_leaves) = context.old.layout.leaves(old, 0) else { return BROKEN };
    let Some(new_leaves) = context.new.layout.leaves(new, 0) else { return BROKEN };
    // Two types that are their own only scalars would be related again and again.
    if (is_own_leaf(old, &old_leaves) && is_own_leaf(new, &new_leaves))
        || context.old.layout.size(old) != context.new.layout.size(new)
        || old_leaves.len() != new_leaves.len()
    {
        return BROKEN;
    }
    if let Some(because) = travel_differently(context, old, new, position) {
        return Some(Mismatch { impact: Impact::Break, because: Some(because) });
    }
    let mut worst = RESPELLED;
    for (old, new) in old_leaves.iter().zip(&new_leaves) {
        let mismatch = if old.bit_offset == new.bit_offset && old.bits == new.bits {
            relate(context, site, old.ty, new.ty, Position::Memory)
        } else {
            BROKEN
        };
        worst = worse(worst, mismatch);
    }
    worst
}

fn is_own_leaf(ty: &Type, leaves: &[Leaf]) -> bool {
    matches!(leaves, [only] if ptr::eq(only.ty, ty))
}

fn travel_differently(
    context: &Context,
    old: &Type,
    new: &Type,
    position: Position,
) -> Option<Unlike> {
    let usage = match position {
        Position::Argument(_) => Usage::Argument,
        Position::ReturnValue => Usage::ReturnValue,
        Position::Memory | Position::Pointee => return None,
    };
    let (old_layout, new_layout) = (&context.old.layout, &context.new.layout);
    let old_place = calling::place_alone(old_layout, old, usage, CallFlags::default());
    let new_place = calling::place_alone(new_layout, new, usage, CallFlags::default());
    let moved = match (old_place, new_place) {
        (Ok(old), Ok(new)) => old.first_move(&new)?,
        (Err(Unplaced::UnknownConvention), _) | (_, Err(Unplaced::UnknownConvention)) => {
            return Some(Unlike::UnknownConvention);
        }
        _ => return None,
    };
    match (calling::summarize(old_layout, old, usage), calling::summarize(new_layout, new, usage)) {
        (Some(old), Some(new)) if old != new => Some(Unlike::Passing { old, new }),
        _ => Some(Unlike::Place(moved)),
    }
}
