//! One library against versioning practice, and against its version script.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::losses::local_names;
use super::patterns::Matcher;
use super::{Comparison, Finding, Rule, align};
use crate::model::text::{count, nearest, some_of, split_node};
use crate::model::{Library, NameSet, Naming, Node, PatternSyntax, Symbol, Version, mangling};

/// Looking for a slip tries every name. Past this many faults, it is the wrong script.
const SUGGESTIONS: usize = 50;

pub struct Subject<'a> {
    pub library: &'a Library,
    pub script: Option<&'a Library>,
    /// Without a baseline, every node counts as shipped.
    pub baseline: Option<&'a Library>,
    pub dependencies: &'a [Library],
    pub private_nodes: &'a NameSet,
}

pub fn lint(subject: &Subject) -> Vec<Finding> {
    let Subject { library, script, .. } = *subject;
    let mut findings = Vec::new();
    if let Some(script) = script {
        match unapplied(library, script) {
            Some(finding) => findings.push(finding),
            None => findings.extend(against_script(library, script)),
        }
        findings.extend(wildcards(subject, script));
    }
    if library.naming == Naming::FileName {
        findings.push(Finding::new(Rule::SonameMissing, library.label(), "has no soname"));
    }
    let unversioned = unversioned_exports(library);
    if !library.nodes.is_empty() && !unversioned.is_empty() {
        let message = format!("has {} with no version", count(unversioned.len(), "export"));
        findings.push(
            Finding::new(Rule::UnversionedExport, library.label(), message).over(unversioned),
        );
    }
    findings.extend(broken_chains(subject));
    findings.extend(leaks(subject));
    findings
}

fn unversioned_exports(library: &Library) -> Vec<&Symbol> {
    library.interface().filter(|symbol| symbol.version == Version::Unversioned).collect()
}

fn unapplied(library: &Library, script: &Library) -> Option<Finding> {
    let has_none_of_its_nodes =
        !script.nodes.is_empty() && script.nodes.iter().all(|n| library.node(&n.name).is_none());
    let hides_nothing = script.nodes.is_empty() && !strays(library, script).is_empty();
    let message = if hides_nothing {
        "exports what the script hides"
    } else {
        "has none of the script's nodes"
    };
    let finding = Finding::new(Rule::ScriptNotApplied, library.label(), message);
    (has_none_of_its_nodes || hides_nothing).then_some(finding)
}

/// Exports that the script neither names nor matches. `.symver` needs no entry.
fn strays<'a>(library: &'a Library, script: &Library) -> Vec<&'a Symbol> {
    let matcher = Matcher::new(&script.patterns);
    let is_stray = |symbol: &&Symbol| {
        library.versions_of(&symbol.name).len() == 1
            && symbol.default_mark() != Some(false)
            && script.versions_of(&symbol.name).is_empty()
            && matcher.decide(symbol).is_none_or(|index| script.patterns[index].local)
    };
    library.interface().filter(is_stray).collect()
}

fn against_script(library: &Library, script: &Library) -> Vec<Finding> {
    let (mut promised, mut built) = (Cow::Borrowed(script), Cow::Borrowed(library));
    align::align(&mut promised, &mut built, &mut Comparison::default());
    let strays = strays(library, script);
    let locals = local_names(library);
    let mut findings = Vec::new();
    for entry in promised.symbols.iter().filter(|entry| library.symbol(entry.key()).is_none()) {
        findings.push(match library.versions_of(&entry.name) {
            [] if locals.contains(&*entry.name) => {
                Finding::about(Rule::ScriptNameMissing, entry, "is not exported")
                    .note("it is defined, but static or hidden")
            }
            [] if findings.len() >= SUGGESTIONS => {
                Finding::about(Rule::ScriptNameMissing, entry, "is not in the library")
            }
            [] => {
                let unlisted =
                    library.symbols.iter().filter(|s| script.versions_of(&s.name).is_empty());
                let near =
                    nearest(&entry.name, unlisted.map(|s| &*s.name).chain(locals.iter().copied()))
                        .or_else(|| nearest(&entry.name, library.symbols.iter().map(|s| &*s.name)));
                let notes = near.map(|name| format!("did you mean {name}?")).into_iter().collect();
                Finding {
                    notes,
                    ..Finding::about(Rule::ScriptNameMissing, entry, "is not in the library")
                }
            }
            [.., actual] if actual.version == Version::Unknown => continue,
            [.., actual] => {
                let place = actual.node().unwrap_or("no node");
                Finding::about(
                    Rule::ScriptNodeMismatch,
                    entry,
                    format!("is in {place} in the library"),
                )
            }
        });
    }
    let stray = |symbol| {
        Finding::about(
            Rule::ScriptNodeMismatch,
            symbol,
            "is exported, but the script does not put it there",
        )
    };
    findings.extend(strays.into_iter().map(stray));
    findings
}

