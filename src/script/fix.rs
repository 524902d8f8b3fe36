//! `lint --fix`: edits a version script, and leaves its comments and layout as they are.

use super::Script;
use super::write::script_entry;
use crate::compare::next_node;
use crate::error::{Error, Result};
use crate::model::{Library, Symbol};
use crate::names::NameSet;
use crate::read::listing::script;

/// The script with the library's new exports in a node that has not shipped; `None` if there are
/// none. All other text stays as it is.
pub fn fix(
    script: &Script,
    library: &Library,
    baseline: Option<&Library>,
    name: Option<&str>,
    private: &NameSet,
) -> Result<Option<String>> {
    let is_new = |symbol: &&Symbol| match (symbol.node(), baseline) {
        (None, _) => {
            script.library.abi.versions_of(&symbol.name).is_empty()
                && baseline.is_none_or(|b| b.abi.versions_of(&symbol.name).is_empty())
        }
        (Some(node), Some(baseline)) => {
            baseline.abi.has_shipped(node)
                && !private.contains(node)
                && baseline.abi.versions_of(&symbol.name).is_empty()
        }
        (Some(_), None) => false,
    };
    let mut fresh: Vec<&str> =
        library.abi.interface().filter(is_new).map(|symbol| &*symbol.name).collect();
    fresh.dedup();
    if fresh.is_empty() {
        return Ok(None);
    }
    let last = script
        .blocks
        .iter()
        .filter_map(|block| block.name.as_ref())
        .rfind(|node| !private.contains(node));
    let last = last.ok_or_else(|| {
        Error::new("it has no named node, so a new one cannot follow").help("name its node first")
    })?;
    let name = name
        .map(str::to_owned)
        .or_else(|| next_node(&script.library, baseline, private))
        .unwrap_or_default();

    let newline = if script.text.contains("\r\n") { "\r\n" } else { "\n" };
    let entries = || script.blocks.iter().flat_map(|block| &block.entries);
    let indent = entries()
        .map(|entry| line_start(&script.text, entry.span.start))
        .find(|start| !start.is_empty() && start.trim().is_empty());
    let lines: String = fresh
        .iter()
        .map(|name| {
            format!(
                "{}{}{newline}",
                indent.unwrap_or("    "),
                script_entry(name, true, false).trim()
            )
        })
        .collect();
    let mut edits = removals(script, &fresh);
    let existing = script.blocks.iter().find(|block| block.name.as_deref() == Some(&name));
    match existing.map(|block| {
        block.entries.iter().rfind(|entry| !entry.pattern.local && !entry.pattern.demangled)
    }) {
        Some(Some(entry)) => {
            edits.push((entry.span.end..entry.span.end, format!("{newline}{}", lines.trim_end())))
        }
        Some(None) => {
            return Err(Error::new(format!("the node {name} lists no name to put new ones after"))
                .help("name another with --node"));
        }
        None => {
            let label = script
                .text
                .find("global:")
                .map(|at| line_start(&script.text, at))
                .filter(|start| start.trim().is_empty());
            let gap =
                if script.text.ends_with('\n') { newline.to_owned() } else { newline.repeat(2) };
            let block = format!(
                "{gap}{name} {{{newline}{}global:{newline}{lines}}} {last};{newline}",
                label.unwrap_or("  ")
            );
            edits.push((script.text.len()..script.text.len(), block));
        }
    }
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = script.text.clone();
    edits.into_iter().for_each(|(span, replacement)| text.replace_range(span, &replacement));
    script::parse(&text).map(|_| Some(text))
}

/// What stands before a position on its line.
fn line_start(text: &str, at: usize) -> &str {
    text[..at].rsplit('\n').next().unwrap_or_default()
}

/// Takes names out of the nodes that list them, each with its line if nothing else is on it.
fn removals(script: &Script, names: &[&str]) -> Vec<(std::ops::Range<usize>, String)> {
    let text = &script.text;
    let mut edits = Vec::new();
    for block in &script.blocks {
        let global: Vec<_> = block.entries.iter().filter(|entry| !entry.pattern.local).collect();
        let moved: Vec<_> =
            global.iter().filter(|entry| names.contains(&&*entry.pattern.text)).collect();
        let mut spans: Vec<_> = moved.iter().map(|entry| entry.span.clone()).collect();
        // ld refuses a label with nothing under it.
        if let Some(first) = moved.first().filter(|_| moved.len() == global.len()) {
            spans.extend(
                text[..first.span.start]
                    .trim_end()
                    .strip_suffix("global:")
                    .map(|before| before.len()..before.len() + "global:".len()),
            );
        }
        for span in spans {
            let (before, after) = (
                line_start(text, span.start),
                text[span.end..].split_inclusive('\n').next().unwrap_or_default(),
            );
            let is_alone = before.trim().is_empty() && after.trim().is_empty();
            edits.push((
                if is_alone { span.start - before.len()..span.end + after.len() } else { span },
                String::new(),
            ));
        }
    }
    edits
}
