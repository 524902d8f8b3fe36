//! The text reports of `perf` and `gprof`.

use super::{Row, Rows, unreadable, weight};
use crate::model::Unit;
use crate::read::text_cleanup::Line;

pub(super) fn perf(lines: &[Line]) -> Rows {
    // With call graphs, the lines of a tree have percentages too, but no mark of privilege.
    let split = |text| {
        let marks = [" [.] ", " [k] ", " [g] ", " [u] ", " [H] ", "\t[.] ", "\t[k] "];
        marks.iter().find_map(|mark| str::split_once(text, mark))
    };
    let has_share = |text: &str| text.split_whitespace().next().is_some_and(|w| w.ends_with('%'));
    let rows: Vec<_> = lines.iter().filter_map(|line| Some((line, split(line.text)?))).collect();
    if !rows.iter().any(|(line, _)| has_share(line.text)) {
        return None;
    }
    let heading = lines.iter().find(|l| l.text.starts_with('#') && l.text.contains("Symbol"));
    let has_module = heading.is_none_or(|line| line.text.contains("Shared Object"));
    let read = |(line, (columns, name)): (&Line, (&str, &str))| {
        let words: Vec<&str> = columns.split_whitespace().collect();
        // Of "Children" and "Self", the second is the function's own.
        let share = words.iter().take_while(|word| word.ends_with('%')).last();
        let weight = share
            .and_then(|share| weight(share))
            .ok_or_else(|| unreadable(line, "it has no percentage"))?;
        let module = words.last().filter(|word| has_module && !word.ends_with('%'));
        // Further columns, such as IPC, follow after a wide gap.
        let name = name.split("   ").next().unwrap_or_default().trim().to_owned();
        Ok(Row { module: module.map(|word| (*word).to_owned()), name, weight })
    };
    let rows = rows.into_iter().filter(|(line, _)| !line.text.starts_with('#'));
    Some(rows.map(read).collect::<Result<_, _>>().map(|rows| (rows, Unit::Percent)))
}

/// Only the flat profile: the call graph repeats its names.
pub(super) fn gprof(lines: &[Line]) -> Rows {
    let is_heading = |line: &Line| {
        let words: Vec<&str> = line.text.split_whitespace().take(3).collect();
        words == ["time", "seconds", "seconds"]
    };
    let table = lines[lines.iter().position(is_heading)? + 1..].iter();
    let table =
        table.take_while(|line| line.text.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    let read = |line: &Line| {
        let numbers: Vec<&str> = line
            .text
            .split_whitespace()
            .take_while(|w| w.starts_with(|c: char| c.is_ascii_digit()))
            .collect();
        let name = numbers
            .iter()
            .fold(line.text, |rest, number| &rest.trim_start()[number.len()..])
            .trim();
        match numbers.get(2).and_then(|seconds| weight(seconds)) {
            Some(weight) if !name.is_empty() => {
                Ok(Row { module: None, name: name.to_owned(), weight })
            }
            _ => Err(unreadable(line, "expected three times and a name")),
        }
    };
    Some(table.map(read).collect::<Result<_, _>>().map(|rows| (rows, Unit::Seconds)))
}
