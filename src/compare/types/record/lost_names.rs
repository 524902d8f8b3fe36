//! Members of OLD whose names are gone. Each is renamed if a new member has just its bits,
//! regrouped if its scalars are all found within new members, and otherwise removed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::contents::{compare_fields, compare_member_types};
use super::fields::{Field, OccupiedBits};
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::PairId;
use crate::finding::MemberStatus;
use crate::finding::change::{Difference, DifferenceKind, Impact};
use crate::model::Type;
use crate::target::layout::Leaf;

/// The most scalars of a record's new members in which lost members are looked for.
const MOST_SCALARS: usize = 100_000;

pub fn compare<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old_fields: &mut [Field<'a>],
    new_fields: &mut [Field<'a>],
    differences: &mut Vec<Difference>,
) {
    if !old_fields.iter().any(Field::is_unaccounted) {
        return;
    }
    let kept = OccupiedBits::of(
        old_fields.iter().filter(|field| field.status == Some(MemberStatus::Kept)),
    );
    let reserved = OccupiedBits::of(
        new_fields
            .iter()
            .filter(|field| field.is_reserved() && field.status != Some(MemberStatus::Moved)),
    );
    let mut candidates = NewFields::new(&context.new, new_fields);

    for old in old_fields.iter_mut().filter(|field| field.is_unaccounted()) {
        let lost = Lost { field: old, is_union_alternative: kept.overlaps(&old.bits) };
        let replaced = renamed(context, pair, &lost, &mut candidates)
            .or_else(|| regrouped(context, pair, &lost, &mut candidates));
        if let Some(difference) = replaced {
            let has_changed = difference.impact == Impact::Break;
            old.status = Some(if has_changed { MemberStatus::Changed } else { MemberStatus::Kept });
            differences.push(difference);
        } else {
            // Its bits are still there, for other alternatives or as reserved space.
            let is_harmless = lost.is_union_alternative || reserved.contains(&old.bits);
            let impact = if is_harmless { Impact::Source } else { Impact::Break };
            let member = old.placed(&context.old);
            differences.push(Difference::new(impact, DifferenceKind::MemberRemoved { member }));
        }
    }
}

struct Lost<'f, 'a> {
    field: &'f Field<'a>,
    /// It shares its bits with a member that is kept.
    is_union_alternative: bool,
}

impl Lost<'_, '_> {
    /// One alternative of a union may go, and another of a different kind come: that is no rename.
    fn may_become(&self, old: ValueKind, new: ValueKind) -> bool {
        !self.is_union_alternative || old == new
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ValueKind {
    Integer,
    OtherNumber,
    NoNumber,
}

impl ValueKind {
    fn of(side: &TypeSide, ty: &Type) -> Self {
        match side.layout.class(ty) {
            Some(class) if class.is_integer() => Self::Integer,
            Some(_) => Self::OtherNumber,
            None => Self::NoNumber,
        }
    }
}

fn renamed<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    lost: &Lost<'_, 'a>,
    candidates: &mut NewFields<'_, 'a>,
) -> Option<Difference> {
    let old = lost.field;
    let old_kind = ValueKind::of(&context.old, old.ty);
    let kinds = [ValueKind::Integer, ValueKind::OtherNumber, ValueKind::NoNumber];
    let allowed_kinds = kinds.into_iter().filter(|&kind| lost.may_become(old_kind, kind));
    let index = allowed_kinds.filter_map(|kind| candidates.first_with_bits_of(old, kind)).min()?;
    let new = candidates.claim(&context.new, index);

    let mut contents = Vec::from_iter(compare_fields(context, pair, old, new));
    // A plain member that is retired to reserved space may take any type.
    if new.is_reserved() && context.old.layout.types.record(old.ty).is_none() {
        contents.clear();
    }
    let impact = contents.first().map_or(Impact::Source, |inner| inner.impact.max(Impact::Source));
    let renamed = DifferenceKind::MemberRenamed {
        old: old.name.to_owned(),
        new: new.name.to_owned(),
        contents,
    };
    Some(Difference::new(impact, renamed))
}

fn regrouped<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    lost: &Lost<'_, 'a>,
    candidates: &mut NewFields<'_, 'a>,
) -> Option<Difference> {
    let old = lost.field;
    let old_leaves = old.leaves(&context.old)?;
    let mut new_scalars = Vec::new();
    for leaf in &old_leaves {
        let scalar = candidates.scalar_at(leaf)?;
        if !lost.may_become(
            ValueKind::of(&context.old, leaf.ty),
            ValueKind::of(&context.new, scalar.ty),
        ) {
            return None;
        }
        new_scalars.push(scalar);
    }
    let into = candidates.fields[new_scalars.first()?.field].name.to_owned();

    let mut impact = Impact::Source;
    let mut contents = Vec::new();
    for (leaf, scalar) in old_leaves.iter().zip(new_scalars) {
        candidates.claim(&context.new, scalar.field);
        // An array may have thousands of scalars, so only one that is worse than those before is
        // kept.
        if let Some(inner) = compare_member_types(context, pair, old.name, leaf.ty, scalar.ty)
            && inner.impact > impact
        {
            impact = inner.impact;
            contents.push(inner);
        }
    }
    let regrouped = DifferenceKind::MemberRegrouped { name: old.name.to_owned(), into, contents };
    Some(Difference::new(impact, regrouped))
}

/// The fields of NEW, with those whose names are new indexed by where they lie.
struct NewFields<'f, 'a> {
    fields: &'f mut [Field<'a>],
    unclaimed: BTreeSet<PlacedField>,
    /// By first bit and number of bits.
    scalars: FxHashMap<(u64, u64), NewScalar<'a>>,
}

