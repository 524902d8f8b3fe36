//! The types that a header defines or only declares, and the files that it includes, going by its
//! text as it is written.
//!
//! Assumes: a definition is a keyword such as `struct`, some words of which the last is its name,
//! and a body in braces.
//!
//! Can be wrong: a definition that a macro writes is missed, and one in an inactive `#if` counts.
//!
//! Overridden by: `public` and `opaque`, or `api`, which compiles the headers.

use std::sync::LazyLock;

use regex::Regex;

use crate::names::file_name;

const KEYWORDS: [&str; 5] = ["struct", "class", "union", "enum", "namespace"];
/// How far the brace may be from its keyword, in tokens.
const LONGEST_HEAD: usize = 64;

/// The start of a block comment, a line comment, a directive, a string, a word or a sign.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#"/\*|//.*|#(?:\\\r?\n|.)*|"(?:\\.|[^"\\\n])*"|[[:word:]]+|::|\S"#;
    Regex::new(pattern).ok()
});

#[derive(Default)]
pub struct Outline<'a> {
    pub defined: Vec<ScopedName<'a>>,
    /// The names in forward declarations.
    pub declared: Vec<&'a str>,
    /// Without their folders.
    pub included: Vec<&'a str>,
}

pub struct ScopedName<'a> {
    /// The innermost class or namespace around it. Empty at the top level.
    pub scope: &'a str,
    pub name: &'a str,
}

/// What an opening brace starts.
#[derive(Clone, Copy)]
enum Block<'a> {
    Named(&'a str),
    AnonymousType,
    Other,
}

pub fn outline(text: &str) -> Outline<'_> {
    let mut outline = Outline::default();
    let mut tokens = Vec::new();
    for token in tokens_outside_comments(text) {
        if token.starts_with('#') {
            outline.included.extend(included_file(token));
        } else {
            tokens.push(token);
        }
    }

    // Each open block, with the innermost name at that depth.
    let mut blocks: Vec<(Block, &str)> = Vec::new();
    let mut next_block = Block::Other;
    for (at, &token) in tokens.iter().enumerate() {
        let scope = blocks.last().map_or("", |(_, scope)| scope);
        let rest = &tokens[at + 1..];
        if token == "{" {
            let inner_scope = if let Block::Named(name) = next_block { name } else { scope };
            blocks.push((next_block, inner_scope));
            next_block = Block::Other;
        } else if token == "}" {
            // An anonymous type goes by its typedef.
            if let Some((Block::AnonymousType, _)) = blocks.pop()
                && let Some(name) = declarator_name(rest)
            {
                outline.defined.push(ScopedName { scope, name });
            }
        } else if KEYWORDS.contains(&token) {
            match read_head(rest) {
                Some(Head { name: Some(name), has_body: false, .. }) => outline.declared.push(name),
                Some(Head { name: Some(name), qualifier, has_body: true }) => {
                    next_block = Block::Named(name);
                    if token != "namespace" {
                        let scope = qualifier.unwrap_or(scope);
                        outline.defined.push(ScopedName { scope, name });
                    }
                }
                Some(Head { name: None, has_body: true, .. }) => next_block = Block::AnonymousType,
                _ => {}
            }
        }
    }
    outline
}

fn tokens_outside_comments(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    // Without this, each comment that is never closed would cost a search to the end.
    let closable = &text[..text.rfind("*/").map_or(0, |at| at + 2)];
    let mut at = 0;
    while let Some(found) = TOKEN.as_ref().and_then(|token| token.find_at(text, at)) {
        at = found.end();
        if found.as_str() == "/*" {
            if let Some(length) = closable.get(at..).and_then(|rest| rest.find("*/")) {
                at += length + 2;
            }
        } else if !found.as_str().starts_with("//") {
            tokens.push(found.as_str());
        }
    }
    tokens
}

fn included_file(directive: &str) -> Option<&str> {
    let operand = directive[1..].trim_start().strip_prefix("include")?;
    operand.split(['"', '<', '>']).nth(1).map(file_name)
}

/// What stands between a keyword and its `{` or `;`.
struct Head<'a> {
    /// `A` in `struct A::B`.
    qualifier: Option<&'a str>,
    name: Option<&'a str>,
    has_body: bool,
}

/// `None` where the keyword only starts the type of something else.
fn read_head<'a>(tokens: &[&'a str]) -> Option<Head<'a>> {
    let mut head = Head { qualifier: None, name: None, has_body: false };
    let mut depth = 0usize;
    let mut is_in_bases = false;
    let tokens = &tokens[..tokens.len().min(LONGEST_HEAD)];
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" => return Some(Head { has_body: true, ..head }),
            ";" => return Some(head),
            "(" | "[" | "<" => depth += 1,
            ")" | "]" | ">" => depth = depth.checked_sub(1)?,
            _ if depth > 0 || is_in_bases => {}
            ":" => is_in_bases = true,
            "::" => head.qualifier = head.name,
            "final" | "class" | "struct" => {}
            // An attribute, or a macro for one.
            _ if tokens.get(at + 1) == Some(&"(") && head.name.is_none() => {}
            _ if tokens.get(at + 1) == Some(&"(") => return None,
            _ if is_word(token) => head.name = Some(token),
            _ => return None,
        }
    }
    None
}

/// The last word before the first `;` or `,`, outside an attribute.
fn declarator_name<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    let mut name = None;
    let mut depth = 0usize;
    for (at, &token) in tokens.iter().enumerate().take(LONGEST_HEAD) {
        match token {
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1)?,
            _ if depth > 0 => {}
            ";" | "," => return name,
            _ if is_word(token) && tokens.get(at + 1) != Some(&"(") => name = Some(token),
            _ => {}
        }
    }
    None
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_declarations_uses_and_comments() {
        let found = outline(
            "#include <sys/time.h>
            /* struct hidden { int a; }; */
            struct handle;
            typedef struct { int a; } __attribute__((packed)) point;
            static inline struct handle make(struct used *u) { return *u; }
            namespace gfx { class API Box final : public Base<int> { struct Impl; }; }
            struct Box::Part { enum class Mode : char { a }; };",
        );
        let defined: Vec<_> = found.defined.iter().map(|n| (n.scope, n.name)).collect();
        assert_eq!(defined[..3], [("", "point"), ("gfx", "Box"), ("Box", "Part")]);
        assert!(defined[3..].iter().all(|name| *name == ("Part", "Mode")));
        assert_eq!(found.declared, ["handle", "Impl"]);
        assert_eq!(found.included, ["time.h"]);
    }

    #[test]
    fn only_a_closed_comment_hides_anything() {
        assert_eq!(outline("/*/ struct a; */ struct b; /**/ /* struct c;").declared, ["b", "c"]);
    }
}
