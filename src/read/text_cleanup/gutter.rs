//! The line numbers that `cat -n`, `grep -n`, editors and web pages put before each line.

use super::Line;

/// How many lines are looked at to tell whether there is a gutter.
const SAMPLE_LINES: usize = 200;
/// With this many digits, a number is an address.
const ADDRESS_DIGITS: usize = 8;

struct NumberedLine<'a> {
    number: u32,
    text: &'a str,
}

/// Removes the gutter, if the lines have one.
pub fn strip(lines: &mut [Line]) {
    // `dumpbin` starts its rows with their ordinals, under a heading that has no number.
    let has_ordinals = lines.iter().any(|line| line.text.trim_start().starts_with("ordinal hint"));
    if has_ordinals || !has_gutter(lines) {
        return;
    }
    for line in lines {
        if let Some(numbered) = split(line.text) {
            line.text = numbered.text;
        }
    }
}

/// Whether at least half of the lines count up from the one before.
fn has_gutter(lines: &[Line]) -> bool {
    let filled = lines.iter().filter(|line| !line.is_prose && !line.text.is_empty());
    let sample: Vec<_> = filled.take(SAMPLE_LINES).map(|line| split(line.text)).collect();
    let mut steps_up = 0;
    for pair in sample.windows(2) {
        // Empty lines are not in the sample, so a few numbers may be skipped.
        if let [Some(previous), Some(next)] = pair
            && (previous.number + 1..=previous.number + 3).contains(&next.number)
            && !next.text.is_empty()
        {
            steps_up += 1;
        }
    }
    steps_up * 2 >= sample.len().max(2)
}

fn split(text: &str) -> Option<NumberedLine<'_>> {
    let text = text.trim_start();
    let digit_count = text.bytes().take(ADDRESS_DIGITS).take_while(u8::is_ascii_digit).count();
    if digit_count == ADDRESS_DIGITS {
        return None;
    }
    let (digits, rest) = text.split_at(digit_count);
    Some(NumberedLine { number: digits.parse().ok()?, text: after_separator(rest)? })
}

/// What follows the mark that ends a gutter's number.
fn after_separator(text: &str) -> Option<&str> {
    if text.is_empty() {
        return Some(text);
    }
    if let Some(rest) = text.strip_prefix(':') {
        // `readelf` numbers its own rows, with a colon and then a blank, which no gutter has.
        let is_readelf_row = rest.starts_with(" 0") || rest.starts_with(" f");
        return if is_readelf_row { None } else { Some(rest) };
    }
    if let Some(rest) = text.trim_start().strip_prefix(['|', '│']) {
        return Some(rest);
    }
    text.strip_prefix(['\t', ' ']).or_else(|| text.strip_prefix(". "))
}
