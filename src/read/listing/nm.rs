//! The output of nm(1), in its three layouts.
//!
//! ```text
//! BSD        0000000000001100 [0000000000000020] T open@@V1
//! POSIX      open@@V1 T 1100 [20]
//! System V   open@@V1 |0000000000001100|   T  |  FUNC|0000000000000020|     |.text
//! ```

use super::elf_terms::{SymbolBinding, parse_kind};
use super::format::{Reader, Signature};
use super::objdump;
use super::rows::{self, RowSyntax, VersionedName, parse_hex, parse_padded_hex, split_field};
use super::table::{Row, Scope, Table};
use crate::error::Result;
use crate::model::{Binding, Kind, Library, Omission};
use crate::read::Context;
use crate::read::text_cleanup::Output;

pub const READER: Reader = Reader { signature: Signature::ShortRows(is_row), read };

const SYNTAX: RowSyntax = RowSyntax { synopsis: "value [size] letter name", is_row };

/// A row, with the file that `-A` puts before it.
struct PrefixedRow<'a> {
    file: Option<&'a str>,
    row: Row<'a>,
}

fn read(output: &Output, _: &Context) -> Result<Vec<Library>> {
    let mut tables = Vec::new();
    let mut table = Table::default();
    let mut current_file = None;
    for line in &output.lines {
        let parsed = parse_line(line.text);
        let file = match &parsed {
            Some(parsed) => parsed.file,
            None => file_heading(line.text),
        };
        // The members of an archive are one library.
        if let Some(file) = file
            && current_file != Some(file)
            && !file.ends_with(".o")
        {
            current_file = Some(file);
            tables.push(table);
            table = Table::of_file(file);
        }
        if let Some(parsed) = parsed {
            table.add(parsed.row);
        } else if resembles_row(line.text) {
            table.library.abi.incomplete = Some(SYNTAX.cut_or_error(output, line)?);
        }
    }
    if let Some(last) = output.unfinished_line() {
        if table.is_last_export_cut(last.text) {
            table.drop_last_export();
            table.library.abi.incomplete = Some(rows::cut_at(last));
        } else if parse_hex(last.text).is_some() {
            table.library.abi.incomplete = Some(rows::cut_at(last));
        }
    }
    tables.push(table);

    let mut libraries = Vec::new();
    for mut table in tables.into_iter().filter(|table| !table.is_empty()) {
        table.library.abi.omits.push(Omission::ExactKinds);
        libraries.push(table.finish());
    }
    Ok(libraries)
}

fn is_row(text: &str) -> bool {
    let Some(parsed) = parse_line(text) else { return false };
    // A letter and a word are too little to go by.
    if parsed.row.scope == Scope::Import && !text.contains(['@', '_']) {
        return false;
    }
    !objdump::is_row(text)
}

fn resembles_row(text: &str) -> bool {
    let text = split_file_prefix(text).map_or(text, |(_file, rest)| rest);
    let starts_with_value = split_field(text).is_some_and(|(first, _)| resembles_value(first));
    starts_with_value || text.matches('|').count() >= 5
}

fn resembles_value(word: &str) -> bool {
    word.len() >= 8
        && word.starts_with("000")
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The path in `libz.so.1:` or `Symbols from libz.so.1:`.
fn file_heading(text: &str) -> Option<&str> {
    let heading = text.trim().strip_suffix(':')?;
    let path = heading.strip_prefix("Symbols from ").unwrap_or(heading);
    if path.contains('.') && !path.contains(' ') { Some(path) } else { None }
}

fn parse_line(text: &str) -> Option<PrefixedRow<'_>> {
    // A demangled name may have a colon too, so the common layout is tried on the whole line first.
    if let Some(row) = parse_bsd(text) {
        return Some(PrefixedRow { file: None, row });
    }
    if let Some((file, rest)) = split_file_prefix(text)
        && let Some(row) = parse_any_layout(rest)
    {
        return Some(PrefixedRow { file: Some(file), row });
    }
    Some(PrefixedRow { file: None, row: parse_any_layout(text)? })
}

/// Splits off `file:`, `archive:member.o:` or `archive[member.o]:`, and drops the member.
fn split_file_prefix(text: &str) -> Option<(&str, &str)> {
    let (prefix, mut rest) = text.split_once(':')?;
    if prefix.is_empty() || prefix.trim().contains(' ') || rest.starts_with(':') {
        return None;
    }
    if let Some((member, after_member)) = rest.split_once(".o:")
        && !member.contains(' ')
    {
        rest = after_member;
    }
    Some((prefix.split('[').next()?, rest))
}

fn parse_any_layout(text: &str) -> Option<Row<'_>> {
    parse_bsd(text).or_else(|| parse_system_v(text)).or_else(|| parse_posix(text))
}

/// `value [size] letter name`, where an import has no value.
fn parse_bsd(text: &str) -> Option<Row<'_>> {
    let (first, rest) = split_field(text)?;
    if is_import_letter(first) {
        return if is_prose(rest) { None } else { row_for_letter(first, rest, 0, None) };
    }
    let value = parse_padded_hex(first)?;
    let (second, rest) = split_field(rest)?;
    let Some(size) = parse_padded_hex(second) else {
        return row_for_letter(second, rest, value, None);
    };
    let (letter, name) = split_field(rest)?;
    row_for_letter(letter, name, value, Some(size))
}

