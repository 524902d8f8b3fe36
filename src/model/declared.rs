//! What a compiler shows of the public headers, for `normalize` to decide by. None of it outlives
//! normalization.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::raw::RawTypes;
use super::{Callback, Constant, Location, Type};

#[derive(Debug, Default)]
pub struct Declared {
    /// With `in_headers` set on those that the library's own headers define.
    pub types: RawTypes,
    /// The exports that the headers declare, by the name of their symbol.
    pub exports: FxHashMap<String, Declaration>,
    pub constants: Vec<Constant>,
    pub callbacks: Vec<Callback>,
    pub functions: FxHashMap<FunctionName, FunctionTally>,
    /// The unqualified names of the templates that have `extern template` declarations.
    pub extern_templates: FxHashSet<String>,
    /// The headers that declare a function without defining it, as locations name them.
    pub files_with_code: FxHashSet<Arc<str>>,
    /// Of all public headers, compiled or not, both as written and with macros expanded.
    pub vocabulary: Vocabulary,
}

/// A function or variable as a header declares it.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub ty: Type,
    pub location: Option<Location>,
    /// A virtual function counts as public, since the vtables of derived classes refer to it.
    pub access: Access,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Public,
    Protected,
    Private,
}

/// A function, without its parameters.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FunctionName {
    /// The unqualified name of its class or namespace.
    pub owner: String,
    pub name: String,
}

/// How often the overloads of a function are written in the headers.
#[derive(Debug, Clone, Copy, Default)]
pub struct FunctionTally {
    /// Without a body.
    pub declarations: usize,
    /// With a body, outside a class. Each may complete a declaration.
    pub definitions: usize,
    pub definitions_in_class: usize,
}

/// The words in the code of some headers, which leaves out their comments.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    /// How often each occurs.
    pub words: FxHashMap<String, usize>,
    /// The words that may name a class, enum or namespace that has a body.
    pub scopes: FxHashSet<String>,
    /// The macros whose value an `#if` tests, and include guards.
    pub switches: FxHashSet<String>,
}

impl FunctionName {
    /// `scope` is a qualified name, as in `gfx::Box<int>`.
    pub fn in_scope(scope: &str, name: &str) -> Self {
        let without_arguments = scope.split('<').next().unwrap_or(scope);
        let owner =
            without_arguments.trim_end_matches("::").rsplit("::").next().unwrap_or_default();
        Self { owner: owner.to_owned(), name: name.to_owned() }
    }
}

impl FunctionTally {
    /// Whether a program that calls any of them has its body.
    pub fn are_all_defined(self) -> bool {
        self.definitions + self.definitions_in_class > 0 && self.definitions >= self.declarations
    }
}

impl Vocabulary {
    pub fn add_word(&mut self, word: &str) {
        match self.words.get_mut(word) {
            Some(count) => *count += 1,
            None => {
                self.words.insert(word.to_owned(), 1);
            }
        }
    }

    /// Adds that of further headers.
    pub fn append(&mut self, other: &Self) {
        for (word, count) in &other.words {
            *self.words.entry(word.clone()).or_default() += count;
        }
        self.scopes.extend(other.scopes.iter().cloned());
        self.switches.extend(other.switches.iter().cloned());
    }

    /// Adds another view of the same headers.
    pub fn merge(&mut self, other: &Self) {
        for (word, &count) in &other.words {
            let known = self.words.entry(word.clone()).or_default();
            *known = count.max(*known);
        }
        self.scopes.extend(other.scopes.iter().cloned());
        self.switches.extend(other.switches.iter().cloned());
    }

    /// As `mentions`, for headers as they are written, where a macro may open the namespace.
    pub fn mentions_innermost(&self, path: &[String]) -> bool {
        self.mentions(&path[path.len().saturating_sub(2)..])
    }

    /// Whether code could name what has these scopes and this name. The members of a class that is
    /// only declared cannot be named.
    pub fn mentions(&self, path: &[String]) -> bool {
        let Some((name, scopes)) = path.split_last() else { return false };
        // A destructor goes by its class, and an operator by its keyword.
        let mut words = name
            .trim_start_matches('~')
            .split(|c: char| c.is_ascii_punctuation() && !"_$.".contains(c) || c == ' ');
        words.next().is_some_and(|word| self.words.contains_key(word))
            && scopes.iter().all(|scope| self.scopes.contains(scope))
    }
}
