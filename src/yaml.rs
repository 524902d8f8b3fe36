//! The one place that knows the YAML crate: strict reading, and quoting for writers.

use std::borrow::Cow;
use std::fmt::Write;

use serde::de::DeserializeOwned;
use serde_saphyr::Error as YamlError;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::granit_parser::ErrorKind as SyntaxError;
use serde_saphyr::{DefaultMessageFormatter, ExternalMessageSource, MessageFormatter};

use crate::error::{Error, Result};
use crate::limits;
use crate::text::{escape_command_markers, is_unprintable, nearest};

/// Reads a text that has one document.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T> {
    check_merged(text)?;
    serde_saphyr::from_str_with_options(text, options()).map_err(explain)
}

/// Reads a text that has any number of documents, with `---` between them.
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

/// Refuses a text in which git has left a merge conflict, which might still parse.
pub fn check_merged(text: &str) -> Result<()> {
    match text.lines().position(is_conflict_marker) {
        None => Ok(()),
        Some(index) => Err(Error::new("this is a merge conflict marker")
            .at_line(index + 1)
            .help("finish the merge; for a baseline, take either side and run `symgate accept`")),
    }
}

fn is_conflict_marker(line: &str) -> bool {
    line.starts_with("<<<<<<<") || line == "=======" || line.starts_with(">>>>>>>")
}

/// The crate's error in words for whoever wrote the file, with its line.
fn explain(error: YamlError) -> Error {
    let explained = match error.original_error() {
        YamlError::SerdeUnknownField { field, expected, .. } => {
            unknown_name("key", field, expected)
        }
        YamlError::SerdeUnknownVariant { variant, expected, .. } => {
            unknown_name("value", variant, expected)
        }
        YamlError::Budget {
            breach: BudgetBreach::Anchors { .. } | BudgetBreach::Aliases { .. },
            ..
        } => Error::new("YAML anchors and aliases are not allowed").help("write the value out"),
        YamlError::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
            limits::exceeded("the nesting of this YAML", limits::YAML_DEPTH)
        }
        YamlError::DuplicateMappingKey { key, .. } => duplicate_key(key.as_deref()),
        YamlError::ExternalMessage { source, msg, .. } if is_duplicate_directive(source) => {
            Error::new(msg).help(KEEP_ONE)
        }
        other => Error::new(DefaultMessageFormatter.format_message(other)),
    };
    match error.location() {
        Some(location) if location.line() > 0 => explained.at_line(location.line() as usize),
        _ => explained,
    }
}

/// `what` is `key` or `value`. The help names the likely slip, or else all that is allowed.
fn unknown_name(what: &str, name: &str, known: &[&str]) -> Error {
    // The message has backticks of its own.
    let name = name.trim_matches('`');
    let help = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the {what}s here are {}", known.join(", ")),
    };
    Error::new(format!("unknown {what} `{name}`")).help(help)
}

const KEEP_ONE: &str = "keep one of the two; a merge may have brought in both";

/// `None` is a key that is no scalar.
fn duplicate_key(key: Option<&str>) -> Error {
    let message = match key {
        None => "duplicate mapping key".to_owned(),
        Some("") => "duplicate mapping key: ''".to_owned(),
        Some(key) => format!("duplicate mapping key: {key}"),
    };
    Error::new(message).help(KEEP_ONE)
}

/// Whether a document has two `%YAML` lines.
fn is_duplicate_directive(source: &ExternalMessageSource) -> bool {
    let ExternalMessageSource::Parser(error) = source else {
        return false;
    };
    matches!(error.kind(), SyntaxError::DuplicateVersionDirective)
}

/// A string as a scalar that every YAML reader takes for that string, in any position.
pub fn scalar(text: &str) -> Cow<'_, str> {
    if needs_no_quotes(text) { Cow::Borrowed(text) } else { Cow::Owned(quoted(text)) }
}

fn needs_no_quotes(text: &str) -> bool {
    /// What YAML 1.1 takes for a boolean or for null.
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.@+-/$ ".contains(&byte))
        && !text.ends_with(' ')
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
        // To YAML 1.1, digits with underscores are a number.
        && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// A string in double quotes.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for character in text.chars() {
        if character == '"' || character == '\\' {
            quoted.extend(['\\', character]);
        } else if is_unprintable(character) {
            let _ = write!(quoted, "\\u{:04x}", u32::from(character));
        } else {
            quoted.push(character);
        }
    }
    quoted.push('"');
    escape_command_markers(quoted)
}

/// Writes `key:` at an indent.
pub fn write_key(out: &mut String, indent: &str, key: &str) {
    /// YAML limits an implicit key to 1,024 characters. A longer one has to follow a `?`.
    const LONGEST_IMPLICIT_KEY: usize = 1000;
    let key = scalar(key);
    if key.len() > LONGEST_IMPLICIT_KEY {
        out.extend([indent, "? ", &key, "\n", indent, ":"]);
    } else {
        out.extend([indent, &key, ":"]);
    }
}

/// The strings as a list on one line.
pub fn list<T: AsRef<str>>(items: &[T]) -> String {
    let scalars: Vec<_> = items.iter().map(|item| scalar(item.as_ref())).collect();
    format!("[{}]", scalars.join(", "))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Shape {
        kind: Kind,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Kind {
        Round,
        Square,
    }

    #[test]
    fn errors_name_the_line_and_the_cure() {
        assert_eq!(from_str::<Shape>("kind: round").unwrap().kind, Kind::Round);
        for (text, line, message, help) in [
            ("knid: round", 1, "unknown key `knid`", "did you mean `kind`?"),
            ("kind: oval", 1, "unknown value `oval`", "the values here are round, square"),
            ("kind: round\nkind: round", 2, "duplicate mapping key: kind", KEEP_ONE),
            ("%YAML 1.2\n%YAML 1.2\n---", 2, "duplicate version directive", KEEP_ONE),
            (
                "kind: &a round",
                1,
                "YAML anchors and aliases are not allowed",
                "write the value out",
            ),
        ] {
            let expected = format!("line {line}: {message}\n  help: {help}");
            assert_eq!(from_str::<Shape>(text).unwrap_err().to_string(), expected);
        }
    }

    #[test]
    fn deep_nesting_is_over_a_limit() {
        let text = "[".repeat(100) + &"]".repeat(100);
        let error = from_str::<serde_json::Value>(&text).unwrap_err();
        assert_eq!(error.message(), "the nesting of this YAML is over the limit of 32");
    }
}
