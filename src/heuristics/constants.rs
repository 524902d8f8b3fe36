//! Constants that change without harm, going by their names.
//!
//! Assumes: `TIDE_VERSION_MINOR` numbers the release, `HAVE_MMAP` describes the build, and
//! `TIDE_COUNT` or `TIDE_MASK` grows when a value is added.
//!
//! Can be wrong: `TIDE_VERSION` may be the code of an option, and is then not guarded; reports count
//! what was left out, and JSON lists it. A `TIDE_MAX_NAME` that sizes a caller's buffer breaks
//! programs when it grows, and only warns.
//!
//! Overridden by: `ignore-constants`, where `!NAME` keeps a constant that would be left out; and by
//! `--deny limit-raised`.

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

const BOUND_WORDS: [&str; 19] = [
    "max", "maximum", "last", "count", "cnt", "end", "num", "n", "nr", "nb", "number", "total",
    "limit", "highest", "sentinel", "mask", "all", "any", "latest",
];

/// Whether it numbers the release or describes the build, and so is left out of the interface.
pub fn is_about_the_build(constant: &Constant) -> bool {
    let words = words_of(&constant.name);
    is_release_number(&words) || is_configuration(constant, &words)
}

/// The library's name in up to three words, and then only words for a version.
fn is_release_number(words: &[String]) -> bool {
    let tail_length = words.iter().rev().take_while(|word| may_describe_version(word)).count();
    let (name, tail) = words.split_at(words.len() - tail_length);
    let is_date = matches!(tail, [.., what, when] if is_one_of(what, &["release", "build"]) && is_one_of(when, &["date", "time"]));
    (has_any(tail, &VERSION_WORDS) || is_date)
        && name.len() <= 3
        && !name.iter().any(|word| is_one_of(word, &WORDS_OF_CODES) || word.ends_with("opt"))
}

fn may_describe_version(word: &str) -> bool {
    is_one_of(word, &VERSION_WORDS) || is_one_of(word, &WORDS_BESIDE_VERSION)
}

fn is_configuration(constant: &Constant, words: &[String]) -> bool {
    let file = constant.location.as_ref().map_or("", |location| file_name(&location.file));
    let stem = file.split('.').next().unwrap_or(file).to_lowercase();
    let is_in_generated_header =
        ["config", "conf", "features", "version", "build"].iter().any(|end| stem.ends_with(end));
    match &constant.value {
        // A baseline holds no paths.
        ConstantValue::Text(text) => is_in_generated_header || text.starts_with('/'),
        ConstantValue::Integer(0 | 1) => {
            let is_include_guard =
                words.last().is_some_and(|last| is_one_of(last, &["h", "hh", "hpp", "included"]));
            is_in_generated_header || is_include_guard || has_any(words, &["have"])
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
    new > old && (is_bound || has_any(&words, &VERSION_WORDS))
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
