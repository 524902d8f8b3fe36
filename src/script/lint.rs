//! One library against versioning practice, and against its version script.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::compare::align;
use crate::compare::losses::local_names;
use crate::compare::patterns::Matcher;
use crate::finding::{Comparison, Finding, Rule};
use crate::model::{Library, Naming, Node, PatternSyntax, Symbol, Version};
use crate::names::{NameSet, mangling, split_node};
use crate::text::{list_truncated, nearest, pluralize};

/// Looking for a slip tries every name. Past this many faults, it is the wrong script.
const SUGGESTIONS: usize = 50;

pub struct LintInput<'a> {
    pub library: &'a Library,
    pub script: Option<&'a Library>,
    /// Without a baseline, every node counts as shipped.
    pub baseline: Option<&'a Library>,
    pub dependencies: &'a [Library],
    pub private_nodes: &'a NameSet,
}

pub fn lint(subject: &LintInput) -> Vec<Finding> {
    let LintInput { library, script, .. } = *subject;
    let mut findings = Vec::new();
    if let Some(script) = script {
        match unapplied(library, script) {
            Some(finding) => findings.push(finding),
            None => findings.extend(against_script(library, script)),
        }
        findings.extend(wildcards(subject, script));
    }
    if library.abi.naming == Naming::FileName {
        findings.push(Finding::new(Rule::SonameMissing, library.abi.label(), "has no soname"));
    }
    let unversioned = unversioned_exports(library);
    if !library.abi.nodes.is_empty() && !unversioned.is_empty() {
        let message = format!("has {} with no version", pluralize(unversioned.len(), "export"));
        findings.push(
            Finding::new(Rule::UnversionedExport, library.abi.label(), message).over(unversioned),
        );
    }
    findings.extend(broken_chains(subject));
    findings.extend(leaks(subject));
    findings
}

fn unversioned_exports(library: &Library) -> Vec<&Symbol> {
    library.abi.interface().filter(|symbol| symbol.version == Version::Unversioned).collect()
}

fn unapplied(library: &Library, script: &Library) -> Option<Finding> {
    let has_none_of_its_nodes = !script.abi.nodes.is_empty()
        && script.abi.nodes.iter().all(|n| library.abi.node(&n.name).is_none());
    let hides_nothing = script.abi.nodes.is_empty() && !strays(library, script).is_empty();
    let message = if hides_nothing {
        "exports what the script hides"
    } else {
        "has none of the script's nodes"
    };
    let finding = Finding::new(Rule::ScriptNotApplied, library.abi.label(), message);
    (has_none_of_its_nodes || hides_nothing).then_some(finding)
}

/// Exports that the script neither names nor matches. `.symver` needs no entry.
fn strays<'a>(library: &'a Library, script: &Library) -> Vec<&'a Symbol> {
    let matcher = Matcher::new(&script.abi.patterns);
    let is_stray = |symbol: &&Symbol| {
        library.abi.versions_of(&symbol.name).len() == 1
            && symbol.default_mark() != Some(false)
            && script.abi.versions_of(&symbol.name).is_empty()
            && matcher.decide(symbol).is_none_or(|index| script.abi.patterns[index].local)
    };
    library.abi.interface().filter(is_stray).collect()
}

fn against_script(library: &Library, script: &Library) -> Vec<Finding> {
    let (mut promised, mut built) = (Cow::Borrowed(script), Cow::Borrowed(library));
    align::align(&mut promised, &mut built, &mut Comparison::default());
    let strays = strays(library, script);
    let locals = local_names(library);
    let mut findings = Vec::new();
    for entry in
        promised.abi.symbols.iter().filter(|entry| library.abi.symbol(entry.key()).is_none())
    {
        findings.push(match library.abi.versions_of(&entry.name) {
            [] if locals.contains(&*entry.name) => {
                Finding::about(Rule::ScriptNameMissing, entry, "is not exported")
                    .note("it is defined, but static or hidden")
            }
            [] if findings.len() >= SUGGESTIONS => {
                Finding::about(Rule::ScriptNameMissing, entry, "is not in the library")
            }
            [] => {
                let unlisted = library
                    .abi
                    .symbols
                    .iter()
                    .filter(|s| script.abi.versions_of(&s.name).is_empty());
                let near =
                    nearest(&entry.name, unlisted.map(|s| &*s.name).chain(locals.iter().copied()))
                        .or_else(|| {
                            nearest(&entry.name, library.abi.symbols.iter().map(|s| &*s.name))
                        });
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

fn wildcards(subject: &LintInput, script: &Library) -> Vec<Finding> {
    let is_shipped = |node: &str| {
        !subject.private_nodes.contains(node)
            && subject.baseline.is_none_or(|baseline| baseline.abi.has_shipped(node))
    };
    let of_node = |node: &Node| {
        let own = script
            .abi
            .patterns
            .iter()
            .filter(|p| p.syntax == PatternSyntax::Glob && p.node.as_ref() == Some(&node.name));
        let texts: Vec<&str> = own.map(|pattern| &*pattern.text).collect();
        let message = format!("exports {}", list_truncated(&texts, 5));
        (!texts.is_empty()).then(|| Finding::new(Rule::WildcardInShippedNode, &*node.name, message))
    };
    script.abi.nodes.iter().filter(|node| is_shipped(&node.name)).filter_map(of_node).collect()
}

fn broken_chains(subject: &LintInput) -> Vec<Finding> {
    // lld and mold write no parents, so a library with none at all shows nothing.
    let has_parents = |library: &&Library| {
        library.abi.nodes.iter().any(|n| n.parents.as_ref().is_some_and(|p| !p.is_empty()))
    };
    let Some(source) = subject.script.or(Some(subject.library).filter(has_parents)) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for (position, node) in source.abi.nodes.iter().enumerate() {
        let (family, number) = split_node(&node.name);
        let previous = position.checked_sub(1).map(|before| &source.abi.nodes[before].name);
        let previous = previous.filter(|name| split_node(name).0 == family && !number.is_empty());
        let parents = node.parents.as_deref().unwrap_or_default();
        let message =
            match (parents.iter().find(|parent| source.abi.node(parent).is_none()), previous) {
                (Some(unknown), _) => {
                    format!("names {unknown} as its parent, which is not defined")
                }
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

fn leaks(&LintInput { library, dependencies, .. }: &LintInput) -> Option<Finding> {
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
        let is_same = |other: &Symbol| !other.is_toolchain_artifact() && !other.is_weak();
        !symbol.is_toolchain_artifact()
            && symbol.node().is_none()
            && dependencies.iter().any(|d| d.abi.versions_of(&symbol.name).iter().any(is_same))
    };
    let mut leaked: Vec<&Symbol> =
        library.abi.symbols.iter().filter(|s| is_runtime(&s.name) || is_shared(s)).collect();
    // Symbols in several nodes were placed there on purpose: the library is that runtime.
    if leaked.iter().filter_map(|symbol| symbol.node()).collect::<FxHashSet<_>>().len() > 1 {
        leaked.retain(|symbol| symbol.node().is_none());
    }
    let message =
        format!("exports {} of a runtime or a dependency", pluralize(leaked.len(), "symbol"));
    (!leaked.is_empty())
        .then(|| Finding::new(Rule::LeakedSymbols, library.abi.label(), message).over(leaked))
}
