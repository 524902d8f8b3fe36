//! Finds among thousands of patterns the few that may match a name, by a piece of text that each
//! pattern requires. Trying each on every name would take quadratic time.

use std::cmp::Reverse;

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashMap;

/// Fewer patterns are simply all tried.
const FEWEST_INDEXED: usize = 16;

/// A pattern is its position in the list from which this was made.
#[derive(Debug, Clone, Default)]
pub struct PatternIndex {
    searcher: Option<AhoCorasick>,
    /// For each piece that `searcher` looks for, the patterns that require it.
    requiring: Vec<Vec<usize>>,
    /// They require no text, and may match any name.
    unindexed: Vec<usize>,
}

impl PatternIndex {
    /// `required` has for each pattern pieces of text that every name which it matches contains.
    pub fn new(required: &[Vec<String>]) -> Self {
        let all = Self { unindexed: Vec::from_iter(0..required.len()), ..Self::default() };
        if required.len() < FEWEST_INDEXED {
            return all;
        }
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        for piece in required.iter().flatten() {
            *counts.entry(piece).or_default() += 1;
        }
        let mut by_piece: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        let mut unindexed = Vec::new();
        for (position, pieces) in required.iter().enumerate() {
            let pieces = pieces.iter().map(String::as_str).filter(|piece| !piece.is_empty());
            match pieces.min_by_key(|piece| (counts[piece], Reverse(piece.len()))) {
                Some(rarest) => by_piece.entry(rarest).or_default().push(position),
                None => unindexed.push(position),
            }
        }
        let (pieces, requiring): (Vec<&str>, _) = by_piece.into_iter().unzip();
        match AhoCorasick::new(pieces) {
            Ok(searcher) => Self { searcher: Some(searcher), requiring, unindexed },
            Err(_) => all,
        }
    }

    /// The patterns that may match one of the names, in their order.
    pub fn candidates(&self, names: &[&str]) -> Vec<usize> {
        let mut candidates = self.unindexed.clone();
        let Some(searcher) = &self.searcher else { return candidates };
        let found = names.iter().flat_map(|name| searcher.find_overlapping_iter(name));
        let mut pieces = Vec::from_iter(found.map(|piece| piece.pattern().as_usize()));
        pieces.sort_unstable();
        pieces.dedup();
        candidates.extend(pieces.into_iter().flat_map(|piece| &self.requiring[piece]));
        candidates.sort_unstable();
        candidates
    }
}

#[cfg(test)]
mod tests {
    use super::PatternIndex;
    use crate::names::{PerlRegex, RegexBudget, glob_matches, glob_pieces, regex_pieces};

    fn random_text(random: &mut fastrand::Rng, parts: &[&str]) -> String {
        (0..random.usize(1..6)).map(|_| *random.choice(parts).unwrap()).collect()
    }

    #[test]
    fn no_pattern_that_matches_is_left_out() {
        let mut random = fastrand::Rng::with_seed(1);
        let glob_parts = ["a", "b", "ab", "é", "*", "?", "[ab]", "[", "]", "\\", "[!a]"];
        let regex_parts =
            ["a", "b", "ab", "é", ".", "a*", "b?", "|", "(a|b)", "^", "(?i)A", "(?!a)"];
        let globs = Vec::from_iter((0..500).map(|_| random_text(&mut random, &glob_parts)));
        let texts = Vec::from_iter((0..500).map(|_| random_text(&mut random, &regex_parts)));
        let mut budget = RegexBudget::default();
        let regexes =
            Vec::from_iter(texts.iter().map(|text| PerlRegex::new(text, &mut budget).unwrap()));
        let of_globs =
            PatternIndex::new(&Vec::from_iter(globs.iter().map(|glob| glob_pieces(glob))));
        let of_regexes =
            PatternIndex::new(&Vec::from_iter(texts.iter().map(|text| regex_pieces(text))));

        for _ in 0..200 {
            let name = random_text(&mut random, &["a", "b", "é", "[", "]", "\\", "*"]);
            let candidates = of_globs.candidates(&[&name]);
            for (position, glob) in globs.iter().enumerate() {
                assert!(
                    candidates.contains(&position) || !glob_matches(glob, &name),
                    "{glob} {name}"
                );
            }
            let candidates = of_regexes.candidates(&[&name]);
            for (position, regex) in regexes.iter().enumerate() {
                assert!(
                    candidates.contains(&position) || !regex.is_match(&name),
                    "{}",
                    texts[position]
                );
            }
        }
    }

    #[test]
    fn patterns_that_share_a_long_start_are_told_apart() {
        let globs = (0..100).map(|number| glob_pieces(&format!("a_long_shared_start_*_{number}_")));
        let index = PatternIndex::new(&Vec::from_iter(globs));
        assert_eq!(index.candidates(&["a_long_shared_start_x_42_"]), [42]);
    }
}
