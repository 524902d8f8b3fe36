//! libc++'s `.abilist` files. Each line is a Python dictionary.
//!
//! ```text
//! {'is_defined': True, 'name': '_ZNSt3__14coutE', 'size': 160, 'type': 'OBJECT'}
//! ```

use super::abilist::{Row, read_rows};
use super::elf_terms::parse_kind;
use super::format::{Reader, Signature};
use super::rows::{RowSyntax, VersionedName, parse_number};
use crate::error::Result;
use crate::model::{Library, Omission, Symbol, Version};
use crate::names::mangling;
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Rows(is_row), read };

const SYNTAX: RowSyntax =
    RowSyntax { synopsis: "{'is_defined': True, 'name': '…', 'type': 'FUNC'}", is_row };

/// The values of one dictionary, without their quotes.
#[derive(Default)]
struct Fields<'a> {
    name: Option<&'a str>,
    symbol_type: Option<&'a str>,
    size: Option<&'a str>,
    is_defined: Option<&'a str>,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut abi = read_rows(output, &SYNTAX, resembles_row, parse_row)?;
    if abi.symbols.iter().any(|symbol| is_mangled_for_macho(&symbol.name)) {
        // Apple's lists keep the underscore that Mach-O puts before every name.
        for symbol in abi.symbols.iter_mut().filter(|symbol| symbol.name.starts_with('_')) {
            symbol.name.remove(0);
            symbol.size = None;
        }
    }
    abi.omits = vec![Omission::Nodes, Omission::ExactKinds];
    Ok(vec![abi.into()])
}

fn is_mangled_for_macho(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(mangling::is_mangled)
}

fn is_row(text: &str) -> bool {
    parse_row(text.trim()).is_some()
}

fn resembles_row(text: &str) -> bool {
    text.starts_with("{'")
}

fn parse_row(text: &str) -> Option<Row> {
    let fields = parse_dictionary(text)?;
    let VersionedName { name, version } = VersionedName::parse(fields.name?);
    let symbol_type = fields.symbol_type?;
    if fields.is_defined == Some("False") || symbol_type == "U" {
        return Some(Row::Import);
    }
    let mut symbol = Symbol::new(name, version.map_or(Version::Unknown, Version::from));
    symbol.kind = parse_kind(symbol_type);
    if symbol.is_data() {
        symbol.size = fields.size.and_then(parse_number);
    }
    Some(Row::Export(Box::new(symbol)))
}

/// The values hold no commas, so splitting is enough.
fn parse_dictionary(text: &str) -> Option<Fields<'_>> {
    let mut fields = Fields::default();
    for item in text.strip_prefix('{')?.strip_suffix('}')?.split(',') {
        let (key, value) = item.split_once(':')?;
        let field = match unquoted(key) {
            "name" => &mut fields.name,
            "type" => &mut fields.symbol_type,
            "size" => &mut fields.size,
            "is_defined" => &mut fields.is_defined,
            _ => continue,
        };
        field.get_or_insert(unquoted(value));
    }
    Some(fields)
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}
