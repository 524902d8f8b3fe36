//! Enums: programs have the numbers compiled in, and know nothing of the names.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Harm};
use crate::compare::{Fate, Part, Shape};
use crate::model::{Enum, Enumerator};
use crate::names::words;

pub fn compare(old: &Enum, new: &Enum) -> (Vec<Change>, Option<Box<[Shape; 2]>>) {
    let mut changes = values(&old.enumerators, &new.enumerators);
    if old.size != new.size {
        changes.insert(
            0,
            Change::new(Harm::Break, format!("size {} -> {} bytes", old.size, new.size)),
        );
    }
    let shapes = (!changes.is_empty())
        .then(|| Box::new([shape(old, new, Fate::Removed), shape(new, old, Fate::Added)]));
    (changes, shapes)
}

fn by_name(enumerators: &[Enumerator]) -> FxHashMap<&str, i128> {
    enumerators.iter().map(|enumerator| (&*enumerator.name, enumerator.value)).collect()
}

pub fn values(old: &[Enumerator], new: &[Enumerator]) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    let (was, is) = (by_name(old), by_name(new));
    let added: Vec<&Enumerator> = new.iter().filter(|e| !was.contains_key(&*e.name)).collect();
    let kept_values: FxHashSet<i128> =
        old.iter().filter(|e| is.get(&*e.name) == Some(&e.value)).map(|e| e.value).collect();
    let added_by_value: FxHashMap<i128, &str> =
        added.iter().rev().map(|e| (e.value, &*e.name)).collect();
    let mut renamed = FxHashSet::default();
    let mut changes = Vec::new();
    let ordinary_values = old.iter().filter(|e| !is_named_as_marker(e)).map(|e| e.value).collect();
    for enumerator @ Enumerator { name, value } in old {
        let is_marker = || is_end_marker(enumerator, &ordinary_values);
        changes.push(match (is.get(&**name), added_by_value.get(value)) {
            (Some(now), _) if now == value => continue,
            (Some(now), _) if now > value && is_marker() => {
                Change::new(Harm::Extended, format!("end marker {name}: {value} -> {now}"))
            }
            (Some(now), _) => Change::new(Harm::Break, format!("{name}: {value} -> {now}")),
            (None, Some(heir)) => {
                renamed.insert(*heir);
                Change::new(Harm::Source, format!("{name} = {value} is now {heir}"))
            }
            (None, None) => {
                let harm = if kept_values.contains(value) || is_marker() {
                    Harm::Source
                } else {
                    Harm::Break
                };
                Change::new(harm, format!("- {name} = {value}"))
            }
        });
    }
    let fresh = added.iter().filter(|enumerator| !renamed.contains(&*enumerator.name));
    changes
        .extend(fresh.map(|e| Change::new(Harm::Extended, format!("+ {} = {}", e.name, e.value))));
    changes
}

/// An enumerator that counts or bounds the others rather than being a value: it is named so, and
/// only its kin, or a value that forces the enum's size, come after it.
fn is_end_marker(marker: &Enumerator, ordinary_values: &BTreeSet<i128>) -> bool {
    let is_padding =
        |&value: &i128| value >= i128::from(i16::MAX) && value > 8 * marker.value.clamp(0, 1 << 64);
    let next = ordinary_values.range((Excluded(marker.value), Unbounded)).next();
    is_named_as_marker(marker) && next.is_none_or(is_padding)
}

fn is_named_as_marker(enumerator: &Enumerator) -> bool {
    const WORDS: [&str; 15] = [
        "max", "last", "count", "end", "num", "n", "nr", "nb", "sentinel", "total", "size",
        "limit", "number", "highest", "hwm",
    ];
    let is_marking = |word: &String| WORDS.contains(&word.as_str()) || word.ends_with("max");
    // A leading underscore tells programs to keep away from it.
    enumerator.name.starts_with('_') || words(&enumerator.name).iter().any(is_marking)
}

fn shape(own: &Enum, other: &Enum, if_absent: Fate) -> Shape {
    let other = by_name(&other.enumerators);
    let part = |Enumerator { name, value }: &Enumerator| {
        let fate = other
            .get(&**name)
            .map_or(if_absent, |v| if v == value { Fate::Kept } else { Fate::Changed });
        Part { name: name.clone(), text: value.to_string(), bit_offset: 0, bits: 0, fate }
    };
    Shape { size: own.size, parts: own.enumerators.iter().map(part).collect() }
}
