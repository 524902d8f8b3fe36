//! Members that only hold a place for later use.
//!
//! Assumes: programs do not use a plain member whose name is a word such as `reserved` or `pad`,
//! with at most a number or its struct's prefix, so that it may shrink, move or go. With a word of
//! its own, as `bytes_reserved` has, it is only likely to be such, and `x_padding` is a quantity.
//!
//! Can be wrong: a live member that is named just `padding` may be put to another use without a
//! warning, and a placeholder that is named `flags_padding` breaks.
//!
//! Overridden by: `reserved`.

use super::common_prefix::common_prefix;
use crate::model::Type;
use crate::names::words;

const PLACEHOLDER_WORDS: [&str; 12] = [
    "reserved", "rsvd", "resv", "rsv", "unused", "spare", "pad", "padding", "filler", "dummy",
    "future", "mbz",
];
/// These only say what kind of placeholder it is.
const FILLER_WORDS: [&str; 8] = ["for", "use", "space", "ptr", "int", "enum", "bits", "m"];

/// Whether a member only holds a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placeholder {
    No,
    Likely,
    Sure,
}

/// The guess for the members of one record.
pub struct Placeholders {
    prefix: Vec<String>,
}

impl Placeholders {
    pub fn among<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<Vec<String>> = names.map(words).collect();
        names.retain(|name| !name.iter().any(|word| is_placeholder_word(word)));
        Self { prefix: common_prefix(&names) }
    }

    pub fn classify(&self, name: &str, ty: &Type) -> Placeholder {
        let words = words(name);
        // In `padding_left` the word names a quantity; a placeholder ends with it.
        let has_word = words.last().is_some_and(|last| is_placeholder_word(last))
            || words.iter().any(|word| word == "reserved");
        if !has_word || !is_filler(ty) {
            return Placeholder::No;
        }
        let own_part = words.strip_prefix(&self.prefix[..]).unwrap_or(&words);
        let is_bare = own_part
            .iter()
            .all(|word| is_placeholder_word(word) || FILLER_WORDS.contains(&word.as_str()));
        let is_marked = name.starts_with('_') || name.ends_with(|c: char| c.is_ascii_digit());
        if is_bare || is_marked {
            Placeholder::Sure
        } else if name.to_lowercase().ends_with("padding") && !matches!(ty, Type::Array(_)) {
            Placeholder::No
        } else {
            Placeholder::Likely
        }
    }
}

fn is_placeholder_word(word: &str) -> bool {
    PLACEHOLDER_WORDS.contains(&word)
}

fn is_filler(ty: &Type) -> bool {
    match ty {
        Type::Pointer(pointer) => matches!(pointer.to, Type::Void | Type::Function(_)),
        Type::Scalar(scalar) => scalar.class.is_integer(),
        Type::Array(_) => true,
        _ => false,
    }
}
