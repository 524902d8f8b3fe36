//! One pair of named types, by what kind of type they are.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::enumeration::MarkerRules;
use super::queue::{PairId, Position, Site};
use super::{enumeration, record, vtable};
use crate::finding::change::{Difference, DifferenceKind, Impact};
use crate::finding::{Layouts, Through};
use crate::model::{Body, Privacy, Record, Type, TypeId};

/// What two named types differ in themselves. The named types within them are queued.
#[derive(Default)]
pub struct PairDifferences {
    pub in_layout: Vec<Difference>,
    pub in_vtable: Vec<Difference>,
    pub layouts: Option<Box<Layouts>>,
}

pub fn compare(context: &mut Context, id: PairId) -> PairDifferences {
    let old = context.old.definition(context.queue[id].old);
    let new = context.new.definition(context.queue[id].new);
    let old_is_described = !old.body.is_opaque();

    let mut found = PairDifferences::default();
    if old_is_described && old.name != new.name {
        let renamed = DifferenceKind::Renamed { new: new.name.clone() };
        found.in_layout.push(Difference::new(Impact::Respelled, renamed));
    }
    match (&old.body, &new.body) {
        (Body::Record(old), Body::Record(new)) => {
            found.in_vtable = vtable::compare(context, id, old, new);
            found.layouts = record::compare(context, id, old, new, &mut found.in_layout);
        }
        (Body::Enum(old_body), Body::Enum(new_body)) => {
            let rules = MarkerRules::of(context, id);
            found.layouts = enumeration::compare(rules, old_body, new_body, &mut found.in_layout);
        }
        (Body::Opaque { .. }, _) => {}
        // Whether a compiler describes a standard type is no matter of the library's.
        (_, Body::Opaque { .. }) if !old.is_standard() => {
            found
                .in_layout
                .push(Difference::new(Impact::Unverified, DifferenceKind::DefinitionLost));
        }
        _ => {}
    }
    queue_elements(context, id, old.holds(), new.holds());
    if let (Body::Record(old_record), Body::Record(new_record)) = (&old.body, &new.body) {
        let are_declared = old.in_headers && new.in_headers;
        if are_declared {
            found.in_vtable.extend(vtable::newly_pure(old_record, new_record));
        }
        found.in_layout.extend(lost_tail(context, old_record, new_record, are_declared));
        found.in_layout.extend(lost_triviality(context, id, old_record, new_record));
    }
    if old_is_described && new.is_private() && new.privacy != Some(Privacy::Libc) {
        found.in_layout.push(Difference::new(Impact::Source, DifferenceKind::NoLongerPublic));
    }
    found
}

/// Debug info does not show all that keeps a class from being a POD. Compiled headers do.
fn lost_tail(
    context: &Context,
    old: &Record,
    new: &Record,
    are_declared: bool,
) -> Option<Difference> {
    if !old.tail_reused || new.tail_reused || new.is_final {
        return None;
    }
    // A class that has filled its padding loses the mark without becoming a POD.
    if context.new.layout.data_end(new).div_ceil(8) >= new.size {
        return None;
    }
    let impact = if are_declared { Impact::Break } else { Impact::SpecialMember };
    Some(Difference::new(impact, DifferenceKind::TailNoLongerReusable))
}

/// Built programs go on copying the class as bytes, run no destructor, and expect no array cookie.
fn lost_triviality(
    context: &Context,
    id: PairId,
    old: &Record,
    new: &Record,
) -> Option<Difference> {
    // Without them, a defaulted destructor looks like any other.
    if old.by_reference || !new.by_reference || context.new.lacks_dwarf_5_attributes() {
        return None;
    }
    // A class that only follows one of its parts is not the cause.
    let mut follows_a_part = false;
    context.new.definition(context.queue[id].new).body.for_each_named(&mut |part, is_held| {
        let part = context.new.layout.types.record(&Type::Named(part));
        follows_a_part |= is_held && part.is_some_and(|part| part.by_reference);
    });
    if follows_a_part {
        return None;
    }
    Some(Difference::new(Impact::SpecialMember, DifferenceKind::NoLongerTrivial))
}

/// Pairs the library's own types that two instances of a template hold: by name, or else by
/// position.
fn queue_elements(context: &mut Context, id: PairId, old: &[TypeId], new: &[TypeId]) {
    let mut new_by_name: FxHashMap<&str, TypeId> = FxHashMap::default();
    for &element in new {
        new_by_name.entry(&context.new.definition(element).name).or_insert(element);
    }
    for (position, &old_element) in old.iter().enumerate() {
        let new_element = match new_by_name.get(&*context.old.definition(old_element).name) {
            Some(&same_name) => same_name,
            None if old.len() == new.len() => new[position],
            None => continue,
        };
        let site = Site::in_pair(id, Through::Element);
        context.queue.push(old_element, new_element, site, Position::Pointee);
    }
}
