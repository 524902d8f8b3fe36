//! Wildcards and regular expressions over names.

use regex::{Regex, RegexBuilder};

use crate::error::{Error, Result};
use crate::limits;

/// Compiles a user's regular expression within the limit on its cost.
pub fn regex(text: &str) -> Result<Regex> {
    RegexBuilder::new(text).size_limit(limits::REGEX_BYTES).build().map_err(|error| match error {
        regex::Error::CompiledTooBig(limit) => {
            limits::exceeded_bytes("the compiled regular expression", limit as u64)
        }
        _ => {
            let message = error.to_string();
            let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
            Error::new(format!("cannot use the regular expression `{text}`: {cause}"))
        }
    })
}

/// Names given as wildcards, as in `private-nodes` or `opaque`.
#[derive(Debug, Clone, Default)]
pub struct NameSet(pub Vec<String>);

impl NameSet {
    pub const NONE: &Self = &Self(Vec::new());

    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern == name || glob_matches(pattern, name))
    }

    /// Matches a type with or without its keyword.
    pub fn contains_type(&self, name: &str) -> bool {
        self.contains(name) || name.split_once(' ').is_some_and(|(_, bare)| self.contains(bare))
    }
}

/// `fnmatch` as linkers use it: `*`, `?` and `[…]`, with no meaning for `/` or braces, which
/// path globs give and C++ names contain.
pub fn glob_matches(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.as_bytes(), name.as_bytes());
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        if let [b'*', rest @ ..] = pattern {
            pattern = rest;
            retry = Some((rest, name));
            continue;
        }
        let Some((&next, name_rest)) = name.split_first() else { return pattern.is_empty() };
        if let Some(rest) = match_one(pattern, next) {
            (pattern, name) = (rest, name_rest);
        } else if let Some((after_star, [_, from @ ..])) = retry {
            (pattern, name) = (after_star, from);
            retry = Some((after_star, from));
        } else {
            return false;
        }
    }
}

/// What is left of the pattern if its first element matches the byte.
fn match_one(pattern: &[u8], byte: u8) -> Option<&[u8]> {
    match pattern {
        [b'?', rest @ ..] => Some(rest),
        [b'\\', literal, rest @ ..] => (*literal == byte).then_some(rest),
        [b'[', rest @ ..] if rest.iter().skip(1).any(|&b| b == b']') => {
            let end = rest.iter().skip(1).position(|&b| b == b']')? + 1;
            let (negated, set) = match &rest[..end] {
                [b'!' | b'^', set @ ..] => (true, set),
                set => (false, set),
            };
            let in_range = set.windows(3).any(|w| w[1] == b'-' && (w[0]..=w[2]).contains(&byte));
            ((in_range || set.contains(&byte)) != negated).then_some(&rest[end + 1..])
        }
        [literal, rest @ ..] => (*literal == byte).then_some(rest),
        [] => None,
    }
}

#[cfg(test)]
mod tests {
    use super::glob_matches;

    #[test]
    fn globs_match_as_in_a_linker() {
        assert!(glob_matches("_Znw[jmy]", "_Znwm"));
        assert!(glob_matches("std::[a-c]*::x?", "std::basic<a/b>::xy"));
        assert!(glob_matches("operator[]*", "operator[](int)"));
        assert!(glob_matches("*", ""));
        assert!(!glob_matches("a[!b]", "ab"));
        assert!(!glob_matches("a*b", "abc"));
    }
}
