//! The names of symbols, members and enumerators.

use std::fmt::Write;

/// Decodes a name from a binary. Different bytes give different strings: what is not UTF-8
/// becomes `\xNN`, as do a backslash and a final `@`, which would blur `name@NODE`.
pub fn name_from_bytes(bytes: &[u8]) -> String {
    if let Ok(text) = std::str::from_utf8(bytes)
        && !text.contains('\\')
        && !text.ends_with('@')
    {
        return text.to_owned();
    }
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        name.push_str(&chunk.valid().replace('\\', "\\x5c"));
        for byte in chunk.invalid() {
            let _ = write!(name, "\\x{byte:02x}");
        }
    }
    escape_final_at(&mut name);
    name
}

/// Spells a final `@` as `\x40`, so that `name@NODE` cannot be read as `name@@NODE`.
pub fn escape_final_at(name: &mut String) {
    if name.ends_with('@') {
        name.pop();
        name.push_str("\\x40");
    }
}

/// The words of an identifier in lower case, split at underscores, digits and humps.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.as_bytes().chunk_by(are_in_one_word) {
        if run[0].is_ascii_alphabetic() {
            words.push(String::from_utf8_lossy(run).to_lowercase());
        }
    }
    words
}

fn are_in_one_word(left: &u8, right: &u8) -> bool {
    let is_hump = left.is_ascii_lowercase() && right.is_ascii_uppercase();
    left.is_ascii_alphabetic() && right.is_ascii_alphabetic() && !is_hump
}

/// The name in `name@NODE`: all before the first `@`.
pub fn without_version(spelled: &str) -> &str {
    spelled.split_once('@').map_or(spelled, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_underscores_digits_and_humps() {
        assert_eq!(words("__padBytes2_MAX"), ["pad", "bytes", "max"]);
    }

    #[test]
    fn distinct_bytes_stay_distinct() {
        assert_eq!(name_from_bytes(b"a\xff"), "a\\xff");
        assert_eq!(name_from_bytes(b"a\\xff"), "a\\x5cxff");
    }
}
