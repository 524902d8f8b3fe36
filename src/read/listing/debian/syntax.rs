//! The kinds of line in a Debian symbols file.

use crate::read::listing::rows::{BASE_VERSION, is_name, split_field};
use crate::read::text_cleanup::{Line, Output};

/// With these, a template leaves a value to a variable, as in `#MINVER#`, `${v}` or `@V@`.
const VARIABLE_SIGNS: [char; 3] = ['#', '$', '@'];

/// `[(tags)]subject minimum-version [id-of-dependency-template]`
pub struct Row<'a> {
    /// What stands between the parentheses.
    pub tags: &'a str,
    /// `name@NODE`, or a pattern.
    pub subject: &'a str,
    /// The subject up to its last `@`.
    pub name: &'a str,
    /// The rest of the subject, or `Base` if it has no `@`.
    pub node: &'a str,
    /// The first version of the package that had it.
    pub minimum_version: &'a str,
}

/// `[(tags)]#include "file"`
pub struct Include<'a> {
    pub tags: &'a str,
    pub file: &'a str,
}

pub fn parse_row(text: &str) -> Option<Row<'_>> {
    let (tags, rest) = split_tags(text.trim())?;
    // Only after tags can the subject be quoted.
    let (subject, rest) = match rest.chars().next() {
        Some(quote @ ('"' | '\'')) if !tags.is_empty() => rest[1..].split_once(quote)?,
        _ => split_field(rest)?,
    };
    let (minimum_version, rest) = split_field(rest)?;
    // dpkg reads no further, so people put comments there.
    let template_id = rest.split('#').next().unwrap_or_default().trim_end();

    let name_and_node = subject.rsplit_once('@');
    let has_node = name_and_node.is_some_and(|(name, node)| is_versioned_name(name, node));
    let needs_no_node = tags.split('|').any(|tag| matches!(tag, "symver" | "regex"));
    let is_row = (needs_no_node || has_node)
        && minimum_version.starts_with(|c: char| c.is_ascii_digit() || VARIABLE_SIGNS.contains(&c))
        && template_id.bytes().all(|byte| byte.is_ascii_digit());
    if !is_row {
        return None;
    }
    let (name, node) = name_and_node.unwrap_or((subject, BASE_VERSION));
    Some(Row { tags, subject, name, node, minimum_version })
}

/// Debian never writes `@@`, and `#` starts a comment.
fn is_versioned_name(name: &str, node: &str) -> bool {
    !name.is_empty() && !name.ends_with('@') && !name.starts_with('#') && !node.is_empty()
}

/// The row in `#MISSING: 1.2# row`, with which dpkg-gensymbols records a symbol that is gone.
pub fn parse_missing_row(text: &str) -> Option<Row<'_>> {
    let rest = text.strip_prefix("#MISSING:").or_else(|| text.strip_prefix("#DEPRECATED:"))?;
    let (_version, row) = rest.split_once('#')?;
    parse_row(row)
}

pub fn parse_include(text: &str) -> Option<Include<'_>> {
    let (tags, rest) = split_tags(text.trim())?;
    let (file, _) = rest.strip_prefix("#include")?.trim().strip_prefix('"')?.split_once('"')?;
    // C source is no symbols file.
    if file.ends_with(".h") { None } else { Some(Include { tags, file }) }
}

/// The soname in `libz.so.1 zlib1g #MINVER#`.
pub fn parse_header(text: &str) -> Option<&str> {
    let (soname, dependency) = split_field(text)?;
    let (_, suffix) = soname.rsplit_once(".so")?;
    let is_soname = is_name(soname) && (suffix.is_empty() || suffix.starts_with(['.', '-']));
    let names_a_package =
        dependency.starts_with(|c: char| c.is_ascii_alphanumeric() || VARIABLE_SIGNS.contains(&c));
    let is_prose =
        dependency.split_whitespace().count() > 2 && !dependency.contains(['#', '(', ',', '|']);
    if is_soname && names_a_package && !is_prose { Some(soname) } else { None }
}

/// Whether a line that none of the above reads was meant to be a row.
pub fn resembles_row(output: &Output, line: &Line) -> bool {
    let text = line.text.trim();
    // A comment, an alternative dependency, or a field of meta-information.
    if text.starts_with(['#', '|', '*']) {
        return false;
    }
    let Some((first, rest)) = split_field(text) else { return false };
    let further_words = rest.split_whitespace().count();
    let has_node = first.split_once('@').is_some_and(|(name, _node)| is_name(name));
    if has_node && further_words <= 2 {
        return true;
    }
    let is_indented_as_row = line.text.starts_with(' ') && !line.text.starts_with("  ");
    if !is_indented_as_row {
        return false;
    }
    let has_tags = text.starts_with('(');
    let has_minimum_version = further_words == 1 && rest.starts_with(char::is_numeric);
    has_tags || has_node || (is_name(first) && (has_minimum_version || output.is_unfinished(line)))
}

/// What stands in leading parentheses, which is empty if there are none, and the rest.
fn split_tags(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix('(') {
        Some(rest) => rest.split_once(')'),
        None => Some(("", text)),
    }
}
