//! Gives a listing's patterns, and its demangled or cut names, the other side's exact names, so
//! that the rules see only exact ones. Beside a baseline of format 1 or types from abidw, puts a
//! library in their terms.

mod abidw;
mod bare_names;
mod format_1;
mod patterns;
mod respell;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub use patterns::PatternMatcher;

use crate::model::{Abi, Omission, Pattern, PatternSyntax, Spelling};

/// What aligning had to take on trust.
#[derive(Default)]
pub struct Doubts {
    /// Wildcards that only OLD has. Nobody knows all that they stood for.
    pub old_wildcards: Vec<String>,
    /// How many exports of OLD only a wildcard of NEW vouches for.
    pub matched_by_pattern: usize,
    /// How many demangled names matched only without their parameters.
    pub matched_loosely: usize,
}

/// A side is copied only if it has to change.
pub fn align(old: &mut Cow<Abi>, new: &mut Cow<Abi>) -> Doubts {
    let mut doubts = Doubts::default();
    if old.is_format_1 && !new.is_format_1 {
        format_1::reduce(new.to_mut(), old);
    } else if new.is_format_1 && !old.is_format_1 {
        format_1::reduce(old.to_mut(), new);
    }
    if [&**old, &**new].iter().any(|abi| abi.omits.contains(&Omission::AbidwDetails)) {
        abidw::align(old.to_mut(), new.to_mut());
    }
    align_bare_names(old, new);
    align_bare_names(new, old);
    // Expanding takes a side's patterns away, and the other side still has to see them.
    let old_patterns = old.patterns.clone();
    let new_patterns = new.patterns.clone();
    if !old_patterns.is_empty() {
        patterns::expand(old.to_mut(), new, &new_patterns);
        doubts.old_wildcards = dropped_wildcards(&old_patterns, &new_patterns);
    }
    if !new_patterns.is_empty() {
        doubts.matched_by_pattern = patterns::expand(new.to_mut(), old, &old_patterns);
    }
    if has_inexact_names(old) {
        doubts.matched_loosely += respell::respell(old.to_mut(), new);
    }
    if has_inexact_names(new) {
        doubts.matched_loosely += respell::respell(new.to_mut(), old);
    }
    doubts
}

fn align_bare_names(list: &mut Cow<Abi>, other: &Abi) {
    if bare_names::has_node_markers(list, other) {
        bare_names::drop_node_markers(list.to_mut(), other);
    }
    if bare_names::has_apples_underscores(list, other) {
        bare_names::drop_underscores(list.to_mut());
    }
}

fn dropped_wildcards(old: &[Pattern], new: &[Pattern]) -> Vec<String> {
    let kept: BTreeSet<&Pattern> = new.iter().collect();
    let mut dropped = Vec::new();
    for pattern in old {
        if pattern.syntax != PatternSyntax::Literal && !pattern.local && !kept.contains(pattern) {
            dropped.push(pattern.spelled());
        }
    }
    dropped
}

fn has_inexact_names(abi: &Abi) -> bool {
    abi.symbols.iter().any(|symbol| symbol.spelling != Spelling::Exact)
}
