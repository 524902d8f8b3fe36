//! Structs, classes and unions: size, alignment, and where each member lies.

mod contents;
mod fields;
mod lost_names;
mod placeholders;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::context::Context;
use super::enumeration::{self, MarkerRules};
use super::queue::{PairId, Position, Site};
use super::value::relate;
use crate::finding::change::{Difference, DifferenceKind, Impact, Space, TypedPart, worst_impact};
use crate::finding::{Layouts, MemberStatus, Through};
use crate::model::{Record, Type};
use contents::compare_fields;
use fields::{Field, OccupiedBits, fields_of, view};

/// Adds the differences between two records to `differences`, and queues the types that they
/// mention. Returns the layouts of both sides, if they differ in more than spelling.
pub fn compare<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old: &'a Record,
    new: &'a Record,
    differences: &mut Vec<Difference>,
) -> Option<Box<Layouts>> {
    if old.size != new.size {
        let impact = if new.size > old.size { Impact::Growth } else { Impact::Break };
        differences
            .push(Difference::new(impact, DifferenceKind::Size { old: old.size, new: new.size }));
    }
    differences.extend(alignment(context, pair));
    if old.is_libc_storage || new.is_libc_storage {
        return None;
    }
    virtual_bases(context, pair, old, new, differences);

    let mut old_fields = fields_of(&context.old, old, &context.new, new);
    let mut new_fields = fields_of(&context.new, new, &context.old, old);
    placeholders::mark(context, pair, &mut old_fields, &mut new_fields);
    pair_by_name(context, pair, &mut old_fields, &mut new_fields, differences);
    lost_names::compare(context, pair, &mut old_fields, &mut new_fields, differences);
    // This comes after the others, since it asks whether anything has moved.
    added_members(context, old, &old_fields, &new_fields, differences);
    placeholders::report_presumed(context, &old_fields, differences);
    // A Rust enum with fields is a record that has discriminants too.
    let rules = MarkerRules::of(context, pair);
    enumeration::compare_values(rules, &old.variants, &new.variants, differences);

    if differences.iter().all(|difference| difference.impact == Impact::Respelled) {
        return None;
    }
    Some(Box::new(Layouts {
        old: view(&context.old, old, &old_fields, MemberStatus::Removed),
        new: view(&context.new, new, &new_fields, MemberStatus::Added),
    }))
}

fn alignment(context: &Context, pair: PairId) -> Option<Difference> {
    let old = context.old.layout.alignment(context.queue[pair].old);
    let new = context.new.layout.alignment(context.queue[pair].new);
    let impact = if new == old || context.is_alignment_unknown(old, new) {
        return None;
    } else if new > old {
        Impact::Growth
    } else if old > context.old.layout.target.pointer_size() {
        // Only code for over-aligned types faults on an object that is aligned less.
        Impact::Break
    } else {
        Impact::Source
    };
    Some(Difference::new(impact, DifferenceKind::Alignment { old, new }))
}

/// A virtual base has no offset of its own: the vtable has an entry for each, in their order
/// (Itanium C++ ABI, "Virtual Table Components and Order").
fn virtual_bases<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old: &'a Record,
    new: &'a Record,
    differences: &mut Vec<Difference>,
) {
    let old_bases = virtual_bases_of(old);
    let new_bases = virtual_bases_of(new);
    let old_names: Vec<String> = old_bases.iter().map(|base| context.old.show(base)).collect();
    let new_names: Vec<String> = new_bases.iter().map(|base| context.new.show(base)).collect();
    // Renamed bases keep their entries, and are compared by their contents below.
    let are_all_renamed = old_names.len() == new_names.len()
        && FxHashSet::from_iter(&old_names).is_disjoint(&FxHashSet::from_iter(&new_names));
    if old_names != new_names && !are_all_renamed {
        let changed = DifferenceKind::VirtualBases { old: old_names, new: new_names };
        differences.push(Difference::new(Impact::Break, changed));
        return;
    }
    let site = Site::in_pair(pair, Through::VirtualBase);
    for (old, new) in old_bases.into_iter().zip(new_bases) {
        if let Some(mismatch) = relate(context, site, old, new, Position::Memory) {
            differences.push(mismatch.of_part(context, TypedPart::VirtualBase, old, new));
        }
    }
}

fn virtual_bases_of(record: &Record) -> Vec<&Type> {
    record.bases.iter().filter(|base| base.offset.is_none()).map(|base| &base.ty).collect()
}

/// A field of NEW, ordered for a search by name and then by offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NamedField<'a> {
    name: &'a str,
    start: u64,
    index: usize,
}

