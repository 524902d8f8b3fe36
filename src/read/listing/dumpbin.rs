//! What Microsoft's `dumpbin /exports` prints for a DLL.
//!
//! ```text
//!     ordinal hint RVA      name
//!           1    0 00001000 tide_open
//!           2    1          tide_close (forwarded to other.close)
//!           7      00001040 [NONAME]
//! ```

use super::format::{Reader, Signature};
use super::rows::{RowSyntax, parse_hex, parse_padded_hex, split_field};
use crate::error::Result;
use crate::model::{Abi, Library, Naming, Symbol, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Heading(is_heading), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: "ordinal [hint] [RVA] name", is_row };

const TITLE: &str = "contains the following exports for ";
const NO_NAME: &str = "[NONAME]";

/// The exports of one DLL.
#[derive(Default)]
struct Table {
    abi: Abi,
    /// As the lines above the rows state it.
    names: Option<usize>,
    has_summary: bool,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut tables = Vec::new();
    let mut table = Table::default();
    let mut is_in_rows = false;
    for line in output.lines.iter().filter(|line| !line.is_prose) {
        let text = Vec::from_iter(line.text.split_whitespace()).join(" ");
        if let Some((_, name)) = text.split_once(TITLE) {
            tables.push(std::mem::take(&mut table));
            (table.abi.name, table.abi.naming) = (Some(name.to_lowercase()), Naming::Soname);
            is_in_rows = false;
        } else if let Some(count) = text.strip_suffix(" number of names") {
            table.names = count.parse().ok();
        } else if is_heading(&text) {
            is_in_rows = true;
        } else if text == "Summary" {
            (table.has_summary, is_in_rows) = (true, false);
        } else if is_in_rows {
            match parse_row(&text) {
                Some(symbol) => table.abi.symbols.push(symbol),
                None => table.abi.incomplete = Some(SYNTAX.cut_or_error(output, line)?),
            }
        }
    }
    tables.push(table);
    tables.retain(|table| table.abi.name.is_some() || !table.abi.symbols.is_empty());
    Ok(tables.into_iter().map(Table::finish).collect())
}

impl Table {
    fn finish(mut self) -> Library {
        let named = self.abi.symbols.iter().filter(|symbol| !symbol.has_only_ordinal()).count();
        match self.names {
            Some(stated) if stated != named => {
                self.abi.incomplete = Some(format!("it has {named} of its {stated} names"));
            }
            None if !self.has_summary => {
                self.abi.incomplete.get_or_insert("it lacks both its head and its summary".into());
            }
            _ => {}
        }
        self.abi.into()
    }
}

fn is_heading(text: &str) -> bool {
    text.split_whitespace().eq(["ordinal", "hint", "RVA", "name"])
}

fn is_row(text: &str) -> bool {
    parse_row(text).is_some()
}

fn parse_row(text: &str) -> Option<Symbol> {
    let (ordinal, mut rest) = split_field(text)?;
    let ordinal: u32 = ordinal.parse().ok()?;
    let forward = rest.split_once("(forwarded to ").map(|(_, to)| to.trim_end_matches(')'));
    let has_name = !rest.contains(NO_NAME);
    if has_name {
        let (hint, after_hint) = split_field(rest)?;
        rest = parse_hex(hint).map(|_| after_hint)?;
    }
    if forward.is_none() {
        let (address, after_address) = split_field(rest)?;
        rest = parse_padded_hex(address).map(|_| after_address)?;
    }
    let name = if has_name { split_field(rest)?.0.to_owned() } else { format!("#{ordinal}") };
    let symbol = Symbol::new(name, Version::Unversioned);
    Some(Symbol { ordinal: Some(ordinal), forward: forward.map(Box::from), ..symbol })
}
