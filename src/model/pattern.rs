//! What version scripts and Debian templates write in place of names.

use std::sync::Arc;

/// A rule that stands for the symbols that it matches.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern {
    pub text: String,
    pub syntax: PatternSyntax,
    /// It is matched against demangled names.
    pub demangled: bool,
    /// The node of the symbols that it stands for.
    pub node: Option<Arc<str>>,
    /// It may match nothing.
    pub optional: bool,
    /// It hides what it matches, as under `local:`.
    pub local: bool,
}

/// How `Pattern::text` is read, and what it is matched against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PatternSyntax {
    /// A whole name.
    Literal,
    /// A shell wildcard over the name.
    Glob,
    /// A regular expression over `name@NODE`.
    Regex,
    /// A regular expression over the node alone.
    NodeRegex,
}

impl Pattern {
    /// A pattern over mangled names that exports what it matches, and must match something.
    pub fn new(text: impl Into<String>, syntax: PatternSyntax, node: Option<Arc<str>>) -> Self {
        Self { text: text.into(), syntax, demangled: false, node, optional: false, local: false }
    }

    /// Whether it is a plain `*`, as in `local: *;`.
    pub fn is_catch_all(&self) -> bool {
        self.syntax == PatternSyntax::Glob && self.text == "*" && !self.demangled
    }

    /// `text` or `text@NODE`.
    pub fn spelled(&self) -> String {
        match &self.node {
            Some(node) => format!("{}@{node}", self.text),
            None => self.text.clone(),
        }
    }
}
