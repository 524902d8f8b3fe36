//! Finds the exact names behind the rows of a listing that was demangled, or whose names were cut.
//! Rounds go from the surest likeness to the loosest, and a symbol is claimed by one row at most.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::{Abi, Spelling, Symbol, Version};
use crate::names::demangle::{canonical, demangle, name_without_arguments};
use crate::names::mangling::{self, is_mangled};

/// What readelf puts in place of the rest of a long name.
const READELF_ELLIPSIS: &str = "[...]";

/// Gives inexact symbols the names of those in `other` that they stand for. Returns how many
/// matched only loosely.
pub fn respell(abi: &mut Abi, other: &Abi) -> usize {
    let unmatched = abi.symbols.extract_if(.., |symbol| needs_respelling(symbol, other));
    let mut rows: Vec<Row> = unmatched.map(Row::new).collect();
    // A longer prefix has fewer candidates, so it chooses first.
    rows.sort_by_key(|row| Reverse(row.symbol.name.len()));
    let unclaimed = other.symbols.par_iter().filter(|symbol| !has_counterpart(abi, symbol));
    let mut candidates: Vec<Candidate> = unclaimed.map(Candidate::new).collect();
    // Rows take the first that fit. If one is left over, let it be one that matters.
    candidates.sort_by_key(|candidate| !candidate.symbol.is_toolchain_artifact());

    let mut claims = Claims { candidates, respelled: Vec::new() };
    for node in [Node::Same, Node::Any] {
        claims.by_prefix(&mut rows, node);
        claims.by_likeness(&mut rows, Likeness::Canonical, node);
        claims.by_likeness(&mut rows, Likeness::Verbatim, node);
    }
    let matched_exactly = claims.respelled.len();
    claims.by_likeness(&mut rows, Likeness::WithoutArguments, Node::Same);
    claims.by_likeness(&mut rows, Likeness::Undemanglable, Node::Same);
    let matched_loosely = claims.respelled.len() - matched_exactly;

    abi.symbols.append(&mut claims.respelled);
    for row in rows.into_iter().filter(|row| row.unclaimed > 0) {
        abi.symbols.push(Symbol { repeats: row.unclaimed - 1, ..row.symbol });
    }
    abi.sort_and_merge();
    matched_loosely
}

/// An inexact name that the other side spells the same way needs no work.
fn needs_respelling(symbol: &Symbol, other: &Abi) -> bool {
    symbol.spelling != Spelling::Exact
        && other.versions_of(&symbol.name).iter().all(|same| same.spelling == Spelling::Exact)
}

fn has_counterpart(abi: &Abi, symbol: &Symbol) -> bool {
    abi.versions_of(&symbol.name).iter().any(|own| may_share_node(own, symbol))
}

fn may_share_node(a: &Symbol, b: &Symbol) -> bool {
    a.node() == b.node() || a.version == Version::Unknown || b.version == Version::Unknown
}

/// A row whose name is not exact.
struct Row {
    symbol: Symbol,
    /// How many symbols it still stands for. A constructor's variants are one row once demangled.
    unclaimed: u32,
}

/// An export of the other side that a row may stand for.
struct Candidate<'a> {
    symbol: &'a Symbol,
    demangled: Option<String>,
    canonical: Option<String>,
    is_claimed: bool,
}

/// In which node a row looks for its symbols.
#[derive(Clone, Copy, PartialEq)]
enum Node {
    Same,
    Any,
}

/// What a demangled row and a candidate must have in common.
#[derive(Clone, Copy)]
enum Likeness {
    /// The demangled name, but for the points on which demanglers differ.
    Canonical,
    /// The name as it is, which the tool did not demangle.
    Verbatim,
    /// The name without template arguments and parameters.
    WithoutArguments,
    /// Nothing: what cannot be demangled here is unknown, and never removed.
    Undemanglable,
}

impl Row {
    fn new(symbol: Symbol) -> Self {
        Self { unclaimed: symbol.repeats.saturating_add(1), symbol }
    }

    fn is_open(&self, spelling: Spelling) -> bool {
        self.unclaimed > 0 && self.symbol.spelling == spelling
    }

    fn key(&self, likeness: Likeness) -> String {
        let name = &self.symbol.name;
        match likeness {
            Likeness::Canonical => canonical(without_rust_hash(name)),
            Likeness::Verbatim => name.clone(),
            Likeness::WithoutArguments => name_without_arguments(name),
            Likeness::Undemanglable => String::new(),
        }
    }
}

impl<'a> Candidate<'a> {
    fn new(symbol: &'a Symbol) -> Self {
        let demangled = match symbol.spelling {
            Spelling::Demangled => Some(symbol.name.clone()),
            _ => demangle(&symbol.name),
        };
        Self {
            symbol,
            canonical: demangled.as_deref().map(canonical),
            demangled,
            is_claimed: false,
        }
    }

