//! Wildcards over names.

use super::pattern_index::PatternIndex;
use super::type_spelling::without_outer_scopes;

/// Names given as wildcards, as in `private-nodes` or `opaque`.
#[derive(Debug, Clone, Default)]
pub struct NameSet {
    patterns: Vec<String>,
    index: PatternIndex,
}

impl NameSet {
    pub fn new(patterns: Vec<String>) -> Self {
        let pieces = Vec::from_iter(patterns.iter().map(|pattern| glob_pieces(pattern)));
        Self { patterns, index: PatternIndex::new(&pieces) }
    }

    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.matching(name).next().is_some()
    }

    /// The positions of the patterns that match. A name also matches itself, though it may look
    /// like a wildcard, as `operator[]` does.
    pub fn matching(&self, name: &str) -> impl Iterator<Item = usize> {
        self.index.candidates(&[name]).into_iter().filter(move |&position| {
            let pattern = &self.patterns[position];
            pattern == name || glob_matches(pattern, name)
        })
    }

    /// Matches a type with or without its keyword, and without any number of its outer scopes.
    pub fn contains_type_in_any_scope(&self, name: &str) -> bool {
        !self.is_empty() && type_spellings(name).any(|spelling| self.contains(spelling))
    }
}

/// Names for which a setting settles what would otherwise be guessed.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub included: NameSet,
    /// Those after a `!`, which win.
    pub excluded: NameSet,
}

impl Overrides {
    pub fn parse(patterns: Vec<String>) -> Self {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for pattern in patterns {
            match pattern.strip_prefix('!') {
                Some(rest) => excluded.push(rest.to_owned()),
                None => included.push(pattern),
            }
        }
        Self { included: NameSet::new(included), excluded: NameSet::new(excluded) }
    }

    /// `None` if no pattern names it.
    pub fn decide(&self, name: &str) -> Option<bool> {
        if self.excluded.contains(name) {
            Some(false)
        } else if self.included.contains(name) {
            Some(true)
        } else {
            None
        }
    }

    /// For a member or an enumerator, which may also be named as `type.name`.
    pub fn decide_in(&self, type_name: &str, name: &str) -> Option<bool> {
        if self.is_empty() {
            return None;
        }
        member_spellings(type_name, name).iter().filter_map(|spelling| self.decide(spelling)).min()
    }

    pub fn is_empty(&self) -> bool {
        self.included.is_empty() && self.excluded.is_empty()
    }
}

/// `name`, `a::b.name` and `b.name`.
pub fn member_spellings(type_name: &str, name: &str) -> Vec<String> {
    let qualified = format!("{type_name}.{name}");
    let mut spellings =
        Vec::from_iter(without_outer_scopes(&qualified).into_iter().map(str::to_owned));
    spellings.extend([name.to_owned(), qualified]);
    spellings
}

/// `struct a::b::c`, `a::b::c`, `b::c` and `c`. A scope within template arguments does not count.
pub fn type_spellings(name: &str) -> impl Iterator<Item = &str> {
    let without_keyword = name.split_once(' ').map(|(_, bare)| bare);
    [name].into_iter().chain(without_keyword).chain(without_outer_scopes(name))
}

/// `fnmatch` as linkers use it: `*`, `?` and `[…]`, with no meaning for `/` or braces, which
/// path globs give and C++ names contain.
pub fn glob_matches(pattern: &str, name: &str) -> bool {
    let mut rest = Unmatched { pattern: pattern.as_bytes(), name: name.as_bytes() };
    // Only the last star ever has to take more, which keeps the time quadratic at worst.
    let mut after_last_star: Option<Unmatched> = None;
    loop {
        if let [b'*', after_star @ ..] = rest.pattern {
            rest.pattern = after_star;
            after_last_star = Some(rest);
            continue;
        }
        let [byte, later_bytes @ ..] = rest.name else {
            return rest.pattern.is_empty();
        };
        if let Some(element) = first_element(rest.pattern, *byte)
            && element.matches
        {
            rest = Unmatched { pattern: &rest.pattern[element.length..], name: later_bytes };
        } else if let Some(Unmatched { pattern, name: [_, name @ ..] }) = after_last_star {
            // The star takes one byte more.
            rest = Unmatched { pattern, name };
            after_last_star = Some(rest);
        } else {
            return false;
        }
    }
}

/// Pieces of text that every name which the wildcard matches contains.
pub fn glob_pieces(pattern: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut rest = pattern;
    while let Some(start) = rest.find(['*', '?', '[', '\\']) {
        pieces.push(rest[..start].to_owned());
        let length =
            first_element(&rest.as_bytes()[start..], 0).map_or(1, |element| element.length);
        // An escape may end within a character.
        rest = &rest[rest.ceil_char_boundary(start + length)..];
    }
    pieces.push(rest.to_owned());
    pieces
}

