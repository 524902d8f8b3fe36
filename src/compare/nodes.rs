//! Version nodes. One that is gone is one finding, with its symbols under it.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Matching, Missing, is_absent};
use super::{Excuse, Finding, Rule, Sides};
use crate::model::{Library, Node, Omission, Symbol};
use crate::text::{list_truncated, pluralize};

pub fn compare(sides: &Sides, matching: &Matching, findings: &mut Vec<Finding>) {
    let &Sides { old, new, .. } = sides;
    let mut lost: FxHashMap<&str, Vec<&Missing>> = FxHashMap::default();
    for missing in matching.missing.iter().filter(|missing| missing.node_is_gone) {
        lost.entry(missing.old.node().unwrap_or_default()).or_default().push(missing);
    }
    let is_unversioned_now =
        |missing: &&Missing| missing.node_is_gone && missing.successor.is_some();
    if new.abi.nodes.is_empty() && matching.missing.iter().any(|m| is_unversioned_now(&m)) {
        let symbols =
            || matching.missing.iter().filter(is_unversioned_now).map(|missing| missing.old);
        let names: Vec<&str> = old.abi.nodes.iter().map(|node| &*node.name).collect();
        let message = format!("no longer has {}", list_truncated(&names, 8));
        let finding = Finding::new(Rule::VersionsDropped, new.abi.label(), message).over(symbols());
        findings.push(finding.excused(sides.excuse_all(symbols())));
        return;
    }

    let mut heirs = FxHashSet::default();
    for node in old.abi.nodes.iter().filter(|node| is_absent(new, &node.name, sides)) {
        match lost.get(&*node.name) {
            Some(missing) => findings.push(lost_node(sides, node, missing, &mut heirs)),
            None if new.abi.omits.contains(&Omission::EmptyNodes) => {}
            None => {
                findings.push(about(Rule::EmptyNodeRemoved, node, "was removed; it had no symbols"))
            }
        }
    }
    let filled =
        LazyCell::new(|| FxHashSet::from_iter(new.abi.interface().filter_map(Symbol::node)));
    for node in new.abi.nodes.iter().filter(|node| is_absent(old, &node.name, sides)) {
        if !heirs.contains(&*node.name)
            && (!old.abi.omits.contains(&Omission::EmptyNodes) || filled.contains(&*node.name))
        {
            findings.push(about(Rule::NodeAdded, node, "was added"));
        }
    }
    findings.extend(changed_parents(old, new));
}

fn about(rule: Rule, node: &Node, message: impl Into<String>) -> Finding {
    Finding { node: Some(node.name.clone()), ..Finding::new(rule, &*node.name, message) }
}

/// The new node that took over most of a lost node's symbols.
fn heir<'a>(old: &Library, missing: &[&Missing<'a>]) -> Option<&'a str> {
    let mut votes: FxHashMap<&str, usize> = FxHashMap::default();
    for node in missing.iter().filter_map(|missing| missing.successor?.node()) {
        *votes.entry(node).or_default() += 1;
    }
    let (node, votes) = votes.into_iter().max_by_key(|&(node, votes)| (votes, node))?;
    (old.abi.node(node).is_none() && votes * 2 >= missing.len()).then_some(node)
}

fn lost_node<'a>(
    sides: &Sides,
    node: &Node,
    missing: &[&Missing<'a>],
    heirs: &mut FxHashSet<&'a str>,
) -> Finding {
    let excuse = sides.excuse_all(missing.iter().map(|missing| missing.old));
    let excuse = excuse.or(sides.is_private(Some(&node.name)).then_some(Excuse::PrivateNode));
    let succeeded: Vec<_> =
        missing.iter().filter(|m| m.successor.is_some()).map(|m| m.old).collect();
    let finding = if let Some(heir) = heir(sides.old, missing) {
        heirs.insert(heir);
        let message = format!("is now {heir}, with {}", pluralize(succeeded.len(), "symbol"));
        about(Rule::NodeRenamed, node, message)
            .repair(format!("In the version script, rename {heir} back to {}.", node.name))
            .over(succeeded)
    } else {
        let message = format!("was removed, with {}", pluralize(missing.len(), "symbol"));
        let mut finding = about(Rule::NodeRemoved, node, message);
        if !succeeded.is_empty() {
            finding = finding
                .note(format!("{} of them are exported under another version", succeeded.len()));
        }
        finding.over(missing.iter().map(|missing| missing.old))
    };
    finding.excused(excuse)
}

fn changed_parents(old: &Library, new: &Library) -> Option<Finding> {
    let describe = |parents: &[Arc<str>]| {
        if parents.is_empty() { "none".to_owned() } else { parents.join(" ") }
    };
    let change = |node: &Node| {
        let (before, after) = (node.parents.as_ref()?, new.abi.node(&node.name)?.parents.as_ref()?);
        let is_same = FxHashSet::from_iter(before) == FxHashSet::from_iter(after);
        (!is_same).then(|| format!("{}: {} -> {}", node.name, describe(before), describe(after)))
    };
    let details: Vec<String> = old.abi.nodes.iter().filter_map(change).collect();
    let message = format!("has other parents for {}", pluralize(details.len(), "node"));
    (!details.is_empty()).then(|| Finding {
        details,
        ..Finding::new(Rule::NodeParentsChanged, new.abi.label(), message)
    })
}
