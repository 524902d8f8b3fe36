//! Gives a listing's demangled or cut names, and its patterns, the other side's exact names, so
//! that the rules see only exact ones.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Comparison, patterns};
use crate::model::{Library, Pattern, PatternSyntax, Spelling, Symbol, Version};
use crate::names::demangle::{canonical, demangle, name_without_arguments};
use crate::names::mangling;
use crate::text::{list_truncated, pluralize};

pub fn align(old: &mut Cow<Library>, new: &mut Cow<Library>, comparison: &mut Comparison) {
    let Comparison { notes, not_compared, .. } = comparison;
    let (old_patterns, new_patterns) = (old.abi.patterns.clone(), new.abi.patterns.clone());
    if !old_patterns.is_empty() {
        patterns::expand(old.to_mut(), new, &new_patterns);
        let kept = BTreeSet::from_iter(&new_patterns);
        let is_open = |pattern: &&Pattern| {
            pattern.syntax != PatternSyntax::Literal && !pattern.local && !kept.contains(pattern)
        };
        let open: Vec<String> = old_patterns.iter().filter(is_open).map(Pattern::spelled).collect();
        if !open.is_empty() {
            let wildcards = list_truncated(&open, 3);
            not_compared.push(format!(
                "not whether NEW has all that OLD's wildcards matched ({wildcards})"
            ));
        }
    }
    if !new_patterns.is_empty() {
        let presumed = patterns::expand(new.to_mut(), old, &old_patterns);
        if presumed > 0 {
            notes.push(format!(
                "{} of OLD match a pattern in NEW, which does not prove that they exist",
                pluralize(presumed, "export")
            ));
        }
    }
    let is_inexact =
        |library: &Library| library.abi.symbols.iter().any(|s| s.spelling != Spelling::Exact);
    let mut loose = 0;
    if is_inexact(old) {
        loose += respell(old.to_mut(), new);
    }
    if is_inexact(new) {
        loose += respell(new.to_mut(), old);
    }
    if loose > 0 {
        notes.push(format!(
            "{} matched without their parameters, which demanglers spell differently",
            pluralize(loose, "name")
        ));
    }
}

/// An export of the other side that no row has claimed yet.
struct Candidate<'a> {
    symbol: &'a Symbol,
    readable: Option<String>,
    folded: Option<String>,
    is_taken: bool,
}

/// A row whose name is not exact, and how many symbols it still stands for.
struct Row {
    symbol: Symbol,
    wanted: u32,
    /// It stood for several symbols, so what it says of kind and size belongs to just one.
    is_shared: bool,
}

struct Aligner<'a> {
    candidates: Vec<Candidate<'a>>,
    rows: Vec<Row>,
    resolved: Vec<Symbol>,
}

/// Returns how many names matched only loosely.
fn respell(library: &mut Library, other: &Library) -> usize {
    let is_unmatched = |symbol: &mut Symbol| {
        symbol.spelling != Spelling::Exact
            && other.abi.versions_of(&symbol.name).iter().all(|s| s.spelling == Spelling::Exact)
    };
    let row = |symbol: Symbol| Row {
        wanted: symbol.repeats.saturating_add(1),
        is_shared: symbol.repeats > 0,
        symbol,
    };
    let mut rows: Vec<Row> = library.abi.symbols.extract_if(.., is_unmatched).map(row).collect();
    // A longer prefix has fewer candidates, so it chooses first.
    rows.sort_by_key(|row| std::cmp::Reverse(row.symbol.name.len()));
    let is_claimed = |symbol: &Symbol| {
        library.abi.versions_of(&symbol.name).iter().any(|own| agrees(own, symbol))
    };
    let candidate = |symbol| {
        let readable = match symbol {
            &Symbol { spelling: Spelling::Demangled, ref name, .. } => Some(name.clone()),
            Symbol { name, .. } => demangle(name),
        };
        Candidate { symbol, folded: readable.as_deref().map(canonical), readable, is_taken: false }
    };
    let mut candidates: Vec<Candidate> =
        other.abi.symbols.par_iter().filter(|symbol| !is_claimed(symbol)).map(candidate).collect();
    // Rows take the first that fit. If one is left over, let it be one that matters.
    candidates.sort_by_key(|candidate| !candidate.symbol.is_toolchain_artifact());
    let mut aligner = Aligner { candidates, rows, resolved: Vec::new() };

    for same_node in [true, false] {
        aligner.match_prefixes(same_node);
        aligner.match_by(
            same_node,
            |c| c.folded.clone(),
            |name| Some(canonical(without_rust_hash(name))),
        );
        aligner.match_by(same_node, |c| Some(c.symbol.name.clone()), |name| Some(name.to_owned()));
    }
    let exact = aligner.resolved.len();
    aligner.match_by(
        true,
        |c| c.readable.as_deref().filter(|_| is_hard(c.symbol)).map(name_without_arguments),
        |name| Some(name_without_arguments(name)),
    );
    // What cannot be demangled here is unknown, never removed.
    aligner.match_by(
        true,
        |c| (c.readable.is_none() && c.symbol.name.starts_with("_Z")).then(String::new),
        |_| Some(String::new()),
    );
    let loose = aligner.resolved.len() - exact;

    library.abi.symbols.append(&mut aligner.resolved);
    let left = aligner.rows.into_iter().filter(|row| row.wanted > 0);
    library.abi.symbols.extend(left.map(|row| Symbol { repeats: row.wanted - 1, ..row.symbol }));
    library.abi.sort_and_merge();
    loose
}

