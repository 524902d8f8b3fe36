//! A header as it is written, with the branches that the preprocessor would drop.

use rustc_hash::FxHashSet;

use super::lexer::{Token, TokenKind, after_brackets, is_scope_keyword, text_at, tokenize};
use crate::model::declared::Vocabulary;
use crate::names::words;

/// What can be told of a header without compiling it.
#[derive(Debug, Default)]
pub struct HeaderText {
    pub vocabulary: Vocabulary,
    pub includes: Vec<Include>,
}

/// An `#include` directive.
#[derive(Debug)]
pub struct Include {
    pub path: String,
    /// It is written `"path"`, and so is looked for beside the header first.
    pub is_quoted: bool,
}

impl HeaderText {
    pub fn of(text: &str) -> Self {
        let mut header = Self::default();
        let mut code = Vec::new();
        let mut switches = FxHashSet::default();
        for line in tokenize(text).chunk_by(|_, next| !next.starts_line) {
            switches.extend(switches_on(line));
            match include_on(line) {
                Some(include) => header.includes.push(include),
                None => code.extend_from_slice(line),
            }
        }
        header.vocabulary = Vocabulary { switches, ..vocabulary_of(&code) };
        header
    }
}

/// A test of whether a macro is defined says nothing of its value, but for an include guard's.
fn switches_on(line: &[Token]) -> Vec<String> {
    let mut switches = Vec::new();
    match (text_at(line, 0), text_at(line, 1)) {
        ("#", "if" | "elif") => {
            for at in 2..line.len() {
                if line[at - 1].text != "defined" && line[at - 2].text != "defined" {
                    switches.push(line[at].text.to_owned());
                }
            }
        }
        ("#", "ifndef") => {
            let name = text_at(line, 2);
            let ends_like_file = words(name)
                .last()
                .is_some_and(|last| matches!(&**last, "h" | "hh" | "hpp" | "included"));
            if ends_like_file {
                switches.push(name.to_owned());
            }
        }
        _ => {}
    }
    switches
}

fn include_on(line: &[Token]) -> Option<Include> {
    let [hash, directive, first, rest @ ..] = line else { return None };
    if hash.text != "#" || directive.text != "include" {
        return None;
    }
    if first.kind == TokenKind::Quoted {
        return Some(Include { path: first.text.trim_matches('"').to_owned(), is_quoted: true });
    }
    if first.text != "<" {
        return None;
    }
    let path = rest.iter().map(|token| token.text).take_while(|&text| text != ">").collect();
    Some(Include { path, is_quoted: false })
}

pub(super) fn vocabulary_of(tokens: &[Token]) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for (position, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Word => vocabulary.add_word(token.text),
            // An `asm` label names a symbol in a string.
            TokenKind::Quoted => vocabulary.add_word(token.text.trim_matches('"')),
            TokenKind::Number | TokenKind::Punctuation => {}
        }
        if is_scope_keyword(token.text) {
            for name in names_before_body(tokens, position + 1) {
                vocabulary.scopes.insert(name.to_owned());
            }
        }
    }
    vocabulary
}

/// The words between a keyword such as `class` and its body, and none if there is no body. They
/// may be the name, or macros around it.
fn names_before_body<'a>(tokens: &[Token<'a>], start: usize) -> Vec<&'a str> {
    const LONGEST_HEAD: usize = 16;
    let mut names = Vec::new();
    let mut at = start;
    for _ in 0..LONGEST_HEAD {
        match text_at(tokens, at) {
            "{" | ":" | "<" | "#" => return names,
            "(" | "[" => at = after_brackets(&tokens[..tokens.len().min(at + 256)], at),
            "::" => at += 1,
            word if tokens.get(at).is_some_and(Token::is_word) => {
                names.push(word);
                at += 1;
            }
            _ => break,
        }
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inactive_code_counts_and_comments_do_not() {
        let header = HeaderText::of(
            "#include <tide/level.h>\n# include \"b.h\"\n\
             #if 0\nint hidden(void); // noted\n#endif\n\
             class API Gauge : Base { struct Impl; };",
        );
        let paths: Vec<&str> = header.includes.iter().map(|include| &*include.path).collect();
        assert_eq!(paths, ["tide/level.h", "b.h"]);
        let Vocabulary { words, scopes, .. } = header.vocabulary;
        assert!(words.contains_key("hidden") && !words.contains_key("noted"));
        assert!(!words.contains_key("level"));
        assert!(scopes.contains("Gauge") && !scopes.contains("Impl"));
    }
}
