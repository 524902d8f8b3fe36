//! The grammar of a version script.
//!
//! ```text
//! V2 {
//!   global: open; extern "C++" { ns::*; };
//!   local: *;
//! } V1;
//! ```

use std::ops::Range;
use std::sync::Arc;

use super::lexer::{Lexer, Token};
use crate::error::Result;
use crate::model::{Pattern, PatternSyntax};
use crate::read::listing::placeholders;

/// One version node as the script writes it.
pub struct Block {
    /// `None` for the single node that gives no version.
    pub name: Option<Arc<str>>,
    pub parents: Vec<Arc<str>>,
    pub entries: Vec<Entry>,
    /// The comment after its opening brace.
    pub comment: String,
}

/// One name or wildcard in a block.
pub struct Entry {
    pub pattern: Pattern,
    pub line: usize,
    /// Its bytes in the script, with the semicolon.
    pub span: Range<usize>,
    /// The `extern "…" {` and the `};` around it.
    pub group: Option<[Range<usize>; 2]>,
    /// What follows a `#` on its line.
    pub comment: String,
    /// Its name had a `@NAME@`, for which its pattern has a wildcard.
    pub has_placeholder: bool,
}

/// What the labels and `extern` groups before an entry say about it.
#[derive(Default)]
struct EntryScope<'a> {
    is_local: bool,
    /// The innermost last.
    groups: Vec<OpenGroup<'a>>,
}

struct OpenGroup<'a> {
    language: &'a str,
    opening: Range<usize>,
    /// The positions of its entries in their block.
    entries: Vec<usize>,
}

/// The blocks of a script, of which there is at least one.
pub fn parse(text: &str) -> Result<Vec<Block>> {
    let mut lexer = Lexer::new(text);
    let mut blocks = vec![parse_block(&mut lexer)?];
    while lexer.peek()? != Token::End {
        blocks.push(parse_block(&mut lexer)?);
    }
    Ok(blocks)
}

/// Whether the first few tokens are those of a version script, and not of C or JSON.
pub fn starts_like_script(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    let first_tokens: Vec<Token> = (0..4).map_while(|_| lexer.take().ok()).collect();
    let ([Token::Word(_), Token::Mark(b'{'), body @ ..] | [Token::Mark(b'{'), body @ ..]) =
        &first_tokens[..]
    else {
        return false;
    };
    matches!(
        body,
        [Token::Word("global" | "local"), Token::Mark(b':'), ..]
            | [Token::Word(_) | Token::Quoted(_), Token::Mark(b';'), ..]
            | [Token::Word("extern"), Token::Quoted(_), ..]
            | [Token::Mark(b'}'), Token::Mark(b';') | Token::Word(_), ..]
    )
}

/// `[NAME] { entries } [PARENT…];`
fn parse_block(lexer: &mut Lexer) -> Result<Block> {
    let name: Option<Arc<str>> = lexer.take_word()?.map(Arc::from);
    placeholders::refuse(name.as_deref().unwrap_or_default())
        .map_err(|error| error.at_line(lexer.line()))?;
    lexer.expect(b'{')?;
    let comment = lexer.comment_on_line().to_owned();
    let entries = parse_entries(lexer, name.as_ref())?;
    let parents = parse_parents(lexer)?;
    Ok(Block { name, parents, entries, comment })
}

/// `[PARENT…];`
pub fn parse_parents(lexer: &mut Lexer) -> Result<Vec<Arc<str>>> {
    let mut parents = Vec::new();
    while let Some(parent) = lexer.take_word()? {
        parents.push(parent.into());
    }
    lexer.expect(b';')?;
    Ok(parents)
}

/// Reads up to and including the brace that closes the block.
fn parse_entries(lexer: &mut Lexer, node: Option<&Arc<str>>) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut scope = EntryScope::default();
    loop {
        lexer.skip_blanks_and_comments()?;
        let start = lexer.offset();
        let line = lexer.line();
        let token = lexer.take()?;
        let next_token = lexer.peek()?;
        let has_placeholder =
            matches!(token, Token::Word(text) if placeholders::find(text).is_some());
        let pattern = match (token, next_token) {
            (Token::Mark(b'}'), _) => {
                let Some(group) = scope.groups.pop() else { return Ok(entries) };
                if next_token == Token::Mark(b';') {
                    lexer.take()?;
                }
                for position in group.entries {
                    entries[position].group = Some([group.opening.clone(), start..lexer.offset()]);
                }
                continue;
            }
            (Token::Mark(b';'), _) => continue,
            (Token::Word(label @ ("global" | "local")), Token::Mark(b':')) => {
                lexer.take()?;
                scope.is_local = label == "local";
                continue;
            }
            (Token::Word("extern"), Token::Quoted(language)) => {
                lexer.take()?;
                lexer.expect(b'{')?;
                let opening = start..lexer.offset();
                scope.groups.push(OpenGroup { language, opening, entries: Vec::new() });
                continue;
            }
            (Token::Word(text), _) if has_placeholder => {
                let pattern =
                    scope.pattern(&placeholders::as_wildcard(text), PatternSyntax::Glob, node);
                // A name still has to be there, whatever is put into it.
                let is_name = !text.contains(['*', '?', '[']) && pattern.text != "*";
                Pattern { optional: pattern.local || !is_name, ..pattern }
            }
            (Token::Word(text), _) if text.contains(['*', '?', '[']) => {
                scope.pattern(text, PatternSyntax::Glob, node)
            }
            (Token::Word(text) | Token::Quoted(text), _) => {
                scope.pattern(text, PatternSyntax::Literal, node)
            }
            _ => return Err(lexer.unexpected(token, "a name or `}`")),
        };
        // The last entry of an `extern` group needs no semicolon.
        let ends_group = !scope.groups.is_empty() && next_token == Token::Mark(b'}');
        if !ends_group {
            lexer.expect(b';')?;
        }
        let comment = lexer.comment_on_line().to_owned();
        if let Some(group) = scope.groups.last_mut() {
            group.entries.push(entries.len());
        }
        entries.push(Entry {
            pattern,
            line,
            group: None,
            span: start..lexer.offset(),
            comment,
            has_placeholder,
        });
    }
}

impl EntryScope<'_> {
    fn pattern(&self, text: &str, syntax: PatternSyntax, node: Option<&Arc<str>>) -> Pattern {
        Pattern {
            text: text.to_owned(),
            syntax,
            demangled: self.groups.last().is_some_and(|it| it.language.eq_ignore_ascii_case("C++")),
            node: if self.is_local { None } else { node.cloned() },
            optional: self.is_local || syntax == PatternSyntax::Glob,
            local: self.is_local,
        }
    }
}
