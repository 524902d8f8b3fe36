//! The syntax of a suppression file: sections of `key = value`, as libabigail reads them.

use crate::error::{Error, Result};

pub struct IniSection {
    pub name: String,
    pub line: usize,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub key: String,
    /// With its backslashes. It may be empty.
    value: String,
    pub line: usize,
}

pub fn parse(text: &str) -> Result<Vec<IniSection>> {
    let mut sections: Vec<IniSection> = Vec::new();
    for (line, text) in logical_lines(text) {
        if let Some(name) = section_name(&text) {
            sections.push(IniSection { name: name.to_owned(), line, properties: Vec::new() });
            continue;
        }
        let (key, value) = text.split_once('=').unwrap_or((&text, ""));
        let section = match sections.last_mut() {
            Some(section) if is_key(key) => section,
            _ => {
                let message = "expected `[section]`, or `key = value` within one";
                return Err(Error::new(message).at_line(line));
            }
        };
        let (key, value) = (key.trim().to_owned(), value.trim().to_owned());
        section.properties.push(Property { key, value, line });
    }
    Ok(sections)
}

fn section_name(line: &str) -> Option<&str> {
    Some(line.strip_prefix('[')?.strip_suffix(']')?.trim()).filter(|name| is_key(name))
}

fn is_key(text: &str) -> bool {
    let text = text.trim();
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Lines without comments, joined where a backslash, a comma, `=` or an open brace continues them.
/// Each has the number of its first line.
fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut is_continued = false;
    let mut open_braces = 0;
    for (index, line) in text.lines().enumerate() {
        let line = line[..unescaped(line, &[';', '#']).next().unwrap_or(line.len())].trim();
        if line.is_empty() {
            continue;
        }
        let has_backslash = (line.len() - line.trim_end_matches('\\').len()) % 2 == 1;
        let content = &line[..line.len() - usize::from(has_backslash)];
        let starts_anew = section_name(line).is_some()
            || line.split_once('=').is_some_and(|(key, _)| is_key(key));
        match lines.last_mut() {
            Some((_, last)) if is_continued && !starts_anew => last.push_str(content),
            _ => {
                lines.push((index + 1, content.to_owned()));
                open_braces = 0;
            }
        }
        open_braces += unescaped(content, &['{']).count() as isize;
        open_braces -= unescaped(content, &['}']).count() as isize;
        is_continued = has_backslash || line.ends_with([',', '=']) || open_braces > 0;
    }
    lines
}

/// Where one of `marks` stands without a backslash before it.
fn unescaped<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = usize> + 'a {
    let mut is_escaped = false;
    text.char_indices().filter_map(move |(at, character)| {
        let is_mark = !is_escaped && marks.contains(&character);
        is_escaped = !is_escaped && character == '\\';
        if is_mark { Some(at) } else { None }
    })
}

/// A backslash stands for the character after it.
fn without_escapes(text: &str) -> String {
    let mut plain = String::new();
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        plain.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    plain
}

impl Property {
    pub fn text(&self) -> String {
        without_escapes(&self.value)
    }

    /// The items of a list, or of a list of lists.
    pub fn items(&self) -> Vec<String> {
        let mut items = Vec::new();
        let mut start = 0;
        for end in unescaped(&self.value, &[',', '{', '}']).chain([self.value.len()]) {
            items.push(without_escapes(self.value[start..end].trim()));
            start = end + 1;
        }
        items.retain(|item| !item.is_empty());
        items
    }

    pub fn is_yes(&self) -> bool {
        self.value == "yes" || self.value == "true"
    }
}
