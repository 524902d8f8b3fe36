//! Writes a library's exports as a version script (the GNU ld manual, "VERSION Command").

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::model::{Abi, Node, Pattern, PatternSyntax, Spelling, Symbol};

/// One `NODE { … };`, or the anonymous one of a library without nodes.
struct Block<'a> {
    node: Option<&'a Node>,
    symbols: Vec<&'a Symbol>,
    patterns: Vec<&'a Pattern>,
}

pub fn version_script(abi: &Abi) -> Result<String> {
    for pattern in &abi.patterns {
        if matches!(pattern.syntax, PatternSyntax::Regex | PatternSyntax::NodeRegex) {
            let message =
                format!("a version script has no regular expression like {}", pattern.text);
            return Err(Error::new(message).help("dump the library itself"));
        }
    }
    let mut blocks = blocks_of(abi);
    let mut hides_rest =
        !abi.patterns.iter().any(|pattern| pattern.is_catch_all() && !pattern.local);
    if !abi.nodes.is_empty() {
        // ld has no way to say "no version" beside named nodes, other than not hiding the rest.
        let unversioned = blocks.remove(0);
        hides_rest &= unversioned.symbols.is_empty();
    }

    let mut texts = Vec::new();
    let mut written: FxHashSet<&Arc<str>> = FxHashSet::default();
    for block in parents_first(&blocks) {
        let mut text = block.opening() + &block.global_entries();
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

fn blocks_of(abi: &Abi) -> Vec<Block<'_>> {
    let mut patterns: FxHashMap<Option<&str>, Vec<&Pattern>> = FxHashMap::default();
    for pattern in abi.patterns.iter().filter(|pattern| !pattern.local) {
        patterns.entry(pattern.node.as_deref()).or_default().push(pattern);
    }
    let mut blocks = Vec::new();
    for (node, symbols) in abi.by_node() {
        let patterns = patterns.remove(&node.map(|node| &*node.name)).unwrap_or_default();
        blocks.push(Block { node, symbols, patterns });
    }
    blocks
}

/// The first node must stay the first, and a parent must be defined before its child.
fn parents_first<'b, 'a>(blocks: &'b [Block<'a>]) -> Vec<&'b Block<'a>> {
    let mut unseen: FxHashMap<Option<&str>, &Block> =
        blocks.iter().map(|block| (block.name(), block)).collect();
    let first = blocks.iter().find(|block| block.node.is_some_and(|node| node.first));
    let mut ordered = Vec::from_iter(first.and_then(|block| unseen.remove(&block.name())));
    for block in blocks {
        // Each block that waits for its parents, with those that are still to be looked at.
        let mut waiting = Vec::new();
        if unseen.remove(&block.name()).is_some() {
            waiting.push((block, block.parents().iter()));
        }
        while let Some((child, parents)) = waiting.last_mut() {
            match parents.find_map(|parent| unseen.remove(&Some(&**parent))) {
                Some(parent) => waiting.push((parent, parent.parents().iter())),
                None => {
                    ordered.push(*child);
                    waiting.pop();
                }
            }
        }
    }
    ordered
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

    fn global_entries(&self) -> String {
        let mut entries = String::new();
        for symbol in &self.symbols {
            entries += &entry(&quoted_name(&symbol.name), symbol.spelling == Spelling::Demangled);
        }
        for pattern in &self.patterns {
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
