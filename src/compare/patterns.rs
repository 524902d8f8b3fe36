//! Matches the patterns of a version script or a Debian template against the other side.

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Library, Optionality, Pattern, PatternSyntax, Spelling, Symbol, Version};
use crate::names::demangle::{canonical, demangle};
use crate::names::glob_matches;

pub struct Matcher<'a> {
    patterns: &'a [Pattern],
    /// By name, which is folded if it is demangled.
    literals: FxHashMap<String, Vec<usize>>,
    wildcards: Vec<(usize, Option<Regex>)>,
    demangles: bool,
}

impl<'a> Matcher<'a> {
    pub fn new(patterns: &'a [Pattern]) -> Self {
        let demangles = patterns.iter().any(|pattern| pattern.demangled);
        let mut matcher =
            Self { patterns, literals: FxHashMap::default(), wildcards: Vec::new(), demangles };
        for (index, pattern) in patterns.iter().enumerate() {
            match pattern.syntax {
                PatternSyntax::Literal => {
                    let name = if pattern.demangled {
                        canonical(&pattern.text)
                    } else {
                        pattern.text.clone()
                    };
                    matcher.literals.entry(name).or_default().push(index);
                }
                PatternSyntax::Glob => matcher.wildcards.push((index, None)),
                _ => matcher.wildcards.push((index, crate::names::regex(&pattern.text).ok())),
            }
        }
        // As in ld: a wildcard before a lone `*`, and among equals, global before local.
        matcher
            .wildcards
            .sort_by_key(|(index, _)| (patterns[*index].is_catch_all(), patterns[*index].local));
        matcher
    }

    /// The pattern that decides whether a symbol is exported in its node.
    pub fn decide(&self, symbol: &Symbol) -> Option<usize> {
        let demangled = self.demangles.then(|| demangle(&symbol.name)).flatten();
        let readable = demangled.as_deref().unwrap_or(&symbol.name);
        let node = symbol.node().unwrap_or("Base");
        let fits_node = |pattern: &Pattern| {
            pattern.local
                || symbol.version == Version::Unknown
                || pattern.node.as_deref() == symbol.node()
        };
        let folded = self.demangles.then(|| canonical(readable));
        let literals = [Some(&symbol.name), folded.as_ref()]
            .into_iter()
            .flatten()
            .filter_map(|n| self.literals.get(n));
        let literal = literals.flatten().copied().find(|&index| fits_node(&self.patterns[index]));
        literal.or_else(|| {
            let matches = |(index, regex): &&(usize, Option<Regex>)| {
                let pattern = &self.patterns[*index];
                let name = if pattern.demangled { readable } else { &symbol.name };
                match (pattern.syntax, regex) {
                    (PatternSyntax::NodeRegex, Some(regex)) => regex.is_match(node),
                    (_, Some(regex)) => regex.is_match(&[name, "@", node].concat()),
                    (_, None) => fits_node(pattern) && glob_matches(&pattern.text, name),
                }
            };
            self.wildcards.iter().find(matches).map(|(index, _)| *index)
        })
    }
}

/// Adds to a library the other side's symbols that its patterns stand for, and returns how many
/// of those only a wildcard vouches for. A pattern that should match and does not becomes a
/// symbol of its own, so that it is reported.
pub fn expand(library: &mut Library, other: &Library, other_patterns: &[Pattern]) -> usize {
    let patterns = std::mem::take(&mut library.abi.patterns);
    let matcher = Matcher::new(&patterns);
    let decided: Vec<(usize, &Symbol)> = other
        .abi
        .symbols
        .par_iter()
        .filter_map(|symbol| Some((matcher.decide(symbol)?, symbol)))
        .collect();
    let used: FxHashSet<usize> = decided.iter().map(|(index, ..)| *index).collect();

    let mut presumed = 0;
    let mut found = Vec::new();
    for (index, symbol) in decided {
        let is_named = library.abi.symbol(symbol.key()).is_some();
        let pattern = &patterns[index];
        // A name that the script lists elsewhere is not also exported without a version.
        let is_elsewhere =
            symbol.node().is_none() && !library.abi.versions_of(&symbol.name).is_empty();
        if !pattern.local && !is_named && !is_elsewhere {
            presumed += usize::from(
                pattern.syntax != PatternSyntax::Literal && !symbol.is_toolchain_artifact(),
            );
            let version = match &symbol.version {
                Version::Node { name, .. } => Version::node(name.clone(), None),
                other => other.clone(),
            };
            let Symbol { name, spelling, repeats, .. } = symbol;
            found.push(Symbol {
                spelling: *spelling,
                repeats: *repeats,
                ..Symbol::new(name, version)
            });
        }
    }
    let shared: FxHashSet<_> = other_patterns.iter().map(|p| (&p.text, &p.node, p.local)).collect();
    for (_, pattern) in patterns.iter().enumerate().filter(|(index, _)| !used.contains(index)) {
        // Against real symbols a wildcard may match nothing; against other patterns it is a promise.
        let is_promise = match pattern.syntax {
            PatternSyntax::Literal => true,
            _ if other_patterns.is_empty() => !pattern.optional && !pattern.is_catch_all(),
            _ => !pattern.is_catch_all() || pattern.node.is_some(),
        };
        if is_promise && !pattern.local && !shared.contains(&(&pattern.text, &pattern.node, false))
        {
            let version =
                pattern.node.clone().map_or(Version::Unversioned, |node| Version::node(node, None));
            let is_literal = pattern.syntax == PatternSyntax::Literal;
            found.push(Symbol {
                spelling: if is_literal { Spelling::Demangled } else { Spelling::Exact },
                optionality: (is_literal && pattern.optional).then_some(Optionality::Tagged),
                ..Symbol::new(&pattern.text, version)
            });
        }
    }
    library.abi.symbols.append(&mut found);
    library.abi.sort_and_merge();
    presumed
}
