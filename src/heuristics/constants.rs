//! Constants that change without harm, going by their names.
//!
//! Assumes: `TIDE_VERSION_MINOR` numbers the release, `TIDE_COUNT` or `TIDE_MASK` grows when a value is
//! added. `HAVE_MMAP` describes the build, as do a path, a 0 or 1 that an `#if` tests, and all that
//! is in a header such as `tide_config.h`.
//!
//! Can be wrong: `TIDE_MINOR` may be the code of an option, and is then not guarded; reports count
//! what was left out, and JSON lists it. A `TIDE_MAX_NAME` that sizes a caller's buffer breaks
//! programs when it grows, and only warns.
//!
//! Overridden by: `ignore-constants`, where `!NAME` keeps a constant that would be left out; and by
//! `--deny limit-raised`.

use rustc_hash::FxHashSet;

use crate::model::declared::Declared;
use crate::model::{Constant, ConstantValue, Enumerator};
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
const WORDS_BESIDE_VERSION: [&str; 34] = [
    "num", "number", "str", "string", "s", "hex", "id", "int", "code", "text", "full", "short",
    "long", "level", "release", "build", "date", "time", "year", "month", "day", "nano", "point",
    "tweak", "suffix", "extra", "serial", "current", "age", "api", "abi", "lib", "library", "info",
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
    is_release_number(&words, &constant.value)
        || is_in_generated_header(constant, declared)
        || is_configuration(constant, &words, declared)
}

/// The library's name in up to three words, and then only words for a version.
fn is_release_number(words: &[String], value: &ConstantValue) -> bool {
    let tail_length = words.iter().rev().take_while(|word| may_describe_version(word)).count();
    let (name, tail) = words.split_at(words.len() - tail_length);
    // As `TIDE_QUERY_VERSION`, which may well be the code of a request.
    if tail.len() == 1
        && tail[0] == "version"
        && name.len() > 1
        && matches!(value, ConstantValue::Integer(..1000))
    {
        return false;
    }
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
/// fewer choices. `family` are the other values of its enum, or of the macros that start as it does.
pub fn is_raised_bound(name: &str, old: i128, new: i128, family: &Family) -> bool {
    let words = words_of(name);
    if is_named_as_mask(&words) {
        return old & new == old;
    }
    // `KEY_RELEASE` is a small code, and `TIDE_RELEASE` packs several numbers into one.
    let is_version = words.iter().any(|word| is_version_word(word))
        || (has_any(&words, &["release"]) && old >= 10_000);
    // Error codes count downwards.
    let has_grown = if old < 0 { new < old } else { new > old };
    has_grown
        && (is_named_as_bound(&words) || is_version || (is_date(old) && is_date(new)))
        && !family.has_in_its_series(&words, old)
}

/// The values around a constant, which show whether it is one code among others.
pub enum Family<'a> {
    /// Those of its enum, itself included.
    Enum(&'a [Enumerator]),
    /// Those of the macros with the same `family_name`.
    Macros(&'a FxHashSet<i128>),
}

impl Family<'_> {
    fn has_in_its_series(&self, words: &[String], value: i128) -> bool {
        match self {
            Self::Enum(all) => all.iter().any(|other| is_ordinary_value_beyond(other, value)),
            Self::Macros(values) => {
                let next =
                    if value < 0 { value.saturating_sub(1) } else { value.saturating_add(1) };
                // Limits are often powers of two as well, but start or end with their word.
                let inner_words = words.get(2..words.len().saturating_sub(1)).unwrap_or_default();
                let is_flag = value.count_ones() == 1
                    && is_named_as_bound(inner_words)
                    && (values.contains(&(value / 2)) || values.contains(&value.saturating_mul(2)));
                values.contains(&next) || is_flag
            }
        }
    }
}

/// `FORCE_32BIT = 0x7fffffff` is no ordinary value, and nor is a second marker.
fn is_ordinary_value_beyond(other: &Enumerator, value: i128) -> bool {
    let words = words_of(&other.name);
    let is_beyond = if value < 0 { other.value < value } else { other.value > value };
    let is_far_off = other.value.abs_diff(value) > 100;
    is_beyond && !is_far_off && !is_named_as_bound(&words) && !is_named_as_mask(&words)
}

/// The first two words of a macro's name.
pub fn family_name(name: &str) -> String {
    name.split_inclusive('_').take(2).collect()
}

fn is_named_as_mask(words: &[String]) -> bool {
    has_any(words, &["mask", "all", "any"]) && !has_any(words, &["max", "count", "num"])
}

fn is_named_as_bound(words: &[String]) -> bool {
    has_any(words, &BOUND_WORDS)
        || words.iter().any(|word| word.ends_with("max") || word.starts_with("max"))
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
            assert!(is_release_number(&words_of(name), &ConstantValue::Integer(3)), "{name}");
        }
        for name in [
            "TIDE_QUERY_VERSION",
            "TIDE_ERR_VERSION",
            "TIDEOPT_HTTP_VERSION",
            "KEY_RELEASE",
            "TIDE_VERSION_ERROR",
        ] {
            assert!(!is_release_number(&words_of(name), &ConstantValue::Integer(3)), "{name}");
        }
    }

    #[test]
    fn a_mask_may_only_gain_bits() {
        let alone = Family::Enum(&[]);
        assert!(is_raised_bound("PEN_MASK", 0b011, 0b111, &alone));
        assert!(!is_raised_bound("PEN_MASK", 0b011, 0b110, &alone));
        assert!(!is_raised_bound("PEN_COUNT", 3, 2, &alone));
        assert!(!is_raised_bound("HASH_BYTES", 16, 32, &alone));
    }
}
