//! `nm` in its BSD, POSIX and System V layouts.

use super::rows::{self, field, hex, padded_hex, split_version};
use super::table::{self, Row, Scope, Table};
use crate::error::Result;
use crate::model::{Binding, Kind, Library, Omission};
use crate::read::text_cleanup::Output;

pub fn is_row(text: &str) -> bool {
    // A letter and a word are too little to go by.
    row(text).is_some_and(|(_, row)| row.scope != Scope::Import || text.contains(['@', '_']))
        && !super::objdump::is_row(text)
}

pub fn read(output: &Output) -> Result<Vec<Library>> {
    let mut tables: Vec<Table> = Vec::new();
    let mut table = Table::default();
    let mut current_file = None;
    for line in &output.lines {
        let found = row(line.text);
        let file = found.as_ref().map_or_else(|| file_heading(line.text), |(file, _)| *file);
        // The members of an archive are one library.
        if let Some(file) = file.filter(|file| current_file != Some(*file) && !file.ends_with(".o"))
        {
            current_file = Some(file);
            tables.push(std::mem::replace(&mut table, Table::of_file(file)));
        }
        match found {
            Some((_, row)) => table.add(row),
            None if resembles_row(line.text) => {
                let expected = "value [size] letter name";
                table.library.abi.incomplete =
                    Some(rows::unreadable(output, line, expected, is_row)?);
            }
            None => {}
        }
    }
    if let Some(last) = output.lines.last().filter(|_| output.ends_mid_line)
        && (table.drop_cut_row(last.text) || (row(last.text).is_none() && hex(last.text).is_some()))
    {
        table.library.abi.incomplete = Some(rows::cut_at(last));
    }
    tables.push(table);
    tables.retain(|table| !table.is_empty());
    let finish = |mut table: Table| {
        table.library.abi.omits.push(Omission::ExactKinds);
        table.finish()
    };
    Ok(tables.into_iter().map(finish).collect())
}

fn file_heading(text: &str) -> Option<&str> {
    let name = text.trim().strip_suffix(':')?;
    let name = name.strip_prefix("Symbols from ").unwrap_or(name);
    (!name.contains(' ') && name.contains('.')).then_some(name)
}

fn resembles_row(text: &str) -> bool {
    let text = split_file(text).map_or(text, |(_, rest)| rest);
    let starts_with_value = field(text).is_some_and(|(first, _)| {
        first.len() >= 8
            && first.starts_with("000")
            && first.bytes().all(|b| b.is_ascii_alphanumeric())
    });
    starts_with_value || text.matches('|').count() >= 5
}

/// A row, and the file that `-A` puts before it.
fn row(text: &str) -> Option<(Option<&str>, Row<'_>)> {
    let plain = |text| bsd(text).or_else(|| system_v(text)).or_else(|| posix(text));
    if let Some(row) = bsd(text) {
        return Some((None, row));
    }
    let prefixed = split_file(text).and_then(|(file, rest)| Some((Some(file), plain(rest)?)));
    prefixed.or_else(|| Some((None, plain(text)?)))
}

fn split_file(text: &str) -> Option<(&str, &str)> {
    let (file, rest) = text.split_once(':')?;
    if rest.starts_with(':') || file.trim().contains(' ') || file.is_empty() {
        return None;
    }
    let member = rest.split_once(".o:").filter(|(member, _)| !member.contains(' '));
    Some((file.split('[').next()?, member.map_or(rest, |(_, rest)| rest)))
}

fn bsd(text: &str) -> Option<Row<'_>> {
    let (first, rest) = field(text)?;
    let Some(value) = padded_hex(first) else {
        let is_import = matches!(first, "U" | "w" | "v") && !rest.is_empty();
        let is_prose =
            rest.contains(' ') && !rest.contains(['(', ':', '<']) && !rest.contains(" for ");
        return lettered(first, rest, 0, None).filter(|_| is_import && !is_prose);
    };
    let (second, rest) = field(rest)?;
    match padded_hex(second) {
        Some(size) => {
            field(rest).and_then(|(letter, name)| lettered(letter, name, value, Some(size)))
        }
        None => lettered(second, rest, value, None),
    }
}

