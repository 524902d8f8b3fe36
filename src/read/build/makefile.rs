//! The variables and recipes of a makefile. make is not run, since it may rebuild the makefile
//! first. So both branches of a conditional count, `wildcard` leaves its patterns to the caller,
//! and any function but those that rename files expands to nothing.

use std::cell::Cell;
use std::collections::BTreeMap;

use crate::error::Result;
use crate::limits;

#[derive(Default)]
pub struct Makefile {
    /// Unexpanded.
    variables: BTreeMap<String, String>,
    /// Each command of each rule, unexpanded.
    pub commands: Vec<String>,
    /// Over all expansions, since a few lines can expand to gigabytes.
    bytes_expanded: Cell<u64>,
}

impl Makefile {
    pub fn parse(text: &str) -> Self {
        let mut makefile = Self::default();
        for line in text.replace("\\\r\n", " ").replace("\\\n", " ").lines() {
            if let Some(command) = line.strip_prefix('\t') {
                makefile.commands.push(command.to_owned());
                continue;
            }
            let code = line.split('#').next().unwrap_or_default();
            let Some((left, value)) = code.split_once('=') else { continue };
            let name = left.trim_end_matches([':', '+', '?']).trim();
            let name = name.trim_start_matches("export ").trim_start_matches("override ");
            if name.is_empty() || name.contains([' ', ':']) {
                continue;
            }
            let known = makefile.variables.entry(name.to_owned()).or_default();
            if left.ends_with('+') {
                known.extend([" ", value.trim()]);
            } else if !left.ends_with('?') || known.is_empty() {
                *known = value.trim().replacen(&format!("$({name})"), known, 1);
            }
        }
        makefile
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    /// Empty if it is not set.
    pub fn value(&self, name: &str) -> Result<String> {
        self.expand(self.variables.get(name).map_or("", String::as_str))
    }

    pub fn expand(&self, text: &str) -> Result<String> {
        let mut expanded = String::new();
        self.expand_into(text, &mut Vec::new(), &mut expanded)?;
        Ok(expanded)
    }

    /// `open` are the variables that are being expanded, which a circle leads back to.
    fn expand_into(&self, text: &str, open: &mut Vec<String>, out: &mut String) -> Result<()> {
        self.spend(text.len())?;
        if open.len() > limits::MACRO_DEPTH {
            return Err(limits::exceeded("the nesting of its variables", limits::MACRO_DEPTH));
        }
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('$') {
            out.push_str(before);
            let name;
            (name, rest) = split_reference(after);
            if let Some(value) = self.variables.get(name)
                && !open.iter().any(|other| other == name)
            {
                open.push(name.to_owned());
                self.expand_into(value, open, out)?;
                open.pop();
            } else if name.contains([' ', ':']) {
                open.push(String::new());
                out.push_str(&self.call(name, open)?);
                open.pop();
            }
        }
        out.push_str(rest);
        Ok(())
    }

    /// `reference` is a function with its arguments, or a substitution such as `FILES:.c=.h`.
    fn call(&self, reference: &str, open: &mut Vec<String>) -> Result<String> {
        let (function, arguments) = match reference.split_once(' ') {
            Some((function, arguments)) if !function.contains(':') => {
                (function, arguments.to_owned())
            }
            _ => ("patsubst", substitution_as_arguments(reference).unwrap_or_default()),
        };
        if !["wildcard", "sort", "strip", "addprefix", "addsuffix", "patsubst"].contains(&function)
        {
            return Ok(String::new());
        }
        let mut expanded = String::new();
        self.expand_into(&arguments, open, &mut expanded)?;
        let (from, to, words) =
            match (function, &Vec::from_iter(expanded.split(',').map(str::trim))[..]) {
                ("addprefix", [prefix, words]) => ("%", format!("{prefix}%"), *words),
                ("addsuffix", [suffix, words]) => ("%", format!("%{suffix}"), *words),
                ("patsubst", [from, to, words]) => (*from, (*to).to_owned(), *words),
                (_, [words]) => ("%", "%".to_owned(), *words),
                _ => return Ok(String::new()),
            };
        let mut renamed = Vec::new();
        for word in words.split_whitespace() {
            self.spend(word.len() + to.len())?;
            renamed.push(substituted(word, from, &to));
        }
        Ok(renamed.join(" "))
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        self.bytes_expanded.set(self.bytes_expanded.get() + bytes as u64);
        if self.bytes_expanded.get() > limits::MAKE_EXPANSION_BYTES {
            let what = "the expansion of its variables";
            return Err(limits::exceeded_bytes(what, limits::MAKE_EXPANSION_BYTES));
        }
        Ok(())
    }
}

/// Those of `patsubst`, for `FILES:.c=.h`.
fn substitution_as_arguments(reference: &str) -> Option<String> {
    let (variable, substitution) = reference.split_once(':')?;
    let (from, to) = substitution.split_once('=')?;
    let stem = if from.contains('%') { "" } else { "%" };
    Some(format!("{stem}{from},{stem}{to},$({variable})"))
}

fn substituted(word: &str, from: &str, to: &str) -> String {
    let (start, end) = from.split_once('%').unwrap_or((from, ""));
    match word.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) {
        Some(stem) if from.contains('%') || stem.is_empty() => to.replacen('%', stem, 1),
        _ => word.to_owned(),
    }
}

/// Splits what follows a `$` into the name that it refers to, and the rest.
fn split_reference(text: &str) -> (&str, &str) {
    if !text.starts_with(['(', '{']) {
        return text.split_at(text.chars().next().map_or(0, char::len_utf8));
    }
    let mut depth = 0;
    for (position, character) in text.char_indices() {
        match character {
            '(' | '{' => depth += 1,
            ')' | '}' if depth == 1 => return (&text[1..position], &text[position + 1..]),
            ')' | '}' => depth -= 1,
            _ => {}
        }
    }
    ("", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str, name: &str) -> String {
        let value = Makefile::parse(text).value(name).unwrap();
        value.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn assignments_add_up_as_in_make() {
        let text =
            "A = a.h \\\r\n\t$(B) # c.h\r\nB := b.h\nB ?= no.h\nA += ${B} $(shell ls $(B))\n";
        assert_eq!(words(text, "A"), "a.h b.h b.h");
        assert_eq!(words("A = a.h\nA := $(A) b.h\nall: A = no\n\tA=no\n", "A"), "a.h b.h");
    }

    #[test]
    fn functions_rename_files() {
        let text = "M = a.c b.S\nA = $(M:.c=.h) $(addprefix x/, $(addsuffix .h,c d))\n\
                    B = $(sort $(wildcard inc/*.h)) $(patsubst %.c,inc/%.h,$(M)) $(M:%.S=%)\n";
        assert_eq!(words(text, "A"), "a.h b.S x/c.h x/d.h");
        assert_eq!(words(text, "B"), "inc/*.h inc/a.h b.S a.c b");
    }

    #[test]
    fn a_circle_ends() {
        assert_eq!(words("TOP = $(A)\nA = a $(B)\nB = b $(A)\n", "TOP"), "a b");
    }

    #[test]
    fn an_expansion_without_end_is_refused() {
        let mut text = "V0 = 0123456789".repeat(100) + "\n";
        for level in 0..60 {
            text += &format!("V{} = $(V{level}) $(V{level})\n", level + 1);
        }
        let error = Makefile::parse(&text).value("V60").unwrap_err();
        assert!(error.message().contains("over the limit"));
    }
}
