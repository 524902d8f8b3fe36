//! The one place that knows the YAML crate: strict reading, and quoting for writers.

use std::borrow::Cow;
use std::fmt::Write;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::limits;
use crate::text::{is_unprintable, nearest};

pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T> {
    check_merged(text)?;
    serde_saphyr::from_str_with_options(text, options()).map_err(explain)
}

pub fn documents_from_str<T: DeserializeOwned>(text: &str) -> Result<Vec<T>> {
    check_merged(text)?;
    serde_saphyr::from_str_multiple_with_options(text, options()).map_err(explain)
}

fn options() -> serde_saphyr::Options {
    // Without aliases a document cannot outgrow its text, whose size is limited.
    serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_events: usize::MAX,
            max_nodes: usize::MAX,
            max_documents: usize::MAX,
            max_total_scalar_bytes: usize::MAX,
            max_aliases: 0,
            max_anchors: 0,
            max_merge_keys: 0,
            max_depth: limits::YAML_DEPTH,
        },
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::Error,
        strict_booleans: true,
        with_snippet: false,
        emit_comments: false,
    }
}

pub fn check_merged(text: &str) -> Result<()> {
    let is_marker = |line: &str| {
        ["<<<<<<<", ">>>>>>>"].iter().any(|m| line.starts_with(m)) || line == "======="
    };
    match text.lines().position(is_marker) {
        None => Ok(()),
        Some(index) => Err(Error::new("this is a merge conflict marker")
            .at_line(index + 1)
            .help("finish the merge; for a baseline, take either side and run `symgate accept`")),
    }
}

fn explain(error: serde_saphyr::Error) -> Error {
    let message = error.to_string();
    let message = message.lines().next().unwrap_or_default();
    let cause = message.rsplit_once(" at line ").map_or(message, |(cause, _)| cause);
    let lower = cause.to_lowercase();
    let explained = if let Some(unknown) = unknown_name(cause) {
        unknown
    } else if lower.contains("anchors") || lower.contains("aliases") {
        Error::new("YAML anchors and aliases are not allowed").help("write the value out")
    } else if lower.contains("budget") && lower.contains("depth") {
        limits::exceeded("the nesting of this YAML", limits::YAML_DEPTH)
    } else if lower.contains("duplicate") {
        let cause = cause.split(", set DuplicateKeyPolicy").next().unwrap_or(cause);
        Error::new(cause).help("keep one of the two; a merge may have brought in both")
    } else {
        Error::new(cause)
    };
    match error.location().map(|location| location.line() as usize) {
        Some(line) if line > 0 => explained.at_line(line),
        _ => explained,
    }
}

/// Rewords serde's "unknown field `x`, expected one of …" with the likely slip.
fn unknown_name(cause: &str) -> Option<Error> {
    let (what, rest) = [("key", "unknown field "), ("value", "unknown variant ")]
        .into_iter()
        .find_map(|(what, opening)| Some((what, cause.split_once(opening)?.1)))?;
    let (name, expected) = rest.split_once(", expected ")?;
    let name = name.trim_matches('`');
    let known =
        expected.trim_start_matches("one of ").split([',', ' ']).map(|word| word.trim_matches('`'));
    let known: Vec<&str> = known.filter(|word| !["", "or"].contains(word)).collect();
    let help = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the {what}s here are {}", known.join(", ")),
    };
    Some(Error::new(format!("unknown {what} `{name}`")).help(help))
}

/// A string as a scalar that every YAML reader takes for that string, in any position.
pub fn scalar(text: &str) -> Cow<'_, str> {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"_.@+-/$ ".contains(&byte);
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(is_safe)
        && !text.ends_with(' ')
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
        // To YAML 1.1, digits with underscores are a number.
        && text.bytes().any(|byte| byte.is_ascii_alphabetic());
    if is_plain {
        return Cow::Borrowed(text);
    }
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            _ if is_unprintable(c) => drop(write!(quoted, "\\u{:04x}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    Cow::Owned(quoted + "\"")
}

/// Writes `key:` at an indent. YAML limits an implicit key to 1,024 characters.
pub fn write_key(out: &mut String, indent: &str, key: &str) {
    let key = scalar(key);
    if key.len() > 1000 {
        out.extend([indent, "? ", &key, "\n", indent, ":"]);
    } else {
        out.extend([indent, &key, ":"]);
    }
}

pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    let scalars: Vec<_> = items.iter().map(|item| scalar(item.as_ref())).collect();
    format!("[{}]", scalars.join(", "))
}