/// Ordered for a search by bits and then by kind.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PlacedField {
    start: u64,
    end: u64,
    kind: ValueKind,
    index: usize,
}

#[derive(Clone, Copy)]
struct NewScalar<'a> {
    /// The index of the field that it is part of.
    field: usize,
    ty: &'a Type,
}

impl PlacedField {
    fn new(field: &Field, kind: ValueKind, index: usize) -> Self {
        Self { start: field.bits.start, end: field.bits.end, kind, index }
    }
}

impl<'f, 'a> NewFields<'f, 'a> {
    fn new(side: &TypeSide<'a>, fields: &'f mut [Field<'a>]) -> Self {
        let mut unclaimed = BTreeSet::new();
        let mut scalars = FxHashMap::default();
        let mut scalars_left = MOST_SCALARS;
        for (index, field) in fields.iter().enumerate().filter(|(_, field)| field.status.is_none())
        {
            unclaimed.insert(PlacedField::new(field, ValueKind::of(side, field.ty), index));
            if scalars_left == 0 {
                continue;
            }
            for leaf in field.leaves(side).unwrap_or_default().into_iter().take(scalars_left) {
                scalars_left -= 1;
                let scalar = NewScalar { field: index, ty: leaf.ty };
                scalars.entry((leaf.bit_offset, leaf.bits)).or_insert(scalar);
            }
        }
        Self { fields, unclaimed, scalars }
    }

    fn first_with_bits_of(&self, old: &Field, kind: ValueKind) -> Option<usize> {
        let range = PlacedField::new(old, kind, 0)..=PlacedField::new(old, kind, usize::MAX);
        Some(self.unclaimed.range(range).next()?.index)
    }

    fn scalar_at(&self, old: &Leaf) -> Option<NewScalar<'a>> {
        self.scalars.get(&(old.bit_offset, old.bits)).copied()
    }

    /// Marks a field as standing for a member of OLD, so that it is no addition.
    fn claim(&mut self, side: &TypeSide, index: usize) -> &Field<'a> {
        let field = &mut self.fields[index];
        self.unclaimed.remove(&PlacedField::new(field, ValueKind::of(side, field.ty), index));
        field.status = Some(MemberStatus::Kept);
        field
    }
}
