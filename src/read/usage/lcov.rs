//! lcov's trace files, and the function tables of its HTML report as a browser copies them.

use super::{Row, Rows, unreadable};
use crate::model::Unit;
use crate::read::text_cleanup::Line;

pub(super) fn tracefile(lines: &[Line]) -> Rows {
    lines.iter().find(|line| line.text.starts_with("SF:"))?;
    let read = |line: &Line| {
        let (record, fields) = line.text.split_once(':')?;
        let counted = match record {
            "FNDA" => Some(fields),
            // Since lcov 2.2, an index comes first.
            "FNA" => fields.split_once(',').map(|(_, rest)| rest),
            _ => return None,
        };
        let row =
            counted.and_then(|text| text.split_once(',')).and_then(|(hits, name)| row(name, hits));
        Some(row.ok_or_else(|| unreadable(line, "expected a count and a name")))
    };
    Some(lines.iter().filter_map(read).collect::<Result<_, _>>().map(|rows| (rows, Unit::Calls)))
}

pub(super) fn function_table(lines: &[Line]) -> Rows {
    let has = |line: &Line, words: &str| line.text.to_lowercase().contains(words);
    let heading = lines.iter().take(200).position(|line| has(line, "function name"))?;
    let start =
        heading + lines[heading..].iter().take(3).position(|line| has(line, "hit count"))?;
    let mut rows = Vec::new();
    // A name whose count is on the next line.
    let mut waiting: Option<(&Line, &str)> = None;
    let mut skipped = None;
    for line in &lines[start + 1..] {
        let text = line.text.trim_matches(['|', ' ', '\t']);
        if text.trim_matches(['-', '|', ':', ' ']).is_empty() {
            continue;
        }
        let on_one_line = || {
            let (name, hits) =
                text.rsplit_once(['\t', '|', ';']).or_else(|| text.rsplit_once([' ', ',']))?;
            row(name, hits)
        };
        let previous = waiting.take();
        match previous.and_then(|(_, name)| row(name, text)).or_else(on_one_line) {
            // Page text may follow the table, but nothing may interrupt it.
            Some(_) if skipped.is_some() => {
                return skipped.map(|line| Err(unreadable(line, "it has no count")));
            }
            Some(row) => rows.push(row),
            None => {
                skipped = skipped.or(previous.map(|(line, _)| line));
                waiting = Some((line, text));
            }
        }
    }
    Some(Ok((rows, Unit::Calls)))
}

fn row(name: &str, hits: &str) -> Option<Row> {
    let weight = hits.trim_matches([' ', '"']).replace([',', ' '], "").parse::<u64>().ok()? as f64;
    let name = name.trim_matches([' ', '"', '\t']);
    (!name.is_empty()).then(|| Row { module: None, name: name.to_owned(), weight })
}
