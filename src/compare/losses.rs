//! Exports of OLD that its programs no longer find in the library itself.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Matching, Missing};
use super::{Finding, Rule, Sides};
use crate::model::{Library, Optionality, Spelling, Symbol};
use crate::names::demangle::demangle_bare;
use crate::text::{list_truncated, nearest, pluralize};

/// Past this many pairs of a removed and an added name, the library was rewritten, not renamed.
const RENAME_CANDIDATES: usize = 5_000;

pub fn report(
    sides: &Sides,
    matching: &Matching,
    dependencies: &[Library],
    findings: &mut Vec<Finding>,
) {
    // A removed node stands for all its symbols; a renamed one only for those that went along.
    let covering = findings.iter().filter(|finding| finding.rule == Rule::NodeRemoved);
    let covered: FxHashSet<String> = covering.map(|finding| finding.subject.clone()).collect();
    let is_covered = |missing: &&Missing| {
        missing.node_is_gone
            && (missing.successor.is_some()
                || missing.old.node().is_some_and(|n| covered.contains(n)))
    };
    let missing: Vec<&Missing> = matching.missing.iter().filter(|m| !is_covered(m)).collect();
    let locals = LazyCell::new(|| local_names(sides.new));
    let unread = unread_dependencies(sides, dependencies);
    let may_be_renames = missing.len() * matching.added.len() <= RENAME_CANDIDATES;

    for &&Missing { old, successor, .. } in &missing {
        let mut finding = match (successor, old.optionality) {
            (_, Some(Optionality::Tagged)) => {
                Finding::about(Rule::OptionalSymbolRemoved, old, "was removed")
            }
            (_, Some(_)) => Finding::about(Rule::InlineCopyRemoved, old, "was removed"),
            (Some(new), None) => reversioned(sides, old, new),
            (None, None) => Finding::about(Rule::SymbolRemoved, old, "was removed"),
        };
        if finding.rule == Rule::SymbolRemoved {
            if is_local(&locals, old) {
                finding = finding.note("it is still defined, but as a local symbol").repair(format!(
                    "Export it again: give it default visibility, and list it under `global:`{}.",
                    old.node().map_or(" if there is a version script".to_owned(), |n| format!(" in {n}"))
                ));
            } else if let Some(new) =
                may_be_renames.then(|| likely_rename(sides, matching, old, missing.len())).flatten()
            {
                finding = renamed(finding, old, new);
            }
            finding.notes.extend(unread.clone());
        }
        findings.push(finding.excused(sides.excuse(old)));
    }

    let mut moved: FxHashMap<&str, Vec<&Symbol>> = FxHashMap::default();
    matching
        .moved
        .iter()
        .for_each(|m| moved.entry(m.provider.abi.label()).or_default().push(m.old));
    for (provider, symbols) in moved {
        findings.push(match symbols[..] {
            [only] => Finding::about(Rule::SymbolMoved, only, format!("moved to {provider}")),
            _ => {
                let message = format!("now provides {}", pluralize(symbols.len(), "symbol"));
                Finding::new(Rule::SymbolMoved, provider, message).over(symbols)
            }
        });
    }
}

pub fn local_names(library: &Library) -> FxHashSet<&str> {
    library.evidence.locals.iter().map(|local| local.name.as_str()).collect()
}

/// A listing may show its local symbols demangled.
pub fn is_local(locals: &FxHashSet<&str>, symbol: &Symbol) -> bool {
    !locals.is_empty()
        && (locals.contains(&*symbol.name) || locals.contains(&*symbol.readable_name()))
}

fn reversioned(sides: &Sides, old: &Symbol, new: &Symbol) -> Finding {
    let name = &old.name;
    let now = new.spelled_as("");
    let finding = Finding::about(Rule::SymbolReversioned, old, format!("is now only {now}"));
    match (old.node(), new.node()) {
        // A second version would be an addition to a node that has shipped.
        (Some(was), Some(is)) if sides.old.abi.has_shipped(is) => {
            finding.repair(format!("In the version script, move it from {is} back to {was}."))
        }
        (Some(was), Some(is)) => finding.repair(format!(
            "List it in {was} again. To keep both versions, list it in both nodes, define \
             {name}_old and {name}_new in its place, and write:\n\
             __asm__(\".symver {name}_old, {name}@{was}\");\n\
             __asm__(\".symver {name}_new, {name}@@{is}\");"
        )),
        _ => finding.repair("Give it a default version (@@), or a version in the first node."),
    }
}

fn likely_rename<'a>(
    sides: &Sides,
    matching: &Matching<'a>,
    old: &Symbol,
    removed: usize,
) -> Option<&'a Symbol> {
    let fresh =
        matching.added.iter().filter(|added| added.earlier.is_empty()).map(|added| added.new);
    let added: Vec<&Symbol> =
        fresh.filter(|new| old.kind.zip(new.kind).is_none_or(|(a, b)| a == b)).collect();
    let same_function = || {
        let bare = demangle_bare(&old.name)?;
        added.iter().find(|new| demangle_bare(&new.name).as_ref() == Some(&bare))
    };
    let similar = || {
        let name = nearest(&old.name, added.iter().map(|new| &*new.name))?;
        added.iter().find(|new| new.name == name)
    };
    let extended = || {
        added.iter().find(|new| new.name.starts_with(&old.name) || new.name.ends_with(&old.name))
    };
    let lone_twin = || {
        let same_type = |new: &&&Symbol| {
            let types = old.ty.as_ref().zip(new.ty.as_ref());
            types.is_some_and(|(a, b)| sides.old.abi.types.show(a) == sides.new.abi.types.show(b))
        };
        added.first().filter(|_| removed == 1 && added.len() == 1).filter(same_type)
    };
    same_function().or_else(similar).or_else(extended).or_else(lone_twin).copied()
}

fn renamed(finding: Finding, old: &Symbol, new: &Symbol) -> Finding {
    let finding = finding.note(format!("it may have been renamed to {}", new.readable_name()));
    if old.name.starts_with("_Z") || old.spelling != Spelling::Exact {
        return finding;
    }
    let listed = old.node().map(|node| format!(", listed in {node}")).unwrap_or_default();
    finding.repair(format!(
        "If so, keep the old name as an alias{listed}:\nextern __typeof__({new}) {old} __attribute__((alias(\"{new}\")));",
        new = new.name,
        old = old.name,
    ))
}

/// A symbol may have moved to a newly needed library that was not there to be read.
fn unread_dependencies(sides: &Sides, dependencies: &[Library]) -> Option<String> {
    let known: FxHashSet<&str> = sides
        .old
        .abi
        .needed()
        .chain(dependencies.iter().map(|library| library.abi.label()))
        .collect();
    let unread: Vec<&str> = sides.new.abi.needed().filter(|name| !known.contains(name)).collect();
    (sides.old.abi.requires.is_some() && !unread.is_empty()).then(|| {
        format!(
            "if it moved to {}, pass that library's folder with --lib-dir",
            list_truncated(&unread, 3)
        )
    })
}
