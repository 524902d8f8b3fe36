//! One pair of named types, by what kind of type they are.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::enumeration::MarkerRules;
use super::queue::{PairId, Position, Site};
use super::{enumeration, record, vtable};
use crate::finding::change::{Difference, DifferenceKind, Impact};
use crate::finding::{Layouts, Through};
use crate::model::{Body, Privacy, TypeId};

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
    let old_is_described = !matches!(old.body, Body::Opaque { .. });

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
    // Only compiled headers tell these for sure.
    if old.in_headers
        && new.in_headers
        && let (Body::Record(old), Body::Record(new)) = (&old.body, &new.body)
    {
        found.in_vtable.extend(vtable::newly_pure(old, new));
        if old.tail_reused && !new.tail_reused && !new.is_final && found.in_layout.is_empty() {
            found
                .in_layout
                .push(Difference::new(Impact::Break, DifferenceKind::TailNoLongerReusable));
        }
    }
    if old_is_described && new.is_private() && new.privacy != Some(Privacy::Libc) {
        found.in_layout.push(Difference::new(Impact::Source, DifferenceKind::NoLongerPublic));
    }
    found
}

/// Pairs the library's own types that two instances of a template hold: by name, or else by position.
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
