//! The conditional input of a Solaris mapfile.

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::limits;
use crate::read::listing::debian_arch;

/// `$if`, `$elif`, `$else` and `$endif`, and the names that they test.
pub struct Conditions<'a> {
    defined: FxHashSet<&'a str>,
    open: Vec<Branch>,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    NoneTakenYet,
    Passed,
}

impl<'a> Conditions<'a> {
    pub fn for_arch(arch: &str) -> Self {
        let class = if debian_arch::pointer_size(arch) == 8 { "_ELF64" } else { "_ELF32" };
        let machine = match debian_arch::cpu(arch) {
            "amd64" | "i386" => "_x86",
            "sparc" | "sparc64" => "_sparc",
            "arm64" => "_aarch64",
            _ => "true",
        };
        let defined = FxHashSet::from_iter(["true", "1", "_ET_DYN", class, machine]);
        Self { defined, open: Vec::new() }
    }

    /// The text with an empty line for each that is left out.
    pub fn apply(mut self, text: &'a str) -> Result<String> {
        let mut kept = String::new();
        for (index, line) in text.lines().enumerate() {
            if let Some(control) = line.trim_start().strip_prefix('$') {
                let control = control.split('#').next().unwrap_or_default().trim_end();
                self.control(control).map_err(|error| error.at_line(index + 1))?;
            } else if self.is_active() {
                kept.push_str(line);
            }
            kept.push('\n');
        }
        if !self.open.is_empty() {
            return Err(Error::new("an $if has no $endif").at_line(text.lines().count()));
        }
        Ok(kept)
    }

    /// A branch within one that is not taken counts as passed.
    fn is_active(&self) -> bool {
        self.open.last().is_none_or(|&branch| branch == Branch::Taken)
    }

    fn control(&mut self, line: &'a str) -> Result<()> {
        let (directive, rest) =
            line.split_at(line.find([' ', '\t', '(', '!']).unwrap_or(line.len()));
        let rest = rest.trim();
        match (directive, self.open.last().copied()) {
            ("if", _) if !self.is_active() => self.open.push(Branch::Passed),
            ("if", _) => self.open.push(self.branch_for(rest)?),
            ("elif" | "else", Some(before)) => {
                let branch = match (before, directive) {
                    (Branch::NoneTakenYet, "else") => Branch::Taken,
                    (Branch::NoneTakenYet, _) => self.branch_for(rest)?,
                    _ => Branch::Passed,
                };
                self.open.pop();
                self.open.push(branch);
            }
            ("endif", Some(_)) => _ = self.open.pop(),
            _ if !self.is_active() => {}
            ("add", _) => _ = self.defined.insert(rest),
            ("clear", _) => _ = self.defined.remove(rest),
            ("mapfile_version", _) if rest == "2" => {}
            ("error", _) => {
                return Err(Error::new(format!("it stops here: {rest}"))
                    .help("name another machine with --arch"));
            }
            _ => return Err(Error::new(format!("cannot read `${line}`"))),
        }
        Ok(())
    }

    fn branch_for(&self, expression: &str) -> Result<Branch> {
        let mut spaced = expression.to_owned();
        for operator in ["(", ")", "!", "&&", "||"] {
            spaced = spaced.replace(operator, &format!(" {operator} "));
        }
        let mut words = spaced.split_whitespace().chain([")"]);
        let value = self.evaluate(&mut words, 0);
        match (value, words.next()) {
            (Some(true), None) => Ok(Branch::Taken),
            (Some(false), None) => Ok(Branch::NoneTakenYet),
            _ => Err(Error::new(format!("cannot read the condition `{expression}`"))),
        }
    }

    /// Up to the closing parenthesis. Both operators bind alike, from left to right.
    fn evaluate<'w>(
        &self,
        words: &mut impl Iterator<Item = &'w str>,
        depth: usize,
    ) -> Option<bool> {
        let mut value = self.operand(words, depth)?;
        loop {
            match words.next()? {
                "&&" => value &= self.operand(words, depth)?,
                "||" => value |= self.operand(words, depth)?,
                ")" => return Some(value),
                _ => return None,
            }
        }
    }

    fn operand<'w>(&self, words: &mut impl Iterator<Item = &'w str>, depth: usize) -> Option<bool> {
        match words.next()? {
            _ if depth > limits::TYPE_DEPTH => None,
            "!" => Some(!self.operand(words, depth + 1)?),
            "(" => self.evaluate(words, depth + 1),
            ")" | "&&" | "||" => None,
            name => Some(self.defined.contains(name)),
        }
    }
}
