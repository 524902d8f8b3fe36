//! Which version tags are a library's, in a repository that also tags other things.
//!
//! Assumes: the tags with one prefix are a series. The library's is the one with its name or with
//! no name, or else the longest. Another belongs to it if it came wholly before or after, as when
//! a project changes how it spells its tags, or if one only repeats releases of the other.
//!
//! Can be wrong: a project may use two spellings side by side. `history` names what it left out.
//!
//! Overridden by: naming the releases, as in `history 1.0=TAG:BASELINE`. The gate reads all tags.

use std::collections::BTreeMap;

use crate::names::{ReleaseNumber, is_release_word, words};

/// Ends the name of a series of dates or counts, which have no order with numbers.
const COUNTED: &str = "#";

type Tag = (ReleaseNumber, String);

/// `tags` are in ascending order. `descends` tells whether the commit of one tag is that of the
/// second, or comes after it.
pub fn foreign_tags<'a>(
    tags: &'a [Tag],
    library: &str,
    descends: &dyn Fn(&str, &str) -> bool,
) -> Vec<&'a str> {
    let own_name = series_name(library);
    let mut all: BTreeMap<String, Vec<&Tag>> = BTreeMap::new();
    for tag in tags {
        let prefix = ReleaseNumber::split_tag(&tag.1).map_or("", |(prefix, _)| prefix);
        let mut name = series_name(prefix);
        if name == own_name {
            name.clear();
        }
        if is_date_or_count(&tag.0) {
            name.push_str(COUNTED);
        }
        all.entry(name).or_default().push(tag);
    }
    let longest = all.values().max_by_key(|series| series.len());
    let Some(own) = all.get("").or(all.get(COUNTED)).or(longest) else {
        return Vec::new();
    };
    let mut foreign = Vec::new();
    for other in all.values().filter(|&other| other != own) {
        if !follows(own, other, descends)
            && !follows(other, own, descends)
            && !only_repeats(own, other, descends)
            && !only_repeats(other, own, descends)
        {
            foreign.extend(other.iter().map(|(_, tag)| tag.as_str()));
        }
    }
    foreign
}

/// As `2024-01-05` and `r42`, but not the `2` between `1.1` and `2.1`.
fn is_date_or_count(number: &ReleaseNumber) -> bool {
    !number.to_string().contains('.') && number.first_parts()[0] >= 20
}

fn series_name(prefix: &str) -> String {
    let mut words = words(prefix);
    words.retain(|word| !is_release_word(word));
    words.concat().trim_start_matches("lib").to_owned()
}

fn follows(later: &[&Tag], earlier: &[&Tag], descends: &dyn Fn(&str, &str) -> bool) -> bool {
    let (Some(first), Some(last)) = (later.first(), earlier.last()) else { return true };
    first.0 > last.0 && !descends(&last.1, &first.1)
}

/// Whether the commit of each tag has one of `other` too, with the same number.
fn only_repeats(series: &[&Tag], other: &[&Tag], descends: &dyn Fn(&str, &str) -> bool) -> bool {
    series.iter().all(|(number, tag)| {
        let same = other.binary_search_by(|(candidate, _)| candidate.cmp(number));
        same.is_ok_and(|at| descends(tag, &other[at].1) && descends(&other[at].1, tag))
    })
}