    /// `None` if it takes no part in that round.
    fn key(&self, likeness: Likeness) -> Option<String> {
        let name = &self.symbol.name;
        match (likeness, &self.demangled) {
            (Likeness::Canonical, _) => self.canonical.clone(),
            (Likeness::Verbatim, _) => Some(name.clone()),
            (Likeness::WithoutArguments, Some(demangled)) if demanglers_disagree(name) => {
                Some(name_without_arguments(demangled))
            }
            (Likeness::Undemanglable, None) if is_mangled(name) => Some(String::new()),
            _ => None,
        }
    }
}

struct Claims<'a> {
    candidates: Vec<Candidate<'a>>,
    /// For each claimed candidate, its row under the candidate's name.
    respelled: Vec<Symbol>,
}

impl Claims<'_> {
    fn by_likeness(&mut self, rows: &mut [Row], likeness: Likeness, node: Node) {
        if !rows.iter().any(|row| row.is_open(Spelling::Demangled)) {
            return;
        }
        let mut by_key: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for (index, candidate) in self.candidates.iter().enumerate() {
            if !candidate.is_claimed
                && let Some(key) = candidate.key(likeness)
            {
                by_key.entry(key).or_default().push_back(index);
            }
        }
        for row in rows.iter_mut().filter(|row| row.is_open(Spelling::Demangled)) {
            let Some(indexes) = by_key.get_mut(&row.key(likeness)) else { continue };
            // Many rows may share a key, and must not each pass over all that is claimed.
            while indexes.front().is_some_and(|&index| self.candidates[index].is_claimed) {
                indexes.pop_front();
            }
            self.claim(row, indexes.make_contiguous(), node);
        }
    }

    fn by_prefix(&mut self, rows: &mut [Row], node: Node) {
        if !rows.iter().any(|row| row.is_open(Spelling::Prefix)) {
            return;
        }
        // A tool may have cut the mangled name or the demangled one.
        let mut names: Vec<(String, usize)> = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            names.push((candidate.symbol.name.clone(), index));
            if let Some(demangled) = &candidate.demangled {
                names.push((demangled.clone(), index));
            }
        }
        names.sort_unstable();
        for row in rows.iter_mut().filter(|row| row.is_open(Spelling::Prefix)) {
            let prefix = row.symbol.name.trim_end_matches(READELF_ELLIPSIS);
            let first = names.partition_point(|(name, _)| name.as_str() < prefix);
            let fitting = names[first..].iter().take_while(|(name, _)| name.starts_with(prefix));
            let mut indexes: Vec<usize> = fitting.map(|(_, index)| *index).collect();
            indexes.sort_unstable();
            indexes.dedup();
            self.claim(row, &indexes, node);
        }
    }

    /// Lets a row take as many of the candidates at `indexes` as it stands for.
    fn claim(&mut self, row: &mut Row, indexes: &[usize], node: Node) {
        // A row without a version stands for all that fit.
        let takes_all =
            row.symbol.version == Version::Unknown && row.symbol.spelling == Spelling::Demangled;
        let wanted = if takes_all { usize::MAX } else { row.unclaimed as usize };
        let available = indexes.iter().copied().filter(|&index| {
            let candidate = &self.candidates[index];
            !candidate.is_claimed
                && (node == Node::Any || may_share_node(&row.symbol, candidate.symbol))
        });
        // One more than is wanted shows whether there was a choice.
        let available: Vec<usize> = available.take(wanted.saturating_add(1)).collect();
        let is_ambiguous = row.symbol.repeats > 0 || available.len() > 1;

        for index in available.into_iter().take(wanted) {
            let candidate = &mut self.candidates[index];
            candidate.is_claimed = true;
            row.unclaimed =
                row.unclaimed.saturating_sub(candidate.symbol.repeats.saturating_add(1));
            let mut symbol = Symbol {
                name: candidate.symbol.name.clone(),
                spelling: candidate.symbol.spelling,
                repeats: candidate.symbol.repeats,
                ..row.symbol.clone()
            };
            if is_ambiguous {
                forget_attributes(&mut symbol);
            }
            self.respelled.push(symbol);
        }
    }
}

/// What a row says of kind and size belongs to just one of the symbols that it may stand for.
fn forget_attributes(symbol: &mut Symbol) {
    symbol.kind = None;
    symbol.size = None;
    symbol.binding = None;
    symbol.visibility = None;
    if let Version::Node { default, .. } = &mut symbol.version {
        *default = None;
    }
}

/// They do on the parameters of templates, and on local entities.
fn demanglers_disagree(name: &str) -> bool {
    mangling::parts_of(name).is_none_or(|parts| parts.is_template || parts.scope_is_template)
}

/// A C++ demangler leaves the hash of a Rust name as its last part: `core::fmt::write::h0123…`.
fn without_rust_hash(name: &str) -> &str {
    match name.rsplit_once("::h") {
        Some((path, hash))
            if hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()) =>
        {
            path
        }
        _ => name,
    }
}
