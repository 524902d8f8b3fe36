//! The flat profile of `gprof`. Its call graph only repeats the names.
//!
//! ```text
//!   %   cumulative   self              self     total
//!  time   seconds   seconds    calls  ms/call  ms/call  name
//!  33.34      0.02     0.02     7208     0.00     0.00  open
//! ```

use super::row::{Row, Table, parse_weight, unreadable};
use crate::error::Result;
use crate::model::Unit;
use crate::read::text_cleanup::Line;

const SELF_SECONDS_COLUMN: usize = 2;

/// The flat profile's rows, or `None` if the text has none.
pub fn read(lines: &[Line]) -> Result<Option<Table>> {
    let Some(heading) = lines.iter().position(is_heading) else { return Ok(None) };
    let mut rows = Vec::new();
    for line in &lines[heading + 1..] {
        if !starts_with_digit(line.text.trim_start()) {
            break;
        }
        let Some(row) = parse_row(line.text) else {
            return Err(unreadable(line, "expected three times and a name"));
        };
        rows.push(row);
    }
    Ok(Some(Table { rows, unit: Unit::Seconds }))
}

fn is_heading(line: &Line) -> bool {
    line.text.split_whitespace().take(3).eq(["time", "seconds", "seconds"])
}

/// The columns about calls may be blank, so the name is whatever follows the numbers.
fn parse_row(text: &str) -> Option<Row> {
    let numbers: Vec<&str> =
        text.split_whitespace().take_while(|word| starts_with_digit(word)).collect();
    let weight = parse_weight(numbers.get(SELF_SECONDS_COLUMN)?)?;
    let mut name = text.trim();
    for number in numbers {
        name = name[number.len()..].trim_start();
    }
    if name.is_empty() {
        return None;
    }
    Some(Row { module: None, name: name.to_owned(), weight })
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}