/// Several words that are no demangled name.
fn is_prose(text: &str) -> bool {
    text.contains(' ') && !text.contains(['(', ':', '<']) && !text.contains(" for ")
}

/// `name letter value [size]`. It is read from the end, since a demangled name has blanks.
fn parse_posix(text: &str) -> Option<Row<'_>> {
    let (before_last, last) = split_last_word(text.trim())?;
    if is_import_letter(last) {
        return posix_row(before_last, last, 0, None);
    }
    let last_number = parse_lowercase_hex(last)?;
    let (head, second_last) = split_last_word(before_last)?;
    if let Some(value) = parse_lowercase_hex(second_last)
        && let Some((name, letter)) = split_last_word(head)
        && let Some(row) = posix_row(name, letter, value, Some(last_number))
    {
        return Some(row);
    }
    posix_row(head, second_last, last_number, None)
}

fn posix_row<'a>(name: &'a str, letter: &str, value: u64, size: Option<u64>) -> Option<Row<'a>> {
    let row = row_for_letter(letter, name, value, size)?;
    let is_demangled = name.contains("::") || name.contains(" for ") || name.contains('(');
    if is_demangled || rows::is_name(name) { Some(row) } else { None }
}

fn split_last_word(text: &str) -> Option<(&str, &str)> {
    let (rest, word) = text.rsplit_once([' ', '\t'])?;
    Some((rest.trim_end(), word))
}

/// `nm` writes its numbers in lower case, which tells them from the letters `A` to `D`.
fn parse_lowercase_hex(word: &str) -> Option<u64> {
    if word.contains(|c: char| c.is_ascii_uppercase()) { None } else { parse_hex(word) }
}

/// `name|value|class|type|size|line|section`. The name may have bars, as `operator|` does.
fn parse_system_v(text: &str) -> Option<Row<'_>> {
    let mut cells_from_end = text.rsplitn(7, '|').map(str::trim);
    let section = cells_from_end.next()?;
    let _source_line = cells_from_end.next()?;
    let size = parse_hex(cells_from_end.next()?);
    let kind = parse_kind(cells_from_end.next()?);
    let class = cells_from_end.next()?;
    let value = parse_hex(cells_from_end.next()?).unwrap_or(0);
    let name = cells_from_end.next()?;

    // For the class, GNU's nm has a letter, and `eu-nm` spells out the binding.
    let row = match SymbolBinding::parse(class) {
        None => row_for_letter(class, name, value, size)?,
        Some(binding) => {
            let name = if name.is_empty() { "-" } else { name };
            let row = row_for_letter(letter_for(section, binding), name, value, size)?;
            Row { binding: binding.external(), ..row }
        }
    };
    Some(Row { kind: kind.or(row.kind), ..row })
}

fn letter_for(section: &str, binding: SymbolBinding) -> &'static str {
    match (section, binding) {
        ("UNDEF", _) => "U",
        (_, SymbolBinding::Local) => "t",
        ("ABS", _) => "A",
        _ => "T",
    }
}

fn is_import_letter(word: &str) -> bool {
    matches!(word, "U" | "w" | "v")
}

/// A row from the letter that nm(1) calls the symbol type.
fn row_for_letter<'a>(
    letter: &str,
    name: &'a str,
    value: u64,
    size: Option<u64>,
) -> Option<Row<'a>> {
    let &[letter] = letter.as_bytes() else { return None };
    if name.is_empty() {
        return None;
    }
    let scope = match letter {
        b'U' | b'w' | b'v' => Scope::Import,
        b'A' | b'B' | b'C' | b'D' | b'G' | b'I' | b'N' | b'R' | b'S' | b'T' => Scope::Export,
        b'V' | b'W' | b'i' | b'u' | b'?' => Scope::Export,
        b't' => Scope::Local(Kind::Function.name()),
        b'a' | b'b' | b'c' | b'd' | b'g' | b'n' | b'p' | b'r' | b's' => {
            Scope::Local(Kind::Object.name())
        }
        _ => return None,
    };
    let binding = match letter {
        b'W' | b'V' => Some(Binding::Weak),
        b'u' => Some(Binding::Unique),
        // An indirect function may be weak or not.
        b'i' => None,
        _ if scope == Scope::Export => Some(Binding::Global),
        _ => None,
    };
    let kind = match letter {
        b'T' | b'i' => Some(Kind::Function),
        b'B' | b'C' | b'D' | b'G' | b'R' | b'S' | b'V' | b'u' => Some(Kind::Object),
        _ => None,
    };
    // `-l` puts the source line after a tab.
    let VersionedName { name, version } = VersionedName::parse(name.split('\t').next()?);
    let may_be_marker = letter == b'A' && value == 0 && size.unwrap_or(0) == 0;
    Some(Row { name, version, scope, may_be_marker, kind, size, binding, visibility: None })
}
