//! Enums: programs have the numbers compiled in, and know nothing of the names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::queue::PairId;
use crate::finding::change::{Difference, DifferenceKind, Impact};
use crate::finding::{LayoutRow, LayoutView, Layouts, MemberStatus};
use crate::heuristics::end_markers::EndMarkers;
use crate::model::{Enum, Enumerator};
use crate::names::Overrides;

/// What tells the end markers of one of OLD's enums, beside its enumerators.
#[derive(Clone, Copy)]
pub struct MarkerRules<'a> {
    type_name: &'a str,
    overrides: &'a Overrides,
}

impl<'a> MarkerRules<'a> {
    pub fn of(context: &Context<'a>, pair: PairId) -> Self {
        let type_name = context.old.definition(context.queue[pair].old).bare_name();
        Self { type_name, overrides: &context.old.abi.end_markers }
    }
}

/// Returns the values of both sides, if anything differs.
pub fn compare(
    rules: MarkerRules,
    old: &Enum,
    new: &Enum,
    differences: &mut Vec<Difference>,
) -> Option<Box<Layouts>> {
    let first = differences.len();
    if old.size != new.size {
        let size = DifferenceKind::Size { old: old.size, new: new.size };
        differences.push(Difference::new(Impact::Break, size));
    }
    compare_values(rules, &old.enumerators, &new.enumerators, differences);
    if differences.len() == first {
        return None;
    }
    let old_view = view(old, new, MemberStatus::Removed);
    Some(Box::new(Layouts { old: old_view, new: view(new, old, MemberStatus::Added) }))
}

pub fn compare_values(
    rules: MarkerRules,
    old: &[Enumerator],
    new: &[Enumerator],
    differences: &mut Vec<Difference>,
) {
    if old == new {
        return;
    }
    let old_values = values_by_name(old);
    let new_values = values_by_name(new);
    let added: Vec<&Enumerator> =
        new.iter().filter(|enumerator| !old_values.contains_key(&*enumerator.name)).collect();
    let mut added_by_value: FxHashMap<i128, &str> = FxHashMap::default();
    for enumerator in &added {
        added_by_value.entry(enumerator.value).or_insert(&enumerator.name);
    }
    let mut kept_values = FxHashSet::default();
    for Enumerator { name, value } in old {
        if new_values.get(name.as_str()) == Some(value) {
            kept_values.insert(*value);
        }
    }
    let end_markers = EndMarkers::of(rules.type_name, old, rules.overrides);

    let mut new_names = FxHashSet::default();
    for enumerator in old {
        let name = enumerator.name.clone();
        let value = enumerator.value;
        if let Some(&new_value) = new_values.get(name.as_str()) {
            differences.extend(renumbered(enumerator, new_value, &end_markers));
        } else if let Some(&new_name) = added_by_value.get(&value) {
            new_names.insert(new_name);
            let renamed =
                DifferenceKind::EnumeratorRenamed { old: name, new: new_name.to_owned(), value };
            differences.push(Difference::new(Impact::Source, renamed));
        } else {
            // A value that another name still has keeps its meaning.
            let is_harmless = kept_values.contains(&value) || end_markers.contains(enumerator);
            let impact = if is_harmless { Impact::Source } else { Impact::Break };
            differences
                .push(Difference::new(impact, DifferenceKind::EnumeratorRemoved { name, value }));
        }
    }
    for Enumerator { name, value } in added {
        if !new_names.contains(name.as_str()) {
            let added = DifferenceKind::EnumeratorAdded { name: name.clone(), value: *value };
            differences.push(Difference::new(Impact::Extended, added));
        }
    }
}

fn renumbered(enumerator: &Enumerator, new: i128, end_markers: &EndMarkers) -> Option<Difference> {
    let old = enumerator.value;
    if new == old {
        return None;
    }
    let name = enumerator.name.clone();
    let impact =
        if end_markers.is_declared(enumerator) { Impact::Extended } else { Impact::EndMarker };
    Some(if new > old && end_markers.contains(enumerator) {
        Difference::new(impact, DifferenceKind::EndMarkerMoved { name, old, new })
    } else {
        Difference::new(Impact::Break, DifferenceKind::EnumeratorValue { name, old, new })
    })
}

fn values_by_name(enumerators: &[Enumerator]) -> FxHashMap<&str, i128> {
    enumerators.iter().map(|enumerator| (&*enumerator.name, enumerator.value)).collect()
}

/// `if_absent` is the status of an enumerator that `other` lacks.
fn view(own: &Enum, other: &Enum, if_absent: MemberStatus) -> LayoutView {
    let other_values = values_by_name(&other.enumerators);
    let mut rows = Vec::new();
    for Enumerator { name, value } in &own.enumerators {
        let status = match other_values.get(name.as_str()) {
            Some(other_value) if other_value == value => MemberStatus::Kept,
            Some(_) => MemberStatus::Changed,
            None => if_absent,
        };
        rows.push(LayoutRow {
            name: name.clone(),
            text: value.to_string(),
            bit_offset: 0,
            bits: 0,
            status,
        });
    }
    LayoutView { size: own.size, rows }
}
