//! The model as a YAML file that people review. `docs/baseline.md` describes the format.

mod document;
mod read;
mod type_syntax;
mod validate;
mod write;

pub use document::Document;
pub use read::{is_baseline, read};
pub use validate::{refuse_incomplete, require_sound};
pub use write::write;

/// The format that this version writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

/// A file cut at the end of a line is still YAML, so one that opens with the first of these
/// comments must close with the second.
const OPENING: &str = "# symgate baseline.";
const CLOSING: &str = "# end of baseline";

/// Stands for "no version" in a key whose name has an `@` of its own.
const NO_NODE: &str = "Base";

/// The line of a baseline on which a symbol, node or type is described.
pub struct LineIndex<'a>(rustc_hash::FxHashMap<&'a str, usize>);

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let key = |(index, line): (usize, &'a str)| {
            let entry = line.strip_prefix("  ").filter(|entry| !entry.starts_with([' ', '-']))?;
            let entry = entry.strip_prefix("? ").unwrap_or(entry);
            let key = match entry.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => entry.split(':').next(),
            };
            Some((key?, index + 1))
        };
        Self(text.lines().enumerate().filter_map(key).collect())
    }

    pub fn line_of(&self, subject: &str) -> Option<usize> {
        self.0.get(subject).copied()
    }
}
