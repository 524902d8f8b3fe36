//! Which macros may be constants. The compiler has the last word, but a macro with a stray bracket
//! or semicolon would derail its parser for the questions that follow.

use rustc_hash::FxHashMap;

use super::lexer::{TokenKind, is_type_keyword, tokenize};
use crate::limits;
use crate::model::Location;

/// Their values depend on where and when they are used.
const UNSTABLE: [&str; 11] = [
    "__LINE__",
    "__FILE__",
    "__FILE_NAME__",
    "__BASE_FILE__",
    "__DATE__",
    "__TIME__",
    "__TIMESTAMP__",
    "__COUNTER__",
    "__INCLUDE_LEVEL__",
    "__func__",
    "__PRETTY_FUNCTION__",
];

/// No expression has these, and the compiler's own version is no constant of a library.
const NOT_IN_CONSTANTS: [&str; 14] = [
    "{",
    "}",
    ";",
    "_Pragma",
    "__attribute__",
    "__attribute",
    "__declspec",
    "extern",
    "static",
    "typedef",
    "__VERSION__",
    "__GNUC__",
    "__GNUC_MINOR__",
    "__clang_major__",
];

#[derive(Default)]
pub struct Macros<'a>(FxHashMap<&'a str, Macro<'a>>);

struct Macro<'a> {
    has_parameters: bool,
    /// With the parameters, if it has any.
    body: &'a str,
    /// `None` unless the library defines it.
    location: Option<Location>,
}

/// What a macro expands to, in the order of precedence when parts are put together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Expansion {
    /// Nothing, or keywords such as `unsigned int`.
    NoValue,
    MayBeConstant,
    NoExpression,
}

impl<'a> Macros<'a> {
    /// `definition` is what follows `#define`.
    pub fn define(&mut self, definition: &'a str, location: Option<Location>) {
        let (name, body) =
            definition.split_at(definition.find([' ', '(']).unwrap_or(definition.len()));
        self.0.insert(name, Macro { has_parameters: body.starts_with('('), body, location });
    }

    pub fn undefine(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// The library's own macros that may be constants, sorted by name.
    pub fn candidates(&self) -> Vec<(&'a str, Location)> {
        let mut own = Vec::new();
        for (&name, definition) in &self.0 {
            if let Some(location) = &definition.location
                && !definition.has_parameters
            {
                own.push((name, location.clone()));
            }
        }
        own.sort_by_key(|(name, _)| *name);
        let mut known = FxHashMap::default();
        own.retain(|(name, _)| self.expansion(name, &mut known, 0) == Expansion::MayBeConstant);
        own.retain(|(name, _)| !self.ends_in_macro_with_parameters(name));
        own
    }

    /// As an alias such as `#define SETBIT SET_BIT` does. gcc reports its use at the definition.
    fn ends_in_macro_with_parameters(&self, name: &str) -> bool {
        let mut definition = &self.0[name];
        for _ in 0..limits::MACRO_DEPTH {
            let last_word = definition.body.rsplit(' ').next().unwrap_or_default();
            match self.0.get(last_word) {
                Some(next) if next.has_parameters => return true,
                Some(next) if !std::ptr::eq(next, definition) => definition = next,
                _ => break,
            }
        }
        false
    }

    fn expansion(
        &self,
        name: &'a str,
        known: &mut FxHashMap<&'a str, Expansion>,
        depth: usize,
    ) -> Expansion {
        if let Some(&expansion) = known.get(name) {
            return expansion;
        }
        // Within its own expansion a name is left alone, as in `#define RED RED` for an enumerator.
        known.insert(name, Expansion::MayBeConstant);
        if depth > limits::MACRO_DEPTH {
            return Expansion::MayBeConstant;
        }
        let mut expansion = Expansion::NoValue;
        let mut open_brackets = 0i64;
        for token in tokenize(self.0[name].body) {
            open_brackets += i64::from(matches!(token.text, "(" | "["));
            open_brackets -= i64::from(matches!(token.text, ")" | "]"));
            let part = if open_brackets < 0 || is_never_in_constant(token.text) {
                Expansion::NoExpression
            } else if self.0.contains_key(token.text) {
                self.expansion(token.text, known, depth + 1)
            } else if token.kind == TokenKind::Punctuation || is_type_keyword(token.text) {
                Expansion::NoValue
            } else {
                Expansion::MayBeConstant
            };
            expansion = expansion.max(part);
        }
        if open_brackets != 0 {
            expansion = Expansion::NoExpression;
        }
        known.insert(name, expansion);
        expansion
    }
}

fn is_never_in_constant(token: &str) -> bool {
    UNSTABLE.contains(&token) || NOT_IN_CONSTANTS.contains(&token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_may_be_an_expression_is_asked_about() {
        let mut macros = Macros::default();
        let location = Location { file: "a.h".into(), line: 1 };
        for definition in [
            "BIT(n) (1 << n)",
            "FLAG BIT(3)",
            "RED RED",
            "OLD_BIT BIT",
            "EMPTY ",
            "ALIAS EMPTY",
            "WORD unsigned int",
            "OPEN f(",
            "VIA OPEN 1",
            "INIT { 0 }",
            "HERE (__LINE__ + 1)",
        ] {
            macros.define(definition, Some(location.clone()));
        }
        macros.define("FOREIGN 1", None);
        let names: Vec<&str> = macros.candidates().into_iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["FLAG", "RED"]);
    }
}
