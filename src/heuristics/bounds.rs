//! Counts, limits, masks and versions, whose rise old programs only see as fewer choices.
//!
//! Assumes: a constant is one if it is named like `TIDE_COUNT` or `TIDE_MASK`, unless the values
//! around it show it to be one code among others, as `END_MAP` is.
//!
//! Can be wrong: a `TIDE_MAX_NAME` that sizes a caller's buffer breaks programs when it grows, and
//! only warns.
//!
//! Overridden by: `--deny limit-raised`, and the other way by `ignore-constants`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::constant_names::{VERSION_WORDS, has_any, words_of};
use crate::model::{Body, Definition};

const BOUND_WORDS: &str =
    "last count cnt end num n nr nb number total limit highest sentinel latest newest next";

/// An enumerator that is farther than this from the others only forces the size of its enum.
const WIDEST_GAP: u128 = 100;

/// The values around a constant.
pub enum Family<'a> {
    /// Those of its enum, itself included.
    Enum(&'a EnumValues),
    /// Those of the macros with the same `family_name`.
    Macros(&'a FxHashSet<i128>),
}

#[derive(Default)]
pub struct EnumValues {
    all: FxHashSet<i128>,
    /// Those that are named neither as a bound nor as a mask.
    ordinary: BTreeSet<i128>,
}

/// The first two words of a macro's name.
pub fn family_name(name: &str) -> String {
    name.split_inclusive('_').take(2).collect()
}

pub fn is_raised_bound(name: &str, old: i128, new: i128, family: &Family) -> bool {
    let words = words_of(name);
    if is_named_as_mask(&words) {
        // `LEVEL_ALL` may as well be the last of some levels, or `MATCH_ANY` the first.
        let is_code = !has_any(&words, "mask") && family.has_in_its_series(&words, old);
        return old != 0 && old & new == old && !is_code;
    }
    // `KEY_RELEASE` is a small code, and `TIDE_RELEASE` packs several numbers into one.
    let is_version =
        has_any(&words, VERSION_WORDS) || (has_any(&words, "release") && old >= 10_000);
    // Error codes count downwards.
    let has_grown = if old < 0 { new < old } else { new > old };
    has_grown
        && (is_named_as_bound(&words) || is_version || (is_date(old) && is_date(new)))
        && !family.has_in_its_series(&words, old)
}

impl Family<'_> {
    fn has_in_its_series(&self, words: &[String], value: i128) -> bool {
        let values = match self {
            Self::Enum(values) => {
                return values.has_ordinary_beyond(value) && !values.ends_a_run(value);
            }
            Self::Macros(values) => values,
        };
        let next = if value < 0 { value.saturating_sub(1) } else { value.saturating_add(1) };
        // Limits are often powers of two as well, but start or end with their word.
        let inner_words = words.get(2..words.len().saturating_sub(1)).unwrap_or_default();
        let is_flag = value.count_ones() == 1
            && is_named_as_bound(inner_words)
            && (values.contains(&(value / 2)) || values.contains(&value.saturating_mul(2)));
        values.contains(&next) || is_flag
    }
}

impl EnumValues {
    /// There are none if the type is no enum.
    pub fn of(definition: &Definition) -> Self {
        let mut values = Self::default();
        let Body::Enum(body) = &definition.body else { return values };
        for enumerator in &body.enumerators {
            values.all.insert(enumerator.value);
            let words = words_of(&enumerator.name);
            if !is_named_as_bound(&words) && !is_named_as_mask(&words) {
                values.ordinary.insert(enumerator.value);
            }
        }
        values
    }

    /// An enum may have several runs of values, with a gap and a marker after each.
    fn ends_a_run(&self, value: i128) -> bool {
        let has_below = self.all.contains(&value.saturating_sub(1));
        let has_above = self.all.contains(&value.saturating_add(1));
        value > 2 && has_below && !has_above
    }

    fn has_ordinary_beyond(&self, value: i128) -> bool {
        let nearest = if value < 0 {
            self.ordinary.range(..value).next_back()
        } else {
            self.ordinary.range(value..).find(|&&other| other != value)
        };
        nearest.is_some_and(|other| other.abs_diff(value) <= WIDEST_GAP)
    }
}

fn is_named_as_mask(words: &[String]) -> bool {
    has_any(words, "mask all any") && !has_any(words, "max count num")
}

fn is_named_as_bound(words: &[String]) -> bool {
    has_any(words, BOUND_WORDS)
        || words.iter().any(|word| word.ends_with("max") || word.starts_with("max"))
}

/// As in 20240131.
fn is_date(number: i128) -> bool {
    (1990..2100).contains(&(number / 10_000))
        && (1..=12).contains(&(number / 100 % 100))
        && (1..=31).contains(&(number % 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_may_only_gain_bits_and_a_count_only_grow() {
        let none = EnumValues::default();
        let alone = Family::Enum(&none);
        assert!(is_raised_bound("PEN_MASK", 0b011, 0b111, &alone));
        assert!(!is_raised_bound("PEN_MASK", 0b011, 0b110, &alone));
        assert!(!is_raised_bound("MATCH_ANY", 0, 1, &alone));
        assert!(!is_raised_bound(
            "MATCH_ANY",
            1,
            3,
            &Family::Macros(&FxHashSet::from_iter([1, 2]))
        ));
        assert!(!is_raised_bound("PEN_COUNT", 3, 2, &alone));
        assert!(!is_raised_bound("HASH_BYTES", 16, 32, &alone));
    }
}
