//! Whether two instances of a template, whose layouts do not tell, are one type.
//!
//! Assumes: they are if their arguments are, word by word. Integers of one size may stand for each
//! other, and so may an enumerator's name and a number, since compilers spell those differently.
//!
//! Can be wrong: an argument may have no bearing on the bytes, as a hash function that the library
//! never calls has none. Its change then breaks.
//!
//! Overridden by: a waiver.

use crate::model::{Class, Scalar, is_in_standard_namespace};

pub enum Arguments<'a> {
    /// One has arguments that the other lacks.
    OfAnotherShape,
    Different,
    /// They differ at most in the sign of integers, and in these names of the library's own types.
    Alike {
        renamed: Vec<(&'a str, &'a str)>,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Sign(char),
    /// A name or a number, without qualifiers.
    Word(&'a str),
    /// The number in `(Color)2`.
    EnumValue(&'a str),
}

pub fn compare<'a>(old: &'a str, new: &'a str, pointer_size: u64) -> Arguments<'a> {
    let old = tokens(old);
    let new = tokens(new);
    if old.len() != new.len() {
        return Arguments::OfAnotherShape;
    }
    let mut renamed = Vec::new();
    for pair in old.into_iter().zip(new) {
        match pair {
            (old, new) if old == new => {}
            (Token::EnumValue(_), Token::Word(_)) | (Token::Word(_), Token::EnumValue(_)) => {}
            (Token::Word(old), Token::Word(new)) if is_own_name(old) && is_own_name(new) => {
                renamed.push((old, new));
            }
            (Token::Word(old), Token::Word(new))
                if integer_size(old, pointer_size).is_some()
                    && integer_size(old, pointer_size) == integer_size(new, pointer_size) => {}
            _ => return Arguments::Different,
        }
    }
    Arguments::Alike { renamed }
}

fn tokens(name: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = name;
    while let Some(end) = rest.find(['<', '>', ',', '(', ')', '*', '&', '[', ']']) {
        push_word(&rest[..end], &mut tokens);
        let sign = char::from(rest.as_bytes()[end]);
        rest = &rest[end + 1..];
        let starts_argument = matches!(tokens.last(), Some(Token::Sign('<' | ',')));
        if sign == '('
            && starts_argument
            && let Some((number, after)) = number_after_cast(rest)
        {
            tokens.push(Token::EnumValue(number));
            rest = after;
        } else {
            tokens.push(Token::Sign(sign));
        }
    }
    push_word(rest, &mut tokens);
    tokens
}

fn push_word<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) {
    let word = text.trim().trim_start_matches("const ").trim_start_matches("volatile ");
    if !matches!(word, "" | "const" | "volatile") {
        tokens.push(Token::Word(word));
    }
}

/// `2` and what follows it, in `Color)2`.
fn number_after_cast(text: &str) -> Option<(&str, &str)> {
    let (_, after) = text.split_once(')')?;
    let length = after.find(|c: char| !c.is_ascii_digit() && c != '-')?;
    if length == 0 { None } else { Some(after.split_at(length)) }
}

fn is_own_name(word: &str) -> bool {
    let is_built_in = Scalar::named(word).is_some()
        || ["void", "long double", "true", "false"].contains(&word)
        || word.parse::<i128>().is_ok();
    !is_built_in && !is_in_standard_namespace(word)
}

/// Wide characters are left out, since they tell one kind of string from another.
fn integer_size(word: &str, pointer_size: u64) -> Option<u64> {
    let scalar = Scalar::named(word)?;
    let size = scalar.size.unwrap_or(pointer_size);
    match scalar.class {
        Class::Signed | Class::Unsigned => Some(size),
        Class::Char if size == 1 => Some(size),
        _ => None,
    }
}
