//! Matches the patterns of a version script or a Debian template against the other side.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Abi, Omission, Optionality, Pattern, PatternSyntax, Spelling, Symbol, Version};
use crate::names::demangle::{canonical, demangle};
use crate::names::{PatternIndex, PerlRegex, RegexBudget, glob_matches, glob_pieces, regex_pieces};

/// What a Debian symbols file calls the version of a symbol that has none.
const DEBIAN_NO_NODE: &str = "Base";

/// Adds to a library the other side's symbols that its patterns stand for, and returns how many
/// of those only a wildcard vouches for. A pattern that should match and does not becomes a
/// symbol of its own, so that it is reported.
pub fn expand(abi: &mut Abi, other: &Abi, other_patterns: &[Pattern]) -> usize {
    let patterns = std::mem::take(&mut abi.patterns);
    let matcher = PatternMatcher::new(&patterns);
    let decisions: Vec<Option<usize>> =
        other.symbols.par_iter().map(|symbol| matcher.decide(symbol)).collect();

    let mut has_matched = vec![false; patterns.len()];
    let mut vouched_by_wildcard = 0;
    let mut symbols = Vec::new();
    for (symbol, decision) in other.symbols.iter().zip(decisions) {
        let Some(index) = decision else { continue };
        has_matched[index] = true;
        if patterns[index].local || is_listed_by_name(abi, symbol) {
            continue;
        }
        if patterns[index].syntax != PatternSyntax::Literal && !symbol.is_toolchain_artifact() {
            vouched_by_wildcard += 1;
        }
        symbols.push(name_and_node_of(symbol));
    }

    let other_exporting = other_patterns.iter().filter(|pattern| !pattern.local);
    let shared: FxHashSet<_> =
        other_exporting.map(|pattern| (&pattern.text, &pattern.node)).collect();
    for (pattern, has_matched) in patterns.iter().zip(has_matched) {
        if !has_matched
            && (must_match(pattern, other_patterns) || has_lost_its_node(pattern, abi, other))
            && !shared.contains(&(&pattern.text, &pattern.node))
        {
            symbols.push(as_symbol(pattern));
        }
    }
    abi.symbols.append(&mut symbols);
    abi.sort_and_merge();
    vouched_by_wildcard
}

fn is_listed_by_name(abi: &Abi, symbol: &Symbol) -> bool {
    match symbol.node() {
        Some(_) => abi.symbol(symbol.key()).is_some(),
        // A name that the script lists in a node is not also exported without a version.
        None => !abi.versions_of(&symbol.name).is_empty(),
    }
}

/// A pattern says nothing more about a symbol than this.
fn name_and_node_of(symbol: &Symbol) -> Symbol {
    let version = match &symbol.version {
        Version::Node { name, .. } => Version::node(name.clone(), None),
        other => other.clone(),
    };
    Symbol {
        spelling: symbol.spelling,
        repeats: symbol.repeats,
        ..Symbol::new(&symbol.name, version)
    }
}

/// Whether the other side lacks something if the pattern matches nothing in it.
fn must_match(pattern: &Pattern, other_patterns: &[Pattern]) -> bool {
    if pattern.local {
        false
    } else if pattern.syntax == PatternSyntax::Literal {
        true
    } else if other_patterns.is_empty() {
        // Against real symbols a wildcard may match nothing; against other patterns it is a
        // promise.
        !pattern.optional && !pattern.is_catch_all()
    } else {
        !pattern.is_catch_all() || pattern.node.is_some()
    }
}

/// Programs record the node of whatever a wildcard stood for. A script's linker made its nodes.
fn has_lost_its_node(pattern: &Pattern, abi: &Abi, other: &Abi) -> bool {
    let Some(node) = pattern.node.as_deref() else { return false };
    let is_of_script = abi.node(node).is_some_and(|node| node.parents.is_some());
    (is_of_script || !pattern.optional)
        && other.node(node).is_none()
        && !other.omits.contains(&Omission::Nodes)
        && !(is_of_script && other.omits.contains(&Omission::EmptyNodes))
}

fn as_symbol(pattern: &Pattern) -> Symbol {
    let version = match &pattern.node {
        Some(node) => Version::node(node.clone(), None),
        None => Version::Unversioned,
    };
    let mut symbol = Symbol::new(&pattern.text, version);
    if pattern.syntax == PatternSyntax::Literal {
        symbol.spelling = Spelling::Demangled;
        if pattern.optional {
            symbol.optionality = Some(Optionality::Tagged);
        }
    }
    symbol
}

