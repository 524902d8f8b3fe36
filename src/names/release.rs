//! The numbers of releases, as projects really spell them.

use std::cmp::Ordering;
use std::fmt;

use super::words;
use crate::error::{Error, Result};

/// The words after a number that put it before the plain number, as in `5.3.1alpha`.
const PRE_RELEASE_WORDS: [&str; 6] = ["alpha", "beta", "rc", "pre", "preview", "dev"];

/// The words before the number in a tag that say no more than that it is a release.
const RELEASE_WORDS: [&str; 8] =
    ["v", "ver", "version", "r", "rel", "release", "releases", "stable"];

/// `1.2`, `1.3.0.1`, `2.0.0-rc.1`, `5.3.1alpha`, `1.1.1w` or `2024.01.05`. It keeps its spelling,
/// except for a leading `v`, and `1.2` equals `1.2.0`.
#[derive(Debug, Clone)]
pub struct ReleaseNumber {
    spelling: String,
    /// Without the zeros at its end.
    parts: Vec<u64>,
    stage: Stage,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Before(Vec<Token>),
    Final,
    /// A patch level, as in `1.1.1w` and `9.6p1`.
    After(Vec<Token>),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    Number(u64),
    Word(String),
}

impl ReleaseNumber {
    pub fn parse(text: &str) -> Result<Self> {
        Self::read(text).ok_or_else(|| {
            Error::settings(format!("`{text}` is not a version")).help(
                "write it as 1.2.3, v1.2 or 1.2.3-rc.1; with `versioning: none` any label serves",
            )
        })
    }

    pub fn read(text: &str) -> Option<Self> {
        let spelling = text.trim().trim_start_matches(['v', 'V']);
        if !spelling.chars().all(|c| c.is_ascii_alphanumeric() || ".-+~_".contains(c)) {
            return None;
        }
        let without_build = spelling.split('+').next()?;
        let (digits, suffix) = split_after_digits(without_build);
        let mut parts = Vec::new();
        for part in digits.split('.') {
            parts.push(part.parse().ok()?);
        }
        while parts.last() == Some(&0) {
            parts.pop();
        }
        Some(Self { spelling: spelling.to_owned(), parts, stage: stage(suffix)? })
    }

    pub fn in_tag(tag: &str) -> Option<Self> {
        Self::split_tag(tag).map(|(_, number)| number)
    }

    /// The prefix and the number of a tag such as `v1.2`, `tide-1.2`, `tide@1.2` or `TIDE_1_2`.
    pub fn split_tag(tag: &str) -> Option<(&str, Self)> {
        let starts = tag.match_indices(['-', '_', '/', '@']).map(|(index, _)| index + 1);
        for start in [0].into_iter().chain(starts) {
            let text = tag[start..].replace('_', ".");
            // A lone number may count builds or tickets.
            if let Some(number) = Self::read(&text)
                && (text.starts_with(['v', 'V']) || split_after_digits(&text).0.contains('.'))
                && !is_end_of_number(&tag[..start])
            {
                return Some((&tag[..start], number));
            }
        }
        Self::split_at_first_digit(tag)
    }

    /// For a tag such as `n1.2`, `VER-1-2`, `r42` or `20240105`.
    fn split_at_first_digit(tag: &str) -> Option<(&str, Self)> {
        let (prefix, rest) = tag.split_at(tag.find(|c: char| c.is_ascii_digit())?);
        let words = words(prefix);
        let is_marked = words.iter().all(|word| is_release_word(word));
        let dotted = with_dots(rest);
        let parts = Vec::from_iter(split_after_digits(&dotted).0.split('.'));
        let is_version = if rest.contains('.') {
            // Not `before-qt5.15`.
            let is_marked_last = words.last().is_none_or(|word| is_release_word(word));
            is_marked_last || parts.len() > 2 || !prefix.contains(['-', '_', '/'])
        } else if is_date(&parts) {
            // Dates name snapshots as often as releases.
            return if is_marked { Some((prefix, Self::read(rest)?)) } else { None };
        } else {
            parts.len() > 2 || (is_marked && (!prefix.is_empty() || parts.len() > 1))
        };
        if is_version { Some((prefix, Self::read(&dotted)?)) } else { None }
    }

    pub fn from_parts(parts: [u64; 3]) -> Self {
        let length = parts.iter().rposition(|&part| part != 0).map_or(0, |last| last + 1);
        let [major, minor, patch] = parts;
        Self {
            spelling: format!("{major}.{minor}.{patch}"),
            parts: parts[..length].to_vec(),
            stage: Stage::Final,
        }
    }

    /// Its major, minor and patch numbers.
    pub fn first_parts(&self) -> [u64; 3] {
        [0, 1, 2].map(|index| self.parts.get(index).copied().unwrap_or(0))
    }

    pub fn is_pre_release(&self) -> bool {
        self.stage < Stage::Final
    }

    /// To dpkg, only what follows a `~` comes before the plain number.
    pub fn for_dpkg(&self) -> String {
        if !self.is_pre_release() {
            return self.spelling.clone();
        }
        let (digits, suffix) = split_after_digits(&self.spelling);
        format!("{digits}~{}", suffix.trim_start_matches(['-', '.', '_', '~']))
    }
}

pub fn is_release_word(lowercase: &str) -> bool {
    RELEASE_WORDS.contains(&lowercase)
}

