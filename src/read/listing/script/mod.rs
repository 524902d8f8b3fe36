//! GNU linker version scripts, as under "VERSION Command" in ld's manual. They state what is
//! meant to be exported, not what is.

mod android;
mod conditions;
mod lexer;
mod mapfile;
mod parser;

use std::sync::Arc;

use super::format::{Reader, Signature};
use crate::error::Result;
use crate::model::{
    Abi, Library, Location, Node, Omission, Pattern, PatternSyntax, Remark, Symbol, Version,
};
use crate::read::Context;
use crate::read::text_cleanup::Output;
use crate::target::debian_host;
pub use parser::{Block, Entry, parse};

pub(super) const READER: Reader = Reader { signature: Signature::Syntax(is_script), read };

pub(super) const MAPFILE_READER: Reader =
    Reader { signature: Signature::Heading(mapfile::is_heading), read: read_mapfile };

/// What a script promises on a Debian architecture. Each name carries its line in `file`.
pub fn library(blocks: &[Block], file: Option<&Arc<str>>, arch: Option<&str>) -> Library {
    let mut library = Library::from(abi_of(blocks, file, arch));
    let mut entries = blocks.iter().flat_map(|block| &block.entries);
    if let Some(entry) = entries.clone().find(|entry| entry.has_placeholder) {
        library.evidence.remarks.push(Remark::Placeholders { line: entry.line });
    }
    if arch.is_none()
        && let Some(entry) = entries.find(|entry| !android::cpus(&entry.comment).is_empty())
    {
        library.evidence.remarks.push(Remark::MachineTags { line: entry.line });
    }
    library
}

fn read(output: &Output, context: &Context) -> Result<Vec<Library>> {
    Ok(vec![library(&parse(&without_title(output))?, None, context.arch)])
}

fn read_mapfile(output: &Output, context: &Context) -> Result<Vec<Library>> {
    let arch = context.arch.unwrap_or(debian_host());
    let blocks = mapfile::parse(&output.document(mapfile::is_heading), arch)?;
    let mut abi = abi_of(&blocks, None, None);
    // The newest is written first, and there the order means nothing.
    for node in &mut abi.nodes {
        node.first = false;
    }
    Ok(vec![abi.into()])
}

fn is_script(output: &Output) -> bool {
    output.lines.iter().any(|line| line.text.contains('{'))
        && parser::starts_like_script(&without_title(output))
}

/// The script from its first comment or node on.
fn without_title(output: &Output) -> String {
    let name_line = first_name_on_own_line(output);
    output.document(|text| text.contains('{') || is_comment(text) || Some(text) == name_line)
}

fn is_comment(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with("/*") || text.starts_with('#')
}

/// The line with the first node's name, if its brace is on the next one.
fn first_name_on_own_line<'a>(output: &Output<'a>) -> Option<&'a str> {
    let brace = output.lines.iter().position(|line| line.text.contains('{'))?;
    let previous = output.lines[..brace].last()?.text;
    let starts_with_brace = output.lines[brace].text.trim_start().starts_with('{');
    let is_one_word = previous.split_whitespace().count() == 1;
    if starts_with_brace && is_one_word { Some(previous) } else { None }
}

fn abi_of(blocks: &[Block], file: Option<&Arc<str>>, arch: Option<&str>) -> Abi {
    let mut abi = Abi { omits: vec![Omission::CompatVersions], ..Abi::default() };
    let blocks = blocks.iter().filter(|block| android::allows(&block.comment, arch));
    for (index, block) in blocks.enumerate() {
        let mut version = Version::Unversioned;
        if let Some(name) = &block.name {
            version = Version::node(name.clone(), None);
            let parents = Some(block.parents.clone());
            abi.nodes.push(Node { parents, first: index == 0, ..Node::new(name.clone()) });
        }
        for Entry { pattern, line, comment, .. } in &block.entries {
            if !android::allows(comment, arch) {
                continue;
            }
            if names_one_export(pattern) {
                let mut symbol = Symbol::new(&pattern.text, version.clone());
                symbol.location =
                    file.map(|file| Location { file: file.clone(), line: *line as u32 });
                abi.symbols.push(symbol);
            } else {
                abi.patterns.push(pattern.clone());
            }
        }
    }
    // What a script does not mention is exported with no version.
    if !abi.patterns.iter().any(Pattern::is_catch_all) {
        let everything_else = Pattern::new("*", PatternSyntax::Glob, None);
        abi.patterns.push(Pattern { optional: true, ..everything_else });
    }
    abi.sort_and_merge();
    abi
}

fn names_one_export(pattern: &Pattern) -> bool {
    pattern.syntax == PatternSyntax::Literal && !pattern.local && !pattern.demangled
}
