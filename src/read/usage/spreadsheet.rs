//! VTune's CSV and MAQAO's tables, with any of the separators that spreadsheets save.

use super::row::{Row, Table, parse_weight, unreadable};
use crate::error::Result;
use crate::model::Unit;
use crate::read::text_cleanup::Line;

const SEPARATORS: &[u8] = b"\t,;|";

// The titles of each column, best first.
const NAME_TITLES: &[&str] =
    &["function (full)", "function / call stack", "function", "source function", "name"];
const MODULE_TITLES: &[&str] = &["module"];
const WEIGHT_TITLES: &[&str] =
    &["effective time", "cpu time:self", "cpu time", "coverage", "exclusive coverage"];

/// What the heading says: how to split a record, and which of its cells to take.
struct Columns {
    separator: u8,
    name: usize,
    module: usize,
    weight: usize,
    unit: Unit,
}

/// A row of the table as text. One line may hold several.
struct Record {
    line_number: usize,
    text: String,
}

/// The table's rows, or `None` if the text has no heading of such a table.
pub fn read(lines: &[Line]) -> Result<Option<Table>> {
    for (index, line) in lines.iter().take(200).enumerate() {
        if let Some(first) = records_in(line).first()
            && let Some(columns) = parse_heading(&first.text)
        {
            let after_heading = lines[index..].iter().flat_map(records_in).skip(1);
            let rows = read_rows(after_heading, &columns)?;
            return Ok(Some(Table { rows, unit: columns.unit }));
        }
    }
    Ok(None)
}

/// A web page joins the records of a quoted table with blanks.
fn records_in(line: &Line) -> Vec<Record> {
    const JOINT: &str = "\" \"";
    let joints = line.text.matches(JOINT).count();
    let mut records = Vec::new();
    for (index, part) in line.text.split(JOINT).enumerate() {
        let opening_quote = if index > 0 { "\"" } else { "" };
        let closing_quote = if index < joints { "\"" } else { "" };
        let text = [opening_quote, part, closing_quote].concat();
        records.push(Record { line_number: line.number, text });
    }
    records
}

fn parse_heading(heading: &str) -> Option<Columns> {
    let heading = heading.to_lowercase();
    if !heading.contains("module") {
        return None;
    }
    SEPARATORS.iter().find_map(|&separator| columns_with_separator(&heading, separator))
}

fn columns_with_separator(heading: &str, separator: u8) -> Option<Columns> {
    let cells = split_cells(heading, separator);
    let weight = find_column(&cells, WEIGHT_TITLES)?;
    Some(Columns {
        separator,
        name: find_column(&cells, NAME_TITLES)?,
        module: find_column(&cells, MODULE_TITLES)?,
        weight,
        unit: if cells[weight].contains("coverage") { Unit::Percent } else { Unit::Seconds },
    })
}

/// The column with one of the titles, or else one whose title starts with one.
fn find_column(heading: &[String], titles: &[&str]) -> Option<usize> {
    for title in titles {
        if let Some(column) = heading.iter().position(|cell| cell == title) {
            return Some(column);
        }
    }
    titles.iter().find_map(|title| heading.iter().position(|cell| cell.starts_with(title)))
}

fn split_cells(record: &str, separator: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .trim(csv::Trim::All)
        .buffer_capacity(record.len() + 1)
        .from_reader(record.as_bytes());
    let Some(Ok(cells)) = reader.records().next() else { return Vec::new() };
    cells.iter().map(|cell| cell.trim_matches('"').to_owned()).collect()
}

fn read_rows(records: impl Iterator<Item = Record>, columns: &Columns) -> Result<Vec<Row>> {
    let last_column = columns.name.max(columns.module).max(columns.weight);
    let mut rows = Vec::new();
    let mut first_skipped: Option<Record> = None;
    for record in records {
        let cells = split_cells(&record.text, columns.separator);
        let is_rule = cells.iter().all(|cell| cell.trim_matches(['-', ':']).is_empty());
        if is_rule {
            continue;
        }
        if cells.len() <= last_column || cells[columns.weight].is_empty() {
            first_skipped.get_or_insert(record);
            continue;
        }
        let name = &cells[columns.name];
        let module = &cells[columns.module];
        let weight = &cells[columns.weight];

        let is_repeated_heading = module.eq_ignore_ascii_case("module");
        let is_sum = module.is_empty() && name.eq_ignore_ascii_case("total");
        if is_repeated_heading || is_sum {
            continue;
        }
        // Page text may follow the table, but nothing may interrupt it.
        if let Some(skipped) = first_skipped {
            return Err(unreadable(&skipped.as_line(), "it has too few columns"));
        }
        let Some(weight) = parse_weight(weight) else {
            return Err(unreadable(&record.as_line(), &format!("`{weight}` is not a number")));
        };
        let name = without_tree_marks(name).trim().to_owned();
        rows.push(Row { module: Some(module.clone()), name, weight });
    }
    Ok(rows)
}

/// MAQAO marks a row that unfolds at both ends, and others at the start.
fn without_tree_marks(name: &str) -> &str {
    match name.strip_prefix(['►', '▼']) {
        Some(name) => name.strip_suffix(['+', '–']).unwrap_or(name),
        None => name.trim_start_matches('○'),
    }
}

impl Record {
    fn as_line(&self) -> Line<'_> {
        Line { number: self.line_number, text: &self.text, is_prose: false }
    }
}
