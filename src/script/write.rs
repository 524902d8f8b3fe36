//! Writes a library's exports as a version script (the GNU ld manual, "VERSION Command").

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::model::{Abi, Node, PatternSyntax, Spelling, Symbol};

/// One `NODE { … };`, or the anonymous one of a library without nodes.
struct Block<'a> {
    node: Option<&'a Node>,
    symbols: Vec<&'a Symbol>,
}

pub fn version_script(abi: &Abi) -> Result<String> {
    for pattern in &abi.patterns {
        if matches!(pattern.syntax, PatternSyntax::Regex | PatternSyntax::NodeRegex) {
            let message =
                format!("a version script has no regular expression like {}", pattern.text);
            return Err(Error::new(message).help("dump the library itself"));
        }
    }
    let mut blocks: Vec<Block> =
        abi.by_node().into_iter().map(|(node, symbols)| Block { node, symbols }).collect();
    let mut hides_rest =
        !abi.patterns.iter().any(|pattern| pattern.is_catch_all() && !pattern.local);
    if !abi.nodes.is_empty() {
        // ld has no way to say "no version" beside named nodes, other than not hiding the rest.
        let unversioned = blocks.remove(0);
        hides_rest &= unversioned.symbols.is_empty();
    }

    let mut texts = Vec::new();
    let mut written: FxHashSet<&Arc<str>> = FxHashSet::default();
    while !blocks.is_empty() {
        let block = blocks.remove(next_block(&blocks, &written));
        let mut text = block.opening() + &block.global_entries(abi);
        if hides_rest && texts.is_empty() {
            text += "  local:\n    *;\n";
        }
        text += "}";
        for parent in block.parents().iter().filter(|parent| written.contains(parent)) {
            text += &format!(" {parent}");
        }
        texts.push(text + ";\n");
        written.extend(block.node.map(|node| &node.name));
    }
    Ok(texts.join("\n"))
}

/// The first node must stay the first, and a parent must be defined before its child.
fn next_block(blocks: &[Block], written: &FxHashSet<&Arc<str>>) -> usize {
    if written.is_empty()
        && let Some(first) =
            blocks.iter().position(|block| block.node.is_some_and(|node| node.first))
    {
        return first;
    }
    let ready = blocks
        .iter()
        .position(|block| block.parents().iter().all(|parent| written.contains(&parent)));
    ready.unwrap_or(0)
}

impl Block<'_> {
    fn name(&self) -> Option<&str> {
        self.node.map(|node| &*node.name)
    }

    fn parents(&self) -> &[Arc<str>] {
        self.node.and_then(|node| node.parents.as_deref()).unwrap_or_default()
    }

    fn opening(&self) -> String {
        match self.name() {
            Some(name) => format!("{name} {{\n"),
            None => "{\n".to_owned(),
        }
    }

    fn global_entries(&self, abi: &Abi) -> String {
        let mut entries = String::new();
        for symbol in &self.symbols {
            entries += &entry(&quoted_name(&symbol.name), symbol.spelling == Spelling::Demangled);
        }
        for pattern in &abi.patterns {
            if pattern.local || pattern.node.as_deref() != self.name() {
                continue;
            }
            entries += &match pattern.syntax {
                PatternSyntax::Literal => entry(&quoted_name(&pattern.text), pattern.demangled),
                _ => entry(&pattern.text, pattern.demangled),
            };
        }
        if entries.is_empty() { entries } else { format!("  global:\n{entries}") }
    }
}

fn entry(text: &str, is_demangled: bool) -> String {
    if is_demangled {
        format!("    extern \"C++\" {{ {text}; }};\n")
    } else {
        format!("    {text};\n")
    }
}

/// In quotes if ld would take it for a wildcard or a keyword.
pub fn quoted_name(name: &str) -> String {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    if is_word && !["global", "local", "extern"].contains(&name) {
        name.to_owned()
    } else {
        format!("\"{name}\"")
    }
}
