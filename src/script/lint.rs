//! One library against versioning practice, and against its version script.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::compare::LocalNames;
use crate::compare::align::{self, PatternMatcher};
use crate::finding::change::ScriptFault;
use crate::finding::{Finding, Note, Rule, Subject};
use crate::heuristics::runtime_symbols::is_runtime_symbol;
use crate::model::{Abi, Library, Naming, Node, PatternSyntax, Symbol, Version};
use crate::names::{NameSet, split_node};
use crate::text::nearest;

/// Looking for a slip tries every name. Past this many faults, it is the wrong script.
const MOST_SUGGESTIONS: usize = 50;

pub struct LintInput<'a> {
    pub library: &'a Library,
    pub script: Option<&'a Abi>,
    /// Without a baseline, every node counts as shipped.
    pub baseline: Option<&'a Abi>,
    pub dependencies: &'a [Library],
    pub private_nodes: &'a NameSet,
    /// Names of the script that the library may lack.
    pub optional: &'a NameSet,
}

pub fn lint(input: &LintInput) -> Vec<Finding> {
    let abi = &input.library.abi;
    let mut findings = Vec::new();
    if let Some(script) = input.script {
        let mut promised = Cow::Borrowed(script);
        align::align(&mut promised, &mut Cow::Borrowed(abi));
        let mut unlisted = unlisted_exports(abi, script);
        // Demanglers differ, so some C++ names match only loosely.
        unlisted.retain(|symbol| promised.symbol(symbol.key()).is_none());
        if script.nodes.is_empty() && !unlisted.is_empty() {
            findings.push(about(abi, Rule::ScriptNotApplied, ScriptFault::HiddenSymbolsExported));
        } else if has_none_of_its_nodes(abi, script) {
            findings.push(about(abi, Rule::ScriptNotApplied, ScriptFault::ScriptNodesMissing));
        } else {
            findings.extend(misplaced_names(input.library, script, &promised, input.optional));
            for symbol in unlisted {
                findings.push(Finding::of_symbol(
                    Rule::ScriptNodeMismatch,
                    symbol,
                    ScriptFault::ExportNotListed,
                ));
            }
        }
        findings.extend(wildcards_in_shipped_nodes(input, script));
    }
    if abi.naming == Naming::FileName {
        findings.push(about(abi, Rule::SonameMissing, ScriptFault::SonameMissing));
    }
    findings.extend(unversioned_exports(abi));
    findings.extend(broken_parent_chains(input));
    findings.extend(leaked_symbols(abi, input.dependencies));
    findings
}

fn about(abi: &Abi, rule: Rule, fault: ScriptFault) -> Finding {
    Finding::new(rule, Subject::library(abi.label()), fault)
}

fn has_none_of_its_nodes(abi: &Abi, script: &Abi) -> bool {
    !script.nodes.is_empty() && script.nodes.iter().all(|node| abi.node(&node.name).is_none())
}

/// Exports that the script neither names nor matches.
fn unlisted_exports<'a>(abi: &'a Abi, script: &Abi) -> Vec<&'a Symbol> {
    let matcher = PatternMatcher::new(&script.patterns);
    let mut unlisted = Vec::new();
    for symbol in abi.interface() {
        // What `.symver` gives a version needs no entry.
        let has_symver =
            abi.versions_of(&symbol.name).len() > 1 || symbol.default_mark() == Some(false);
        if !has_symver
            && script.versions_of(&symbol.name).is_empty()
            && matcher.decide(symbol).is_none_or(|index| script.patterns[index].local)
        {
            unlisted.push(symbol);
        }
    }
    unlisted
}

/// The script's names that the library lacks, or has in another node. `promised` is the script
/// with its patterns matched against the library.
fn misplaced_names(
    library: &Library,
    script: &Abi,
    promised: &Abi,
    optional: &NameSet,
) -> Vec<Finding> {
    let abi = &library.abi;
    let locals = LocalNames::of(&library.evidence);

    let mut findings = Vec::new();
    for entry in promised.symbols.iter().filter(|entry| abi.symbol(entry.key()).is_none()) {
        if let Some(actual) = abi.versions_of(&entry.name).last() {
            if actual.version != Version::Unknown {
                let fault = ScriptFault::InOtherNode { node: actual.shared_node().cloned() };
                findings.push(Finding::of_symbol(Rule::ScriptNodeMismatch, entry, fault));
            }
        } else if entry.is_named_in(optional) {
            continue;
        } else if locals.contains(&entry.name) {
            let finding =
                Finding::of_symbol(Rule::ScriptNameMissing, entry, ScriptFault::NameNotExported);
            findings.push(finding.with_note(Note::DefinedButHidden));
        } else {
            let mut finding =
                Finding::of_symbol(Rule::ScriptNameMissing, entry, ScriptFault::NameNotDefined);
            if findings.len() < MOST_SUGGESTIONS
                && let Some(name) = meant_name(&entry.name, abi, script, &locals)
            {
                finding.notes.push(Note::DidYouMean { name: name.to_owned() });
            }
            findings.push(finding);
        }
    }
    findings
}

