//! `readelf`, `eu-readelf` and `llvm-readelf`. Headings may be translated, so rows go by shape.
//!
//! ```text
//! Symbol table '.dynsym' contains 7 entries:
//!    Num:    Value          Size Type    Bind   Vis      Ndx Name
//!      5: 0000000000001100    32 FUNC    GLOBAL DEFAULT   12 open@@V1
//! ```

use super::elf_terms::{self, SymbolBinding, SymbolType};
use super::format::{Reader, Signature};
use super::rows::{self, RowSyntax, VersionedName, parse_number, parse_padded_hex, split_field};
use super::table::{Row, Scope, SymbolSection, Table, library_name};
use crate::error::Result;
use crate::model::{Binding, Kind, Library, Remark, Spelling, Symbol, Visibility};
use crate::read::Context;
use crate::read::text_cleanup::{Line, Output};

pub const READER: Reader = Reader { signature: Signature::Rows(is_row), read };

const SYNTAX: RowSyntax =
    RowSyntax { synopsis: "number: value size type binding visibility section name", is_row };

/// Before binutils 2.35, names were cut to this length with no mark unless `-W` was given.
const OLD_NAME_WIDTH: usize = 25;

/// One table, with the numbers that tell whether it has all its rows.
#[derive(Default)]
struct NumberedTable<'a> {
    table: Table<'a>,
    /// The number of entries that its heading gives, if it has one.
    announced_rows: Option<usize>,
    row_count: usize,
    highest_index: usize,
}

struct NumberedRow<'a> {
    index: usize,
    row: Row<'a>,
}

struct TableHeading {
    section: SymbolSection,
    entries: usize,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    for lines in output.lines.chunk_by(|_, next| file_heading(next.text).is_none()) {
        if let Some(mut library) = library_of(read_tables(output, lines)?) {
            library.abi.name = file_heading(lines[0].text).map(library_name);
            libraries.push(library);
        }
    }
    Ok(libraries)
}

fn is_row(text: &str) -> bool {
    parse_row(text).is_some()
}

fn file_heading(text: &str) -> Option<&str> {
    text.strip_prefix("File: ")
}

/// The tables in the lines about one file.
fn read_tables<'a>(output: &Output, lines: &[Line<'a>]) -> Result<Vec<NumberedTable<'a>>> {
    let mut tables = Vec::new();
    let mut current = NumberedTable::default();
    for line in lines {
        if let Some(row) = parse_row(line.text) {
            // A table whose heading was left out.
            if row.index == 0 && current.row_count > 0 {
                tables.push(std::mem::take(&mut current));
            }
            current.add(row);
            if output.is_unfinished(line) && current.table.is_last_export_cut(line.text) {
                current.table.drop_last_export();
                current.table.library.abi.incomplete = Some(rows::cut_at(line));
            }
        } else if let Some(heading) = parse_table_heading(line.text) {
            tables.push(std::mem::take(&mut current));
            current.table.section = Some(heading.section);
            current.announced_rows = Some(heading.entries);
        } else if resembles_row(line.text) {
            current.table.library.abi.incomplete = Some(SYNTAX.cut_or_error(output, line)?);
        }
    }
    tables.push(current);
    tables.retain(|table| table.row_count > 0);
    Ok(tables)
}

/// `.symtab` repeats the exports of `.dynsym`, mostly without versions. So the exports come from
/// one table, and the others add only their local symbols.
fn library_of(mut tables: Vec<NumberedTable>) -> Option<Library> {
    let last = tables.len().checked_sub(1)?;
    let dynsym = tables.iter().position(NumberedTable::is_dynsym);
    let mut library = tables.swap_remove(dynsym.unwrap_or(last)).finish();
    for other in tables {
        library.evidence.locals.extend(other.table.library.evidence.locals);
    }
    Some(library)
}

impl<'a> NumberedTable<'a> {
    fn is_dynsym(&self) -> bool {
        self.table.section == Some(SymbolSection::Dynsym)
    }

    fn add(&mut self, NumberedRow { index, row }: NumberedRow<'a>) {
        self.row_count += 1;
        self.highest_index = self.highest_index.max(index);
        if !row.name.is_empty() {
            self.table.add(row);
        }
    }

    fn finish(self) -> Library {
        let Self { mut table, announced_rows, row_count, highest_index } = self;
        // The numbers of the rows show a filter, so there is no need to guess at one.
        table.has_heading = true;
        table.shows_versions = true;
        let locals = &table.library.evidence.locals;
        if announced_rows.is_none() && !locals.is_empty() {
            let has_only_sections = locals.iter().all(|local| local.kind == elf_terms::SECTION);
            table.section =
                Some(if has_only_sections { SymbolSection::Dynsym } else { SymbolSection::Symtab });
        }
        let mut library = table.finish();

        let expected = announced_rows.unwrap_or(0).max(highest_index.saturating_add(1));
        let missing = expected.saturating_sub(row_count);
        if missing == 1 && announced_rows.is_some() {
            // A filter or a cut takes many rows; one that is missing was taken out on purpose.
            library.evidence.remarks.push(Remark::OneRowMissing { expected });
        } else if missing > 0 {
            library.abi.incomplete = Some(format!("it has only {row_count} of {expected} rows"));
        }
        mark_truncated_names(&mut library.abi.symbols);
        library
    }
}

