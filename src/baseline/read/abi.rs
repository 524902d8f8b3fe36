//! One document as an `Abi`: its identity, requirements, nodes and patterns.

use std::sync::Arc;

use super::{BadEntry, api, symbols, types};
use crate::baseline::document::{Document, NodeEntry, PatternEntry};
use crate::baseline::markers::FIRST_FORMAT;
use crate::baseline::shapes::Entries;
use crate::model::{Abi, Naming, Node, Pattern, PatternSyntax, Requirement, Target};
use crate::names::{PerlRegex, RegexBudget, version_order};
use crate::target;

pub(super) fn read(document: Document) -> Result<Abi, BadEntry> {
    let implied_naming = if document.library.is_some() { Naming::Soname } else { Naming::Unknown };
    // Only a binary tells what it needs, and only a binary shows its nodes' parents and order.
    let is_from_binary = document.requires.is_some();
    let mut abi = Abi {
        name: document.library,
        naming: document.named_by.unwrap_or(implied_naming),
        target: document.target.map(target::named),
        compatibility: document.compatibility,
        requires: document.requires.map(requirements),
        minimum_system: document.minimum_system,
        reexports: document.reexports,
        reexported: document.reexported.unwrap_or_default().0.into_iter().collect(),
        nodes: nodes(document.nodes.unwrap_or_default(), is_from_binary),
        omits: document.omits,
        incomplete: document.incomplete,
        is_format_1: document.format == FIRST_FORMAT,
        ..Abi::default()
    };
    // The key is left out where all is as usual.
    if is_from_binary && !abi.is_format_1 && abi.target.as_ref().is_some_and(Target::is_elf) {
        abi.loader = Some(document.loader.unwrap_or_default());
    }
    let mut regexes = RegexBudget::default();
    for entry in document.patterns {
        abi.patterns
            .push(pattern(entry, &mut regexes).map_err(|cause| BadEntry::new("patterns", cause))?);
    }
    // This declares the nodes that only patterns name, which symbols may be in too.
    abi.sort_and_merge();

    let has_api = document.constants.is_some();
    let type_names = types::read(document.types.unwrap_or_default(), has_api, &mut abi)?;
    if let Some(constants) = document.constants {
        abi.api = Some(api::read(constants, document.callbacks.unwrap_or_default(), &type_names)?);
    } else if document.callbacks.is_some() {
        return Err(BadEntry::new("callbacks", "it needs `constants`, if only an empty one"));
    }
    abi.symbols = symbols::read(document.symbols, &abi.nodes, &document.unknown, &type_names)?;
    sort_symbols(&mut abi)?;
    Ok(abi)
}

/// `name@NODE` and `name@@NODE` are two keys to YAML, but one symbol. Sorting merges them, which
/// shows as a repeat that the file did not state.
fn sort_symbols(abi: &mut Abi) -> Result<(), BadEntry> {
    let stated_repeats = total_repeats(abi);
    abi.sort_and_merge();
    if total_repeats(abi) > stated_repeats
        && let Some(symbol) = abi.symbols.iter().find(|symbol| symbol.repeats > 0)
    {
        let cause = "it is listed both as the default version and as not";
        return Err(BadEntry::new(symbol.spelled(), cause));
    }
    Ok(())
}

fn total_repeats(abi: &Abi) -> u64 {
    abi.symbols.iter().map(|symbol| u64::from(symbol.repeats)).sum()
}

fn requirements(entries: Entries<Vec<String>>) -> Vec<Requirement> {
    entries.0.into_iter().map(|(library, versions)| Requirement { library, versions }).collect()
}

fn nodes(entries: Entries<NodeEntry>, is_from_binary: bool) -> Vec<Node> {
    let first_is_stated = entries.0.iter().any(|(_, entry)| entry.first.is_some());
    let mut nodes = Vec::new();
    for (name, entry) in entries.0 {
        let mut node = Node::new(name);
        if is_from_binary || !entry.parents.is_empty() {
            node.parents = Some(entry.parents.into_iter().map(Arc::from).collect());
        }
        node.first = entry.first == Some(true);
        node.unreleased = entry.unreleased;
        node.since = entry.since.map(Arc::from);
        nodes.push(node);
    }
    if is_from_binary && !first_is_stated {
        let lowest = nodes.iter_mut().min_by(|a, b| version_order(&a.name, &b.name));
        if let Some(lowest) = lowest {
            lowest.first = true;
        }
    }
    nodes
}

fn pattern(entry: PatternEntry, regexes: &mut RegexBudget) -> Result<Pattern, String> {
    let (text, syntax) = match (entry.name, entry.glob, entry.regex, entry.node_regex) {
        (Some(text), None, None, None) => (text, PatternSyntax::Literal),
        (None, Some(text), None, None) => (text, PatternSyntax::Glob),
        (None, None, Some(text), None) => (text, PatternSyntax::Regex),
        (None, None, None, Some(text)) => (text, PatternSyntax::NodeRegex),
        _ => return Err("each needs one of name, glob, regex and node-regex".to_owned()),
    };
    if matches!(syntax, PatternSyntax::Regex | PatternSyntax::NodeRegex) {
        PerlRegex::new(&text, regexes).map_err(|error| error.to_string())?;
    }
    Ok(Pattern {
        text,
        syntax,
        demangled: entry.demangled,
        node: entry.node.map(Arc::from),
        optional: entry.optional,
        local: entry.local,
    })
}
