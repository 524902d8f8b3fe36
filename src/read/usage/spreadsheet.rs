//! VTune's CSV and MAQAO's tables, with any of the separators that spreadsheets save.

use super::{Row, Rows, unreadable, weight};
use crate::error::Result;
use crate::model::Unit;
use crate::read::text_cleanup::Line;

struct Columns {
    separator: u8,
    name: usize,
    module: usize,
    weight: usize,
    unit: Unit,
}

pub(super) fn read(lines: &[Line]) -> Rows {
    let start =
        lines.iter().take(200).position(|line| columns(records(line.text).next()).is_some())?;
    let columns = columns(records(lines[start].text).next())?;
    Some(read_rows(&lines[start..], &columns).map(|rows| (rows, columns.unit)))
}

/// A web page joins the records of a quoted table with blanks.
fn records(text: &str) -> impl Iterator<Item = String> {
    let count = text.matches("\" \"").count();
    let quote = |is_needed: bool| if is_needed { "\"" } else { "" };
    text.split("\" \"")
        .enumerate()
        .map(move |(at, part)| [quote(at > 0), part, quote(at < count)].concat())
}

fn cells(record: &str, separator: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .trim(csv::Trim::All)
        .buffer_capacity(record.len() + 1)
        .from_reader(record.as_bytes());
    let first = reader.records().next().and_then(Result::ok);
    first
        .map(|cells| cells.iter().map(|cell| cell.trim_matches('"').to_owned()).collect())
        .unwrap_or_default()
}

fn columns(heading: Option<String>) -> Option<Columns> {
    let heading = heading?.to_lowercase();
    if !heading.contains("module") {
        return None;
    }
    b"\t,;|".iter().find_map(|&separator| {
        let cells = cells(&heading, separator);
        let find = |names: &[&str]| {
            let exact = names.iter().find_map(|name| cells.iter().position(|cell| cell == name));
            exact.or_else(|| {
                names.iter().find_map(|name| cells.iter().position(|cell| cell.starts_with(name)))
            })
        };
        let weight = find(&[
            "effective time",
            "cpu time:self",
            "cpu time",
            "coverage",
            "exclusive coverage",
        ])?;
        Some(Columns {
            separator,
            name: find(&[
                "function (full)",
                "function / call stack",
                "function",
                "source function",
                "name",
            ])?,
            module: find(&["module"])?,
            unit: if cells[weight].contains("coverage") { Unit::Percent } else { Unit::Seconds },
            weight,
        })
    })
}

fn read_rows(lines: &[Line], columns: &Columns) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut skipped = None;
    let all = lines.iter().flat_map(|line| records(line.text).map(move |record| (line, record)));
    for (line, record) in all.skip(1) {
        let cells = cells(&record, columns.separator);
        if cells.iter().all(|cell| cell.trim_matches(['-', ':']).is_empty()) {
            continue;
        }
        let line = Line { text: &record, ..*line };
        let (Some(name), Some(module), Some(text)) = (
            cells.get(columns.name),
            cells.get(columns.module),
            cells.get(columns.weight).filter(|t| !t.is_empty()),
        ) else {
            // Page text may follow the table, but nothing may interrupt it.
            skipped.get_or_insert_with(|| unreadable(&line, "it has too few columns"));
            continue;
        };
        // A repeated heading, or a sum that a spreadsheet added.
        if module.eq_ignore_ascii_case("module")
            || (module.is_empty() && name.eq_ignore_ascii_case("total"))
        {
            continue;
        }
        if let Some(error) = skipped {
            return Err(error);
        }
        let weight =
            weight(text).ok_or_else(|| unreadable(&line, &format!("`{text}` is not a number")))?;
        // MAQAO marks a row that unfolds at both ends, and others at the start.
        let name = match name.strip_prefix(['►', '▼']) {
            Some(name) => name.strip_suffix(['+', '–']).unwrap_or(name),
            None => name.trim_start_matches('○'),
        };
        rows.push(Row { module: Some(module.clone()), name: name.trim().to_owned(), weight });
    }
    Ok(rows)
}
