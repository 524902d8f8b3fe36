//! `objdump -T` and `-t`. Blanks may be collapsed, so a row is anchored on its two hex fields.

use rustc_hash::FxHashSet;

use super::rows::{self, field, padded_hex, split_version};
use super::table::{Row, Scope, Table, target_of_bfd};
use crate::error::Result;
use crate::model::{Binding, Kind, Library, Visibility};
use crate::read::text_cleanup::{Line, Output};

/// A row before it is known whether a version stands in front of its name.
struct Fields<'a> {
    value: u64,
    flags: &'a str,
    section: &'a str,
    size: u64,
    rest: &'a str,
}

pub fn is_row(text: &str) -> bool {
    fields(text).is_some()
}

pub fn read(output: &Output) -> Result<Vec<Library>> {
    let files = output.lines.chunk_by(|_, next| file_heading(next.text).is_none());
    files.filter_map(|lines| read_file(output, lines).transpose()).collect()
}

/// The path and the BFD format in `path: file format elf64-x86-64`, in any language.
fn file_heading(text: &str) -> Option<(&str, &str)> {
    let format = text
        .rsplit(' ')
        .next()
        .filter(|format| format.starts_with("elf") && format.contains('-'))?;
    let end = text.find(": ").or_else(|| text.find([':', '：']))?;
    Some((&text[..end], format))
}

fn read_file(output: &Output, lines: &[Line]) -> Result<Option<Library>> {
    let mut cut = None;
    let mut found = Vec::new();
    for line in lines {
        match fields(line.text) {
            Some(fields) if !fields.rest.is_empty() || fields.flags.contains('l') => {
                // The symbol of a file or a section may have no name; any other was cut.
                if fields.rest.is_empty() && !fields.flags.contains('d') {
                    cut = Some(rows::cut_at(line));
                }
                found.push(fields);
            }
            _ if field(line.text)
                .is_some_and(|(value, _)| value.len() > 3 && value.starts_with("000")) =>
            {
                let expected = "value flags section size [version] name";
                cut = Some(rows::unreadable(output, line, expected, is_row)?);
            }
            _ => {}
        }
    }
    if found.is_empty() {
        return Ok(None);
    }
    let heading = file_heading(lines[0].text);
    let mut table = heading.map_or_else(Table::default, |(path, _)| Table::of_file(path));
    table.library.abi.target = heading.and_then(|(_, format)| target_of_bfd(format));
    table.has_heading = lines.iter().any(|line| line.text.contains("SYMBOL TABLE"));
    let is_dynamic = found.iter().any(|fields| fields.flags.contains('D'));
    (table.is_dynamic, table.shows_versions) = (Some(is_dynamic), true);

    let versions = version_words(&found);
    for fields in &found {
        // With both tables in the paste, `.symtab` adds only its local symbols.
        if fields.flags.contains('D') == is_dynamic || fields.flags.contains('l') {
            table.add(row(fields, &versions));
        }
    }
    // The name comes last in a row, so nothing shows where it was cut, unless in its version.
    if let Some((last, fields)) = lines.last().zip(found.last()).filter(|_| output.ends_mid_line)
        && is_row(last.text)
        && !fields.rest.contains(' ')
        && table.drop_cut_row(last.text)
    {
        cut = Some(rows::cut_at(last));
    }
    table.library.abi.incomplete = cut;
    Ok(Some(table.finish()))
}

fn fields(text: &str) -> Option<Fields<'_>> {
    let (value, after_value) = field(text)?;
    let (width, value) = (value.len(), padded_hex(value)?);
    let mut rest = after_value;
    let (flags, section, rest) = loop {
        let (word, after) = field(rest)?;
        if !word.bytes().all(|byte| b"lgu!wCWIidDFfO".contains(&byte)) {
            break (&after_value[..after_value.len() - rest.len()], word, after);
        }
        rest = after;
    };
    let (size, rest) = field(rest).filter(|(size, _)| size.len() == width)?;
    Some(Fields { value, flags, section, size: padded_hex(size)?, rest })
}

/// The words that are versions when they stand first. A demangled name has blanks too, so in a
/// library without versions the first word is part of the name.
fn version_words<'a>(found: &[Fields<'a>]) -> FxHashSet<&'a str> {
    let dynamic = || found.iter().filter(|fields| fields.flags.contains('D'));
    let split = dynamic().filter_map(|fields| field(fields.rest));
    let (mut words, mut is_versioned) = (FxHashSet::default(), false);
    for (first, name) in split.filter(|(first, name)| rows::is_name(first) && !name.is_empty()) {
        let is_cxx_word = || {
            first.bytes().all(|b| b.is_ascii_lowercase() || b == b'-')
                || first == "VTT"
                || first == "TLS"
        };
        let is_plain = rows::is_name(name) && !first.starts_with('.');
        is_versioned |= is_plain && first != "operator";
        if is_plain
            || first == "Base"
            || (!is_cxx_word() && first.contains(|c: char| c.is_ascii_digit() || c == '_'))
        {
            words.insert(first);
        }
    }
    // GNU objdump fills the column in every row once there is one; LLVM's leaves it blank.
    if words.contains("Base") {
        let defined =
            dynamic().filter(|fields| fields.section != "*UND*" && !fields.flags.contains('l'));
        words.extend(defined.filter_map(|f| field(f.rest)).map(|(first, _)| first));
    }
    words.retain(|word| is_versioned && !word.starts_with(['(', '.']));
    words
}

fn row<'a>(fields: &Fields<'a>, versions: &FxHashSet<&str>) -> Row<'a> {
    let Fields { value, flags, section, size, mut rest } = *fields;
    let mut version = None;
    if let Some((first, name)) = field(rest).filter(|(_, name)| !name.is_empty()) {
        let hidden = first.strip_prefix('(').and_then(|word| word.strip_suffix(')'));
        version =
            hidden.map(|node| (node, false)).or(versions.contains(first).then_some((first, true)));
        rest = if version.is_some() { name } else { rest };
    }
    let mut visibility = Some(Visibility::Default);
    while let Some((first, name)) = field(rest).filter(|(_, name)| !name.is_empty()) {
        match first {
            ".protected" => visibility = Some(Visibility::Protected),
            ".hidden" | ".internal" => visibility = None,
            _ if first.starts_with("0x") => {}
            _ => break,
        }
        rest = name;
    }
    let (name, suffix) = split_version(rest);
    let has = |flag| flags.contains(flag);
    let kind = match section {
        _ if has('i') => Kind::Ifunc,
        _ if has('F') => Kind::Function,
        _ if section.starts_with(".tbss") || section.starts_with(".tdata") => Kind::Tls,
        _ if has('O') => Kind::Object,
        _ => Kind::Notype,
    };
    let scope = match section {
        "*UND*" => Scope::Import,
        _ if has('f') => Scope::Local("file"),
        _ if has('d') && has('l') => Scope::Local("section"),
        _ if has('l') || visibility.is_none() => Scope::Local(kind.name()),
        _ => Scope::Export,
    };
    let binding =
        [('w', Binding::Weak), ('u', Binding::Unique)].into_iter().find(|(flag, _)| has(*flag));
    Row {
        name,
        version: version.or(suffix),
        scope,
        may_be_marker: section == "*ABS*" && value == 0 && size == 0,
        kind: Some(kind),
        size: Some(size),
        binding: Some(binding.map_or(Binding::Global, |(_, binding)| binding)),
        visibility,
    }
}
