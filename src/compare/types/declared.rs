//! The types that count because the headers define them. No export need lead to them, so they pair
//! by name.

use std::cell::{LazyCell, OnceCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::definition::PairDifferences;
use super::queue::{Owner, Position, Site, TypePair};
use super::value::compare_functions;
use crate::compare::constants::{Constants, enumerator_name};
use crate::compare::matching::SymbolPair;
use crate::compare::sides::Sides;
use crate::finding::change::{Difference, DifferenceKind, Impact};
use crate::finding::{Finding, Rule};
use crate::heuristics::bounds::{EnumValues, Family};
use crate::heuristics::end_markers::EndMarkers;
use crate::heuristics::foreign_classes::ForeignClasses;
use crate::heuristics::shared_memory::SharedMemory;
use crate::model::{
    Abi, Body, Callback, Caller, Constant, ConstantValue, Enumerator, Signature, Type, TypeId,
};

/// A callback that both sides have.
pub struct CallbackDifferences<'a> {
    pub new: &'a Callback,
    pub differences: Vec<Difference>,
}

/// Queues the types, and compares the callbacks. The `roots` have been walked from.
pub fn start<'a>(
    context: &mut Context<'a>,
    sides: &Sides<'a>,
    roots: &[SymbolPair],
) -> Vec<CallbackDifferences<'a>> {
    let Sides { old, new, .. } = sides;
    let (Some(old_api), Some(new_api)) = (&old.api, &new.api) else { return Vec::new() };
    let site = Site { owner: Owner::Headers, through: None };

    // Where old programs bind to a kept version, its copy of a type is the one that they meet. An
    // ABI tag gives that copy the very name of the type in the headers.
    let mut kept_by_version = FxHashSet::default();
    for pair in context.queue.pairs() {
        let copy = context.new.definition(pair.new);
        let is_namesake = !copy.in_headers
            && copy.source_name() == context.old.definition(pair.old).source_name();
        if let Owner::Root(root) = pair.start.owner
            && (is_namesake || roots[root.0].new.default_mark() == Some(false))
        {
            kept_by_version.insert(pair.old);
        }
    }
    let by_name: FxHashMap<&str, TypeId> =
        new.types.declared().map(|id| (&*new.types[id].name, id)).collect();
    for id in old.types.declared() {
        if !kept_by_version.contains(&id)
            && let Some(&counterpart) = by_name.get(&*old.types[id].name)
        {
            context.queue.push(id, counterpart, site, Position::Pointee);
        }
    }

    let by_name: FxHashMap<&str, &Callback> =
        new_api.callbacks.iter().map(|callback| (&*callback.name, callback)).collect();
    let mut callbacks = Vec::new();
    for callback in &old_api.callbacks {
        if let Some(&new) = by_name.get(&*callback.name)
            && let (Some(from), Some(to)) = (signature_of(callback), signature_of(new))
        {
            let differences = compare_functions(context, site, from, to, Caller::Library);
            callbacks.push(CallbackDifferences { new, differences });
        }
    }
    callbacks
}

fn signature_of(callback: &Callback) -> Option<&Signature> {
    let function = match &callback.ty {
        Type::Pointer(pointer) => &pointer.to,
        other => other,
    };
    match function {
        Type::Function(signature) => Some(signature),
        _ => None,
    }
}

/// The types that compiled headers bring in, and whose changes cannot reach a program through OLD.
pub struct Exposure<'a> {
    old: &'a Abi,
    shared_memory: OnceCell<SharedMemory>,
    foreign_classes: ForeignClasses<'a>,
}

impl<'a> Exposure<'a> {
    pub fn of(old: &'a Abi) -> Self {
        Self { old, shared_memory: OnceCell::new(), foreign_classes: ForeignClasses::of(old) }
    }

    pub fn lower_impacts(&self, context: &Context, pair: &TypePair, found: &mut PairDifferences) {
        let definition = context.old.definition(pair.old);
        let is_never_shared = pair.parent.owner == Owner::Headers
            && !self.shared_memory.get_or_init(|| SharedMemory::of(self.old)).may_hold(definition);
        let is_foreign_matter = self.foreign_classes.contains(definition)
            && found.in_vtable.is_empty()
            && context.has_same_size(pair);
        if is_never_shared || is_foreign_matter {
            for difference in found.in_layout.iter_mut().chain(&mut found.in_vtable) {
                difference.impact = difference.impact.min(Impact::Source);
            }
        }
    }
}

/// Takes out of an enum's breaks those that are milder by the rules for constants: a bound that
/// grew, and a name that went away or lives on elsewhere. Where an export takes the enum itself, it
/// has to take every value that it took.
pub fn split_off_constants(
    context: &Context,
    pair: &TypePair,
    in_new: &Constants,
    differences: &mut Vec<Difference>,
) -> Vec<Finding> {
    let definition = context.old.definition(pair.old);
    let mut findings = Vec::new();
    if !definition.in_headers || !context.new.definition(pair.new).in_headers {
        return findings;
    }
    let values = LazyCell::new(|| EnumValues::of(definition));
    let Body::Enum(body) = &definition.body else { return findings };
    let mut gained_values = FxHashSet::default();
    for difference in differences.iter() {
        if let DifferenceKind::EnumeratorAdded { value, .. } = difference.kind {
            gained_values.insert(value);
        }
    }
    let overrides = &context.old.abi.end_markers;
    let markers =
        LazyCell::new(|| EndMarkers::of(definition.bare_name(), &body.enumerators, overrides));
    let mut kept = Vec::new();
    for mut difference in differences.drain(..) {
        // A marker moves because a value was added. Otherwise it has to pass as any bound does.
        if let DifferenceKind::EndMarkerMoved { name, old, new } = &difference.kind
            && difference.impact == Impact::EndMarker
            && gained_values.is_empty()
        {
            let moved =
                DifferenceKind::EnumeratorValue { name: name.clone(), old: *old, new: *new };
            difference = Difference::new(Impact::Break, moved);
        }
        let (name, value, was_removed) = match &difference.kind {
            // Where its number has a new meaning, only a marker is harmless.
            DifferenceKind::EnumeratorValue { name, old, .. }
                if !gained_values.contains(old)
                    || !markers
                        .only_looks_like_one(&Enumerator { name: name.clone(), value: *old }) =>
            {
                (name, *old, false)
            }
            DifferenceKind::EnumeratorRemoved { name, value }
                if difference.impact == Impact::Break =>
            {
                (name, *value, true)
            }
            _ => {
                kept.push(difference);
                continue;
            }
        };
        let name = enumerator_name(definition, name);
        let location = definition.location.clone();
        let constant = Constant { name, value: ConstantValue::Integer(value), location };
        match in_new.compare(&constant, &Family::Enum(&values)) {
            None if was_removed => {}
            Some(finding) if finding.rule == Rule::LimitRaised && !was_removed => {
                findings.push(finding)
            }
            Some(finding)
                if finding.rule == Rule::ConstantRemoved && pair.start.owner == Owner::Headers =>
            {
                findings.push(finding);
            }
            _ => kept.push(difference),
        }
    }
    *differences = kept;
    findings
}