/// Pairs the fields that kept their names, and compares their places and types. Several fields
/// can have one name, where a base and its class both have it.
fn pair_by_name<'a>(
    context: &mut Context<'a>,
    pair: PairId,
    old_fields: &mut [Field<'a>],
    new_fields: &mut [Field<'a>],
    differences: &mut Vec<Difference>,
) {
    let mut unpaired = BTreeSet::new();
    for (index, field) in new_fields.iter().enumerate() {
        unpaired.insert(NamedField { name: field.name, start: field.bits.start, index });
    }
    for old in old_fields {
        let in_place = first_named(&unpaired, old.name, old.bits.start, old.bits.start);
        let Some(found) = in_place.or_else(|| first_named(&unpaired, old.name, 0, u64::MAX)) else {
            continue;
        };
        let new = &mut new_fields[found.index];
        // Reserved space shrinks and moves as it is used up.
        if old.bits != new.bits && old.is_reserved() && new.is_reserved() {
            // At the same size it has only slid, and takes the place of no member that is gone.
            if old.width() == new.width() {
                new.status = Some(MemberStatus::Moved);
                old.status = new.status;
            }
            continue;
        }
        unpaired.remove(&found);

        let contents = compare_fields(context, pair, old, new);
        let has_moved = old.bits.start != new.bits.start;
        let status =
            if contents.as_ref().is_some_and(|difference| difference.impact > Impact::Source) {
                MemberStatus::Changed
            } else if has_moved {
                MemberStatus::Moved
            } else {
                MemberStatus::Kept
            };
        old.status = Some(status);
        new.status = Some(status);
        differences.extend(contents);
        if has_moved {
            let name = old.name.to_owned();
            let moved = DifferenceKind::MemberMoved { name, old: old.offset(), new: new.offset() };
            differences.push(Difference::new(Impact::Break, moved));
        }
    }
}

/// The first field of a name that starts within the given bits.
fn first_named<'a>(
    fields: &BTreeSet<NamedField<'a>>,
    name: &'a str,
    from: u64,
    to: u64,
) -> Option<NamedField<'a>> {
    let lowest = NamedField { name, start: from, index: 0 };
    let highest = NamedField { name, start: to, index: usize::MAX };
    fields.range(lowest..=highest).next().copied()
}

/// Judges each new member by what its bits were in OLD.
fn added_members(
    context: &Context,
    old: &Record,
    old_fields: &[Field],
    new_fields: &[Field],
    differences: &mut Vec<Difference>,
) {
    let added: Vec<&Field> = new_fields.iter().filter(|field| field.is_unaccounted()).collect();
    if added.is_empty() {
        return;
    }
    // Once something has moved, what the bits were says nothing.
    let is_broken_already = worst_impact(differences) == Some(Impact::Break);
    // How the record is used may yet excuse a size or an alignment, but not a member past its end.
    let has_broken_member = differences.iter().any(|difference| {
        difference.impact == Impact::Break
            && !matches!(
                difference.kind,
                DifferenceKind::Size { .. } | DifferenceKind::Alignment { .. }
            )
    });
    let old_end = old.size.saturating_mul(8);
    let reserved = OccupiedBits::of(old_fields.iter().filter(|field| field.is_reserved()));
    let occupied = OccupiedBits::of(old_fields);
    let tail_padding_start =
        LazyCell::new(|| context.old.layout.data_end(old).div_ceil(8).saturating_mul(8));

    for field in added {
        let is_flexible_array_at_end = field.bits.start >= old_end && field.bits.is_empty();
        let (impact, space) = if has_broken_member || is_flexible_array_at_end {
            (Impact::Extended, None)
        } else if field.bits.end > old_end {
            (Impact::Growth, None)
        } else if is_broken_already {
            (Impact::Extended, None)
        } else if reserved.overlaps(&field.bits) {
            (Impact::Extended, Some(Space::Reserved))
        } else if occupied.overlaps(&field.bits) && field.bits.start < *tail_padding_start {
            // Another alternative of a union. A base covers its tail padding too.
            (Impact::Extended, None)
        } else if old.tail_reused && field.bits.start >= *tail_padding_start {
            (Impact::Growth, Some(Space::ReusedTailPadding))
        } else if old.inline_constructor {
            // The constructor in old programs leaves it unset, and the library counts on that one.
            (Impact::Growth, Some(Space::Padding))
        } else {
            (Impact::Padding, Some(Space::Padding))
        };
        let member = field.placed(&context.new);
        differences.push(Difference::new(impact, DifferenceKind::MemberAdded { member, space }));
    }
}
