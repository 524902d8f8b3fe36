//! Names and other text from inputs: decoding, ordering and safe display.

use std::borrow::Cow;
use std::cmp::Ordering;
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

/// Whether a terminal, an editor or a YAML parser would treat the character as more than text.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with control characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|b| (b' '..=b'~').contains(&b)) || !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn shortened(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// Orders runs of digits by value, so that `2.10` follows `2.9`.
pub fn version_order(a: &str, b: &str) -> Ordering {
    fn runs(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        text.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit()).map(|run| {
            let zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            if run[0].is_ascii_digit() {
                (run.len() - zeros, &run[zeros..])
            } else {
                (usize::MAX, run)
            }
        })
    }
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

/// Splits `GLIBC_2.34` into its family, `GLIBC_`, and its number, which may be empty.
pub fn split_node(node: &str) -> (&str, &str) {
    let numeric = |c: char| c.is_ascii_digit() || c == '.' || c == '_';
    let tail = &node[node.trim_end_matches(numeric).len()..];
    // In `LIBXML2_2.9` the first digit belongs to the family.
    let number = match tail.split_once('_') {
        Some((_, rest)) if !tail.starts_with('_') && rest.contains('.') => rest,
        _ => tail.trim_start_matches(['_', '.']),
    };
    node.split_at(node.len() - number.len())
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

/// The candidate that `word` is most likely a slip for, or a new spelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    // Something of the word has to remain, or every letter would be a slip for every other.
    let allowed = word.len().div_ceil(3).min(8).min(word.len().saturating_sub(1));
    candidates
        .into_iter()
        .filter(|other| word.len() <= LONGEST && other.len().abs_diff(word.len()) <= allowed)
        .map(|other| (strsim::osa_distance(word, other), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, other)| other)
}

/// `1 symbol`, `2 symbols`.
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) if !stem.ends_with('e') => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// The first few items, and how many more there are.
pub fn some_of<T: AsRef<str>>(items: &[T], shown: usize) -> String {
    let listed: Vec<&str> = items.iter().take(shown).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(shown) {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// The last part of a path as any system writes it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A library's file name or soname without its version: `libc-2.12.so` and `libc.so.6` are `libc`.
pub fn library_stem(name: &str) -> &str {
    let name = file_name(name);
    let end = [".so", ".dylib", ".dll", ".DLL"].iter().filter_map(|s| name.rfind(s)).max();
    let stem = &name[..end.unwrap_or(name.len())];
    let unversioned = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match unversioned.strip_suffix('-') {
        Some(bare) => bare,
        None if stem[unversioned.len()..].contains('.') && !unversioned.is_empty() => unversioned,
        None => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_by_number() {
        let mut nodes = ["V_2.10", "V_PRIVATE", "V_2.9.1", "V_2.9", "V_2.0"];
        nodes.sort_by(|a, b| version_order(a, b));
        assert_eq!(nodes, ["V_2.0", "V_2.9", "V_2.9.1", "V_2.10", "V_PRIVATE"]);
    }

    #[test]
    fn nodes_split_into_family_and_number() {
        assert_eq!(split_node("GLIBC_2.2.5"), ("GLIBC_", "2.2.5"));
        assert_eq!(split_node("LIBXML2_2.9.1"), ("LIBXML2_", "2.9.1"));
        assert_eq!(split_node("OPENSSL_1_1_0"), ("OPENSSL_", "1_1_0"));
        assert_eq!(split_node("V1"), ("V", "1"));
        assert_eq!(split_node("GLIBC_PRIVATE"), ("GLIBC_PRIVATE", ""));
    }

    #[test]
    fn stems_drop_only_the_version() {
        for name in ["libc.so.6", "/lib/libc-2.12.so", "libc.1.dylib", "libc.so"] {
            assert_eq!(library_stem(name), "libc");
        }
        assert_eq!(library_stem("libpython3.12.so.1.0"), "libpython");
        assert_eq!(library_stem("libxml2.so.2"), "libxml2");
    }

    #[test]
    fn distinct_bytes_stay_distinct() {
        assert_eq!(name_from_bytes(b"a\xff"), "a\\xff");
        assert_eq!(name_from_bytes(b"a\\xff"), "a\\x5cxff");
    }
}
