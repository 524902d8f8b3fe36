//! The qualified names of types, spelled as for DWARF, and the definition behind each name.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{Document, Entry, Head, Id, NamedType};
use crate::limits;
use crate::names::{file_name, type_spelling};

/// The words of built-in types, each before any that it starts with.
const KEYWORDS: [&str; 13] = [
    "unsigned", "signed", "long", "short", "int", "char16_t", "char32_t", "char8_t", "char",
    "double", "__int128", "const", "volatile",
];

pub struct Names<'d> {
    /// The qualified name of each scope. An anonymous class has none.
    scopes: Vec<Option<String>>,
    by_name: FxHashMap<String, Namesakes>,
    /// The names of all scopes and types, if template arguments have lost their blanks.
    words: Option<FxHashSet<&'d str>>,
}

/// The types of one name.
struct Namesakes {
    /// A definition, if there is any.
    first: Id,
    /// C may have different ones.
    are_alike: bool,
}

impl<'d> Names<'d> {
    pub fn of(document: &'d Document) -> Self {
        let mut names = Self { scopes: Vec::new(), by_name: FxHashMap::default(), words: None };
        if document.version.0 >= 3 {
            let all = document.scopes.iter().filter_map(|scope| scope.name.as_deref());
            names.words = Some(all.filter_map(|name| name.split('<').next()).collect());
        }
        for scope in &document.scopes {
            let parent = scope.parent.and_then(|parent| names.scopes[parent.0].as_deref());
            let name = scope.name.as_deref().and_then(|name| names.qualify(parent, name));
            names.scopes.push(name);
        }
        for (index, entry) in document.entries.iter().enumerate() {
            if let Entry::Named(named) = entry
                && let Some(name) = names.qualified(&named.head)
            {
                names.add(document, name, Id(index), named);
            }
        }
        names
    }

    fn add(&mut self, document: &Document, name: String, id: Id, named: &NamedType) {
        let known = self.by_name.entry(name).or_insert(Namesakes { first: id, are_alike: true });
        let Entry::Named(first) = document.entry(known.first) else { return };
        if first.is_only_declared {
            known.first = id;
        } else if !named.is_only_declared {
            known.are_alike &= first.bits == named.bits && file_of(first) == file_of(named);
        }
    }

    /// `None` for an anonymous type.
    pub fn qualified(&self, head: &Head) -> Option<String> {
        let scope = head.scope.and_then(|scope| self.scopes[scope.0].as_deref());
        self.qualify(scope, head.name.as_deref()?)
    }

    /// The one type of this name, which is a definition if the XML has one.
    pub fn find(&self, qualified: &str) -> Option<Id> {
        let namesakes = self.by_name.get(qualified)?;
        if namesakes.are_alike { Some(namesakes.first) } else { None }
    }

    fn qualify(&self, scope: Option<&str>, name: &str) -> Option<String> {
        let name: Cow<str> = match &self.words {
            // g++ gives the struct behind va_list a name that repeats itself.
            _ if name.ends_with("__va_list_tag") => "__va_list_tag".into(),
            _ if !name.contains('<') => name.into(),
            Some(words) => type_spelling::template_name(&with_blanks(name, words)).into(),
            None => type_spelling::template_name(name).into(),
        };
        let qualified = match scope {
            Some(scope) => [scope, "::", &name].concat(),
            None => name.into_owned(),
        };
        Some(qualified).filter(|name| name.len() <= limits::DEMANGLED_BYTES)
    }
}

pub fn file_of<'n>(named: &'n NamedType) -> Option<&'n str> {
    named.head.location.as_ref().map(|location| file_name(&location.file))
}

/// Version 3 writes `Box<longunsignedint>`. `known` tells `constant` from a `const ant`.
fn with_blanks(name: &str, known: &FxHashSet<&str>) -> String {
    let mut out = String::with_capacity(name.len() + 16);
    for piece in name.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        if out.ends_with('>') && !word.is_empty() {
            out.push(' ');
        }
        out.push_str(&split_word(word, known));
        out.push_str(&piece[word.len()..]);
    }
    out
}

fn split_word(word: &str, known: &FxHashSet<&str>) -> String {
    if known.contains(word) {
        return word.to_owned();
    }
    if word == "anonymousnamespace" {
        return "anonymous namespace".to_owned();
    }
    let mut words = Vec::new();
    let mut rest = word;
    while !known.contains(rest)
        && let Some(keyword) = KEYWORDS.iter().find(|keyword| rest.starts_with(**keyword))
    {
        words.push(*keyword);
        rest = &rest[keyword.len()..];
    }
    let bare = rest.strip_suffix("const").filter(|bare| is_type_name(bare, known));
    if let Some(bare) = bare {
        words.extend([bare, "const"]);
    } else if is_type_name(rest, known) && words.iter().all(|w| ["const", "volatile"].contains(w)) {
        words.push(rest);
    } else if !rest.is_empty() {
        return word.to_owned();
    }
    words.join(" ")
}

fn is_type_name(word: &str, known: &FxHashSet<&str>) -> bool {
    known.contains(word) || ["void", "bool", "float", "wchar_t"].contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_come_back_between_words_and_not_into_names() {
        let known = FxHashSet::from_iter(["B", "constant", "std"]);
        for (squeezed, spelled) in [
            ("B<longunsignedint>", "B<long unsigned int>"),
            ("B<constconstant*>", "B<const constant*>"),
            ("B<constant,wchar_tconst*>", "B<constant,wchar_t const*>"),
            ("B<conststd::B<integer>const>", "B<const std::B<integer> const>"),
        ] {
            assert_eq!(with_blanks(squeezed, &known), spelled);
        }
    }
}
