//! Enumerators that count or bound the others, and so grow when one is appended.
//!
//! Assumes: such a marker has no ordinary value above it, and a name that speaks only of the enum
//! itself: `COLOR_COUNT` and `NUM_COLORS` do, and `STAT_RETRY_COUNT` does not. `END`, `SIZE`,
//! `LIMIT` and `TOTAL` alone are real values, and so is `MAX` beside a `MIN` that is one.
//!
//! Can be wrong: a real last value that is named `FIELD_COUNT` only warns when it moves, and a
//! marker that is named `COLOR_END` breaks.
//!
//! Overridden by: `end-markers`.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use rustc_hash::FxHashMap;

use super::common_prefix::common_prefix;
use crate::model::Enumerator;
use crate::names::{Overrides, words};

const MARKER_WORDS: [&str; 12] = [
    "max", "maximum", "last", "count", "cnt", "num", "n", "nr", "nb", "sentinel", "highest", "hwm",
];
/// These are as often a real value, so they need more to go by.
const DOUBTFUL_WORDS: [&str; 5] = ["end", "size", "limit", "total", "number"];
/// Each makes the one before it a real value, if it is one itself.
const OPPOSITES: [(&str, &str); 7] = [
    ("max", "min"),
    ("maximum", "minimum"),
    ("last", "first"),
    ("highest", "lowest"),
    ("count", "sum"),
    ("end", "begin"),
    ("end", "start"),
];
/// These speak of an enum as a whole.
const WHOLE_WORDS: [&str; 4] = ["enum", "marker", "of", "all"];
/// These speak of any enum's values, unless a doubtful word follows: `OPT_VALUE_SIZE`.
const VALUE_WORDS: &str = "val value values type types kind kinds id ids code codes entry entries \
    item items index valid known defined supported after plus one";

pub struct EndMarkers<'a> {
    type_name: &'a str,
    overrides: &'a Overrides,
    prefix: Vec<String>,
    /// Those of the type's name and of the prefix.
    own_words: Vec<String>,
    values_by_words: FxHashMap<Vec<String>, i128>,
    names_per_value: FxHashMap<i128, usize>,
    /// Whether underscores single out no name, since most have them.
    are_most_hidden: bool,
    /// Of the enumerators that are not named as markers.
    ordinary_values: BTreeSet<i128>,
}

impl<'a> EndMarkers<'a> {
    pub fn of(type_name: &'a str, enumerators: &[Enumerator], overrides: &'a Overrides) -> Self {
        let names: Vec<Vec<String>> =
            enumerators.iter().map(|enumerator| split(&enumerator.name)).collect();
        let prefix = common_prefix(&names);
        let hidden = enumerators.iter().filter(|enumerator| is_hidden(&enumerator.name)).count();
        let mut markers = Self {
            type_name,
            overrides,
            own_words: [words(type_name), prefix.clone()].concat(),
            prefix,
            values_by_words: FxHashMap::default(),
            names_per_value: FxHashMap::default(),
            are_most_hidden: hidden > 1 && hidden * 2 > enumerators.len(),
            ordinary_values: BTreeSet::new(),
        };
        for (name, enumerator) in names.into_iter().zip(enumerators) {
            markers.values_by_words.insert(name, enumerator.value);
            *markers.names_per_value.entry(enumerator.value).or_default() += 1;
        }
        let ordinary = enumerators.iter().filter(|other| !markers.is_named_as_marker(other));
        markers.ordinary_values = ordinary.map(|enumerator| enumerator.value).collect();
        markers
    }

    pub fn contains(&self, enumerator: &Enumerator) -> bool {
        if let Some(is_marker) = self.overrides.decide_in(self.type_name, &enumerator.name) {
            return is_marker;
        }
        let next_value = self.ordinary_values.range((Excluded(enumerator.value), Unbounded)).next();
        self.is_named_as_marker(enumerator)
            && next_value.is_none_or(|&value| only_forces_size(value, enumerator.value))
    }

    /// Whether the settings say that it is one, so that it is no guess.
    pub fn is_declared(&self, enumerator: &Enumerator) -> bool {
        self.overrides.decide_in(self.type_name, &enumerator.name) == Some(true)
    }

    /// Whether it is a real value with a marker's word in its name.
    pub fn only_looks_like_one(&self, enumerator: &Enumerator) -> bool {
        let name = split(&enumerator.name);
        name.iter().any(|word| is_marker_word(word) || is_doubtful_word(word))
            && !self.is_named_as_marker(enumerator)
    }

    /// Wherever it stands among the values.
    fn is_named_as_marker(&self, enumerator: &Enumerator) -> bool {
        if let Some(is_marker) = self.overrides.decide_in(self.type_name, &enumerator.name) {
            return is_marker;
        }
        let is_hidden = is_hidden(&enumerator.name) && !self.are_most_hidden;
        if is_hidden && enumerator.name.starts_with('_') {
            return true;
        }
        let name = split(&enumerator.name);
        let without_prefix = name.strip_prefix(&self.prefix[..]);
        let own_part = without_prefix.unwrap_or(&name);
        let (markers, others): (Vec<&String>, Vec<&String>) =
            own_part.iter().partition(|word| is_marker_word(word) || is_doubtful_word(word));
        if markers.is_empty() {
            return false;
        }
        if is_hidden || self.is_alias(enumerator.value) {
            return true;
        }
        if let Some(opposite) = self.value_of_opposite(&name) {
            return self.is_alias(opposite);
        }
        if !markers.iter().any(|word| is_marker_word(word)) {
            return !others.is_empty() && others.iter().all(|word| self.speaks_of_whole(word));
        }
        let stands_apart = match without_prefix {
            None => true,
            Some(_) => self.prefix.is_empty() && is_marker_word(&name[0]),
        };
        stands_apart || others.iter().all(|word| self.speaks_of_values(word))
    }

