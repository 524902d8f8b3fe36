//! The words in the name of a constant, which `bounds` and `build_constants` go by. A list of words
//! is written with spaces between them.

use crate::names::words;

pub const VERSION_WORDS: &str = "version ver vers vernum verstr versionstr major minor micro patch \
    patchlevel sublevel revision soversion copyright vmajor vminor majorversion minorversion \
    libversion";

/// In lower case, and without its scopes.
pub fn words_of(qualified_name: &str) -> Vec<String> {
    words(qualified_name.rsplit("::").next().unwrap_or(qualified_name))
}

pub fn has_any(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_one_of(word, list))
}

pub fn is_one_of(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