/// What is left of a pattern and of a name.
#[derive(Clone, Copy)]
struct Unmatched<'a> {
    pattern: &'a [u8],
    name: &'a [u8],
}

/// A part of a pattern that stands for one byte, as tried on a byte of the name.
struct Element {
    /// How much of the pattern it takes up.
    length: usize,
    matches: bool,
}

/// `None` at the end of the pattern.
fn first_element(pattern: &[u8], byte: u8) -> Option<Element> {
    if let Some(set) = bracket_expression(pattern) {
        return Some(Element { length: set.len() + "[]".len(), matches: set_matches(set, byte) });
    }
    match *pattern {
        [] => None,
        [b'?', ..] => Some(Element { length: 1, matches: true }),
        [b'\\', escaped, ..] => Some(Element { length: 2, matches: escaped == byte }),
        [literal, ..] => Some(Element { length: 1, matches: literal == byte }),
    }
}

/// What stands between the brackets that the pattern starts with. A `]` in first place is a member
/// of the set, and a `[` that nothing closes is an ordinary character.
fn bracket_expression(pattern: &[u8]) -> Option<&[u8]> {
    let inside = pattern.strip_prefix(b"[")?;
    let end = 1 + inside.iter().skip(1).position(|&byte| byte == b']')?;
    Some(&inside[..end])
}

fn set_matches(set: &[u8], byte: u8) -> bool {
    match set {
        [b'!' | b'^', excluded @ ..] => !set_contains(excluded, byte),
        _ => set_contains(set, byte),
    }
}

fn set_contains(set: &[u8], byte: u8) -> bool {
    set.contains(&byte)
        || set
            .array_windows()
            .any(|&[low, dash, high]| dash == b'-' && (low..=high).contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::glob_matches;

    /// A pattern, a name, and the answer of glibc's `fnmatch` with no flags.
    const AGREED: &[(&str, &str, bool)] = &[
        // Stars and question marks.
        ("", "", true),
        ("", "a", false),
        ("*", "", true),
        ("?", "", false),
        ("**a", "a", true),
        ("a*b", "abc", false),
        ("*ab", "aab", true),
        ("a*b*c", "abxbc", true),
        ("*?", "", false),
        // Nothing is special about paths or braces.
        ("*", ".a/b", true),
        ("{a,b}", "a", false),
        ("std::[a-c]*::x?", "std::basic<a/b>::xy", true),
        // Sets and ranges.
        ("_Znw[jmy]", "_Znwm", true),
        ("a[!b]", "ab", false),
        ("a[^b]", "ac", true),
        ("[a-c]", "c", true),
        ("[c-a]", "b", false),
        ("[a-]", "-", true),
        ("[-a]", "-", true),
        ("[]a]", "]", true),
        ("[*]", "a", false),
        ("[!a]", "", false),
        // Brackets that nothing closes.
        ("a[", "a[", true),
        ("[a", "a", false),
        ("operator[]*", "operator[](int)", true),
        // Escapes.
        ("\\*", "*", true),
        ("\\*", "a", false),
        ("\\[a]", "[a]", true),
        ("\\\\", "\\", true),
    ];

    /// The same, where `glob_matches` gives the other answer.
    const DIFFERENT: &[(&str, &str, bool)] = &[
        // The signs that spell a range are members of the set too.
        ("[a-c]", "-", false),
        ("[c-a]", "a", false),
        ("[a-c-e]", "d", false),
        // A `]` after the `!` closes the set.
        ("[!]a]", "b", true),
        // A set has no classes and no escapes.
        ("[[:digit:]]", "1", true),
        ("[a\\]]", "]", true),
        // A final backslash is an ordinary character.
        ("a\\", "a\\", false),
    ];

    #[test]
    fn globs_match_as_in_a_linker() {
        for &(pattern, name, expected) in AGREED {
            assert_eq!(glob_matches(pattern, name), expected, "{pattern} on {name}");
        }
    }

    #[test]
    fn the_differences_from_fnmatch_are_known() {
        for &(pattern, name, by_fnmatch) in DIFFERENT {
            assert_ne!(glob_matches(pattern, name), by_fnmatch, "{pattern} on {name}");
        }
    }

    #[test]
    fn many_stars_take_no_exponential_time() {
        assert!(!glob_matches(&("a*".repeat(100) + "b"), &"a".repeat(1000)));
    }
}
