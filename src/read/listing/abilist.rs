//! What the ABI lists of glibc, libstdc++ and libc++ share: one row to a line, and no headings.

use super::rows::RowSyntax;
use crate::error::Result;
use crate::model::{Abi, Kind, Node, Symbol, Version};
use crate::read::text_cleanup::Output;

/// What one line of a list is.
pub enum Row {
    Export(Box<Symbol>),
    /// The name of a version node.
    Marker(String),
    Import,
}

impl Row {
    pub fn export(name: &str, version: Version, kind: Kind, size: Option<u64>) -> Self {
        Self::Export(Box::new(Symbol { kind: Some(kind), size, ..Symbol::new(name, version) }))
    }
}

/// Reads every line with `parse_row`, and reports those that only resemble a row. Both functions
/// get the line without blanks around it.
pub fn read_rows(
    output: &Output,
    syntax: &RowSyntax,
    resembles_row: impl Fn(&str) -> bool,
    mut parse_row: impl FnMut(&str) -> Option<Row>,
) -> Result<Abi> {
    let mut abi = Abi::default();
    for line in &output.lines {
        let text = line.text.trim();
        match parse_row(text) {
            Some(Row::Export(symbol)) => abi.symbols.push(*symbol),
            Some(Row::Marker(node)) => abi.nodes.push(Node::new(node)),
            Some(Row::Import) => {}
            None => {
                let may_be_start_of_row = output.is_unfinished(line) && !text.contains(' ');
                if may_be_start_of_row || resembles_row(text) {
                    abi.incomplete = Some(syntax.cut_or_error(output, line)?);
                }
            }
        }
    }
    Ok(abi)
}
