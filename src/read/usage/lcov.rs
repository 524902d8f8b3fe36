//! lcov's tracefiles, and the function tables of its HTML report as a browser copies them.

use super::row::{Row, Table, unreadable};
use crate::error::Result;
use crate::model::Unit;
use crate::read::text_cleanup::Line;

/// The functions of a tracefile, as geninfo(1) describes it, or `None` if the text is none.
pub fn read_tracefile(lines: &[Line]) -> Result<Option<Table>> {
    if !lines.iter().any(|line| line.text.starts_with("SF:")) {
        return Ok(None);
    }
    let mut rows = Vec::new();
    for line in lines {
        let row = match line.text.split_once(':') {
            Some(("FNDA", fields)) => parse_count_and_name(fields),
            // Since lcov 2.2, an index comes first.
            Some(("FNA", fields)) => {
                fields.split_once(',').and_then(|(_index, rest)| parse_count_and_name(rest))
            }
            _ => continue,
        };
        rows.push(row.ok_or_else(|| unreadable(line, "expected a count and a name"))?);
    }
    Ok(Some(Table { rows, unit: Unit::Calls }))
}

fn parse_count_and_name(fields: &str) -> Option<Row> {
    let (count, name) = fields.split_once(',')?;
    counted_row(name, count)
}

/// The rows under "Function Name" and "Hit count", or `None` if the text has no such table.
pub fn read_function_table(lines: &[Line]) -> Result<Option<Table>> {
    let Some(body) = after_table_heading(lines) else { return Ok(None) };
    let mut rows = Vec::new();
    // A name whose count may be on the next line.
    let mut pending: Option<&Line> = None;
    let mut first_skipped: Option<&Line> = None;
    for line in body {
        let text = without_borders(line);
        let is_rule = text.trim_matches(['-', '|', ':', ' ']).is_empty();
        if is_rule {
            continue;
        }
        let over_two_lines = pending.and_then(|name| counted_row(without_borders(name), text));
        if over_two_lines.is_none() {
            first_skipped = first_skipped.or(pending);
        }
        let Some(row) = over_two_lines.or_else(|| parse_name_and_count(text)) else {
            pending = Some(line);
            continue;
        };
        // Page text may follow the table, but nothing may interrupt it.
        if let Some(skipped) = first_skipped {
            return Err(unreadable(skipped, "it has no count"));
        }
        rows.push(row);
        pending = None;
    }
    Ok(Some(Table { rows, unit: Unit::Calls }))
}

/// A browser may copy the cells of the heading on separate lines.
fn after_table_heading<'a>(lines: &'a [Line<'a>]) -> Option<&'a [Line<'a>]> {
    let start = lines.iter().take(200).position(|line| mentions(line, "function name"))?;
    let from_heading = &lines[start..];
    let end = from_heading.iter().take(3).position(|line| mentions(line, "hit count"))?;
    Some(&from_heading[end + 1..])
}

fn mentions(line: &Line, lowercase_words: &str) -> bool {
    line.text.to_lowercase().contains(lowercase_words)
}

fn without_borders<'a>(line: &Line<'a>) -> &'a str {
    line.text.trim_matches(['|', ' ', '\t'])
}

fn parse_name_and_count(text: &str) -> Option<Row> {
    // A demangled name has blanks and commas, so any other separator goes first.
    let (name, count) =
        text.rsplit_once(['\t', '|', ';']).or_else(|| text.rsplit_once([' ', ',']))?;
    counted_row(name, count)
}

fn counted_row(name: &str, count: &str) -> Option<Row> {
    let calls: u64 = count.trim_matches([' ', '"']).replace([',', ' '], "").parse().ok()?;
    let name = name.trim_matches([' ', '"', '\t']);
    if name.is_empty() {
        return None;
    }
    Some(Row { module: None, name: name.to_owned(), weight: calls as f64 })
}
