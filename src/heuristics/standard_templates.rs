//! Whether two instances of a standard template, whose layouts are not compared, are one type.
//!
//! **Assumes** that only the standard and built-in words of their names matter: the library's own
//! types are compared by layout, and compilers spell enum values differently. **Wrong** for
//! instances that differ only in a type of the library that neither side describes.
//! **Override:** none yet.

use crate::model::{Body, Definition, Scalar, Types};

/// The words by which two names are compared: `std::vector<Point*, 4>` gives `std::vector * 4`.
pub fn significant_words(definition: &Definition, types: &Types) -> Vec<String> {
    let mut name = definition.bare_name().to_owned();
    if let Body::Opaque { holds } = &definition.body {
        for &held in holds {
            name = name.replace(types[held].bare_name(), "_");
        }
    }
    let name = name.replace('*', " * ").replace('&', " & ");
    let mut words = Vec::new();
    for argument in name.split(['<', '>', ',']) {
        let is_enum_value = argument.trim_start().starts_with('(');
        if !is_enum_value {
            words.extend(
                argument.split_whitespace().filter(|word| is_built_in(word)).map(str::to_owned),
            );
        }
    }
    words
}

fn is_built_in(word: &str) -> bool {
    word.starts_with("std::")
        || word.parse::<i128>().is_ok()
        || Scalar::named(word).is_some()
        || ["unsigned", "signed", "*", "&"].contains(&word)
}
