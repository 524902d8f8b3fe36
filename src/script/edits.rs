//! Edits to the text of a version script, and the lines around them.

use std::ops::Range;

pub const GLOBAL_LABEL: &str = "global:";

pub struct Edit {
    pub span: Range<usize>,
    pub replacement: String,
}

pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let mut edited = String::with_capacity(text.len());
    let mut done = 0;
    for Edit { span, replacement } in edits {
        edited += &text[done..span.start.max(done)];
        edited += &replacement;
        done = span.end.max(done);
    }
    edited + &text[done..]
}

/// Deletes a span, with its line if nothing else is on it.
pub fn deletion(text: &str, mut span: Range<usize>) -> Edit {
    let before = line_before(text, span.start);
    let after = text[span.end..].split_inclusive('\n').next().unwrap_or_default();
    if before.trim().is_empty() && after.trim().is_empty() {
        span = span.start - before.len()..span.end + after.len();
    }
    Edit { span, replacement: String::new() }
}

/// Makes one of ordered spans that only blanks part.
pub fn joined(text: &str, spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if text[last.end..span.start].trim_matches([' ', '\t']).is_empty() => {
                last.end = span.end;
            }
            _ => joined.push(span),
        }
    }
    joined
}

/// The rest of the line, if that is a comment.
pub fn comment_after(text: &str, position: usize) -> &str {
    let rest = text[position..].lines().next().unwrap_or_default();
    let block = rest.trim().strip_prefix("/*").and_then(|comment| comment.split_once("*/"));
    let is_comment =
        rest.trim().starts_with('#') || block.is_some_and(|(_, after)| after.is_empty());
    if is_comment { rest } else { "" }
}

pub fn newline_of(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// `None` if something other than white space stands before the position on its line.
pub fn indent_before(text: &str, position: usize) -> Option<&str> {
    let before = line_before(text, position);
    if before.trim().is_empty() { Some(before) } else { None }
}

fn line_before(text: &str, position: usize) -> &str {
    text[..position].rsplit('\n').next().unwrap_or_default()
}
