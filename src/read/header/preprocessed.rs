//! The output of `cc -E -dD`, whose line markers say which file each line comes from. See
//! "Preprocessor Output" in the manual of GCC's preprocessor.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::lexer::{Token, tokenize};
use super::macros::Macros;
use crate::model::Location;

/// The library's own part of a translation unit.
#[derive(Default)]
pub struct Preprocessed<'a> {
    pub(super) tokens: Vec<Token<'a>>,
    /// All that are defined at the end, since the library's may use others.
    pub(super) macros: Macros<'a>,
    /// The library's own files, as `own_name` calls them. `Token::file` is an index into this.
    pub(super) files: Vec<Arc<str>>,
}

/// `# 12 "path" 1 3`
struct LineMarker {
    line: u32,
    path: String,
    is_system_header: bool,
}

impl<'a> Preprocessed<'a> {
    /// `own_name` is asked once for each file, with its path and whether it is a system header. It
    /// gives the name that reports call the file by, if it is one of the library's.
    pub fn parse(text: &'a str, mut own_name: impl FnMut(&str, bool) -> Option<Arc<str>>) -> Self {
        let mut unit = Self::default();
        let mut indexes: FxHashMap<String, Option<u32>> = FxHashMap::default();
        let mut file = None;
        let mut line = 1;
        for text in text.lines() {
            if let Some(marker) = LineMarker::parse(text) {
                line = marker.line;
                file = *indexes.entry(marker.path).or_insert_with_key(|path| {
                    unit.files.push(own_name(path, marker.is_system_header)?);
                    Some(unit.files.len() as u32 - 1)
                });
                continue;
            }
            unit.add_line(text, file, line);
            line = line.saturating_add(1);
        }
        unit
    }

    /// The paths of all files that went into it, each once.
    pub fn paths(text: &str) -> BTreeSet<String> {
        text.lines().filter_map(LineMarker::parse).map(|marker| marker.path).collect()
    }

    fn add_line(&mut self, text: &'a str, file: Option<u32>, line: u32) {
        if let Some(definition) = text.strip_prefix("#define ") {
            let location = file.map(|file| self.location(file, line));
            self.macros.define(definition, location);
        } else if let Some(name) = text.strip_prefix("#undef ") {
            self.macros.undefine(name.trim());
        } else if let Some(file) = file
            && !text.trim_start().starts_with('#')
        {
            self.tokens.extend(tokenize(text).into_iter().map(|token| Token {
                file,
                line,
                ..token
            }));
        }
    }

    pub(super) fn location(&self, file: u32, line: u32) -> Location {
        Location { file: self.files[file as usize].clone(), line }
    }
}

impl LineMarker {
    fn parse(text: &str) -> Option<Self> {
        let (number, rest) = text.strip_prefix("# ")?.split_once(" \"")?;
        let (path, flags) = rest.rsplit_once('"')?;
        let line = number.parse().ok()?;
        Some(Self { line, path: unescape(path), is_system_header: flags.contains('3') })
    }
}

/// A path is written as a C string, in which clang has each byte beyond ASCII in octal.
fn unescape(path: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = path.as_bytes();
    loop {
        let (byte, length) = match rest {
            [b'\\', high @ b'0'..=b'3', middle @ b'0'..=b'7', low @ b'0'..=b'7', ..] => {
                ((high - b'0') * 64 + (middle - b'0') * 8 + (low - b'0'), 4)
            }
            [b'\\', escaped, ..] => (*escaped, 2),
            [byte, ..] => (*byte, 1),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
