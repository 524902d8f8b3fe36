//! `objdump -T` and `-t`. Blanks may be collapsed, so a row is anchored on its two hex fields.
//! objdump(1) explains the flags under `--syms`.
//!
//! ```text
//! 0000000000001100 g    DF .text  0000000000000020  V1          open
//! ```

use rustc_hash::FxHashSet;

use super::elf_terms;
use super::format::{Reader, Signature};
use super::rows::{
    self, BASE_VERSION, RowSyntax, RowVersion, VersionedName, parse_padded_hex, split_field,
};
use super::table::{Row, Scope, SymbolSection, Table};
use crate::error::Result;
use crate::model::{Binding, Kind, Library, Visibility};
use crate::read::Context;
use crate::read::text_cleanup::{Line, Output};
use crate::target;

pub const READER: Reader = Reader { signature: Signature::Rows(is_row), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: "value flags section size [version] name", is_row };

const ALL_FLAGS: &[u8] = b"lgu!wCWIidDFfO";
const LOCAL: char = 'l';
const UNIQUE: char = 'u';
const WEAK: char = 'w';
const IFUNC: char = 'i';
const DEBUGGING: char = 'd';
const DYNAMIC: char = 'D';
const FUNCTION: char = 'F';
const FILE: char = 'f';
const OBJECT: char = 'O';

const UNDEFINED_SECTION: &str = "*UND*";
const ABSOLUTE_SECTION: &str = "*ABS*";

/// A row before it is known whether a version stands in front of its name.
struct RawRow<'a> {
    value: u64,
    flags: &'a str,
    section: &'a str,
    size: u64,
    /// `[version] [visibility] name`
    tail: &'a str,
}

/// `path: file format elf64-x86-64`
struct FileHeading<'a> {
    path: &'a str,
    bfd_name: &'a str,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    for lines in output.lines.chunk_by(|_, next| parse_file_heading(next.text).is_none()) {
        if let Some(library) = read_file(output, lines)? {
            libraries.push(library);
        }
    }
    Ok(libraries)
}

/// Whether a line has the fields of a row, up to the size.
pub fn is_row(text: &str) -> bool {
    parse_raw_row(text).is_some()
}

/// The library in the lines about one file, if they have any row.
fn read_file(output: &Output, lines: &[Line]) -> Result<Option<Library>> {
    let mut table = table_for_heading(lines[0].text);
    let mut raw_rows = Vec::new();
    for line in lines {
        if let Some(raw) = parse_raw_row(line.text)
            && (!raw.tail.is_empty() || raw.has(LOCAL))
        {
            // The symbol of a file or a section may have no name; any other was cut.
            if raw.tail.is_empty() && !raw.has(DEBUGGING) {
                table.library.abi.incomplete = Some(rows::cut_at(line));
            }
            raw_rows.push(raw);
        } else if resembles_row(line.text) {
            table.library.abi.incomplete = Some(SYNTAX.cut_or_error(output, line)?);
        }
    }
    let Some(last_row) = raw_rows.last() else { return Ok(None) };

    let is_dynsym = raw_rows.iter().any(|raw| raw.has(DYNAMIC));
    table.section = Some(if is_dynsym { SymbolSection::Dynsym } else { SymbolSection::Symtab });
    table.has_heading = lines.iter().any(|line| line.text.contains("SYMBOL TABLE"));
    table.shows_versions = true;
    let versions = version_words(&raw_rows);
    for raw in &raw_rows {
        // With both tables in the paste, `.symtab` adds only its local symbols.
        if raw.has(DYNAMIC) == is_dynsym || raw.has(LOCAL) {
            table.add(raw.to_row(&versions));
        }
    }

    // The name comes last in a row, so nothing shows where it was cut, unless in its version.
    if output.unfinished_line().is_some()
        && let Some(last_line) = lines.last()
        && is_row(last_line.text)
        && !last_row.tail.contains(' ')
        && table.is_last_export_cut(last_line.text)
    {
        table.drop_last_export();
        table.library.abi.incomplete = Some(rows::cut_at(last_line));
    }
    Ok(Some(table.finish()))
}

fn table_for_heading<'a>(first_line: &str) -> Table<'a> {
    let Some(heading) = parse_file_heading(first_line) else { return Table::default() };
    let mut table = Table::of_file(heading.path);
    table.library.abi.target = target::of_bfd(heading.bfd_name);
    table
}

/// The words between the path and the format may be in any language.
fn parse_file_heading(text: &str) -> Option<FileHeading<'_>> {
    let bfd_name = text.rsplit(' ').next()?;
    if !bfd_name.starts_with("elf") || !bfd_name.contains('-') {
        return None;
    }
    let path_end = text.find(": ").or_else(|| text.find([':', '：']))?;
    Some(FileHeading { path: &text[..path_end], bfd_name })
}

fn resembles_row(text: &str) -> bool {
    split_field(text).is_some_and(|(value, _)| value.len() > 3 && value.starts_with("000"))
}

fn parse_raw_row(text: &str) -> Option<RawRow<'_>> {
    let (value_digits, rest) = split_field(text)?;
    let value = parse_padded_hex(value_digits)?;
    let (flags, rest) = split_flags(rest);
    let (section, rest) = split_field(rest)?;
    let (size_digits, tail) = split_field(rest)?;
    if size_digits.len() != value_digits.len() {
        return None;
    }
    Some(RawRow { value, flags, section, size: parse_padded_hex(size_digits)?, tail })
}

