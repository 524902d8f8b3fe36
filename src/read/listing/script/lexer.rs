//! The tokens of a version script, and the errors that point into one.

use crate::error::{Error, Result};
use crate::text::shortened;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// A name, a wildcard or a keyword.
    Word(&'a str),
    /// Without its quotes.
    Quoted(&'a str),
    /// One of `{`, `}`, `;` and `:`.
    Mark(u8),
    End,
}

/// A position in a script.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    /// In bytes.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The next token, without moving on.
    pub fn peek(&self) -> Result<Token<'a>> {
        self.clone().take()
    }

    /// Moves past the next token, and returns it.
    pub fn take(&mut self) -> Result<Token<'a>> {
        self.skip_blanks_and_comments()?;
        let rest = self.rest();
        let Some(first_byte) = rest.bytes().next() else { return Ok(Token::End) };
        if let Some(after_quote) = rest.strip_prefix('"') {
            let Some((quoted, _)) = after_quote.split_once('"') else {
                return Err(self.unexpected(Token::End, "`\"`"));
            };
            self.advance(quoted.len() + 2);
            return Ok(Token::Quoted(quoted));
        }
        let word = leading_word(rest);
        if word.is_empty() {
            self.advance(1);
            return Ok(Token::Mark(first_byte));
        }
        self.advance(word.len());
        Ok(Token::Word(word))
    }

    /// Takes the next token only if it is a word.
    pub fn take_word(&mut self) -> Result<Option<&'a str>> {
        let Token::Word(word) = self.peek()? else { return Ok(None) };
        self.take()?;
        Ok(Some(word))
    }

    /// Takes the next token, which has to be this mark.
    pub fn expect(&mut self, mark: u8) -> Result<()> {
        let token = self.take()?;
        if token != Token::Mark(mark) {
            return Err(self.unexpected(token, &format!("`{}`", char::from(mark))));
        }
        Ok(())
    }

    /// What follows a `#` that comes next on this line.
    pub fn comment_on_line(&self) -> &'a str {
        let comment = self.rest().trim_start_matches([' ', '\t']).strip_prefix('#');
        comment.and_then(|comment| comment.lines().next()).unwrap_or_default()
    }

    pub fn skip_blanks_and_comments(&mut self) -> Result<()> {
        loop {
            let rest = self.rest();
            let length = if let Some(comment) = rest.strip_prefix("/*") {
                let Some(end) = comment.find("*/") else {
                    return Err(self.unexpected(Token::End, "`*/`"));
                };
                "/*".len() + end + "*/".len()
            } else if rest.starts_with('#') {
                rest.find('\n').unwrap_or(rest.len())
            } else {
                rest.len() - rest.trim_start_matches('\u{feff}').trim_start().len()
            };
            if length == 0 {
                return Ok(());
            }
            self.advance(length);
        }
    }

    /// The error for a token that was just taken.
    pub fn unexpected(&self, found: Token, expected: &str) -> Error {
        let found = match found {
            Token::Word(text) | Token::Quoted(text) => format!("`{}`", shortened(text, 60)),
            Token::Mark(mark) => format!("`{}`", char::from(mark)),
            Token::End => "the end of the file".to_owned(),
        };
        Error::new(format!("expected {expected} in the version script, found {found}"))
            .at_line(self.line.min(self.text.lines().count()))
            .help("a node is `NAME { global: symbol; local: *; } PARENT;`")
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        self.line += self.rest().bytes().take(length).filter(|&byte| byte == b'\n').count();
        self.offset += length;
    }
}

fn leading_word(text: &str) -> &str {
    let bytes = text.as_bytes();
    let length = (0..bytes.len()).take_while(|&index| is_in_word(bytes, index)).count();
    &text[..length]
}

fn is_in_word(bytes: &[u8], index: usize) -> bool {
    let next = bytes.get(index + 1);
    match bytes[index] {
        // `::` is part of a C++ name, and `:` ends a label.
        b':' => next == Some(&b':') || bytes[..index].ends_with(b":"),
        b'/' => next != Some(&b'*'),
        b'{' | b'}' | b';' | b'"' | b'#' => false,
        byte => !byte.is_ascii_whitespace(),
    }
}
