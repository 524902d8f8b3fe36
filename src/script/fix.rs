//! `lint --fix`: edits a version script, and leaves its comments and layout as they are.

use super::Script;
use super::edits::{Edit, GLOBAL_LABEL, apply, comment_after, indent_before, newline_of};
use super::moving::Moving;
use crate::error::{Error, Result};
use crate::heuristics::next_node::next_nodes;
use crate::model::{Abi, Symbol};
use crate::names::NameSet;
use crate::read::listing::script::{self, Block};

/// The script with the library's new exports in `node`, or else in the next node that has not
/// shipped; `None` if there are none.
pub fn fix(
    script: &Script,
    library: &Abi,
    baseline: Option<&Abi>,
    node: Option<&str>,
    private_nodes: &NameSet,
) -> Result<Option<String>> {
    let mut names = Vec::new();
    for symbol in library.interface() {
        if is_misplaced(symbol, &script.abi, baseline, private_nodes) {
            names.push(symbol.name.as_str());
        }
    }
    names.dedup();
    if names.is_empty() {
        return Ok(None);
    }

    let mut written_nodes = script.blocks.iter().filter_map(|block| block.name.as_deref());
    let Some(parent) = written_nodes.rfind(|name| !private_nodes.contains(name)) else {
        return Err(Error::new("it has no named node, so a new one cannot follow")
            .help("name its node first"));
    };
    let node = match node {
        Some(node) => node.to_owned(),
        None => {
            let all_nodes = script.abi.nodes.iter().map(|node| &*node.name);
            let public: Vec<&str> =
                all_nodes.filter(|name| !private_nodes.contains(name)).collect();
            next_nodes(&script.abi, &public, baseline).into_iter().next().unwrap_or_default()
        }
    };

    let mut moving = Moving::new(&script.text, library, &names);
    let mut edits = Vec::new();
    for block in &script.blocks {
        edits.extend(moving.take_from(block)?);
    }
    let entries = moving.into_entries();
    edits.push(match script.blocks.iter().find(|block| block.name.as_deref() == Some(&node)) {
        Some(block) => addition_to(script, block, &node, &entries)?,
        None => new_block(script, &node, parent, &entries),
    });
    let text = apply(&script.text, edits);
    // Nothing is written that could not be read back.
    script::parse(&text)?;
    Ok(Some(text))
}

/// Whether an export is new, and has no version or is in a node that has shipped.
fn is_misplaced(
    symbol: &Symbol,
    script: &Abi,
    baseline: Option<&Abi>,
    private_nodes: &NameSet,
) -> bool {
    if baseline.is_some_and(|old| !old.versions_of(&symbol.name).is_empty()) {
        return false;
    }
    match symbol.node() {
        None => script.versions_of(&symbol.name).is_empty(),
        Some(node) => {
            baseline.is_some_and(|old| old.has_shipped(node)) && !private_nodes.contains(node)
        }
    }
}

fn addition_to(script: &Script, block: &Block, node: &str, entries: &[String]) -> Result<Edit> {
    let Some(last) = block.entries.iter().rfind(|entry| !entry.pattern.local) else {
        return Err(Error::new(format!("the node {node} lists no name to put new ones after"))
            .help("name another with --node"));
    };
    let newline = newline_of(&script.text);
    let mut replacement = format!("{newline}{}", entry_lines(script, entries).join(newline));
    let end = last.group.as_ref().map_or(last.span.end, |[_, closing]| closing.end);
    let end = end + comment_after(&script.text, end).len();
    // A comment must not swallow the rest of the line.
    if replacement.contains('#') && !script.text[end..].starts_with(newline) {
        replacement += newline;
    }
    Ok(Edit { span: end..end, replacement })
}

fn new_block(script: &Script, node: &str, parent: &str, entries: &[String]) -> Edit {
    let text = &script.text;
    let label_indent = text.find(GLOBAL_LABEL).and_then(|start| indent_before(text, start));
    let mut lines = vec![String::new()];
    if !text.ends_with('\n') {
        lines.push(String::new());
    }
    lines.push(format!("{node} {{"));
    lines.push(format!("{}{GLOBAL_LABEL}", label_indent.unwrap_or("  ")));
    lines.extend(entry_lines(script, entries));
    lines.push(format!("}} {parent};"));
    let newline = newline_of(text);
    Edit { span: text.len()..text.len(), replacement: lines.join(newline) + newline }
}

/// A line for each, indented as the script's own entries are.
fn entry_lines(script: &Script, entries: &[String]) -> Vec<String> {
    let own = script.blocks.iter().flat_map(|block| &block.entries);
    let mut indents = own.filter_map(|entry| indent_before(&script.text, entry.span.start));
    let indent = indents.find(|indent| !indent.is_empty()).unwrap_or("    ");
    entries.iter().map(|entry| format!("{indent}{entry}")).collect()
}
