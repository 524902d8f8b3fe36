//! The mapfiles of Solaris and illumos in their version 2, as under "Mapfiles" in the Linker and
//! Libraries Guide. Only the two directives about symbols matter.
//!
//! ```text
//! $mapfile_version 2
//! SYMBOL_VERSION SUNW_1.1 { global: open; close { FLAGS = NODIRECT }; } SUNW_1.0;
//! ```

use std::sync::Arc;

use super::conditions::Conditions;
use super::lexer::{Lexer, Token};
use super::parser::{Block, Entry, parse_parents};
use crate::error::Result;
use crate::model::{Pattern, PatternSyntax};

pub fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("$mapfile_version")
}

/// `arch` is the Debian architecture for which conditions are decided.
pub fn parse(text: &str, arch: &str) -> Result<Vec<Block>> {
    let text = Conditions::for_arch(arch).apply(text)?;
    let mut lexer = Lexer::new(&text);
    let mut blocks = Vec::new();
    loop {
        match lexer.take()? {
            Token::End => return Ok(blocks),
            Token::Word("SYMBOL_VERSION" | "SYMBOL_SCOPE") => blocks.push(parse_block(&mut lexer)?),
            Token::Word(_) => _ = rest_of_statement(&mut lexer)?,
            other => return Err(lexer.unexpected(other, "a directive")),
        }
    }
}

fn parse_block(lexer: &mut Lexer) -> Result<Block> {
    let name: Option<Arc<str>> = lexer.take_word()?.map(Arc::from);
    lexer.expect(b'{')?;
    let mut block =
        Block { name, parents: Vec::new(), entries: Vec::new(), comment: String::new() };
    let mut is_local = false;
    loop {
        let text = match lexer.take()? {
            Token::Mark(b'}') => break,
            Token::Mark(b';') => continue,
            Token::Word(text) | Token::Quoted(text) => text,
            other => return Err(lexer.unexpected(other, "a name or `}`")),
        };
        if lexer.peek()? == Token::Mark(b':') {
            lexer.take()?;
            is_local = matches!(text, "local" | "hidden" | "eliminate");
            continue;
        }
        let line = lexer.line();
        let next = lexer.peek()?;
        if !matches!(next, Token::Mark(b';' | b'{' | b'}')) {
            return Err(lexer.unexpected(next, "`;`"));
        }
        let attributes = rest_of_statement(lexer)?;
        let is_import =
            attributes.iter().any(|word| word.ends_with("EXTERN") || word.ends_with("PARENT"));
        // A node without symbols lists its own name.
        if is_import || block.name.as_deref() == Some(text) {
            continue;
        }
        let syntax = if text == "*" { PatternSyntax::Glob } else { PatternSyntax::Literal };
        let node = if is_local { None } else { block.name.clone() };
        let pattern =
            Pattern { local: is_local, optional: is_local, ..Pattern::new(text, syntax, node) };
        let comment = String::new();
        block.entries.push(Entry { pattern, line, span: 0..0, comment, has_placeholder: false });
    }
    block.parents = parse_parents(lexer)?;
    Ok(block)
}

/// Takes all up to the next `;` outside braces, and returns its words.
fn rest_of_statement<'a>(lexer: &mut Lexer<'a>) -> Result<Vec<&'a str>> {
    let mut words = Vec::new();
    let mut depth = 0usize;
    // The last statement in braces needs no semicolon.
    while depth > 0 || lexer.peek()? != Token::Mark(b'}') {
        match lexer.take()? {
            Token::Mark(b';') if depth == 0 => break,
            Token::Mark(b'{') => depth += 1,
            Token::Mark(b'}') => depth -= 1,
            Token::Word(word) => words.push(word),
            Token::End => return Err(lexer.unexpected(Token::End, "`;`")),
            Token::Mark(_) | Token::Quoted(_) => {}
        }
    }
    Ok(words)
}
