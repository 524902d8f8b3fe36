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
use crate::error::{Error, Result};
use crate::model::{Pattern, PatternSyntax};

/// Those that say nothing about exports.
const OTHER_DIRECTIVES: [&str; 13] = [
    "ANCILLARY",
    "CAPABILITY",
    "DEPEND_VERSIONS",
    "FILTER",
    "HDR_NOALLOC",
    "LOAD_SEGMENT",
    "NOTE_SEGMENT",
    "NULL_SEGMENT",
    "PHDR_ADD_NULL",
    "RESERVE_SEGMENT",
    "SEGMENT_ORDER",
    "STACK",
    "STUB_OBJECT",
];

pub fn is_heading(text: &str) -> bool {
    text.trim_start().starts_with("$mapfile_version")
}

/// `arch` is the Debian architecture for which conditions are decided.
pub fn parse(text: &str, arch: &str) -> Result<Vec<Block>> {
    if !text.lines().any(is_heading) {
        return Err(Error::new("it lacks the line `$mapfile_version 2`").help(
            "a mapfile of version 1 reads as a version script, if its names have no attributes",
        ));
    }
    let text = Conditions::for_arch(arch).apply(text)?;
    let mut lexer = Lexer::new(&text);
    let mut blocks = Vec::new();
    loop {
        match lexer.take()? {
            Token::End => return Ok(blocks),
            Token::Word("SYMBOL_VERSION" | "SYMBOL_SCOPE") => blocks.push(parse_block(&mut lexer)?),
            Token::Word(word) if OTHER_DIRECTIVES.contains(&word) => {
                rest_of_statement(&mut lexer)?;
            }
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
        let (text, syntax) = name_or_wildcard(text).map_err(|error| error.at_line(line))?;
        let node = if is_local { None } else { block.name.clone() };
        let optional = is_local || (syntax == PatternSyntax::Glob && text != "*");
        let pattern = Pattern { local: is_local, optional, ..Pattern::new(text, syntax, node) };
        block.entries.push(Entry {
            pattern,
            line,
            span: 0..0,
            group: None,
            comment: String::new(),
            has_placeholder: false,
        });
    }
    block.parents = parse_parents(lexer)?;
    Ok(block)
}

fn name_or_wildcard(word: &str) -> Result<(&str, PatternSyntax)> {
    let Some(expression) = word.strip_prefix("MATCH(") else {
        let syntax = if word == "*" { PatternSyntax::Glob } else { PatternSyntax::Literal };
        return Ok((word.trim_matches('\''), syntax));
    };
    match expression.strip_suffix("/)").and_then(|rest| rest.split_once('/')) {
        Some(("g", wildcard)) => Ok((wildcard, PatternSyntax::Glob)),
        Some(("t", name)) => Ok((name, PatternSyntax::Literal)),
        _ => Err(Error::new(format!("symgate does not read {word}"))
            .help("write it as MATCH(g/WILDCARD/), or give the library itself")),
    }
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
