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

pub fn escape_final_at(name: &mut String) {
    if name.ends_with('@') {
        name.pop();
        name.push_str("\\x40");
    }
}

/// The words of an identifier in lower case, split at underscores, digits and humps.
pub fn words(name: &str) -> Vec<String> {
    let is_inside = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let runs = name.as_bytes().chunk_by(is_inside).filter(|run| run[0].is_ascii_alphabetic());
    runs.map(|run| String::from_utf8_lossy(run).to_lowercase()).collect()
}

/// The name in `name@NODE`.
pub fn without_version(spelled: &str) -> &str {
    spelled.split('@').next().unwrap_or(spelled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distinct_bytes_stay_distinct() {
        assert_eq!(name_from_bytes(b"a\xff"), "a\\xff");
        assert_eq!(name_from_bytes(b"a\\xff"), "a\\x5cxff");
    }
}