/// Whether demanglers are known to differ on it: they do on the parameters of templates, and on
/// local entities.
fn is_hard(symbol: &Symbol) -> bool {
    mangling::parts_of(&symbol.name)
        .is_none_or(|outline| outline.is_template || outline.scope_is_template)
}

fn without_rust_hash(name: &str) -> &str {
    let is_hash =
        |tail: &str| tail.len() == 16 && tail.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.rsplit_once("::h").filter(|(_, tail)| is_hash(tail)).map_or(name, |(path, _)| path)
}

fn agrees(row: &Symbol, symbol: &Symbol) -> bool {
    row.node() == symbol.node() || [row, symbol].iter().any(|s| s.version == Version::Unknown)
}

impl Aligner<'_> {
    fn match_by(
        &mut self,
        same_node: bool,
        candidate_key: impl Fn(&Candidate) -> Option<String>,
        row_key: impl Fn(&str) -> Option<String>,
    ) {
        if self.rows.iter().all(|row| row.wanted == 0) {
            return;
        }
        let mut by_key: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for (index, candidate) in self.candidates.iter().enumerate().filter(|(_, c)| !c.is_taken) {
            if let Some(key) = candidate_key(candidate) {
                by_key.entry(key).or_default().push_back(index);
            }
        }
        for row in 0..self.rows.len() {
            let Row { symbol, wanted, .. } = &self.rows[row];
            if *wanted > 0
                && symbol.spelling == Spelling::Demangled
                && let Some(indices) = row_key(&symbol.name).and_then(|key| by_key.get_mut(&key))
            {
                while indices.pop_front_if(|index| self.candidates[*index].is_taken).is_some() {}
                self.claim(row, indices.make_contiguous(), same_node);
            }
        }
    }

    fn match_prefixes(&mut self, same_node: bool) {
        if !self.rows.iter().any(|row| row.wanted > 0 && row.symbol.spelling == Spelling::Prefix) {
            return;
        }
        let spellings = |(index, c): (usize, &Candidate)| {
            [Some(c.symbol.name.clone()), c.readable.clone()]
                .into_iter()
                .flatten()
                .map(move |name| (name, index))
        };
        let mut names: Vec<(String, usize)> =
            self.candidates.iter().enumerate().flat_map(spellings).collect();
        names.sort_unstable();
        for row in 0..self.rows.len() {
            let Row { symbol, wanted, .. } = &self.rows[row];
            if *wanted > 0 && symbol.spelling == Spelling::Prefix {
                let prefix = symbol.name.trim_end_matches("[...]");
                let rest = &names[names.partition_point(|(name, _)| name.as_str() < prefix)..];
                let fitting = rest.iter().take_while(|(name, _)| name.starts_with(prefix));
                let mut indices: Vec<usize> = fitting.map(|(_, index)| *index).collect();
                indices.sort_unstable();
                indices.dedup();
                self.claim(row, &indices, same_node);
            }
        }
    }

    /// Lets a row take as many of the candidates as it stands for.
    fn claim(&mut self, row: usize, indices: &[usize], same_node: bool) {
        let row = &mut self.rows[row];
        let is_open = |index: &usize| {
            let candidate = &self.candidates[*index];
            !candidate.is_taken && (!same_node || agrees(&row.symbol, candidate.symbol))
        };
        // A pattern, or a row without a version, stands for all that fit.
        let takes_all =
            row.symbol.version == Version::Unknown && row.symbol.spelling == Spelling::Demangled;
        let open = || indices.iter().copied().filter(is_open);
        let is_ambiguous = row.is_shared || open().nth(1).is_some();
        let taken: Vec<usize> =
            open().take(if takes_all { usize::MAX } else { row.wanted as usize }).collect();
        for index in taken {
            let candidate = &mut self.candidates[index];
            candidate.is_taken = true;
            row.wanted = row.wanted.saturating_sub(candidate.symbol.repeats.saturating_add(1));
            let Symbol { name, spelling, repeats, .. } = candidate.symbol;
            let mut symbol = Symbol {
                name: name.clone(),
                spelling: *spelling,
                repeats: *repeats,
                ..row.symbol.clone()
            };
            if is_ambiguous {
                (symbol.kind, symbol.size, symbol.binding, symbol.visibility) =
                    (None, None, None, None);
                if let Version::Node { default, .. } = &mut symbol.version {
                    *default = None;
                }
            }
            self.resolved.push(symbol);
        }
    }
}
