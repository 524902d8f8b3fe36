//! `lint --fix`: edits a version script, and leaves its comments and layout as they are.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Script;
use super::write::quoted_name;
use crate::error::{Error, Result};
use crate::heuristics::next_node::next_nodes;
use crate::model::{Abi, Symbol};
use crate::names::NameSet;
use crate::read::listing::script::{self, Block};

const GLOBAL_LABEL: &str = "global:";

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

    let moving = FxHashSet::from_iter(names.iter().copied());
    let mut edits = Vec::new();
    for block in &script.blocks {
        edits.extend(removals(&script.text, block, &moving));
    }
    edits.push(match script.blocks.iter().find(|block| block.name.as_deref() == Some(&node)) {
        Some(block) => addition_to(script, block, &node, &names)?,
        None => new_block(script, &node, parent, &names),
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

struct Edit {
    span: Range<usize>,
    replacement: String,
}

fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    // From the end, so that no edit moves the text of those still to come.
    edits.sort_by_key(|edit| Reverse(edit.span.start));
    let mut text = text.to_owned();
    for Edit { span, replacement } in edits {
        text.replace_range(span, &replacement);
    }
    text
}

/// Takes names out of a node that lists them.
fn removals(text: &str, block: &Block, names: &FxHashSet<&str>) -> Vec<Edit> {
    let mut spans = Vec::new();
    let mut keeps_global_entry = false;
    for entry in block.entries.iter().filter(|entry| !entry.pattern.local) {
        if names.contains(entry.pattern.text.as_str()) {
            spans.push(entry.span.clone());
        } else {
            keeps_global_entry = true;
        }
    }
    // ld refuses a label with nothing under it.
    if !keeps_global_entry
        && let Some(first) = spans.first()
        && let Some(before_label) = text[..first.start].trim_end().strip_suffix(GLOBAL_LABEL)
    {
        spans.push(before_label.len()..before_label.len() + GLOBAL_LABEL.len());
    }
    spans.into_iter().map(|span| deletion(text, span)).collect()
}

/// Deletes a span, with its line if nothing else is on it.
fn deletion(text: &str, mut span: Range<usize>) -> Edit {
    let before = line_before(text, span.start);
    let after = text[span.end..].split_inclusive('\n').next().unwrap_or_default();
    if before.trim().is_empty() && after.trim().is_empty() {
        span = span.start - before.len()..span.end + after.len();
    }
    Edit { span, replacement: String::new() }
}

fn addition_to(script: &Script, block: &Block, node: &str, names: &[&str]) -> Result<Edit> {
    let mut entries = block.entries.iter();
    let Some(last) = entries.rfind(|entry| !entry.pattern.local && !entry.pattern.demangled) else {
        return Err(Error::new(format!("the node {node} lists no name to put new ones after"))
            .help("name another with --node"));
    };
    let newline = newline_of(&script.text);
    let replacement = format!("{newline}{}", entry_lines(script, names).join(newline));
    Ok(Edit { span: last.span.end..last.span.end, replacement })
}

fn new_block(script: &Script, node: &str, parent: &str, names: &[&str]) -> Edit {
    let text = &script.text;
    let label_indent = text.find(GLOBAL_LABEL).and_then(|start| indent_before(text, start));
    let mut lines = vec![String::new()];
    if !text.ends_with('\n') {
        lines.push(String::new());
    }
    lines.push(format!("{node} {{"));
    lines.push(format!("{}{GLOBAL_LABEL}", label_indent.unwrap_or("  ")));
    lines.extend(entry_lines(script, names));
    lines.push(format!("}} {parent};"));
    let newline = newline_of(text);
    Edit { span: text.len()..text.len(), replacement: lines.join(newline) + newline }
}

/// A line for each name, indented as the script's own entries are.
fn entry_lines(script: &Script, names: &[&str]) -> Vec<String> {
    let entries = script.blocks.iter().flat_map(|block| &block.entries);
    let mut indents = entries.filter_map(|entry| indent_before(&script.text, entry.span.start));
    let indent = indents.find(|indent| !indent.is_empty()).unwrap_or("    ");
    names.iter().map(|name| format!("{indent}{};", quoted_name(name))).collect()
}

fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// `None` if something other than white space stands before the position on its line.
fn indent_before(text: &str, position: usize) -> Option<&str> {
    let before = line_before(text, position);
    if before.trim().is_empty() { Some(before) } else { None }
}

fn line_before(text: &str, position: usize) -> &str {
    text[..position].rsplit('\n').next().unwrap_or_default()
}
