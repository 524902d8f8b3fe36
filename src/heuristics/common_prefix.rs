//! The words that most names of one enum or struct start with, such as `tide` and `mode`.
//!
//! Assumes: what more than half of them share is a prefix, and says nothing about any one of them.
//!
//! Can be wrong: a few names may share a word by chance.
//!
//! Overridden by: the settings of the guesses that use it.

use rustc_hash::FxHashMap;

/// `names` are split into words.
pub fn common_prefix(names: &[Vec<String>]) -> Vec<String> {
    let mut prefix = Vec::new();
    let mut sharing: Vec<&[String]> = names.iter().map(Vec::as_slice).collect();
    loop {
        let mut counts: FxHashMap<&String, usize> = FxHashMap::default();
        for word in sharing.iter().filter_map(|rest| rest.first()) {
            *counts.entry(word).or_default() += 1;
        }
        let majority = counts.into_iter().find(|&(_, count)| count > 1 && count * 2 > names.len());
        let Some((word, _)) = majority else { return prefix };
        sharing.retain(|rest| rest.first() == Some(word));
        for rest in &mut sharing {
            *rest = &rest[1..];
        }
        prefix.push(word.clone());
    }
}
