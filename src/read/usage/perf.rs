//! The output of `perf report --stdio`.
//!
//! ```text
//! # Overhead  Command  Shared Object  Symbol
//!     42.10%  app      libz.so.1      [.] deflate
//! ```

use super::row::{Row, Table, parse_weight, unreadable};
use crate::error::Result;
use crate::model::Unit;
use crate::read::text_cleanup::Line;

/// What stands before each symbol, for the privilege level at which it ran. With call graphs, the
/// lines of a tree have percentages too, but no such mark.
const PRIVILEGE_MARKS: [&str; 7] =
    [" [.] ", " [k] ", " [g] ", " [u] ", " [H] ", "\t[.] ", "\t[k] "];

/// A line, split at its privilege mark.
struct MarkedLine<'a> {
    line: &'a Line<'a>,
    before_mark: &'a str,
    after_mark: &'a str,
}

/// The report's rows, or `None` if the text is no such report.
pub fn read(lines: &[Line]) -> Result<Option<Table>> {
    let marked_lines: Vec<MarkedLine> = lines.iter().filter_map(split_at_mark).collect();
    if !marked_lines.iter().any(|marked| starts_with_percentage(marked.line.text)) {
        return Ok(None);
    }
    let heading = lines.iter().find(|line| is_comment(line) && line.text.contains("Symbol"));
    let has_module_column = heading.is_none_or(|line| line.text.contains("Shared Object"));

    let mut rows = Vec::new();
    for marked in marked_lines.iter().filter(|marked| !is_comment(marked.line)) {
        let columns: Vec<&str> = marked.before_mark.split_whitespace().collect();
        // Of "Children" and "Self", the second is the function's own.
        let percentage = columns.iter().copied().take_while(|word| word.ends_with('%')).last();
        let Some(weight) = percentage.and_then(parse_weight) else {
            return Err(unreadable(marked.line, "it has no percentage"));
        };
        let module = match columns.last() {
            Some(&last) if has_module_column && !last.ends_with('%') => Some(last.to_owned()),
            _ => None,
        };
        // Further columns, such as IPC, follow after a wide gap.
        let name = marked.after_mark.split("   ").next().unwrap_or_default().trim();
        rows.push(Row { module, name: name.to_owned(), weight });
    }
    Ok(Some(Table { rows, unit: Unit::Percent }))
}

fn split_at_mark<'a>(line: &'a Line) -> Option<MarkedLine<'a>> {
    let (before_mark, after_mark) =
        PRIVILEGE_MARKS.iter().find_map(|mark| line.text.split_once(mark))?;
    Some(MarkedLine { line, before_mark, after_mark })
}

fn starts_with_percentage(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| word.ends_with('%'))
}

fn is_comment(line: &Line) -> bool {
    line.text.starts_with('#')
}