fn posix(text: &str) -> Option<Row<'_>> {
    let text = text.trim();
    let last_word =
        |text| str::rsplit_once(text, [' ', '\t']).map(|(rest, word)| (str::trim_end(rest), word));
    let (rest, last) = last_word(text)?;
    if matches!(last, "U" | "w" | "v") {
        return lettered(last, rest, 0, None).filter(|_| is_symbol(rest));
    }
    // `nm` writes its numbers in lower case, which tells them from the letters `A` to `D`.
    let number =
        |word: &str| hex(word).filter(|_| !word.contains(|c: char| c.is_ascii_uppercase()));
    let last = number(last)?;
    let (rest, before) = last_word(rest)?;
    let sized = || {
        let (name, letter) = last_word(rest)?;
        lettered(letter, name, number(before)?, Some(last)).filter(|_| is_symbol(name))
    };
    sized().or_else(|| lettered(before, rest, last, None).filter(|_| is_symbol(rest)))
}

fn is_symbol(name: &str) -> bool {
    rows::is_name(name) || name.contains("::") || name.contains(" for ") || name.contains('(')
}

/// `name|value|class|type|size|line|section`, where `eu-nm` spells the class out.
fn system_v(text: &str) -> Option<Row<'_>> {
    let mut cells = text.rsplitn(7, '|').map(str::trim);
    let [section, _, size, kind, class, value, name] = std::array::from_fn(|_| cells.next());
    let (name, class, value) = (name?, class?, hex(value?).unwrap_or(0));
    let kind = table::kind_named(kind?);
    let mut row = match table::binding_named(class) {
        None => lettered(class, name, value, hex(size?))?,
        Some(binding) => {
            let letter = match (section?, binding) {
                ("UNDEF", _) => "U",
                (_, None) => "t",
                ("ABS", _) => "A",
                _ => "T",
            };
            Row {
                binding,
                ..lettered(letter, if name.is_empty() { "-" } else { name }, value, hex(size?))?
            }
        }
    };
    row.kind = kind.and_then(Result::ok).or(row.kind);
    Some(row)
}

fn lettered<'a>(letter: &str, name: &'a str, value: u64, size: Option<u64>) -> Option<Row<'a>> {
    let (&[letter], false) = (letter.as_bytes(), name.is_empty()) else { return None };
    // `-l` puts the source line after a tab.
    let (name, version) = split_version(name.split('\t').next()?);
    let (scope, binding) = match letter {
        b'U' | b'w' | b'v' => (Scope::Import, None),
        b'W' | b'V' => (Scope::Export, Some(Binding::Weak)),
        b'u' => (Scope::Export, Some(Binding::Unique)),
        // An indirect function may be weak or not.
        b'i' => (Scope::Export, None),
        b'A' | b'B' | b'C' | b'D' | b'G' | b'I' | b'R' | b'S' | b'T' | b'N' | b'?' => {
            (Scope::Export, Some(Binding::Global))
        }
        b't' => (Scope::Local("function"), None),
        b'a' | b'b' | b'c' | b'd' | b'g' | b'n' | b'p' | b'r' | b's' => {
            (Scope::Local("object"), None)
        }
        _ => return None,
    };
    let kind = match letter {
        b'T' | b'i' => Some(Kind::Function),
        b'B' | b'C' | b'D' | b'G' | b'R' | b'S' | b'V' | b'u' => Some(Kind::Object),
        _ => None,
    };
    let may_be_marker = letter == b'A' && value == 0 && size.unwrap_or(0) == 0;
    Some(Row { name, version, scope, may_be_marker, kind, size, binding, visibility: None })
}
