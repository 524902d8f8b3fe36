//! The widths and types of two fields that stand for each other.

use super::fields::Field;
use crate::compare::types::context::Context;
use crate::compare::types::queue::{PairId, Position, Site};
use crate::compare::types::value::relate;
use crate::finding::Through;
use crate::finding::change::{Difference, DifferenceKind, Impact, TypedPart};
use crate::model::{Class, Type};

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
    let mut difference = compare_member_types(context, pair, old.name, old.ty, new.ty)?;
    // A bit-field's own bits count, not the size of the type that it is declared with.
    if context.old.layout.class(old.ty).is_some_and(Class::is_integer)
        && context.new.layout.class(new.ty).is_some_and(Class::is_integer)
    {
        difference.impact = difference.impact.min(Impact::Source);
    }
    Some(difference)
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
