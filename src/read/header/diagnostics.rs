//! The errors that gcc and clang print in the C locale.

use std::collections::{BTreeMap, BTreeSet};

/// The lines of `file` that the messages name anywhere: as the place of an error, or of the
/// instantiation that led to one.
pub fn lines_named(messages: &str, file: &str) -> BTreeSet<usize> {
    messages.lines().filter_map(|message| line_of(message, file)).collect()
}

/// For each line of `file`, which only includes headers, the first error that it led to.
pub fn errors_by_include<'a>(messages: &'a str, file: &str) -> BTreeMap<usize, &'a str> {
    let mut errors = BTreeMap::new();
    // The chain of includes is printed before a message, and only if it has changed.
    let mut include = None;
    for message in messages.lines() {
        include = line_of(message, file).or(include);
        if let Some(line) = include
            && is_error(message)
        {
            errors.entry(line).or_insert(message);
        }
    }
    errors
}

/// The first error, or else the first line.
pub fn first_error(messages: &str) -> &str {
    let error = messages.lines().find(|message| is_error(message));
    error.or(messages.lines().next()).unwrap_or("the compiler failed without a message")
}

/// The header that an error says was not found.
pub fn missing_include(error: &str) -> Option<&str> {
    let (_, cause) = error.split_once("fatal error: ")?;
    let of_gcc = cause.strip_suffix(": No such file or directory");
    of_gcc.or_else(|| cause.strip_prefix('\'')?.strip_suffix("' file not found"))
}

/// The identifiers that gcc's C compiler says are not declared.
pub fn undeclared_names(messages: &str) -> impl Iterator<Item = &str> {
    let names = messages.lines().filter_map(undeclared_name);
    names.filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

fn undeclared_name(message: &str) -> Option<&str> {
    let (name, _) = message.split_once(" error: '")?.1.split_once("' undeclared here")?;
    Some(name)
}

/// Whether it is what a C compiler says to C++.
pub fn is_about_cxx(error: &str) -> bool {
    ["namespace", "class", "template"]
        .iter()
        .any(|word| error.contains(&format!("type name '{word}'")))
}

fn is_error(message: &str) -> bool {
    message.contains(" error: ")
}

fn line_of(message: &str, file: &str) -> Option<usize> {
    let (_, after_file) = message.split_once(file)?;
    after_file.strip_prefix(':')?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
