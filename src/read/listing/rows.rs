//! What the readers of rows share: splitting fields, and never dropping a row in silence.

use crate::error::{Error, Result};
use crate::read::text_cleanup::{Line, Output};
use crate::text::shortened;

/// The first blank-separated field, and the rest without leading blanks.
pub fn field(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_ascii_start();
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    (end > 0).then(|| (&text[..end], text[end..].trim_ascii_start()))
}

pub fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| !text.starts_with('+'))
}

/// A value or size padded to the width of an address.
pub fn padded_hex(text: &str) -> Option<u64> {
    hex(text).filter(|_| matches!(text.len(), 8 | 16))
}

/// Decimal, or hexadecimal after `0x`.
pub fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), hex)
}

/// Whether the text could be a symbol's name as a linker has it.
pub fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "_.$?@-+\\".contains(c);
    text.starts_with(|c: char| c.is_alphabetic() || "_.$?\\".contains(c))
        && text.chars().all(is_allowed)
}

/// Splits `name@NODE` or `name@@NODE`, and says whether it was the second.
pub fn split_version(text: &str) -> (&str, Option<(&str, bool)>) {
    match text.rsplit_once('@') {
        // In the names that MSVC makes, `@` is never a version.
        Some((name, node)) if !text.starts_with('?') && !name.is_empty() && is_name(node) => {
            match name.strip_suffix('@') {
                Some(name) => (name, Some((node, true))),
                None => (name, Some((node, false))),
            }
        }
        _ => (text, None),
    }
}

/// A line that looks like a row and cannot be read is an error, unless it is the last one, where
/// the listing was cut. Then this gives the reason why the listing is incomplete.
pub fn unreadable(
    output: &Output,
    line: &Line,
    expected: &str,
    is_row: fn(&str) -> bool,
) -> Result<String> {
    let rest = &output.lines[output.lines.partition_point(|other| other.number <= line.number)..];
    if rest.len() < 50 && !rest.iter().any(|later| is_row(later.text)) {
        return Ok(cut_at(line));
    }
    Err(Error::new(format!("cannot read the row `{}`", shortened(line.text.trim(), 100)))
        .at_line(line.number)
        .help(format!("a row is `{expected}`; repair it, or make the listing again")))
}

pub fn cut_at(line: &Line) -> String {
    format!("it is cut off in line {}", line.number)
}
