//! Tells the format of a listing from its text, by the `Signature` of each format.

use std::cmp::Reverse;

use super::Format;
use super::format::{LineTest, Signature};
use crate::error::{Error, Result};
use crate::read::text_cleanup::{Line, Output};
use crate::read::usage;

/// The sample has this many lines from the start of a text,
const SAMPLE_HEAD: usize = 200;
/// and at most this many spread over the rest.
const SAMPLE_SPREAD: usize = 300;

/// One command's output, and the format to read it as.
pub struct Listing<'a> {
    pub output: &'a Output<'a>,
    pub format: Format,
}

/// How many lines of the sample are rows of a format.
struct Score {
    format: Format,
    rows: usize,
    has_short_rows: bool,
}

/// Those `outputs` of `text` that are listings.
pub fn listings<'a>(text: &str, outputs: &'a [Output<'a>]) -> Result<Vec<Listing<'a>>> {
    let mut listings = Vec::new();
    for output in outputs {
        if let Some(format) = format_of(output)? {
            listings.push(Listing { output, format });
        }
    }
    if !listings.is_empty() {
        return Ok(listings);
    }
    if usage::is_profile(text) {
        return Err(Error::new("this is a profile, which shows what ran and not what is exported")
            .help("pass it with --used-by, or read it with `symgate usage`"));
    }
    for output in outputs {
        if let Some(format) = by_last_resort(output) {
            listings.push(Listing { output, format });
        }
    }
    Ok(listings)
}

fn format_of(output: &Output) -> Result<Option<Format>> {
    let sample = sample(&output.lines);
    if let Some(hunk) = sample.iter().find(|line| line.text.starts_with("@@ -")) {
        return Err(Error::new("this is a diff, which shows only the rows near a change")
            .at_line(hunk.number)
            .help("give the two files that it compares"));
    }
    if let Some(format) = by_heading(&sample).or_else(|| by_keyword(&sample)) {
        return Ok(Some(format));
    }

    let scores = scores(&sample);
    let [best, second, ..] = &scores[..] else { return Ok(None) };
    let has_few_rows = best.rows * 4 < sample.len();
    if has_few_rows && let Some(format) = by_syntax(output) {
        return Ok(Some(format));
    }
    if second.rows > 0 && second.rows * 4 >= best.rows {
        return Err(ambiguous(best.format, second.format));
    }
    // One line that happens to fit does not make a page of prose a listing.
    let is_listing = best.rows > 2 || (best.rows > 0 && best.rows * 20 >= sample.len());
    Ok(if is_listing { Some(best.format) } else { None })
}

fn sample<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let head = lines.iter().take(SAMPLE_HEAD);
    let spread = lines.iter().skip(SAMPLE_HEAD).step_by(lines.len() / SAMPLE_SPREAD + 1);
    head.chain(spread).copied().collect()
}

fn by_heading(sample: &[Line]) -> Option<Format> {
    first_format(|signature| match signature {
        Signature::Heading(test) => count(sample, test) > 0,
        _ => false,
    })
}

fn by_keyword(sample: &[Line]) -> Option<Format> {
    first_format(|signature| match signature {
        Signature::Keyword(test) => count(sample, test) > 0,
        _ => false,
    })
}

fn by_syntax(output: &Output) -> Option<Format> {
    first_format(|signature| matches!(signature, Signature::Syntax(test) if test(output)))
}

fn by_last_resort(output: &Output) -> Option<Format> {
    first_format(|signature| matches!(signature, Signature::LastResort(test) if test(output)))
}

fn first_format(fits: impl Fn(Signature) -> bool) -> Option<Format> {
    Format::ALL.iter().copied().find(|format| fits(format.reader().signature))
}

/// For each format that is known by its rows, the best first.
fn scores(sample: &[Line]) -> Vec<Score> {
    let mut scores = Vec::new();
    for &format in Format::ALL {
        let signature = format.reader().signature;
        if let Signature::Rows(is_row) | Signature::ShortRows(is_row) = signature {
            let has_short_rows = matches!(signature, Signature::ShortRows(_));
            scores.push(Score { format, rows: count(sample, is_row), has_short_rows });
        }
    }
    scores.sort_by_key(|score| (Reverse(score.rows), score.has_short_rows));
    scores
}

fn count(sample: &[Line], test: LineTest) -> usize {
    sample.iter().filter(|line| test(line.text)).count()
}

fn ambiguous(best: Format, second: Format) -> Error {
    let best = best.name();
    let second = second.name();
    Error::new(format!("this reads both as {best} and as {second}"))
        .help(format!("pass --input-format {best} or --input-format {second}"))
}
