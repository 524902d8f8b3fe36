//! `readelf`, `eu-readelf` and `llvm-readelf`. Headings may be translated, so rows go by shape.

use super::rows::{self, field, number, padded_hex, split_version};
use super::table::{Row, Scope, Table, binding_named, kind_named};
use crate::error::Result;
use crate::model::{Binding, Kind, Library, Remark, Spelling, Visibility};
use crate::read::text_cleanup::{Line, Output};

/// Before binutils 2.35, names were cut to this length with no mark unless `-W` was given.
const OLD_NAME_WIDTH: usize = 25;

/// One table, with what its heading promises and the numbers of the rows seen.
#[derive(Default)]
struct Numbered<'a> {
    table: Table<'a>,
    promised: Option<usize>,
    rows: usize,
    last: usize,
}

pub fn is_row(text: &str) -> bool {
    row(text).is_some()
}

pub fn read(output: &Output) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    for lines in output.lines.chunk_by(|_, next| file_heading(next.text).is_none()) {
        let mut tables = read_tables(output, lines)?;
        // `.symtab` repeats the exports of `.dynsym`, mostly without versions.
        let Some(chosen) = tables
            .iter()
            .position(|t| t.table.is_dynamic == Some(true))
            .or(tables.len().checked_sub(1))
        else {
            continue;
        };
        let mut library = finish(tables.swap_remove(chosen));
        library
            .evidence
            .locals
            .extend(tables.into_iter().flat_map(|other| other.table.library.evidence.locals));
        library.abi.name =
            file_heading(lines[0].text).and_then(|path| Table::of_file(path).library.abi.name);
        libraries.push(library);
    }
    Ok(libraries)
}

fn file_heading(text: &str) -> Option<&str> {
    text.strip_prefix("File: ")
}

fn read_tables<'a>(output: &Output, lines: &[Line<'a>]) -> Result<Vec<Numbered<'a>>> {
    let mut tables = Vec::new();
    let mut current = Numbered::default();
    for line in lines {
        if let Some((index, row)) = row(line.text) {
            if index == 0 && current.rows > 0 {
                tables.push(std::mem::take(&mut current));
            }
            current.rows += 1;
            current.last = current.last.max(index);
            if !row.name.is_empty() {
                current.table.add(row);
            }
            let is_last = output.ends_mid_line
                && output.lines.last().is_some_and(|l| l.number == line.number);
            if is_last && current.table.drop_cut_row(line.text) {
                current.table.library.abi.incomplete = Some(rows::cut_at(line));
            }
        } else if let Some((is_dynamic, promised)) = table_heading(line.text) {
            tables.push(std::mem::take(&mut current));
            current.table.is_dynamic = Some(is_dynamic);
            current.promised = Some(promised);
        } else if split_index(line.text)
            .and_then(|(_, rest)| field(rest))
            .is_some_and(|(v, _)| v.starts_with("000"))
        {
            let expected = "number: value size type binding visibility section name";
            current.table.library.abi.incomplete =
                Some(rows::unreadable(output, line, expected, is_row)?);
        }
    }
    tables.push(current);
    tables.retain(|table| table.rows > 0);
    Ok(tables)
}

/// Whether it is `.dynsym`, and its number of entries, from a heading in any language.
fn table_heading(text: &str) -> Option<(bool, usize)> {
    let at = text.find(".dynsym").or_else(|| text.find(".symtab"))?;
    // A row of the section table names them too, but without quotes.
    if text.trim_start().starts_with('[') {
        return None;
    }
    let mut numbers = text[at..].split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty());
    Some((text[at..].starts_with(".dynsym"), numbers.next()?.parse().ok()?))
}

fn finish(Numbered { mut table, promised, rows, last }: Numbered) -> Library {
    table.has_heading = true;
    table.shows_versions = true;
    if promised.is_none() && !table.library.evidence.locals.is_empty() {
        table.is_dynamic =
            Some(table.library.evidence.locals.iter().all(|local| local.kind == "section"));
    }
    let mut library = table.finish();
    let expected = promised.unwrap_or(0).max(last.saturating_add(1));
    match expected.saturating_sub(rows) {
        0 => {}
        // A filter or a cut takes many rows; one that is missing was taken out on purpose.
        1 if promised.is_some() => {
            library.evidence.remarks.push(Remark::OneRowMissing { expected })
        }
        _ => library.abi.incomplete = Some(format!("it has only {rows} of {expected} rows")),
    }
    let widest = library.abi.symbols.iter().map(|symbol| symbol.name.len()).max();
    if widest == Some(OLD_NAME_WIDTH) {
        for symbol in library.abi.symbols.iter_mut().filter(|s| s.name.len() == OLD_NAME_WIDTH) {
            symbol.spelling = Spelling::Prefix;
        }
    }
    library
}

fn split_index(text: &str) -> Option<(usize, &str)> {
    let (index, rest) = text.trim_ascii_start().split_once(':')?;
    Some((index.parse().ok()?, rest))
}

fn row(text: &str) -> Option<(usize, Row<'_>)> {
    let (index, rest) = split_index(text)?;
    let (value, rest) = field(rest)?;
    let (size, rest) = field(rest)?;
    let (value, size) = (padded_hex(value)?, number(size)?);
    let (kind, rest) = match os_specific(rest) {
        Some(rest) => (Ok(Kind::Ifunc), rest),
        None => field(rest).and_then(|(word, rest)| Some((kind_named(word)?, rest)))?,
    };
    let (binding, rest) = match os_specific(rest) {
        Some(rest) => (Some(Binding::Unique), rest),
        None => field(rest).and_then(|(word, rest)| Some((binding_named(word)?, rest)))?,
    };
    let (visibility, mut rest) = field(rest)?;
    if rest.starts_with('[') {
        rest = rest.split_once(']')?.1;
    }
    let (section, name) = field(rest)?;
    // A trailing `(n)` marks a version that is required, even of a symbol that is copied here.
    let required = name.strip_suffix(')').and_then(|name| name.rsplit_once(" ("));
    let required = required.filter(|(name, n)| name.contains('@') && n.parse::<u16>().is_ok());
    let (name, version) = split_version(required.map_or(name, |(name, _)| name));
    let visibility = match visibility {
        "DEFAULT" => Some(Visibility::Default),
        "PROTECTED" => Some(Visibility::Protected),
        "HIDDEN" | "INTERNAL" => None,
        _ => return None,
    };
    let scope = match kind {
        _ if section.starts_with("UND") || required.is_some() => Scope::Import,
        Err(word) => Scope::Local(word),
        Ok(kind) if binding.is_none() || visibility.is_none() => Scope::Local(kind.name()),
        Ok(_) if name.is_empty() => return None,
        Ok(_) => Scope::Export,
    };
    let may_be_marker = section == "ABS" && value == 0 && size == 0;
    let (kind, size) = (kind.ok(), Some(size));
    Some((index, Row { name, version, scope, may_be_marker, kind, size, binding, visibility }))
}

/// Skips `<OS specific>: 10`, in any language, which is an indirect function or a unique binding.
fn os_specific(text: &str) -> Option<&str> {
    text.strip_prefix('<')?.split_once(": 10").map(|(_, rest)| rest.trim_ascii_start())
}
