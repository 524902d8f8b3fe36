//! GNU linker version scripts. They state what is meant to be exported, not what is.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::{
    Abi, Library, Location, Node, Omission, Pattern, PatternSyntax, Symbol, Version,
};
use crate::read::text_cleanup::Output;
use crate::text::shortened;

pub struct Block {
    /// `None` for the single node that gives no version.
    pub name: Option<Arc<str>>,
    pub parents: Vec<Arc<str>>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub pattern: Pattern,
    pub line: usize,
    /// Its bytes in the script, with the semicolon.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Mark(u8),
    End,
}

#[derive(Clone)]
struct Parser<'a> {
    text: &'a str,
    at: usize,
    line: usize,
}

pub(super) fn is_script(output: &Output) -> bool {
    let has_brace = output.lines.iter().any(|line| line.text.contains('{'));
    has_brace && {
        let text = without_title(output);
        let mut parser = Parser::new(&text);
        let head: Vec<Token> = (0..5).map_while(|_| parser.next().ok()).collect();
        let body = match &head[..] {
            [Token::Word(_), Token::Mark(b'{'), body @ ..] | [Token::Mark(b'{'), body @ ..] => body,
            _ => return false,
        };
        matches!(
            body,
            [Token::Word("global" | "local"), Token::Mark(b':'), ..]
                | [Token::Word(_) | Token::Quoted(_), Token::Mark(b';'), ..]
                | [Token::Word("extern"), Token::Quoted(_), ..]
                | [Token::Mark(b'}'), Token::Mark(b';') | Token::Word(_), ..]
        )
    }
}

/// The script from its first comment or node on.
fn without_title(output: &Output) -> String {
    let opening = output.lines.iter().position(|line| line.text.contains('{')).unwrap_or(0);
    let name_line = opening.checked_sub(1).map(|before| output.lines[before].text);
    let name_line = name_line.filter(|text| {
        output.lines[opening].text.trim_start().starts_with('{')
            && text.split_whitespace().count() == 1
    });
    output.document(|text| {
        text.contains('{')
            || text.trim_start().starts_with("/*")
            || text.trim_start().starts_with('#')
            || Some(text) == name_line
    })
}

pub(super) fn read(output: &Output) -> Result<Library> {
    Ok(library(&parse(&without_title(output))?, "".into()))
}

/// What a script promises. Each name carries its line in `file`.
pub fn library(blocks: &[Block], file: Arc<str>) -> Library {
    let mut library =
        Library::from(Abi { omits: vec![Omission::CompatVersions], ..Abi::default() });
    for (position, block) in blocks.iter().enumerate() {
        library.abi.nodes.extend(block.name.clone().map(|name| Node {
            parents: Some(block.parents.clone()),
            first: position == 0,
            ..Node::new(name)
        }));
        for Entry { pattern, line, .. } in &block.entries {
            if pattern.local || pattern.demangled || pattern.syntax != PatternSyntax::Literal {
                library.abi.patterns.push(pattern.clone());
                continue;
            }
            let version =
                block.name.clone().map_or(Version::Unversioned, |n| Version::node(n, None));
            let location =
                (!file.is_empty()).then(|| Location { file: file.clone(), line: *line as u32 });
            library.abi.symbols.push(Symbol { location, ..Symbol::new(&pattern.text, version) });
        }
    }
    // What a script does not mention is exported with no version.
    if !library.abi.patterns.iter().any(Pattern::is_catch_all) {
        library
            .abi
            .patterns
            .push(Pattern { optional: true, ..Pattern::new("*", PatternSyntax::Glob, None) });
    }
    library.abi.sort_and_merge();
    library
}

