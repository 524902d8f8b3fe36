//! Finds the line of a baseline on which a symbol, node or type is described.

use rustc_hash::FxHashMap;

/// The keys one level below the top of a baseline, with their lines.
pub struct LineIndex<'a> {
    lines: FxHashMap<&'a str, usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines = FxHashMap::default();
        for (index, line) in text.lines().enumerate() {
            if let Some(key) = key_on(line) {
                lines.insert(key, index + 1);
            }
        }
        Self { lines }
    }

    /// Counted from 1. Of several lines with this key, the last.
    pub fn line_of(&self, subject: &str) -> Option<usize> {
        self.lines.get(subject).copied()
    }
}

/// The key of a line that is indented once, as `yaml::write_key` writes it.
fn key_on(line: &str) -> Option<&str> {
    let entry = line.strip_prefix("  ")?;
    if entry.starts_with([' ', '-']) {
        return None;
    }
    let entry = entry.strip_prefix("? ").unwrap_or(entry);
    match entry.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => entry.split(':').next(),
    }
}
