//! The members that only hold a place, and so may shrink, move or go.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Field;
use crate::compare::types::context::{Context, TypeSide};
use crate::compare::types::queue::PairId;
use crate::finding::change::{Difference, DifferenceKind, Impact, Space};
use crate::heuristics::reserved_members::{Placeholder, Placeholders};
use crate::model::TypeId;

/// Goes by the settings, then by how the members moved, and then by their names.
pub fn mark(context: &Context, pair: PairId, old: &mut [Field], new: &mut [Field]) {
    let mut pairs = old.iter().zip(new.iter());
    // Nearly all records are unchanged, and this spares splitting their names.
    if old.len() == new.len()
        && pairs.all(|(old, new)| old.name == new.name && old.bits == new.bits)
    {
        return;
    }
    guess(old);
    guess(new);
    let live = moved_like_values(old, new);
    settle(&context.old, context.queue[pair].old, &live, old);
    settle(&context.new, context.queue[pair].new, &live, new);
}

fn guess(fields: &mut [Field]) {
    let placeholders = Placeholders::among(fields.iter().map(|field| field.name));
    for field in fields {
        field.placeholder = placeholders.classify(field.name, field.ty);
    }
}

/// Reserved space is used up from one end. Nobody swaps two placeholders, or moves a doubtful one
/// whole.
fn moved_like_values(old: &[Field], new: &[Field]) -> FxHashSet<String> {
    let reserved_in_new = new.iter().filter(|field| field.is_reserved());
    let new_by_name: FxHashMap<&str, &Field> =
        reserved_in_new.map(|field| (field.name, field)).collect();
    let mut live = FxHashSet::default();
    let mut previous: Option<&Field> = None;
    for old in old.iter().filter(|field| field.is_reserved()) {
        let Some(&new) = new_by_name.get(old.name) else { continue };
        if let Some(previous) = previous
            && new.bits.start < previous.bits.start
        {
            live.extend([new.name.to_owned(), previous.name.to_owned()]);
        }
        if old.placeholder == Placeholder::Likely
            && old.width() == new.width()
            && old.bits != new.bits
        {
            live.insert(new.name.to_owned());
        }
        previous = Some(new);
    }
    live
}

fn settle(side: &TypeSide, record: TypeId, live: &FxHashSet<String>, fields: &mut [Field]) {
    let type_name = side.definition(record).bare_name();
    for field in fields {
        match side.abi.reserved.decide_in(type_name, field.name) {
            Some(true) => field.placeholder = Placeholder::Sure,
            Some(false) => field.placeholder = Placeholder::No,
            None if live.contains(field.name) => field.placeholder = Placeholder::No,
            None => {}
        }
    }
}

/// Makes it a warning if a member that is only likely to be a placeholder is not as it was.
pub fn report_presumed(context: &Context, old: &[Field], differences: &mut Vec<Difference>) {
    let mut presumed = old.iter().filter(|field| field.placeholder == Placeholder::Likely);
    let Some(changed) = presumed.find(|field| field.status.is_none()) else { return };
    let mut is_put_to_use = false;
    for difference in differences.iter_mut() {
        if let DifferenceKind::MemberAdded { space: Some(Space::Reserved), .. } = difference.kind {
            difference.impact = Impact::Reserved;
            is_put_to_use = true;
        }
    }
    if !is_put_to_use && differences.iter().all(|difference| difference.impact < Impact::Reserved) {
        let removed = DifferenceKind::MemberRemoved { member: changed.placed(&context.old) };
        differences.push(Difference::new(Impact::Reserved, removed));
    }
}
