//! Enumerators that count or bound the others, and so grow when one is appended.
//!
//! **Assumes** that an enumerator with a word such as `MAX` or `COUNT` in its name, and no ordinary
//! value above it, is not used as a value. **Wrong** for a real last value so named, such as
//! `OPT_BUFFER_SIZE`: its rise then passes. **Override:** none yet, but `--deny type-extended`
//! fails on it.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use crate::model::Enumerator;
use crate::names::words;

const MARKER_WORDS: [&str; 15] = [
    "max", "last", "count", "end", "num", "n", "nr", "nb", "sentinel", "total", "size", "limit",
    "number", "highest", "hwm",
];

pub struct EndMarkers {
    /// Of the enumerators that are not named as markers.
    ordinary_values: BTreeSet<i128>,
}

impl EndMarkers {
    pub fn of(enumerators: &[Enumerator]) -> Self {
        let ordinary =
            enumerators.iter().filter(|enumerator| !is_named_as_marker(&enumerator.name));
        Self { ordinary_values: ordinary.map(|enumerator| enumerator.value).collect() }
    }

    pub fn contains(&self, enumerator: &Enumerator) -> bool {
        let next_value = self.ordinary_values.range((Excluded(enumerator.value), Unbounded)).next();
        is_named_as_marker(&enumerator.name)
            && next_value.is_none_or(|&value| only_forces_size(value, enumerator.value))
    }
}

fn is_named_as_marker(name: &str) -> bool {
    // A leading underscore tells programs to keep away from it.
    name.starts_with('_')
        || words(name)
            .iter()
            .any(|word| MARKER_WORDS.contains(&word.as_str()) || word.ends_with("max"))
}

/// As `FORCE_32BIT = 0x7fffffff` does, far above the marker.
fn only_forces_size(value: i128, marker: i128) -> bool {
    value >= i128::from(i16::MAX) && value > 8 * marker.clamp(0, 1 << 64)
}
