//! Which version tags are a library's, in a repository that also tags other things.
//!
//! Assumes: the tags with one prefix are a series. The library's is the one with its name or with
//! no name, or else the longest. Another belongs to it if it came wholly before or after, as when
//! a project changes how it spells its tags, or if both tag one release.
//!
//! Can be wrong: a project may use two spellings side by side. `history` names what it left out.
//!
//! Overridden by: naming the releases, as in `history 1.0=TAG:BASELINE`. The gate reads all tags.

use std::collections::BTreeMap;

use crate::names::{RELEASE_WORDS, ReleaseNumber, words};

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
        // Dates and counts such as `r42` have no order with numbers.
        if !tag.0.to_string().contains('.') && !tag.1[prefix.len()..].starts_with(['v', 'V']) {
            name.push('#');
        }
        all.entry(if name == own_name { String::new() } else { name }).or_default().push(tag);
    }
    let Some(own) = all.get("").or(all.values().max_by_key(|series| series.len())) else {
        return Vec::new();
    };
    let mut foreign = Vec::new();
    for other in all.values().filter(|&other| other != own) {
        if !follows(own, other, descends)
            && !follows(other, own, descends)
            && !share_a_release(own, other, descends)
        {
            foreign.extend(other.iter().map(|(_, tag)| tag.as_str()));
        }
    }
    foreign
}

fn series_name(prefix: &str) -> String {
    let mut words = words(prefix);
    words.retain(|word| !RELEASE_WORDS.contains(&word.as_str()));
    words.concat().trim_start_matches("lib").to_owned()
}

fn follows(later: &[&Tag], earlier: &[&Tag], descends: &dyn Fn(&str, &str) -> bool) -> bool {
    let (Some(first), Some(last)) = (later.first(), earlier.last()) else { return true };
    first.0 > last.0 && !descends(&last.1, &first.1)
}

/// Whether one commit has a tag of each, with one number.
fn share_a_release(own: &[&Tag], other: &[&Tag], descends: &dyn Fn(&str, &str) -> bool) -> bool {
    own.iter().any(|(number, tag)| {
        let same = other.binary_search_by(|(candidate, _)| candidate.cmp(number));
        same.is_ok_and(|at| descends(tag, &other[at].1) && descends(&other[at].1, tag))
    })
}
