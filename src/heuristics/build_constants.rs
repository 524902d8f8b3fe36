//! Constants that number the release or describe the build, and so are no interface.
//!
//! Assumes: `TIDE_VERSION_MINOR` numbers the release. `HAVE_MMAP` describes the build, as do a
//! path, a commit's hash, a 0 or 1 whose value an `#if` tests, and all that is in a header such as
//! `tide_config.h`.
//!
//! Can be wrong: `TIDE_MINOR` may be the code of an option, and is then not guarded. Reports count
//! what was left out, and JSON lists it.
//!
//! Overridden by: `!NAME` under `ignore-constants`.

use super::constant_names::{VERSION_WORDS, has_any, is_one_of, words_of};
use crate::model::declared::Declared;
use crate::model::{Constant, ConstantValue};
use crate::names::file_name;

/// They may stand with a version word, and prove nothing alone.
const WORDS_BESIDE_VERSION: &str = "num number str string s hex id int code text full short long \
    level release build date time year month day nano point tweak suffix extra serial current age \
    api abi lib library info";

/// In front of a version word, these make it the name of a request or an error.
const WORDS_OF_CODES: &str = "err error e bad invalid unsupported wrong opt option get set info \
    attr prop param tag key flag cmd type status field";

pub fn is_about_the_build(constant: &Constant, declared: &Declared) -> bool {
    let words = words_of(&constant.name);
    is_release_number(&words, &constant.value)
        || is_build_stamp(&words, &constant.value)
        || is_in_generated_header(constant, declared)
        || is_configuration(constant, &words, declared)
}

/// The library's name in up to three words, and then only words for a version.
fn is_release_number(words: &[String], value: &ConstantValue) -> bool {
    let tail_length = words.iter().rev().take_while(|word| may_describe_version(word)).count();
    let (name, tail) = words.split_at(words.len() - tail_length);
    // As `TIDE_QUERY_VERSION`, which may well be the code of a request.
    if tail == ["version"] && name.len() > 1 && matches!(value, ConstantValue::Integer(..1000)) {
        return false;
    }
    let is_date = has_any(tail, "release build") && has_any(tail, "date time");
    (has_any(tail, VERSION_WORDS) || is_date) && name.len() <= 3 && !is_code(name)
}

/// As `TIDE_GIT_SHA` and `TIDE_BUILD_ID`, which differ from one commit to the next.
fn is_build_stamp(words: &[String], value: &ConstantValue) -> bool {
    let [name @ .., second_last, last] = words else { return false };
    let is_of_build = second_last == "build"
        && is_one_of(last, "id number timestamp")
        && name.len() == 1
        && !is_code(name);
    match value {
        ConstantValue::Text(text) if is_of_build => text.contains(|c: char| c.is_ascii_digit()),
        ConstantValue::Text(text) => {
            let is_hash = text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_hash
                && (is_one_of(last, "sha commit rev githash")
                    || is_one_of(second_last, "git commit"))
        }
        ConstantValue::Integer(number) => is_of_build && *number >= 100,
        ConstantValue::Float(_) => false,
    }
}

fn is_code(name: &[String]) -> bool {
    has_any(name, WORDS_OF_CODES) || name.iter().any(|word| word.ends_with("opt"))
}

fn may_describe_version(word: &str) -> bool {
    is_one_of(word, VERSION_WORDS) || is_one_of(word, WORDS_BESIDE_VERSION)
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
        // What a switch does to the types is compared all the same.
        ConstantValue::Integer(0 | 1) => {
            declared.vocabulary.switches.contains(&constant.name) || has_any(words, "have")
        }
        ConstantValue::Integer(_) | ConstantValue::Float(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers_release(name: &str) -> bool {
        is_release_number(&words_of(name), &ConstantValue::Integer(3))
    }

    #[test]
    fn a_build_stamp_is_told_from_a_code() {
        let is_stamp = |name, value| is_build_stamp(&words_of(name), &value);
        assert!(is_stamp("TIDE_GIT_HASH", ConstantValue::Text("0a1b2c3".into())));
        assert!(is_stamp("TIDE_BUILD_ID", ConstantValue::Integer(4711)));
        assert!(!is_stamp("TIDE_ALGORITHM_SHA", ConstantValue::Text("sha-256".into())));
        assert!(!is_stamp("PROP_BUILD_ID", ConstantValue::Integer(0x101)));
        assert!(!is_stamp("TIDE_BUILD_NUMBER", ConstantValue::Text("build.number".into())));
        assert!(!is_stamp("NT_GNU_BUILD_ID", ConstantValue::Integer(3)));
    }

    #[test]
    fn a_release_number_is_told_from_a_code_that_mentions_a_version() {
        for name in ["TIDE_VERSION", "TIDE_MINOR_VERSION", "TIDE_VERNUM", "tide::kVersionPatch"] {
            assert!(numbers_release(name), "{name}");
        }
        for name in ["TIDE_QUERY_VERSION", "TIDE_ERR_MINOR", "KEY_RELEASE", "TIDE_VERSION_ERROR"] {
            assert!(!numbers_release(name), "{name}");
        }
    }
}