    fn is_alias(&self, value: i128) -> bool {
        self.names_per_value.get(&value).is_some_and(|&names| names > 1)
    }

    /// That of `LEVEL_MIN`, for `LEVEL_MAX`.
    fn value_of_opposite(&self, name: &[String]) -> Option<i128> {
        for (word, opposite) in OPPOSITES {
            let Some(position) = name.iter().rposition(|own| own == word) else { continue };
            let mut other = name.to_vec();
            other[position] = opposite.to_owned();
            if let Some(&value) = self.values_by_words.get(&other) {
                return Some(value);
            }
        }
        None
    }

    fn speaks_of_whole(&self, word: &str) -> bool {
        WHOLE_WORDS.contains(&word) || (word.ends_with('s') && self.is_own_word(word))
    }

    fn speaks_of_values(&self, word: &str) -> bool {
        WHOLE_WORDS.contains(&word) || is_value_word(word) || self.is_own_word(word)
    }

    /// It may be a plural, or either may be cut short.
    fn is_own_word(&self, word: &str) -> bool {
        let stem = word.strip_suffix("ies").or(word.strip_suffix('s')).unwrap_or(word);
        self.own_words.iter().any(|own| {
            own == word
                || (own.len().min(stem.len()) >= 2
                    && (own.starts_with(stem) || stem.starts_with(own.as_str())))
        })
    }
}

/// Underscores at its start, or two before its last word, tell programs to keep away from it.
fn is_hidden(name: &str) -> bool {
    name.starts_with('_') || name.contains("__")
}

/// The words of a name, with `LASTENTRY` as two.
fn split(name: &str) -> Vec<String> {
    let mut all = Vec::new();
    for word in words(name) {
        let mut splits = MARKER_WORDS.iter().filter_map(|marker| {
            let rest = word.strip_prefix(marker).filter(|rest| is_value_word(rest));
            Some([(*marker).to_owned(), rest?.to_owned()])
        });
        match splits.next() {
            Some(parts) => all.extend(parts),
            None => all.push(word),
        }
    }
    all
}

/// `max` may be run together with what it bounds, except in `softmax` and its like.
fn is_marker_word(word: &str) -> bool {
    MARKER_WORDS.contains(&word)
        || (word.ends_with("max") && !["softmax", "argmax", "minmax"].contains(&word))
}

fn is_doubtful_word(word: &str) -> bool {
    DOUBTFUL_WORDS.contains(&word)
}

fn is_value_word(word: &str) -> bool {
    VALUE_WORDS.split_whitespace().any(|known| known == word)
}

/// As `FORCE_32BIT = 0x7fffffff` does, far above the marker.
fn only_forces_size(value: i128, marker: i128) -> bool {
    value >= i128::from(i16::MAX) && value > 8 * marker.clamp(0, 1 << 64)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the last of some names, which are numbered from zero, is a marker.
    fn ends_in_marker(type_name: &str, names: &str) -> bool {
        let numbered = names.split(' ').zip(0..);
        let enumerators: Vec<Enumerator> =
            numbered.map(|(name, value)| Enumerator { name: name.to_owned(), value }).collect();
        let overrides = Overrides::default();
        EndMarkers::of(type_name, &enumerators, &overrides).contains(enumerators.last().unwrap())
    }

    #[test]
    fn a_marker_speaks_of_the_enum_itself() {
        for (type_name, names) in [
            ("color", "COLOR_RED COLOR_BLUE COLOR_COUNT"),
            ("color", "Red Blue ColorCount"),
            ("hue", "RED BLUE NUM_COLORS"),
            ("op", "OP_ADD OP_SUB OP__END"),
            ("format", "AV_FORMAT_A AV_FORMAT_B AV_NUM_FORMATS"),
            ("option", "OPT_A OPT_B OPT_LASTENTRY"),
            ("color", "RED BLUE TOTAL_COLORS"),
            ("mode", "MODE_A MODE_B MODE_ENUM_END"),
        ] {
            assert!(ends_in_marker(type_name, names), "{names}");
        }
    }

    #[test]
    fn a_value_that_only_has_such_a_word_is_none() {
        for (type_name, names) in [
            ("error", "error_none error_depth error_size"),
            ("seek", "SEEK_SET SEEK_CUR SEEK_END"),
            ("aggregate", "AGG_AVG AGG_MIN AGG_MAX"),
            ("stat", "STAT_HITS STAT_MISSES STAT_RETRY_COUNT"),
            ("option", "OPT_A OPT_B OPT_MAX_RETRIES"),
            ("option", "OPT_A OPT_B OPT_VALUE_SIZE"),
            ("token", "TOKEN_WORD TOKEN_SIGN TOKEN_NUMBER"),
        ] {
            assert!(!ends_in_marker(type_name, names), "{names}");
        }
    }
}
