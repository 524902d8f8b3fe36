//! The widths and types of two fields that stand for each other.

use super::fields::Field;
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::{PairId, Position, Site};
use crate::compare::types::value::relate;
use crate::finding::Through;
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedPart};
use crate::model::{Body, Class, Enum, Type};

pub fn compare_fields<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old: &Field<'a>,
    new: &Field<'a>,
) -> Option<Difference> {
    if !old.is_bit_field && !new.is_bit_field {
        return compare_member_types(context, pair, old.name, old.ty, new.ty);
    }
    if old.width() != new.width() {
        let name = old.name.to_owned();
        let width = DifferenceKind::BitFieldWidth { name, old: old.width(), new: new.width() };
        return Some(Difference::new(Impact::Break, width));
    }
    let difference = compare_member_types(context, pair, old.name, old.ty, new.ty);
    if let Some(is_signed) = changed_sign(context, old, new) {
        let sign = DifferenceKind::BitFieldSign { name: old.name.to_owned(), is_signed };
        return Some(Difference::new(Impact::Break, difference.map_or(sign, |found| found.kind)));
    }
    let mut difference = difference?;
    // A bit-field's own bits count, not the size of the type that it is declared with.
    if context.old.layout.class(old.ty).is_some_and(Class::is_integer)
        && context.new.layout.class(new.ty).is_some_and(Class::is_integer)
    {
        difference.impact = difference.impact.min(Impact::Source);
    }
    Some(difference)
}

/// Whether a bit-field is signed now, if that changed and some value of it reads as another.
fn changed_sign(context: &Context, old: &Field, new: &Field) -> Option<bool> {
    let has_sign = context.new.layout.is_signed(new.ty)?;
    if context.old.layout.is_signed(old.ty)? == has_sign || old.width() >= 32 {
        return None;
    }
    // Format 1 has `char` whatever sign a flag gave it.
    let has_char = [old.ty, new.ty].contains(&&Type::built_in("char"));
    if has_char && (context.old.abi.is_format_1 || context.new.abi.is_format_1) {
        return None;
    }
    // Both kinds read the same if the top bit is clear.
    let common_values = 0..(1 << old.width()) / 2;
    match enum_of(&context.old, old.ty).or(enum_of(&context.new, new.ty)) {
        Some(body) if body.enumerators.iter().all(|e| common_values.contains(&e.value)) => None,
        _ => Some(has_sign),
    }
}

fn enum_of<'a>(side: &TypeSide<'a>, ty: &Type) -> Option<&'a Enum> {
    let Type::Named(id) = ty else { return None };
    match &side.definition(*id).body {
        Body::Enum(body) => Some(body),
        _ => None,
    }
}

pub fn compare_member_types<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    name: &'a str,
    old: &'a Type,
    new: &'a Type,
) -> Option<Difference> {
    let site = Site::in_pair(pair, Through::Member(name));
    let mismatch = relate(context, site, old, new, Position::Memory)?;
    Some(mismatch.of_part(context, TypedPart::Member { name: name.to_owned() }, old, new))
}