fn wildcards(subject: &Subject, script: &Library) -> Vec<Finding> {
    let is_shipped = |node: &str| {
        !subject.private_nodes.contains(node)
            && subject.baseline.is_none_or(|baseline| baseline.has_shipped(node))
    };
    let of_node = |node: &Node| {
        let own = script
            .patterns
            .iter()
            .filter(|p| p.syntax == PatternSyntax::Glob && p.node.as_ref() == Some(&node.name));
        let texts: Vec<&str> = own.map(|pattern| &*pattern.text).collect();
        let message = format!("exports {}", some_of(&texts, 5));
        (!texts.is_empty()).then(|| Finding::new(Rule::WildcardInShippedNode, &*node.name, message))
    };
    script.nodes.iter().filter(|node| is_shipped(&node.name)).filter_map(of_node).collect()
}

fn broken_chains(subject: &Subject) -> Vec<Finding> {
    // lld and mold write no parents, so a library with none at all shows nothing.
    let has_parents = |library: &&Library| {
        library.nodes.iter().any(|n| n.parents.as_ref().is_some_and(|p| !p.is_empty()))
    };
    let Some(source) = subject.script.or(Some(subject.library).filter(has_parents)) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for (position, node) in source.nodes.iter().enumerate() {
        let (family, number) = split_node(&node.name);
        let previous = position.checked_sub(1).map(|before| &source.nodes[before].name);
        let previous = previous.filter(|name| split_node(name).0 == family && !number.is_empty());
        let parents = node.parents.as_deref().unwrap_or_default();
        let message = match (parents.iter().find(|parent| source.node(parent).is_none()), previous)
        {
            (Some(unknown), _) => format!("names {unknown} as its parent, which is not defined"),
            (None, Some(previous)) if parents.is_empty() => {
                format!("has no parent, although it follows {previous}")
            }
            _ => continue,
        };
        if !subject.private_nodes.contains(&node.name) {
            findings.push(Finding::new(Rule::ParentChainBroken, &*node.name, message));
        }
    }
    findings
}

fn leaks(&Subject { library, dependencies, .. }: &Subject) -> Option<Finding> {
    const RUNTIME: [&str; 10] = [
        "__cxa_",
        "__gxx_personality",
        "_Unwind_",
        "__gcov_",
        "__llvm_profile",
        "__rust_",
        "rust_eh_personality",
        "_ZN4core",
        "_ZN3std",
        "_ZN5alloc",
    ];
    let is_runtime =
        |name: &str| mangling::is_standard(name) || RUNTIME.iter().any(|p| name.starts_with(p));
    let is_shared = |symbol: &Symbol| {
        let is_same = |other: &Symbol| !other.is_noise() && !other.is_weak();
        !symbol.is_noise()
            && symbol.node().is_none()
            && dependencies.iter().any(|d| d.versions_of(&symbol.name).iter().any(is_same))
    };
    let mut leaked: Vec<&Symbol> =
        library.symbols.iter().filter(|s| is_runtime(&s.name) || is_shared(s)).collect();
    // Symbols in several nodes were placed there on purpose: the library is that runtime.
    if leaked.iter().filter_map(|symbol| symbol.node()).collect::<FxHashSet<_>>().len() > 1 {
        leaked.retain(|symbol| symbol.node().is_none());
    }
    let message = format!("exports {} of a runtime or a dependency", count(leaked.len(), "symbol"));
    (!leaked.is_empty())
        .then(|| Finding::new(Rule::LeakedSymbols, library.label(), message).over(leaked))
}
