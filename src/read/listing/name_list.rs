//! Plain lists with one `name`, `name@NODE` or `name@@NODE` on each line.

use super::format::{Reader, Signature};
use super::rows::{BASE_VERSION, RowSyntax, VersionedName, is_name};
use crate::error::{Error, Result};
use crate::model::{Abi, Library, Node, Omission, Remark, Symbol, Version};
use crate::names::split_node;
use crate::read::Context;
use crate::read::text_cleanup::{Line, Output};

pub const READER: Reader = Reader { signature: Signature::LastResort(is_list), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: "name[@NODE]", is_row };

/// A line that should be a name.
struct Entry<'a> {
    line: &'a Line<'a>,
    /// Without a comment, and without blanks around it.
    text: &'a str,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut library = Library::default();
    for entry in entries(output) {
        if !is_name(entry.text) {
            // Page text may follow the list, but nothing may interrupt it.
            SYNTAX.cut_or_error(output, entry.line)?;
            library.evidence.remarks.push(Remark::TrailingText { line: entry.line.number });
            break;
        }
        add_name(&mut library.abi, entry.text);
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
    let names = entries(output).filter(|entry| is_name(entry.text)).count();
    let comments = output.lines.iter().filter(|line| line.is_prose || line.text.starts_with('#'));
    let other_lines = output.lines.len() - comments.count() - names;
    if names == 0 || other_lines > 2 + names / 4 {
        return false;
    }
    // A lone word is more likely a stray file than a library's whole interface.
    names > 2 || entries(output).any(|entry| entry.text.contains(['_', '@']))
}

fn is_row(text: &str) -> bool {
    is_name(text.trim())
}

/// The lines that should be names: not comments, not gutter, and not a title above the first.
fn entries<'a>(output: &'a Output) -> impl Iterator<Item = Entry<'a>> {
    output.lines.iter().filter_map(entry_in).skip_while(|entry| !is_name(entry.text))
}

fn entry_in<'a>(line: &'a Line) -> Option<Entry<'a>> {
    let text = line.text.split('#').next().unwrap_or_default().trim();
    let is_only_gutter = text.chars().all(|c| c.is_ascii_digit() || c == '|');
    if line.is_prose || is_only_gutter { None } else { Some(Entry { line, text }) }
}

fn add_name(abi: &mut Abi, text: &str) {
    let VersionedName { name, version } = VersionedName::parse(text);
    let version = match version {
        Some(version) if version.node == name => {
            abi.nodes.push(Node::new(name));
            return;
        }
        Some(version) if version.node == BASE_VERSION => Version::Unversioned,
        Some(version) => version.into(),
        None => Version::Unknown,
    };
    abi.symbols.push(Symbol::new(name, version));
}

/// As `GLIBC_2.17` is.
fn is_named_like_node(symbol: &Symbol) -> bool {
    let (family, number) = split_node(&symbol.name);
    symbol.node().is_none() && number.contains('.') && !family.contains(char::is_lowercase)
}

/// A list that marks any default is one that shows all versions. In any other, `@` does not say
/// that a version is not the default, and a bare name does not say that it has none.
fn settle_versions(abi: &mut Abi) {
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