/// Each flag has its own column, so the flags may be several words.
fn split_flags(text: &str) -> (&str, &str) {
    let mut rest = text;
    while let Some((word, after)) = split_field(rest)
        && word.bytes().all(|byte| ALL_FLAGS.contains(&byte))
    {
        rest = after;
    }
    text.split_at(text.len() - rest.len())
}

/// The first word of a row's tail and the rest, unless that word is all of the name.
fn split_before_name(tail: &str) -> Option<(&str, &str)> {
    split_field(tail).filter(|(_word, rest)| !rest.is_empty())
}

/// The words that are versions when they stand first. A demangled name has blanks too, so in a
/// library without versions the first word is part of the name.
fn version_words<'a>(raw_rows: &[RawRow<'a>]) -> FxHashSet<&'a str> {
    let mut words = FxHashSet::default();
    let mut has_version_column = false;
    for raw in raw_rows.iter().filter(|raw| raw.has(DYNAMIC)) {
        let Some((first, rest)) = split_before_name(raw.tail) else { continue };
        if !rows::is_name(first) {
            continue;
        }
        let precedes_plain_name = rows::is_name(rest) && !first.starts_with('.');
        if precedes_plain_name && first != "operator" {
            has_version_column = true;
        }
        if precedes_plain_name || resembles_node(first) {
            words.insert(first);
        }
    }
    if !has_version_column {
        return FxHashSet::default();
    }
    // GNU objdump fills the column in every row once there is one; LLVM's leaves it blank.
    if words.contains(BASE_VERSION) {
        for raw in raw_rows.iter().filter(|raw| raw.is_dynamic_definition()) {
            if let Some((first, _)) = split_field(raw.tail) {
                words.insert(first);
            }
        }
    }
    words.retain(|word| !word.starts_with(['(', '.']));
    words
}

/// The words with which demangled names start, such as `vtable`, `non-virtual` or `VTT`, have
/// neither digits nor underscores.
fn resembles_node(word: &str) -> bool {
    word == BASE_VERSION || word.contains(|c: char| c.is_ascii_digit() || c == '_')
}

impl<'a> RawRow<'a> {
    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn is_dynamic_definition(&self) -> bool {
        self.has(DYNAMIC) && !self.has(LOCAL) && self.section != UNDEFINED_SECTION
    }

    fn to_row(&self, version_words: &FxHashSet<&str>) -> Row<'a> {
        let (column_version, rest) = split_version_column(self.tail, version_words);
        let (visibility, rest) = split_visibility(rest);
        let VersionedName { name, version: suffix_version } = VersionedName::parse(rest);
        let kind = self.kind();
        let scope = if self.section == UNDEFINED_SECTION {
            Scope::Import
        } else if self.has(FILE) {
            Scope::Local(elf_terms::FILE)
        } else if self.has(DEBUGGING) && self.has(LOCAL) {
            Scope::Local(elf_terms::SECTION)
        } else if self.has(LOCAL) || visibility.is_none() {
            Scope::Local(kind.name())
        } else {
            Scope::Export
        };
        Row {
            name,
            version: column_version.or(suffix_version),
            scope,
            may_be_marker: self.section == ABSOLUTE_SECTION && self.value == 0 && self.size == 0,
            kind: Some(kind),
            size: Some(self.size),
            binding: Some(self.binding()),
            visibility,
        }
    }

    fn kind(&self) -> Kind {
        if self.has(IFUNC) {
            Kind::Ifunc
        } else if self.has(FUNCTION) {
            Kind::Function
        } else if self.section.starts_with(".tbss") || self.section.starts_with(".tdata") {
            Kind::Tls
        } else if self.has(OBJECT) {
            Kind::Object
        } else {
            Kind::Notype
        }
    }

    fn binding(&self) -> Binding {
        if self.has(WEAK) {
            Binding::Weak
        } else if self.has(UNIQUE) {
            Binding::Unique
        } else {
            Binding::Global
        }
    }
}

/// A version in parentheses is not the default.
fn split_version_column<'a>(
    tail: &'a str,
    version_words: &FxHashSet<&str>,
) -> (Option<RowVersion<'a>>, &'a str) {
    let Some((first, rest)) = split_before_name(tail) else { return (None, tail) };
    if let Some(node) = first.strip_prefix('(').and_then(|word| word.strip_suffix(')')) {
        (Some(RowVersion { node, is_default: false }), rest)
    } else if version_words.contains(first) {
        (Some(RowVersion { node: first, is_default: true }), rest)
    } else {
        (None, tail)
    }
}

/// Splits off what objdump prints for `st_other`. A symbol that no other module sees has no
/// `Visibility`.
fn split_visibility(mut text: &str) -> (Option<Visibility>, &str) {
    let mut visibility = Some(Visibility::Default);
    while let Some((word, rest)) = split_before_name(text) {
        match word {
            ".protected" => visibility = Some(Visibility::Protected),
            ".hidden" | ".internal" => visibility = None,
            // The machine's own bits.
            _ if word.starts_with("0x") => {}
            _ => break,
        }
        text = rest;
    }
    (visibility, text)
}
