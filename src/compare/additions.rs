//! What NEW adds, judged by what a program built against it does on OLD.

use std::sync::Arc;

use super::matching::{Added, Matching};
use super::{Excuse, Finding, Rule, Sides, next_node};
use crate::model::{Abi, Library, Omission, Symbol, Version};
use crate::names::split_node;
use crate::text::pluralize;

/// The most names that a suggested node spells out.
const NAMES_IN_REPAIR: usize = 30;

pub fn report(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let first = findings.len();
    let mut misplaced = Vec::new();
    for added in &matching.added {
        let finding = judge(sides, added);
        if finding.level.fails() {
            misplaced.push(added.new);
        }
        findings.push(finding);
    }
    if let Some(repair) = new_node_block(sides, &misplaced) {
        for finding in findings[first..].iter_mut().filter(|finding| finding.level.fails()) {
            finding.repair = Some(repair.clone());
        }
    }

    let gained_version = |(old, new): &&(&Symbol, &Symbol)| {
        old.version == Version::Unversioned && new.node().is_some()
    };
    let versioned: Vec<_> = matching.bound.iter().filter(gained_version).collect();
    if !sides.old.abi.nodes.is_empty() {
        let finding = |(old, new): &(&Symbol, &Symbol)| {
            Finding::about(Rule::SymbolVersioned, old, format!("is now {}", new.spelled_as("")))
        };
        findings.extend(versioned.into_iter().map(finding));
    } else if !versioned.is_empty() {
        let message = format!("gave versions to {}", pluralize(versioned.len(), "symbol"));
        let finding = Finding::new(Rule::VersionsIntroduced, sides.new.abi.label(), message);
        findings.push(finding.over(versioned.iter().map(|(old, _)| *old)));
    }
}

pub fn keys(matching: &Matching) -> Vec<(String, Option<Arc<str>>)> {
    let key = |Added { new, .. }: &Added| (new.name.clone(), new.shared_node().cloned());
    matching.added.iter().map(key).collect()
}

fn judge(sides: &Sides, &Added { new, earlier }: &Added) -> Finding {
    // Programs have their own copy of what may be inline, and new ones cannot link to a
    // non-default version; so neither can be what a program misses in the old library.
    let can_be_missed = new.optionality.is_none() && new.default_mark() != Some(false);
    let is_versioned = !sides.old.abi.nodes.is_empty()
        && !sides.new.abi.nodes.is_empty()
        && !sides.old.abi.omits.contains(&Omission::Nodes);
    let has_nodeless_ancestor = earlier.iter().any(|old| old.node().is_none());
    let takes_default = !earlier.is_empty() && new.default_mark() == Some(true);
    let moved = || {
        format!(
            "is the new default; {} stays",
            earlier[earlier.len() - 1].spelled().replace("@@", "@")
        )
    };

    let (rule, message) = match new.node() {
        Some(node)
            if sides.old.abi.has_shipped(node) && can_be_missed && !has_nodeless_ancestor =>
        {
            if takes_default {
                (
                    Rule::DefaultMovedToReleasedNode,
                    format!("is the new default, but {node} has shipped"),
                )
            } else {
                (Rule::AddedToReleasedNode, format!("was added, but {node} has shipped"))
            }
        }
        None if new.version == Version::Unversioned
            && is_versioned
            && can_be_missed
            && earlier.is_empty() =>
        {
            (Rule::AddedWithoutVersion, "was added with no version".to_owned())
        }
        _ if takes_default && sides.new.abi.versions_of(&new.name).len() > 1 => {
            (Rule::DefaultMoved, moved())
        }
        _ => (Rule::SymbolAdded, "was added".to_owned()),
    };
    Finding::about(rule, new, message)
        .excused(sides.is_private(new.node()).then_some(Excuse::PrivateNode))
}

fn new_node_block(sides: &Sides, symbols: &[&Symbol]) -> Option<Arc<str>> {
    let private = sides.options.private_nodes;
    let first = symbols.first()?;
    // In a library with several families of nodes, stay in the family that was meant.
    let mut family = Library::from(Abi { nodes: sides.new.abi.nodes.clone(), ..Abi::default() });
    if let Some(node) = first.node() {
        family.abi.nodes.retain(|other| split_node(&other.name).0 == split_node(node).0);
    }
    let node = next_node(&family, Some(sides.old), private)?;
    let mut names: String =
        symbols.iter().take(NAMES_IN_REPAIR).map(|s| format!("    {};\n", s.name)).collect();
    if symbols.len() > NAMES_IN_REPAIR {
        names += "    /* and the others */\n";
    }
    let prefix = split_node(&node).0;
    let parent = family.abi.nodes.iter().rfind(|other| {
        other.name.starts_with(prefix) && *other.name != node && !private.contains(&other.name)
    });
    let parent = parent.map(|parent| format!(" {}", parent.name)).unwrap_or_default();
    Some(format!("In the version script, move it to a node that has not shipped:\n{node} {{\n  global:\n{names}}}{parent};").into())
}