/// The name that one of the script is a slip for: best one that the script does not have.
fn meant_name<'a>(
    name: &str,
    abi: &'a Abi,
    script: &Abi,
    locals: &LocalNames<'a>,
) -> Option<&'a str> {
    let exports = abi.symbols.iter().map(|symbol| symbol.name.as_str());
    let unlisted = exports.clone().filter(|export| script.versions_of(export).is_empty());
    nearest(name, unlisted.chain(locals.iter())).or_else(|| nearest(name, exports))
}

fn wildcards_in_shipped_nodes(input: &LintInput, script: &Abi) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Node { name, .. } in &script.nodes {
        if input.private_nodes.contains(name)
            || input.baseline.is_some_and(|old| !old.has_shipped(name))
        {
            continue;
        }
        let mut patterns = Vec::new();
        for pattern in &script.patterns {
            if pattern.syntax == PatternSyntax::Glob && pattern.node.as_ref() == Some(name) {
                patterns.push(pattern.text.clone());
            }
        }
        if !patterns.is_empty() {
            let fault = ScriptFault::WildcardsInNode { patterns };
            findings.push(Finding::new(
                Rule::WildcardInShippedNode,
                Subject::node(name.clone()),
                fault,
            ));
        }
    }
    findings
}

fn unversioned_exports(abi: &Abi) -> Option<Finding> {
    let symbols: Vec<&Symbol> =
        abi.interface().filter(|symbol| symbol.version == Version::Unversioned).collect();
    if abi.nodes.is_empty() || symbols.is_empty() {
        return None;
    }
    let fault = ScriptFault::UnversionedExports { exports: symbols.len() };
    Some(about(abi, Rule::UnversionedExport, fault).with_symbols(symbols))
}

fn broken_parent_chains(input: &LintInput) -> Vec<Finding> {
    let mut findings = Vec::new();
    let built = &input.library.abi;
    let source = match input.script {
        Some(script) => script,
        None if built.nodes.iter().any(|node| !parents_of(node).is_empty()) => built,
        // lld and mold write no parents, so a library with none at all shows nothing.
        None => return findings,
    };
    let mut previous = None;
    for node in &source.nodes {
        if !input.private_nodes.contains(&node.name)
            && let Some(fault) = parent_fault(source, node, previous)
        {
            findings.push(Finding::new(
                Rule::ParentChainBroken,
                Subject::node(node.name.clone()),
                fault,
            ));
        }
        previous = Some(node);
    }
    findings
}

/// `previous` is the node before it in the order of versions.
fn parent_fault(abi: &Abi, node: &Node, previous: Option<&Node>) -> Option<ScriptFault> {
    let parents = parents_of(node);
    if let Some(parent) = parents.iter().find(|parent| abi.node(parent).is_none()) {
        return Some(ScriptFault::ParentUndefined { parent: parent.clone() });
    }
    let previous = previous?.name.clone();
    let (family, number) = split_node(&node.name);
    let follows_previous = !number.is_empty() && split_node(&previous).0 == family;
    if follows_previous && parents.is_empty() {
        Some(ScriptFault::ParentMissing { previous })
    } else {
        None
    }
}

fn parents_of(node: &Node) -> &[Arc<str>] {
    node.parents.as_deref().unwrap_or_default()
}

fn leaked_symbols(abi: &Abi, dependencies: &[Library]) -> Option<Finding> {
    let mut leaked: Vec<&Symbol> = abi.symbols.iter().collect();
    leaked.retain(|symbol| {
        is_runtime_symbol(&symbol.name) || belongs_to_dependency(symbol, dependencies)
    });
    // Symbols in several nodes were placed there on purpose: the library is that runtime.
    let nodes: FxHashSet<&str> = leaked.iter().filter_map(|symbol| symbol.node()).collect();
    if nodes.len() > 1 {
        leaked.retain(|symbol| symbol.node().is_none());
    }
    if leaked.is_empty() {
        return None;
    }
    let fault = ScriptFault::LeakedSymbols { symbols: leaked.len() };
    Some(about(abi, Rule::LeakedSymbols, fault).with_symbols(leaked))
}

fn belongs_to_dependency(symbol: &Symbol, dependencies: &[Library]) -> bool {
    if symbol.is_toolchain_artifact() || symbol.node().is_some() {
        return false;
    }
    let mut same_named =
        dependencies.iter().flat_map(|library| library.abi.versions_of(&symbol.name));
    same_named.any(|other| !other.is_toolchain_artifact() && !other.is_weak())
}