pub fn parse(text: &str) -> Result<Vec<Block>> {
    let mut parser = Parser::new(text);
    let mut blocks = Vec::new();
    loop {
        let name = match parser.peek()? {
            Token::End if !blocks.is_empty() => return Ok(blocks),
            Token::Word(name) => {
                parser.next()?;
                Some(Arc::from(name))
            }
            _ => None,
        };
        blocks.push(parser.block(name)?);
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1 }
    }

    fn block(&mut self, name: Option<Arc<str>>) -> Result<Block> {
        self.expect(b'{')?;
        let mut block = Block { name, parents: Vec::new(), entries: Vec::new() };
        let (mut local, mut languages) = (false, Vec::new());
        loop {
            self.skip_blanks()?;
            let (start, line) = (self.at, self.line);
            let (text, is_quoted) = match (self.next()?, self.peek()?) {
                (Token::Mark(b'}'), _) if languages.pop().is_none() => break,
                (Token::Mark(b'}' | b';'), _) => continue,
                (Token::Word(label @ ("global" | "local")), Token::Mark(b':')) => {
                    local = label == "local";
                    self.next()?;
                    continue;
                }
                (Token::Word("extern"), Token::Quoted(language)) => {
                    languages.push(language);
                    self.next()?;
                    self.expect(b'{')?;
                    continue;
                }
                (Token::Word(text), _) => (text, false),
                (Token::Quoted(text), _) => (text, true),
                (other, _) => return Err(self.unexpected(other, "a name or `}`")),
            };
            if languages.is_empty() || self.peek()? != Token::Mark(b'}') {
                self.expect(b';')?;
            }
            let is_glob = !is_quoted && text.contains(['*', '?', '[']);
            let syntax = if is_glob { PatternSyntax::Glob } else { PatternSyntax::Literal };
            let node = block.name.clone().filter(|_| !local);
            let demangled = languages.last() == Some(&"C++");
            let pattern = Pattern {
                local,
                demangled,
                optional: is_glob || local,
                ..Pattern::new(text, syntax, node)
            };
            block.entries.push(Entry { pattern, line, span: start..self.at });
        }
        while let Token::Word(parent) = self.peek()? {
            block.parents.push(parent.into());
            self.next()?;
        }
        self.expect(b';')?;
        Ok(block)
    }

    fn expect(&mut self, mark: u8) -> Result<()> {
        match self.next()? {
            Token::Mark(found) if found == mark => Ok(()),
            other => Err(self.unexpected(other, &format!("`{}`", char::from(mark)))),
        }
    }

    fn unexpected(&self, found: Token, expected: &str) -> Error {
        let found = match found {
            Token::Word(text) | Token::Quoted(text) => format!("`{}`", shortened(text, 60)),
            Token::Mark(mark) => format!("`{}`", char::from(mark)),
            Token::End => "the end of the file".to_owned(),
        };
        Error::new(format!("expected {expected} in the version script, found {found}"))
            .at_line(self.line.min(self.text.lines().count()))
            .help("a node is `NAME { global: symbol; local: *; } PARENT;`")
    }

    fn peek(&self) -> Result<Token<'a>> {
        self.clone().next()
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let passed = &self.text[self.at..self.at + bytes];
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.at += bytes;
        passed
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let rest = &self.text[self.at..];
            let skipped = if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").ok_or_else(|| self.unexpected(Token::End, "`*/`"))? + 4
            } else if rest.starts_with('#') {
                rest.find('\n').unwrap_or(rest.len())
            } else {
                rest.len() - rest.trim_start().len()
            };
            if self.advance(skipped).is_empty() {
                return Ok(());
            }
        }
    }

    fn next(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let rest = &self.text[self.at..];
        let bytes = rest.as_bytes();
        let is_in_word = |at: usize| match bytes[at] {
            // `::` is part of a C++ name, and `:` ends a label.
            b':' => bytes.get(at + 1) == Some(&b':') || (at > 0 && bytes[at - 1] == b':'),
            b'/' => bytes.get(at + 1) != Some(&b'*'),
            byte => !byte.is_ascii_whitespace() && !b"{};\"#".contains(&byte),
        };
        Ok(match (bytes.first(), (0..bytes.len()).take_while(|&at| is_in_word(at)).count()) {
            (None, _) => Token::End,
            (Some(b'"'), _) => {
                let end = rest[1..].find('"').ok_or_else(|| self.unexpected(Token::End, "`\"`"))?;
                Token::Quoted(&self.advance(end + 2)[1..=end])
            }
            (Some(_), 0) => Token::Mark(self.advance(1).as_bytes()[0]),
            (Some(_), length) => Token::Word(self.advance(length)),
        })
    }
}
