//! What the readers of rows share: splitting fields, and never dropping a row in silence.

use super::format::LineTest;
use crate::error::{Error, Result};
use crate::model::Version;
use crate::read::text_cleanup::{Line, Output};
use crate::text::shortened;

/// What objdump and dpkg write for the version of a symbol that has none.
pub const BASE_VERSION: &str = "Base";

/// The most lines of other text that may follow a listing that was cut.
const TRAILING_LINES: usize = 50;

/// What a format's rows look like, for dealing with a line that only resembles one.
pub struct RowSyntax {
    /// As an error shows it.
    pub synopsis: &'static str,
    pub is_row: LineTest,
}

impl RowSyntax {
    /// A line that looks like a row and cannot be read is an error, unless it is the last one,
    /// where the listing was cut. Then this gives the reason why the listing is incomplete.
    pub fn cut_or_error(&self, output: &Output, line: &Line) -> Result<String> {
        let next = output.lines.partition_point(|other| other.number <= line.number);
        let later_lines = &output.lines[next..];
        if later_lines.len() < TRAILING_LINES
            && !later_lines.iter().any(|later| (self.is_row)(later.text))
        {
            return Ok(cut_at(line));
        }
        Err(self.unreadable(line))
    }

    pub fn unreadable(&self, line: &Line) -> Error {
        Error::new(format!("cannot read the row `{}`", shortened(line.text.trim(), 100)))
            .at_line(line.number)
            .help(format!("a row is `{}`; repair it, or make the listing again", self.synopsis))
    }
}

/// The reason why a listing that ends within this line is incomplete.
pub fn cut_at(line: &Line) -> String {
    format!("it is cut off in line {}", line.number)
}

/// `name`, `name@NODE` or `name@@NODE`.
pub struct VersionedName<'a> {
    pub name: &'a str,
    pub version: Option<RowVersion<'a>>,
}

/// The version that a row shows.
#[derive(Debug, Clone, Copy)]
pub struct RowVersion<'a> {
    pub node: &'a str,
    pub is_default: bool,
}

impl<'a> VersionedName<'a> {
    pub fn parse(text: &'a str) -> Self {
        // In the names that MSVC makes, `@` is never a version.
        if !text.starts_with('?')
            && let Some((name, node)) = text.rsplit_once('@')
            && !name.is_empty()
            && is_name(node)
        {
            let version = RowVersion { node, is_default: name.ends_with('@') };
            return Self { name: name.strip_suffix('@').unwrap_or(name), version: Some(version) };
        }
        Self { name: text, version: None }
    }
}

impl From<RowVersion<'_>> for Version {
    fn from(version: RowVersion) -> Self {
        Version::node(version.node, Some(version.is_default))
    }
}

/// Whether the text could be a symbol's name as a linker has it.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || "_.$?\\".contains(c))
        && text.chars().all(|c| c.is_alphanumeric() || "_.$?@-+\\".contains(c))
}

/// The first blank-separated field, and the rest without leading blanks.
pub fn split_field(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_ascii_start();
    if text.is_empty() {
        return None;
    }
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    Some((&text[..end], text[end..].trim_ascii_start()))
}

/// Hexadecimal digits, with no sign and no `0x`.
pub fn parse_hex(text: &str) -> Option<u64> {
    if text.starts_with('+') {
        return None;
    }
    u64::from_str_radix(text, 16).ok()
}

/// A value or size padded to the width of an address.
pub fn parse_padded_hex(text: &str) -> Option<u64> {
    match text.len() {
        8 | 16 => parse_hex(text),
        _ => None,
    }
}

/// Decimal, or hexadecimal after `0x`.
pub fn parse_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => parse_hex(digits),
        None => text.parse().ok(),
    }
}
