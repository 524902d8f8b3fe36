//! Plain lists with one `name`, `name@NODE` or `name@@NODE` on each line. Mesa marks some as
//! `(optional)`, and Apple's lists may have wildcards.

use super::format::{Reader, Signature};
use super::placeholders;
use super::rows::{BASE_VERSION, RowSyntax, VersionedName, is_name};
use crate::error::{Error, Result};
use crate::model::{
    Abi, Library, Node, Omission, Optionality, Pattern, PatternSyntax, Remark, Symbol, Version,
};
use crate::names::split_node;
use crate::read::Context;
use crate::read::text_cleanup::{Line, Output};

pub const READER: Reader = Reader { signature: Signature::LastResort(is_list), read };

const OPTIONAL: &str = "(optional)";

const SYNTAX: RowSyntax = RowSyntax { synopsis: "name[@NODE]", is_row };

/// A line that should be a name.
struct Entry<'a> {
    line: &'a Line<'a>,
    /// Without a comment, and without blanks around it.
    text: &'a str,
    is_optional: bool,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut library = Library::default();
    for entry in entries(output) {
        placeholders::refuse(entry.text).map_err(|error| error.at_line(entry.line.number))?;
        if !is_entry(entry.text) {
            // Page text may follow the list, but nothing may interrupt it.
            SYNTAX.cut_or_error(output, entry.line)?;
            library.evidence.remarks.push(Remark::TrailingText { line: entry.line.number });
            break;
        }
        add_name(&mut library.abi, &entry);
    }
    let node_names = library.abi.symbols.iter().filter(|symbol| is_named_like_node(symbol));
    if node_names.count() * 2 > library.abi.symbols.len() {
        return Err(Error::new(
            "these are names of version nodes, as `strings` prints them, not symbols",
        )
        .help("they mix the versions defined with those required; use `nm -D` on the library"));
    }
    settle_versions(&mut library.abi);
    Ok(vec![library])
}

fn is_list(output: &Output) -> bool {
    let names = entries(output).filter(|entry| is_entry(entry.text)).count();
    let comments = output.lines.iter().filter(|line| line.is_prose || line.text.starts_with('#'));
    let other_lines = output.lines.len() - comments.count() - names;
    if names == 0 || other_lines > 2 + names / 4 {
        return false;
    }
    // A lone word is more likely a stray file than a library's whole interface.
    names > 2 || entries(output).any(|entry| entry.text.contains(['_', '@']))
}

fn is_row(text: &str) -> bool {
    is_entry(text.trim().trim_start_matches(OPTIONAL).trim_start())
}

/// A name, a wildcard that starts as one, or what a template has for one.
fn is_entry(text: &str) -> bool {
    is_name(text)
        || is_wildcard(text)
        || placeholders::is_fastcall_name(text)
        || (placeholders::find(text).is_some() && is_name(text.trim_start_matches('@')))
}

/// Each of Apple's names has an underscore, which tells a wildcard from a mark in prose.
fn is_wildcard(text: &str) -> bool {
    const SIGNS: [char; 4] = ['*', '?', '[', ']'];

    text.starts_with(['_', '*'])
        && text.contains('_')
        && text.contains(SIGNS)
        && !text.starts_with("**")
        // As in the `__imp_?open@@YAXXZ` of MSVC.
        && !text.contains("@@")
        && is_name(&text.replace(SIGNS, ""))
}

/// The lines that should be names: not comments, not gutter, and not a title above the first.
fn entries<'a>(output: &'a Output) -> impl Iterator<Item = Entry<'a>> {
    output.lines.iter().filter_map(entry_in).skip_while(|entry| !is_entry(entry.text))
}

fn entry_in<'a>(line: &'a Line) -> Option<Entry<'a>> {
    let text = line.text.split('#').next().unwrap_or_default().trim();
    let is_only_gutter = text.chars().all(|c| c.is_ascii_digit() || c == '|');
    if line.is_prose || is_only_gutter {
        return None;
    }
    let after_mark = text.strip_prefix(OPTIONAL).map(str::trim_start);
    Some(Entry { line, text: after_mark.unwrap_or(text), is_optional: after_mark.is_some() })
}

fn add_name(abi: &mut Abi, entry: &Entry) {
    if is_wildcard(entry.text) {
        let wildcard = Pattern::new(entry.text, PatternSyntax::Glob, None);
        return abi.patterns.push(Pattern { optional: true, ..wildcard });
    }
    let VersionedName { name, version } = VersionedName::parse(entry.text);
    let version = match version {
        Some(version) if version.node == name => {
            abi.nodes.push(Node::new(name));
            return;
        }
        Some(version) if version.node == BASE_VERSION => Version::Unversioned,
        Some(version) => version.into(),
        None => Version::Unknown,
    };
    let optionality = if entry.is_optional { Some(Optionality::Tagged) } else { None };
    abi.symbols.push(Symbol { optionality, ..Symbol::new(name, version) });
}

/// As `GLIBC_2.17` is.
fn is_named_like_node(symbol: &Symbol) -> bool {
    let (family, number) = split_node(&symbol.name);
    symbol.node().is_none() && number.contains('.') && !family.contains(char::is_lowercase)
}

/// A list that marks any default is one that shows all versions. In any other, `@` does not say
/// that a version is not the default, and a bare name does not say that it has none.
pub fn settle_versions(abi: &mut Abi) {
    let marks_defaults = abi.symbols.iter().any(|symbol| symbol.default_mark() == Some(true));
    for symbol in &mut abi.symbols {
        match &mut symbol.version {
            Version::Node { default, .. } if !marks_defaults => *default = None,
            Version::Unknown if marks_defaults => symbol.version = Version::Unversioned,
            _ => {}
        }
    }
    let knows_all_versions = abi.symbols.iter().all(|symbol| symbol.version != Version::Unknown);
    abi.omits.push(if knows_all_versions { Omission::EmptyNodes } else { Omission::Nodes });
}
