//! libstdc++'s `baseline_symbols.txt`. It is sorted, so all `FUNC` rows precede the `OBJECT` rows.
//!
//! ```text
//! FUNC:_ZNSt9exceptionD0Ev@@GLIBCXX_3.4
//! OBJECT:0:GLIBCXX_3.4
//! OBJECT:272:_ZSt4cout@@GLIBCXX_3.4
//! ```

use super::abilist::{Row, read_rows};
use super::elf_terms::{SymbolType, parse_kind};
use super::format::{Reader, Signature};
use super::rows::{self, RowSyntax, VersionedName, is_name, parse_number};
use crate::error::Result;
use crate::model::{Abi, Library, Omission, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Rows(is_row), read };

const SYNTAX: RowSyntax =
    RowSyntax { synopsis: "FUNC:name@@NODE or OBJECT:size:name@@NODE", is_row };

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut abi = read_rows(output, &SYNTAX, resembles_row, parse_row)?;
    if abi.nodes.is_empty() {
        if abi.symbols.iter().all(|symbol| !symbol.is_data() && symbol.node().is_some()) {
            abi.incomplete = Some("it ends before its OBJECT rows".to_owned());
        }
    } else if let Some(last_line) = output.unfinished_line()
        && last_symbol_has_undeclared_node(&abi)
    {
        abi.symbols.pop();
        abi.incomplete = Some(rows::cut_at(last_line));
    }
    abi.omits = vec![Omission::Tls, Omission::ExactKinds];
    Ok(vec![abi.into()])
}

/// A row that was cut still reads well, but has only the start of its node, or none.
fn last_symbol_has_undeclared_node(abi: &Abi) -> bool {
    let Some(last) = abi.symbols.last() else { return false };
    !abi.nodes.iter().any(|node| last.node() == Some(&node.name))
}

fn is_row(text: &str) -> bool {
    parse_row(text.trim()).is_some()
}

fn resembles_row(text: &str) -> bool {
    text.split_once(':').is_some_and(|(first, _)| SymbolType::parse(first).is_some())
}

fn parse_row(text: &str) -> Option<Row> {
    let (kind, mut rest) = text.split_once(':')?;
    let kind = parse_kind(kind)?;
    let mut size = None;
    if kind.is_data() {
        let (digits, after_size) = rest.split_once(':')?;
        size = Some(parse_number(digits)?);
        rest = after_size;
    }
    let VersionedName { name, version } = VersionedName::parse(rest);
    if !is_name(name) {
        return None;
    }
    Some(match version {
        None if size == Some(0) => Row::Marker(name.to_owned()),
        Some(version) if version.node == name => Row::Marker(name.to_owned()),
        None => Row::export(name, Version::Unversioned, kind, size),
        Some(version) => Row::export(name, version.into(), kind, size),
    })
}
