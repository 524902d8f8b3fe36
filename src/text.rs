//! Text for people: safe to show, and short enough to read.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer};

/// GitHub Actions and Azure Pipelines act on these anywhere in a line of a log.
const COMMAND_MARKERS: [&str; 2] = ["##[", "##vso["];

/// Whether a terminal, an editor or a YAML parser would treat the character as more than text.
pub fn is_unprintable(character: char) -> bool {
    match character {
        // The line and paragraph separators, and the controls of bidirectional text.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        // The byte order mark, and the two noncharacters that YAML forbids.
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => character.is_control(),
    }
}

/// The text on one line, with control characters spelled out, and with nothing that the runner of a
/// CI service takes for a command.
pub fn printable(text: &str) -> Cow<'_, str> {
    let mut shown = without_control_characters(text);
    for marker in COMMAND_MARKERS {
        if shown.contains(marker) {
            shown = Cow::Owned(shown.replace(marker, &marker.replace('[', "\\[")));
        }
    }
    if shown.trim_start().starts_with("::") {
        shown = Cow::Owned(shown.replacen("::", "\\::", 1));
    }
    shown
}

/// JSON or a YAML string that means the same, and holds no command for a CI service.
pub fn escape_command_markers(mut text: String) -> String {
    for marker in COMMAND_MARKERS {
        if text.contains(marker) {
            text = text.replace(marker, &marker.replace('[', "\\u005b"));
        }
    }
    text
}

fn without_control_characters(text: &str) -> Cow<'_, str> {
    // Nearly all text is ASCII, whose bytes are quicker to test than its characters.
    let is_printable_ascii = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_printable_ascii || !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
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

/// The candidate that `word` is most likely a slip for, or a new spelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// An edit distance takes quadratic time.
    const LONGEST_WORD: usize = 200;
    const MOST_EDITS: usize = 8;
    if word.len() > LONGEST_WORD {
        return None;
    }
    // Something of the word has to remain, or every letter would be a slip for every other.
    let allowed_edits = word.len().div_ceil(3).min(MOST_EDITS).min(word.len().saturating_sub(1));
    let (edits, closest) = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed_edits)
        .map(|candidate| (strsim::osa_distance(word, candidate), candidate))
        .min()?;
    if edits <= allowed_edits { Some(closest) } else { None }
}

/// `1 symbol`, `2 symbols`, `2 libraries`, `2 keys`.
pub fn pluralize(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with('e') => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// Each item as `spell` gives it, with a separator between them.
pub fn join<T>(items: &[T], spell: impl Fn(&T) -> String, separator: &str) -> String {
    items.iter().map(spell).collect::<Vec<String>>().join(separator)
}

/// Words as a shell would take them back.
pub fn shell_words(words: &[String]) -> String {
    let mut quoted = Vec::new();
    for word in words {
        // shlex also quotes `=`, which matters only in a command's first word.
        let is_plain =
            shlex::try_quote(&word.replace('=', "_")).is_ok_and(|it| it.len() == word.len());
        let spelled = shlex::try_quote(word).unwrap_or_default();
        quoted.push(if is_plain { word.clone() } else { spelled.into_owned() });
    }
    quoted.join(" ")
}

/// The first few items, and how many more there are.
pub fn list_truncated<T: AsRef<str>>(items: &[T], shown: usize) -> String {
    let listed: Vec<&str> = items.iter().take(shown).map(AsRef::as_ref).collect();
    match items.len().saturating_sub(shown) {
        0 => listed.join(", "),
        more => format!("{} and {more} more", listed.join(", ")),
    }
}

/// One of symgate's own few words, such as the name of a register, in data that is read back.
pub type Word = &'static str;

/// It is never freed, which suits a command that reads reports and ends.
pub fn read_word<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Word, D::Error> {
    Ok(String::deserialize(deserializer)?.leak())
}

pub fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