/// Finds the pattern that decides on a symbol, with the precedence of GNU ld: a whole name, then a
/// wildcard, then a lone `*`; and among equals, global before local.
pub struct PatternMatcher<'a> {
    patterns: &'a [Pattern],
    /// Indexes into `patterns` by name, in its canonical spelling if it is demangled.
    literals: FxHashMap<String, Vec<usize>>,
    /// In the order of their precedence.
    wildcards: Vec<Wildcard>,
    /// Of `wildcards`.
    index: PatternIndex,
    has_demangled_patterns: bool,
}

struct Wildcard {
    index: usize,
    /// `None` for a glob.
    regex: Option<PerlRegex>,
}

impl<'a> PatternMatcher<'a> {
    pub fn new(patterns: &'a [Pattern]) -> Self {
        let mut literals: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        let mut wildcards = Vec::new();
        for (index, pattern) in patterns.iter().enumerate() {
            match pattern.syntax {
                PatternSyntax::Literal if pattern.demangled => {
                    literals.entry(canonical(&pattern.text)).or_default().push(index);
                }
                PatternSyntax::Literal => {
                    literals.entry(pattern.text.clone()).or_default().push(index)
                }
                PatternSyntax::Glob => wildcards.push(Wildcard { index, regex: None }),
                PatternSyntax::Regex | PatternSyntax::NodeRegex => {
                    // Its reader has checked it against the limits.
                    let regex = PerlRegex::new(&pattern.text, &mut RegexBudget::default()).ok();
                    wildcards.push(Wildcard { index, regex });
                }
            }
        }
        wildcards.sort_by_key(|wildcard| {
            let pattern = &patterns[wildcard.index];
            (pattern.is_catch_all(), pattern.local)
        });
        let has_demangled_patterns = patterns.iter().any(|pattern| pattern.demangled);
        let pieces = wildcards.iter().map(|wildcard| match wildcard.regex {
            Some(_) => regex_pieces(&patterns[wildcard.index].text),
            None => glob_pieces(&patterns[wildcard.index].text),
        });
        let index = PatternIndex::new(&Vec::from_iter(pieces));
        Self { patterns, literals, wildcards, index, has_demangled_patterns }
    }

    /// The index of the pattern that decides whether a symbol is exported in its node.
    pub fn decide(&self, symbol: &Symbol) -> Option<usize> {
        if let Some(index) = self.literal(&symbol.name, symbol) {
            return Some(index);
        }
        let demangled = if self.has_demangled_patterns { demangle(&symbol.name) } else { None };
        let readable = demangled.as_deref().unwrap_or(&symbol.name);
        if self.has_demangled_patterns
            && let Some(index) = self.literal(&canonical(readable), symbol)
        {
            return Some(index);
        }
        // GNU's demangler, which ld and dpkg use, has this spelling.
        let as_gnu = readable
            .contains("std::nullptr_t")
            .then(|| readable.replace("std::nullptr_t", "decltype(nullptr)"));
        let node = symbol.node().unwrap_or(DEBIAN_NO_NODE);
        let names = [Some(&*symbol.name), demangled.as_deref(), as_gnu.as_deref()];
        let texts = Vec::from_iter(names.iter().flatten().map(|name| format!("{name}@{node}")));
        let candidates = self.index.candidates(&Vec::from_iter(texts.iter().map(String::as_str)));
        let wildcard =
            candidates.iter().map(|&position| &self.wildcards[position]).find(|wildcard| {
                self.matches(wildcard, symbol, readable)
                    || as_gnu.as_ref().is_some_and(|name| self.matches(wildcard, symbol, name))
            })?;
        Some(wildcard.index)
    }

    fn literal(&self, name: &str, symbol: &Symbol) -> Option<usize> {
        let indexes = self.literals.get(name)?;
        indexes.iter().copied().find(|&index| is_for_node_of(&self.patterns[index], symbol))
    }

    fn matches(&self, wildcard: &Wildcard, symbol: &Symbol, readable: &str) -> bool {
        let pattern = &self.patterns[wildcard.index];
        let name = if pattern.demangled { readable } else { &symbol.name };
        let node = symbol.node().unwrap_or(DEBIAN_NO_NODE);
        match &wildcard.regex {
            Some(regex) if pattern.syntax == PatternSyntax::NodeRegex => regex.is_match(node),
            Some(regex) => regex.is_match(&format!("{name}@{node}")),
            None => is_for_node_of(pattern, symbol) && glob_matches(&pattern.text, name),
        }
    }
}

fn is_for_node_of(pattern: &Pattern, symbol: &Symbol) -> bool {
    pattern.local || symbol.version == Version::Unknown || pattern.node.as_deref() == symbol.node()
}
