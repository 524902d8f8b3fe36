//! What a library's installed headers declare, going by their words and without compiling them.
//!
//! Assumes: a type is in an installed header if one has the name of the file that defined the
//! type in the build, and mentions the type, or if one has a definition by the type's name. Paths
//! are no help: debug info has those of the build.
//!
//! Can be wrong: a header that pastes a type's name together in a macro makes the type private. A
//! private header with the name of a public one, or a mention in a comment, makes it public.
//!
//! Overridden by: `public` and `opaque`. It applies only where `headers` is set.

use rustc_hash::{FxHashMap, FxHashSet};

use super::header_outline::outline;
use super::source_files::is_source_file;
use crate::names::type_spelling::without_outer_scopes;

/// The words in a library's installed headers.
#[derive(Debug, Default)]
pub struct Headers {
    words_by_file: FxHashMap<String, FxHashSet<String>>,
    /// The templates of which the headers say that the library holds instances.
    extern_templates: FxHashSet<String>,
    /// For the name of each type that has a body, the innermost scopes in which it has one.
    scopes_by_type: FxHashMap<String, FxHashSet<String>>,
    forward_declared: FxHashSet<String>,
    included_files: FxHashSet<String>,
}

impl Headers {
    /// Adds one header. Headers with the same file name count as one.
    pub fn add(&mut self, file_name: &str, text: &str) {
        let known = self.words_by_file.entry(file_name.to_owned()).or_default();
        for word in words(text) {
            if !known.contains(word) {
                known.insert(word.to_owned());
            }
        }
        if !is_source_file(file_name) {
            self.add_outline(text);
        }
        for statement in text.split(';') {
            let Some(at) = statement.find("extern template") else { continue };
            let declaration = &statement[at..];
            // The name of a template is the last word before a bracket.
            for part in declaration.split_inclusive(['<', '(']) {
                if let Some(name) = words(part).last() {
                    self.extern_templates.insert(name.to_owned());
                }
            }
        }
    }

    fn add_outline(&mut self, text: &str) {
        let outline = outline(text);
        for definition in outline.defined {
            let scopes = self.scopes_by_type.entry(definition.name.to_owned()).or_default();
            scopes.insert(definition.scope.to_owned());
        }
        self.forward_declared.extend(outline.declared.into_iter().map(str::to_owned));
        self.included_files.extend(outline.included.into_iter().map(str::to_owned));
    }

    /// Whether any of them has a body for the type with this qualified name.
    pub fn define(&self, qualified_name: &str) -> bool {
        let mut path = vec![qualified_name];
        path.extend(without_outer_scopes(qualified_name));
        let mut inside_out = path.into_iter().rev().map(first_word);
        let name = inside_out.next().unwrap_or_default();
        let scope = inside_out.next().unwrap_or_default();
        // A macro may open the namespace, and in C a struct inside another is not in its scope.
        self.scopes_by_type
            .get(name)
            .is_some_and(|scopes| scope.is_empty() || scopes.contains(scope) || scopes.contains(""))
    }

    /// Whether they have a forward declaration of the type.
    pub fn declare(&self, unqualified_name: &str) -> bool {
        self.forward_declared.contains(first_word(unqualified_name))
    }

    /// Whether programs get a file with this name through them: it is among them, and mentions
    /// the type if that has a name, or it is another that they include.
    pub fn show_file(&self, file_name: &str, type_name: Option<&str>) -> bool {
        let Some(known) = self.words_by_file.get(file_name) else {
            return self.included_files.contains(file_name);
        };
        match type_name.and_then(|name| words(name).next()) {
            Some(word) => known.contains(word),
            None => true,
        }
    }

    /// Whether a mangled name may be an instance that a header declares `extern template`.
    pub fn declare_instance(&self, mangled: &str) -> bool {
        // An instance is mangled as the name's length, the name, and `I` before the arguments.
        self.extern_templates.iter().any(|name| mangled.contains(&format!("{}{name}I", name.len())))
    }
}

fn first_word(text: &str) -> &str {
    words(text).next().unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
