//! Constants that change without harm, going by their names.
//!
//! Assumes: `TIDE_VERSION_MINOR` numbers the release, `TIDE_COUNT` or `TIDE_MASK` grows when a value is
//! added. `HAVE_MMAP` describes the build, as do a path, a 0 or 1 that an `#if` tests, and all that
//! is in a header such as `tide_config.h`.
//!
//! Can be wrong: `TIDE_VERSION` may be the code of an option, and is then not guarded; reports count
//! what was left out, and JSON lists it. A `TIDE_MAX_NAME` that sizes a caller's buffer breaks
//! programs when it grows, and only warns.
//!
//! Overridden by: `ignore-constants`, where `!NAME` keeps a constant that would be left out; and by
//! `--deny limit-raised`.

use crate::model::declared::Declared;
use crate::model::{Constant, ConstantValue};
use crate::names::{file_name, words};

const VERSION_WORDS: [&str; 17] = [
    "version",
    "ver",
    "vers",
    "vernum",
    "verstr",
    "versionstr",
    "major",
    "minor",
    "micro",
    "patch",
    "patchlevel",
    "sublevel",
    "revision",
    "soversion",
    "copyright",
    "vmajor",
    "vminor",
];

/// They may stand with a version word, and prove nothing alone.
const WORDS_BESIDE_VERSION: [&str; 30] = [
    "num", "number", "str", "string", "s", "hex", "id", "int", "code", "text", "full", "short",
    "long", "level", "release", "build", "date", "time", "year", "month", "day", "nano", "point",
    "tweak", "suffix", "extra", "serial", "current", "age", "info",
];

/// In front of a version word, these make it the name of a request or an error.
const WORDS_OF_CODES: [&str; 22] = [
    "err",
    "error",
    "e",
    "bad",
    "invalid",
    "unsupported",
    "wrong",
    "opt",
    "option",
    "get",
    "set",
    "info",
    "attr",
    "prop",
    "param",
    "tag",
    "key",
    "flag",
    "cmd",
    "type",
    "status",
    "field",
];

const BOUND_WORDS: [&str; 21] = [
    "max", "maximum", "last", "count", "cnt", "end", "num", "n", "nr", "nb", "number", "total",
    "limit", "highest", "sentinel", "mask", "all", "any", "latest", "newest", "next",
];

/// Whether it numbers the release or describes the build, and so is left out of the interface.
pub fn is_about_the_build(constant: &Constant, declared: &Declared) -> bool {
    let words = words_of(&constant.name);
    is_release_number(&words)
        || is_in_generated_header(constant, declared)
        || is_configuration(constant, &words, declared)
}

/// The library's name in up to three words, and then only words for a version.
fn is_release_number(words: &[String]) -> bool {
    let tail_length = words.iter().rev().take_while(|word| may_describe_version(word)).count();
    let (name, tail) = words.split_at(words.len() - tail_length);
    let is_date = matches!(tail, [.., what, when] if is_one_of(what, &["release", "build"]) && is_one_of(when, &["date", "time"]));
    (tail.iter().any(|word| is_version_word(word)) || is_date)
        && name.len() <= 3
        && !name.iter().any(|word| is_one_of(word, &WORDS_OF_CODES) || word.ends_with("opt"))
}

fn may_describe_version(word: &str) -> bool {
    is_version_word(word) || is_one_of(word, &WORDS_BESIDE_VERSION)
}

fn is_version_word(word: &str) -> bool {
    is_one_of(word, &VERSION_WORDS)
        || matches!(word, "majorversion" | "minorversion" | "libversion")
}

/// Such a header is named like `tide_config.h`, and has nothing but macros and types.
fn is_in_generated_header(constant: &Constant, declared: &Declared) -> bool {
    const ENDINGS: [&str; 5] = ["config", "conf", "features", "version", "build"];
    let Some(location) = &constant.location else { return false };
    let stem = file_name(&location.file).split('.').next().unwrap_or_default().to_lowercase();
    ENDINGS.iter().any(|ending| stem.ends_with(ending))
        && !declared.files_with_code.contains(&location.file)
}

fn is_configuration(constant: &Constant, words: &[String], declared: &Declared) -> bool {
    match &constant.value {
        // A baseline holds no paths.
        ConstantValue::Text(text) => {
            text.starts_with('/') && text[1..].contains('/') && !text.contains(' ')
        }
        // A switch or an include guard. What a switch does to the types is compared all the same.
        ConstantValue::Integer(0 | 1) => {
            declared.vocabulary.tested.contains(&constant.name) || has_any(words, &["have"])
        }
        ConstantValue::Integer(_) | ConstantValue::Float(_) => false,
    }
}

/// Whether a rise is that of a count, a limit, a mask or a version, which old programs only see as
/// fewer choices.
pub fn is_raised_bound(name: &str, old: i128, new: i128) -> bool {
    let words = words_of(name);
    if has_any(&words, &["mask", "all", "any"]) && !has_any(&words, &["max", "count", "num"]) {
        return old & new == old;
    }
    let is_bound = has_any(&words, &BOUND_WORDS) || words.iter().any(|word| word.ends_with("max"));
    // `KEY_RELEASE` is a small code, and `TIDE_RELEASE` packs several numbers into one.
    let is_version = words.iter().any(|word| is_version_word(word))
        || (has_any(&words, &["release"]) && old >= 10_000);
    // Error codes count downwards.
    let has_grown = if old < 0 { new < old } else { new > old };
    has_grown && (is_bound || is_version || (is_date(old) && is_date(new)))
}

/// As in 20240131.
fn is_date(number: i128) -> bool {
    (1990..2100).contains(&(number / 10_000))
        && (1..=12).contains(&(number / 100 % 100))
        && (1..=31).contains(&(number % 100))
}

fn words_of(qualified_name: &str) -> Vec<String> {
    words(qualified_name.rsplit("::").next().unwrap_or(qualified_name))
}

fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| is_one_of(word, wanted))
}

fn is_one_of(word: &str, wanted: &[&str]) -> bool {
    wanted.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_number_is_told_from_a_code_that_mentions_a_version() {
        for name in ["TIDE_VERSION", "TIDE_MINOR_VERSION", "TIDE_VERNUM", "tide::kVersionPatch"] {
            assert!(is_release_number(&words_of(name)), "{name}");
        }
        for name in
            ["TIDE_ERR_VERSION", "TIDEOPT_HTTP_VERSION", "KEY_RELEASE", "TIDE_VERSION_ERROR"]
        {
            assert!(!is_release_number(&words_of(name)), "{name}");
        }
    }

    #[test]
    fn a_mask_may_only_gain_bits() {
        assert!(is_raised_bound("PEN_MASK", 0b011, 0b111));
        assert!(!is_raised_bound("PEN_MASK", 0b011, 0b110));
        assert!(!is_raised_bound("PEN_COUNT", 3, 2));
        assert!(!is_raised_bound("HASH_BYTES", 16, 32));
    }
}
