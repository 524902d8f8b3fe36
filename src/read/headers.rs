//! A library's installed headers. Debug info records the paths of the build, so a header is
//! recognised by its file name and by the words in it.

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Default)]
pub struct Headers {
    words_by_file: FxHashMap<String, FxHashSet<String>>,
    /// The templates of which the headers say that the library holds instances.
    extern_templates: FxHashSet<String>,
}

impl Headers {
    pub fn add(&mut self, file_name: &str, text: &str) {
        let known = self.words_by_file.entry(file_name.to_owned()).or_default();
        for word in words(text) {
            if !known.contains(word) {
                known.insert(word.to_owned());
            }
        }
        for (at, _) in text.match_indices("extern template") {
            let declaration = text[at..].split(';').next().unwrap_or_default();
            let before_brackets = declaration.split_inclusive(['<', '(']);
            let names = before_brackets.filter_map(|part| words(part).last());
            self.extern_templates.extend(names.map(str::to_owned));
        }
    }

    /// Whether a header of that file name is installed, and mentions the type if it has a name.
    pub fn define(&self, file_name: &str, type_name: Option<&str>) -> bool {
        let word = type_name.and_then(|name| words(name).next());
        self.words_by_file.get(file_name).is_some_and(|all| word.is_none_or(|w| all.contains(w)))
    }

    /// Whether a mangled name may be an instance that a header declares `extern template`.
    pub fn declare_instance(&self, mangled: &str) -> bool {
        self.extern_templates.iter().any(|name| mangled.contains(&format!("{}{name}I", name.len())))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