fn mark_truncated_names(symbols: &mut [Symbol]) {
    let longest = symbols.iter().map(|symbol| symbol.name.len()).max();
    if longest != Some(OLD_NAME_WIDTH) {
        return;
    }
    for symbol in symbols.iter_mut().filter(|symbol| symbol.name.len() == OLD_NAME_WIDTH) {
        symbol.spelling = Spelling::Prefix;
    }
}

/// In any language, a heading has the section's name and then the number of entries.
fn parse_table_heading(text: &str) -> Option<TableHeading> {
    let from_name = &text[text.find(".dynsym").or_else(|| text.find(".symtab"))?..];
    // A row of the section table names them too, after its index in brackets.
    if text.trim_start().starts_with('[') {
        return None;
    }
    let digits = from_name.split(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty())?;
    let is_dynsym = from_name.starts_with(".dynsym");
    Some(TableHeading {
        section: if is_dynsym { SymbolSection::Dynsym } else { SymbolSection::Symtab },
        entries: digits.parse().ok()?,
    })
}

fn resembles_row(text: &str) -> bool {
    split_index(text).is_some_and(|(_index, rest)| rest.trim_ascii_start().starts_with("000"))
}

fn parse_row(text: &str) -> Option<NumberedRow<'_>> {
    let (index, rest) = split_index(text)?;
    let (value, rest) = split_field(rest)?;
    let (size, rest) = split_field(rest)?;
    let value = parse_padded_hex(value)?;
    let size = parse_number(size)?;
    let (symbol_type, rest) = split_type(rest)?;
    let (binding, rest) = split_binding(rest)?;
    let (visibility, rest) = split_field(rest)?;
    let (section, name) = split_field(skip_other_flags(rest)?)?;

    let binding = binding.external();
    let visibility = match visibility {
        "DEFAULT" => Some(Visibility::Default),
        "PROTECTED" => Some(Visibility::Protected),
        "HIDDEN" | "INTERNAL" => None,
        _ => return None,
    };
    let required = strip_requirement_index(name);
    let VersionedName { name, version } = VersionedName::parse(required.unwrap_or(name));
    let scope = match symbol_type {
        _ if section.starts_with("UND") || required.is_some() => Scope::Import,
        SymbolType::Section => Scope::Local(elf_terms::SECTION),
        SymbolType::File => Scope::Local(elf_terms::FILE),
        SymbolType::Entity(kind) if binding.is_none() || visibility.is_none() => {
            Scope::Local(kind.name())
        }
        SymbolType::Entity(_) if name.is_empty() => return None,
        SymbolType::Entity(_) => Scope::Export,
    };
    let row = Row {
        name,
        version,
        scope,
        may_be_marker: section == "ABS" && value == 0 && size == 0,
        kind: symbol_type.kind(),
        size: Some(size),
        binding,
        visibility,
    };
    Some(NumberedRow { index, row })
}

fn split_index(text: &str) -> Option<(usize, &str)> {
    let (index, rest) = text.trim_ascii_start().split_once(':')?;
    Some((index.parse().ok()?, rest))
}

fn split_type(text: &str) -> Option<(SymbolType, &str)> {
    if let Some(rest) = strip_os_specific(text) {
        return Some((SymbolType::Entity(Kind::Ifunc), rest));
    }
    let (word, rest) = split_field(text)?;
    Some((SymbolType::parse(word)?, rest))
}

fn split_binding(text: &str) -> Option<(SymbolBinding, &str)> {
    if let Some(rest) = strip_os_specific(text) {
        return Some((SymbolBinding::External(Binding::Unique), rest));
    }
    let (word, rest) = split_field(text)?;
    Some((SymbolBinding::parse(word)?, rest))
}

/// Skips `<OS specific>: 10`, in any language. Both `STT_GNU_IFUNC` and `STB_GNU_UNIQUE` are 10.
fn strip_os_specific(text: &str) -> Option<&str> {
    let (_label, rest) = text.strip_prefix('<')?.split_once(": 10")?;
    Some(rest.trim_ascii_start())
}

/// Skips the machine's own bits of `st_other`, such as `[VARIANT_PCS]`.
fn skip_other_flags(text: &str) -> Option<&str> {
    if !text.starts_with('[') {
        return Some(text);
    }
    let (_flags, rest) = text.split_once(']')?;
    Some(rest)
}

/// The name in `name@NODE (3)`. The index marks a version that is required of another library,
/// even for a symbol that a copy relocation defines here.
fn strip_requirement_index(text: &str) -> Option<&str> {
    let (name, index) = text.strip_suffix(')')?.rsplit_once(" (")?;
    if name.contains('@') && index.parse::<u16>().is_ok() { Some(name) } else { None }
}
