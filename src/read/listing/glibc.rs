//! glibc's `.abilist` files, as its `scripts/abilist.awk` writes them.
//!
//! ```text
//! GLIBC_2.2.5 open F
//! GLIBC_2.2.5 stdin D 0x8
//! ```
//!
//! Up to 2.22, the rows are grouped: a node has a line of its own, which in 2.14 also lists
//! machines, and the rows below it leave the node out.

use super::abilist::{Row, read_rows};
use super::format::{Reader, Signature};
use super::rows::{BASE_VERSION, RowSyntax, is_name, parse_number};
use crate::error::Result;
use crate::model::{Kind, Library, Omission, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Rows(is_row), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: "NODE name F|D|T [0xSIZE]", is_row };

/// `[NODE] name letter [size]`
struct Fields<'a> {
    node: Option<&'a str>,
    name: &'a str,
    letter: &'a str,
    size: Option<u64>,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut all_fields = output.lines.iter().filter_map(|line| parse_fields(line.text));
    let is_grouped = all_fields.any(|fields| fields.node.is_none());
    let mut abi = if is_grouped {
        let mut group = None;
        read_rows(output, &SYNTAX, resembles_grouped_row, |text| parse_grouped(text, &mut group))?
    } else {
        read_rows(output, &SYNTAX, resembles_row, |text| parse_row(text, None))?
    };
    abi.omits = vec![Omission::EmptyNodes, Omission::PrivateNodes, Omission::ExactKinds];
    Ok(vec![abi.into()])
}

fn is_row(text: &str) -> bool {
    parse_fields(text).is_some()
}

fn resembles_row(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some_and(is_node) && words.count() < 4
}

fn resembles_grouped_row(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words.next().is_some_and(is_name) && words.next().is_some_and(|letter| letter.len() == 1)
}

fn is_node(word: &str) -> bool {
    is_name(word) && word.contains('_') && word.contains('.')
}

/// A row under the node `group`, or the line that starts the next group.
fn parse_grouped(text: &str, group: &mut Option<String>) -> Option<Row> {
    if let Some(row) = parse_row(text, group.as_deref()) {
        return Some(row);
    }
    let node = text.split_whitespace().next().filter(|word| is_node(word))?;
    *group = Some(node.to_owned());
    Some(Row::Marker(node.to_owned()))
}

fn parse_row(text: &str, group: Option<&str>) -> Option<Row> {
    let Fields { node, name, letter, size } = parse_fields(text)?;
    let version = match node.or(group)? {
        BASE_VERSION => Version::Unversioned,
        node => Version::node(node, None),
    };
    let kind = match letter {
        "A" => return Some(Row::Marker(name.to_owned())),
        "D" => Kind::Object,
        "T" => Kind::Tls,
        _ => Kind::Function,
    };
    Some(Row::export(name, version, kind, size))
}

fn parse_fields(text: &str) -> Option<Fields<'_>> {
    // One more than a row has, so that a longer line fails below.
    let words: Vec<&str> = text.split_whitespace().take(5).collect();
    let mut size = None;
    let mut unsized_words = &words[..];
    match words[..] {
        [.., "F" | "A" | "O"] => {}
        [.., "D" | "T", digits] if digits.starts_with("0x") => {
            size = Some(parse_number(digits)?);
            unsized_words = &words[..words.len() - 1];
        }
        _ => return None,
    }
    let fields = match *unsized_words {
        [node, name, letter] if is_name(node) => Fields { node: Some(node), name, letter, size },
        [name, letter] => Fields { node: None, name, letter, size },
        _ => return None,
    };
    if is_name(fields.name) { Some(fields) } else { None }
}