/// Whether the text ends as `R1_` does, which `R1_2_3` must not be split after.
fn is_end_of_number(prefix: &str) -> bool {
    let name = prefix.strip_suffix('_').unwrap_or_default();
    let word = name.trim_end_matches(|c: char| c.is_ascii_digit());
    word != name && is_release_word(&word.to_ascii_lowercase())
}

/// As `20240105`, `2024-01-05`, `05-01-2024` and `24-01-05`.
fn is_date(parts: &[&str]) -> bool {
    match parts {
        [whole] => whole.len() >= 8 && whole.starts_with("20"),
        [first, month, last, ..] => {
            let has_year =
                [first, last].iter().any(|part| part.len() == 4 && part.starts_with("20"));
            has_year || (month.len() == 2 && first.len() == 2 && last.len() == 2)
        }
        _ => false,
    }
}

/// `1.2.3-rc1` for `1-2-3-rc1` and `1_2_3-rc1`. What has dots already keeps its dashes.
fn with_dots(text: &str) -> String {
    let end = text.find(|c: char| !c.is_ascii_digit() && !"-_".contains(c)).unwrap_or(text.len());
    let (number, suffix) = text.split_at(text[..end].trim_end_matches('-').len());
    number.replace(['-', '_'], ".") + suffix
}

fn split_after_digits(text: &str) -> (&str, &str) {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    text.split_at(text[..end].trim_end_matches('.').len())
}

fn stage(suffix: &str) -> Option<Stage> {
    if suffix.is_empty() {
        return Some(Stage::Final);
    }
    let tokens = tokens(suffix)?;
    let is_pre_release = match tokens.as_slice() {
        [] => return None,
        _ if suffix.starts_with(['-', '~']) => true,
        // `3.13a1` is an alpha, and `1.1.1a` a patch level.
        [Token::Word(word), Token::Number(_), ..] if word == "a" || word == "b" => true,
        [Token::Word(word), ..] => PRE_RELEASE_WORDS.contains(&word.as_str()),
        [Token::Number(_), ..] => false,
    };
    Some(if is_pre_release { Stage::Before(tokens) } else { Stage::After(tokens) })
}

/// `rc10` is `rc` and 10, so that it comes after `rc9`.
fn tokens(suffix: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    for part in suffix.split(['.', '-', '~', '_']) {
        for run in part.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            let text = str::from_utf8(run).ok()?;
            tokens.push(match text.parse() {
                Ok(number) => Token::Number(number),
                Err(_) => Token::Word(text.to_ascii_lowercase()),
            });
        }
    }
    Some(tokens)
}

impl fmt::Display for ReleaseNumber {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.spelling)
    }
}

impl Ord for ReleaseNumber {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.parts, &self.stage).cmp(&(&other.parts, &other.stage))
    }
}

impl PartialOrd for ReleaseNumber {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for ReleaseNumber {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for ReleaseNumber {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_spelling_and_their_order() {
        let ascending = "0.9 1.1.1 1.1.1a 1.1.1w 1.1.1za 1.3 1.3.0.1 1.3.1 2.0.0-rc.2 2.0.0-rc10 2 \
                         3.13a1 3.13 5.3.1alpha 5.3.1beta 5.3.1 9.6 9.6p1 2024.01.05";
        let numbers: Vec<_> =
            ascending.split(' ').map(|text| ReleaseNumber::parse(text).unwrap()).collect();
        assert!(numbers.is_sorted_by(|a, b| a < b));
        assert_eq!(crate::text::join(&numbers, ToString::to_string, " "), ascending);
        assert_eq!(ReleaseNumber::read("v1.2"), ReleaseNumber::read("1.2.0+build"));
    }

    #[test]
    fn labels_are_no_numbers() {
        for text in ["", "spring", "1..2", "1.", ".1", "1 2", "99999999999999999999999"] {
            assert!(ReleaseNumber::read(text).is_none(), "{text}");
        }
    }

    #[test]
    fn tags_have_prefixes() {
        for (tag, number) in [
            ("v1", Some("1")),
            ("libxml2-2.9", Some("2.9")),
            ("release/v1.2-rc1", Some("1.2-rc1")),
            ("TIDE_1_1_1w", Some("1.1.1w")),
            ("@org/libt@1.1.0", Some("1.1.0")),
            ("n7.1", Some("7.1")),
            ("libt1.1.0", Some("1.1.0")),
            ("v.1.1.0", Some("1.1.0")),
            ("R1_1", Some("1.1")),
            ("R2_7_1", Some("2.7.1")),
            ("LIBXML2_2_6_27", Some("2.6.27")),
            ("VER-2-13", Some("2.13")),
            ("tide-1-2-3-rc1", Some("1.2.3-rc1")),
            ("r131", Some("131")),
            ("2024-01-05", Some("2024-01-05")),
            ("release-20240105", Some("20240105")),
            ("nightly-2024-01-05", None),
            ("backup-20240105", None),
            ("backup-05-01-2024", None),
            ("nightly-24-01-05", None),
            ("before-qt5.15", None),
            ("nightly-2024-1-15", None),
            ("tide-v.1.1", Some("1.1")),
            ("my-tide1.1.0", Some("1.1.0")),
            ("202401051200", Some("202401051200")),
            ("1234", None),
            ("ticket-12-2", None),
            ("build-1234", None),
            ("nightly", None),
        ] {
            assert_eq!(ReleaseNumber::in_tag(tag).map(|n| n.to_string()).as_deref(), number);
        }
    }
}
