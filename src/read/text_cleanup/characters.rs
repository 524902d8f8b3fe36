//! From bytes to plain characters: encodings, line breaks, colours and typography.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::limits;
use crate::names::name_from_bytes;

/// DOS editors end a file with ^Z.
const DOS_END_OF_FILE: char = '\x1a';
/// ECMA-48's Control Sequence Introducer, with which every colour code starts.
const CONTROL_SEQUENCE: &str = "\x1b[";

/// The text of a file in UTF-8 or UTF-16, with `\n` for every line break.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(limits::exceeded_bytes("the size of this text", limits::TEXT_BYTES));
    }
    let text = match encoding_of(bytes) {
        Some(encoding) => encoding.decode_with_bom_removal(bytes).0,
        None => escape_invalid_utf8(bytes),
    };
    let text = without_padding(text)?;
    if !text.contains('\r') {
        return Ok(text);
    }
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into())
}

/// The encoding that a byte order mark names. Without one, UTF-16 shows by the zero halves of its
/// first two characters, which no other text has.
fn encoding_of(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _mark_length)) = Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// Bytes that are not UTF-8 are spelled as in the names of a binary, so that the two match.
fn escape_invalid_utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&name_from_bytes(chunk.invalid()));
    }
    Cow::Owned(text)
}

/// Some tools pad a file with NUL or ^Z. Anywhere but at the end, these show that it is no text.
fn without_padding(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    let Some(start) = text.find('\0').or_else(|| text.find(DOS_END_OF_FILE)) else {
        return Ok(text);
    };
    let is_padding = text[start..].trim_matches(['\0', DOS_END_OF_FILE, '\r', '\n']).is_empty();
    if start == 0 || !is_padding {
        return Err(Error::new("this is neither text nor a library or package of a known kind")
            .help("`symgate explain formats` lists what symgate reads"));
    }
    Ok(Cow::Owned(text[..start].to_owned()))
}

/// Drops a terminal's colours, and undoes the typography of web pages.
pub fn plain(text: &str) -> Cow<'_, str> {
    let text = without_colours(text);
    if text.is_ascii() {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            // Spaces that do not break, or that have another width.
            '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => plain.push(' '),
            // Characters of no width.
            '\u{200b}'..='\u{200f}' | '\u{feff}' => {}
            '“' | '”' => plain.push('"'),
            _ => plain.push(character),
        }
    }
    Cow::Owned(plain)
}

fn without_colours(text: &str) -> Cow<'_, str> {
    if !text.contains('\x1b') {
        return Cow::Borrowed(text);
    }
    // Line by line, so that a sequence which lacks its end cannot swallow the rows after it.
    let mut stripped = String::with_capacity(text.len());
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            stripped.push('\n');
        }
        if line.contains(CONTROL_SEQUENCE) {
            stripped.extend(anstream::adapter::strip_str(line));
        } else {
            stripped.push_str(line);
        }
    }
    Cow::Owned(stripped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_read_with_or_without_a_mark() {
        assert_eq!(decode(b"\xff\xfea\0b\0\r\0\n\0").unwrap(), "ab\n");
        assert_eq!(decode(b"\0a\0b").unwrap(), "ab");
    }

    #[test]
    fn other_bytes_are_spelled_as_in_a_binary() {
        assert_eq!(decode(b"caf\xe9\n").unwrap(), "caf\\xe9\n");
    }

    #[test]
    fn an_unfinished_escape_takes_no_later_row() {
        assert_eq!(plain("\x1b[1;31mone\x1b[m\x1b]0;title\ntwo\n"), "one\ntwo\n");
    }
}
