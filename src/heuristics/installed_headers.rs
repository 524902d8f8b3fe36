//! What a library's installed headers declare, going by their words and without compiling them.
//!
//! Assumes: a type is in an installed header if one has the name of the file that defined the
//! type in the build, and mentions the type. Paths are no help: debug info has those of the build.
//!
//! Can be wrong: a header that is renamed on installation, or that pastes a type's name together
//! in a macro, makes the type private. A private header with the name of a public one, or a
//! mention in a comment, makes it public.
//!
//! Overridden by: `public` and `opaque`. It applies only where `headers` is set.

use rustc_hash::{FxHashMap, FxHashSet};

/// The words in a library's installed headers.
#[derive(Debug, Default)]
pub struct Headers {
    words_by_file: FxHashMap<String, FxHashSet<String>>,
    /// The templates of which the headers say that the library holds instances.
    extern_templates: FxHashSet<String>,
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
        for (at, _) in text.match_indices("extern template") {
            let declaration = text[at..].split(';').next().unwrap_or_default();
            // The name of a template is the last word before a bracket.
            for part in declaration.split_inclusive(['<', '(']) {
                if let Some(name) = words(part).last() {
                    self.extern_templates.insert(name.to_owned());
                }
            }
        }
    }

    /// Whether a header of that file name is installed, and mentions the type if it has a name.
    pub fn define(&self, file_name: &str, type_name: Option<&str>) -> bool {
        let Some(known) = self.words_by_file.get(file_name) else { return false };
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
