//! Takes the entries of new exports out of the nodes that list them.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{Edit, GLOBAL_LABEL, comment_after, deletion, indent_before, joined};
use super::write::quoted_name;
use crate::error::{Error, Result};
use crate::model::{Abi, Pattern, Symbol};
use crate::names::demangle::{canonical, demangle};
use crate::read::listing::script::{Block, Entry};

/// The names that go into the new node.
pub struct Moving<'a> {
    text: &'a str,
    /// The text of each one's entry, which is empty if that of another stands for it too.
    entries: BTreeMap<&'a str, String>,
    /// All exports. A constructor's variants have one demangled name.
    by_demangled_name: FxHashMap<String, Vec<&'a str>>,
    /// The numbers of the lines between an `#if` and its `#endif`.
    conditional_lines: FxHashSet<usize>,
}

impl<'a> Moving<'a> {
    /// `text` is the script, and `names` are among the exports of `library`.
    pub fn new(text: &'a str, library: &'a Abi, names: &[&'a str]) -> Self {
        let entries = names.iter().map(|&name| (name, format!("{};", quoted_name(name)))).collect();
        let mut by_demangled_name: FxHashMap<String, Vec<&str>> = FxHashMap::default();
        for Symbol { name, .. } in library.interface() {
            let demangled = canonical(demangle(name).as_ref().unwrap_or(name));
            by_demangled_name.entry(demangled).or_default().push(name);
        }
        Self { text, entries, by_demangled_name, conditional_lines: conditional_lines(text) }
    }

    fn names_of(&self, pattern: &Pattern) -> Vec<&'a str> {
        if pattern.demangled {
            return self
                .by_demangled_name
                .get(&canonical(&pattern.text))
                .cloned()
                .unwrap_or_default();
        }
        Vec::from_iter(self.entries.get_key_value(pattern.text.as_str()).map(|(name, _)| *name))
    }

    /// Takes them out of a node that lists them. Each keeps its spelling and its comment.
    pub fn take_from(&mut self, block: &Block) -> Result<Vec<Edit>> {
        let text = self.text;
        let mut spans = Vec::new();
        let mut groups = FxHashSet::default();
        let mut staying = Vec::new();
        for entry in block.entries.iter().filter(|entry| !entry.pattern.local) {
            let names = self.names_of(&entry.pattern);
            let Some(&first) = names.iter().find(|&name| self.entries.contains_key(name)) else {
                staying.push(entry);
                continue;
            };
            self.require_movable(entry, &names)?;
            let (span, written) = with_comment(text, entry);
            self.entries.extend(names.iter().map(|&name| (name, String::new())));
            self.entries.insert(first, written);
            spans.push(span);
            groups.extend(&entry.group);
        }
        // ld refuses a group or a label with nothing in it.
        for group in staying.iter().flat_map(|entry| &entry.group) {
            groups.remove(group);
        }
        spans.extend(groups.into_iter().flatten().cloned());
        spans.sort_by_key(|span| span.start);
        if staying.is_empty()
            && let Some(first) = spans.first()
            && let Some(before_label) = text[..first.start].trim_end().strip_suffix(GLOBAL_LABEL)
        {
            spans.insert(0, before_label.len()..before_label.len() + GLOBAL_LABEL.len());
        }
        Ok(joined(text, spans).into_iter().map(|span| deletion(text, span)).collect())
    }

    fn require_movable(&self, entry: &Entry, names: &[&str]) -> Result<()> {
        let text = &entry.pattern.text;
        let error = if self.conditional_lines.contains(&entry.line) {
            Error::new(format!("{text} stands under an #if"))
                .help("move it to the new node by hand, with its condition")
        } else if let Some(old) = names.iter().find(|&name| !self.entries.contains_key(name)) {
            Error::new(format!("{text} stands for a new export, and for {old}, which must stay"))
                .help("write their mangled names in its place")
        } else {
            return Ok(());
        };
        Err(error.at_line(entry.line))
    }

    pub fn into_entries(self) -> Vec<String> {
        self.entries.into_values().filter(|entry| !entry.is_empty()).collect()
    }
}

/// The preprocessor's lines are comments to the parser, and would stay behind.
fn conditional_lines(text: &str) -> FxHashSet<usize> {
    let mut lines = FxHashSet::default();
    let mut depth = 0usize;
    for (index, line) in text.lines().map(str::trim_start).enumerate() {
        if line.starts_with("#if") {
            depth += 1;
        } else if line.starts_with("#endif") {
            depth = depth.saturating_sub(1);
        } else if depth > 0 {
            lines.insert(index + 1);
        }
    }
    lines
}

/// An entry's bytes and its text in another node. A comment is its own if it has a line to itself.
fn with_comment(text: &str, entry: &Entry) -> (Range<usize>, String) {
    let Range { start, end } = entry.span;
    let mut written = text[start..end].trim_end_matches(';').to_owned() + ";";
    if entry.pattern.demangled {
        written = format!("extern \"C++\" {{ {written} }};");
    }
    let comment = if indent_before(text, start).is_some() { comment_after(text, end) } else { "" };
    (start..end + comment.len(), written + comment)
}
