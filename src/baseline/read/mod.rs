//! Baseline to model. This file checks the text as a whole, and its children convert the entries.

mod abi;
mod api;
mod symbols;
mod types;

use std::borrow::Cow;

use super::document::Document;
use super::line_index::LineIndex;
use super::markers::{CLOSING, FIRST_FORMAT, FORMAT, OPENING};
use crate::error::{Error, Result};
use crate::model::{Evidence, History, Imports, InputKind, Library, NoTypes};
use crate::text::shortened;
use crate::yaml;

const RESTORE: &str = "restore it from version control, or write it again with `symgate dump`";

/// Whether the text is meant as a baseline, even one that cannot be read.
pub fn is_baseline(text: &str) -> bool {
    if text.contains(OPENING) {
        return true;
    }
    has_key(text, "format:")
        && ["symbols:", "library:", "target:"].iter().any(|key| has_key(text, key))
}

fn has_key(text: &str, key: &str) -> bool {
    text.starts_with(key) || text.contains(&format!("\n{key}"))
}

/// Reads a baseline, which has one YAML document for each library.
pub fn read(text: &str) -> Result<Vec<Library>> {
    yaml::check_merged(text)?;
    let text = without_surrounding_text(text);
    refuse_newer_format(&text)?;
    refuse_cut_off(&text)?;
    let documents: Vec<Document> =
        yaml::documents_from_str(&text).map_err(|error| error.help(RESTORE))?;
    if documents.is_empty() {
        return Err(Error::new("the baseline is empty").help(RESTORE));
    }
    let mut libraries = Vec::new();
    for document in documents {
        libraries.push(library(document).map_err(|bad_entry| bad_entry.locate_in(&text))?);
    }
    Ok(libraries)
}

fn library(mut document: Document) -> Result<Library, BadEntry> {
    if !(FIRST_FORMAT..=FORMAT).contains(&document.format) {
        return Err(BadEntry::new("format", format!("there is no format {}", document.format)));
    }
    let history = History {
        release: document.release.take(),
        accepted: std::mem::take(&mut document.accepted),
        releases: std::mem::take(&mut document.releases),
        shipped_sonames: std::mem::take(&mut document.shipped_sonames),
        removed: std::mem::take(&mut document.removed),
    };
    let evidence = Evidence {
        input: InputKind::Baseline,
        untyped_because: Some(NoTypes::Baseline),
        has_version_table: true,
        ..Evidence::default()
    };
    Ok(Library { abi: abi::read(document)?, evidence, imports: Imports::default(), history })
}

/// Blanks a title and Markdown fences around a pasted baseline. Its lines keep their numbers.
fn without_surrounding_text(text: &str) -> Cow<'_, str> {
    let start = text.find(&format!("\n{OPENING}")).unwrap_or(0);
    let (before, rest) = text.split_at(start);
    if before.is_empty() || before.contains("format:") {
        return Cow::Borrowed(text);
    }
    let blank_lines = "\n".repeat(before.matches('\n').count());
    let end = rest.find("\n```").unwrap_or(rest.len());
    Cow::Owned(blank_lines + &rest[..end])
}

/// A newer format may have keys that this version does not know, so its number is read first.
fn refuse_newer_format(text: &str) -> Result<()> {
    for (index, line) in text.lines().enumerate() {
        if let Some(format) = format_on(line)
            && format > u64::from(FORMAT)
        {
            let message = format!(
                "the baseline has format {format}, newer than the {FORMAT} that this symgate reads"
            );
            return Err(Error::new(message).at_line(index + 1).help("upgrade symgate"));
        }
    }
    Ok(())
}

fn format_on(line: &str) -> Option<u64> {
    let value = line.strip_prefix("format:")?;
    let without_comment = value.split('#').next()?;
    without_comment.trim().parse().ok()
}

fn refuse_cut_off(text: &str) -> Result<()> {
    if text.contains(OPENING) && !text.lines().any(|line| line.trim_end() == CLOSING) {
        let message = format!("the baseline is cut off: its last line, `{CLOSING}`, is missing");
        return Err(Error::new(message).at_line(text.lines().count()).help(RESTORE));
    }
    Ok(())
}

/// An entry that has the right shape and makes no sense.
struct BadEntry {
    key: String,
    cause: String,
}

impl BadEntry {
    fn new(key: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into() }
    }

    /// The error, with the line of the baseline on which the key stands.
    fn locate_in(self, text: &str) -> Error {
        let message = format!("{}: {}", shortened(&self.key, 100), self.cause);
        let error = Error::new(message).help(RESTORE);
        match LineIndex::new(text).line_of(&self.key) {
            Some(line) => error.at_line(line),
            None => error,
        }
    }
}
