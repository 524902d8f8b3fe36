//! Windows module definition files, as in Microsoft's "Module-Definition (.Def) Files".
//!
//! ```text
//! LIBRARY zlib1
//! EXPORTS
//!     deflate @4 ; a comment
//! ```

use super::format::{Reader, Signature};
use super::placeholders;
use super::rows::{RowSyntax, is_name, split_field};
use crate::error::Result;
use crate::model::{Abi, Kind, Library, Naming, Omission, Symbol, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Keyword(is_exports_statement), read };

const SYNTAX: RowSyntax =
    RowSyntax { synopsis: "name[=internal] [@ordinal [NONAME]] [PRIVATE] [DATA]", is_row };

/// Each of these ends the list under `EXPORTS`.
const OTHER_STATEMENTS: [&str; 10] = [
    "LIBRARY",
    "NAME",
    "DESCRIPTION",
    "VERSION",
    "HEAPSIZE",
    "STACKSIZE",
    "SECTIONS",
    "IMPORTS",
    "CODE",
    "DATA",
];

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut abi = Abi { omits: vec![Omission::Nodes, Omission::ExactKinds], ..Abi::default() };
    let mut is_in_exports = false;
    for line in output.lines.iter().filter(|line| !line.is_prose) {
        let mut text = line.text.split(';').next().unwrap_or_default();
        // Some builds preprocess the file.
        if text.trim_start().starts_with(['/', '*']) {
            text = text.split_once("*/").map_or("", |(_comment, rest)| rest);
        }
        let Some((first_word, rest)) = split_field(text) else { continue };
        if is_in_exports || first_word == "LIBRARY" {
            let name = if first_word == "LIBRARY" { rest } else { first_word };
            placeholders::refuse(name).map_err(|error| error.at_line(line.number))?;
        }
        if first_word == "EXPORTS" {
            is_in_exports = true;
            text = rest;
        } else if OTHER_STATEMENTS.contains(&first_word) {
            is_in_exports = false;
        }
        if first_word == "LIBRARY"
            && let Some((name, _options)) = split_field(rest)
        {
            abi.name = Some(dll_name(name));
            abi.naming = Naming::Soname;
        }

        let is_directive = text.trim_start().starts_with('#');
        if !is_in_exports || is_directive || text.trim().is_empty() {
            continue;
        }
        match parse_export(text) {
            Some(symbol) => abi.symbols.push(symbol),
            // Text after a paste is not indented, and a row that was cut is unfinished.
            None if text.starts_with([' ', '\t']) && !output.is_unfinished(line) => {
                return Err(SYNTAX.unreadable(line));
            }
            None => _ = abi.incomplete.get_or_insert(SYNTAX.cut_or_error(output, line)?),
        }
    }
    Ok(vec![abi.into()])
}

/// A version script may have a node of that name, which a brace follows.
fn is_exports_statement(text: &str) -> bool {
    let first_word = text.split([' ', '\t', ';']).find(|word| !word.is_empty());
    let is_comment = text.trim_start().starts_with(';');
    first_word == Some("EXPORTS") && !is_comment && !text.contains('{')
}

fn is_row(text: &str) -> bool {
    parse_export(text).is_some()
}

fn dll_name(written: &str) -> String {
    let name = written.trim_matches('"').to_lowercase();
    if name.contains('.') { name } else { name + ".dll" }
}

fn parse_export(text: &str) -> Option<Symbol> {
    let text = text.replace('=', " = ").replace("@ ", "@");
    let mut words = text.split_whitespace();
    let name = words.next()?.trim_matches('"');
    // `__fastcall` names start with `@`, and C++ names with `?`.
    if !is_name(name.trim_start_matches('@')) && !name.starts_with('?') {
        return None;
    }
    let mut symbol = Symbol::new(name, Version::Unknown);
    while let Some(word) = words.next() {
        match word {
            "=" => {
                // MinGW also writes `==`.
                let _internal_name = words.find(|word| *word != "=")?;
            }
            "DATA" | "CONSTANT" => symbol.kind = Some(Kind::Object),
            "NONAME" => {
                symbol.name = format!("#{}", symbol.ordinal?);
                symbol.name_in_source = Some(name.into());
            }
            "PRIVATE" | "RESIDENTNAME" => {}
            _ => symbol.ordinal = Some(word.strip_prefix('@')?.parse().ok()?),
        }
    }
    Some(symbol)
}
