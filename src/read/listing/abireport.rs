//! The `soname:symbol` lines that Solus and Clear Linux commit for each package.

use std::collections::BTreeMap;

use super::format::{Reader, Signature};
use super::name_list::settle_versions;
use super::rows::{RowSyntax, VersionedName, is_name};
use crate::error::Result;
use crate::model::{Abi, Library, Naming, Symbol, Version};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::Rows(is_row_of_library), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: "soname:symbol", is_row };

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut by_soname: BTreeMap<&str, Abi> = BTreeMap::new();
    let mut last_soname = None;
    for line in output.lines.iter().filter(|line| !line.is_prose && !line.text.starts_with('#')) {
        if let Some((soname, symbol)) = parse_row(line.text) {
            let VersionedName { name, version } = VersionedName::parse(symbol);
            let symbol = Symbol::new(name, version.map_or(Version::Unknown, Version::from));
            by_soname.entry(soname).or_default().symbols.push(symbol);
            last_soname = Some(soname);
        } else if let Some(last) = last_soname {
            // Page text may follow the list, but nothing may interrupt it.
            let reason = SYNTAX.cut_or_error(output, line)?;
            if line.text.contains(".so") || output.is_unfinished(line) && !line.text.contains(' ') {
                by_soname.entry(last).or_default().incomplete = Some(reason);
            }
            break;
        }
    }
    let mut libraries = Vec::new();
    for (soname, mut abi) in by_soname {
        (abi.name, abi.naming) = (Some(soname.to_owned()), Naming::Soname);
        settle_versions(&mut abi);
        libraries.push(abi.into());
    }
    Ok(libraries)
}

/// Programs that export symbols are listed too.
fn parse_row(text: &str) -> Option<(&str, &str)> {
    let (file, symbol) = text.trim().split_once(':')?;
    let is_file = !file.is_empty() && !file.contains([' ', '\t', '/']);
    if is_file && is_name(symbol) { Some((file, symbol)) } else { None }
}

fn is_row(text: &str) -> bool {
    parse_row(text).is_some()
}

fn is_row_of_library(text: &str) -> bool {
    parse_row(text).is_some_and(|(file, _)| file.contains(".so"))
}
