//! The identifiers that source code names a C++ symbol by.

use super::{demangle, demangle_bare};
use crate::names::mangling;

/// The scopes and the name of a function or variable, or of the class that a vtable or type
/// information is for, without template arguments: `gfx`, `Box` and `read`. A thunk has the path of
/// its function. `None` for a name that is not mangled.
pub fn source_path(symbol: &str) -> Option<Vec<String>> {
    let target = mangling::thunk_target(symbol);
    let demangled = demangle_bare(target.as_deref().unwrap_or(symbol))?;

    let mut plain = String::new();
    let mut operator = None;
    let mut depth = 0usize;
    for (at, character) in demangled.char_indices() {
        // An operator's name has brackets that open nothing.
        if depth == 0 && (plain.is_empty() || plain.ends_with(':')) && is_operator(&demangled[at..])
        {
            operator = Some(&demangled[at..]);
            break;
        }
        match character {
            '<' | '[' | '(' => depth += 1,
            '>' | ']' | ')' => depth = depth.saturating_sub(1),
            // It ends words such as "vtable for".
            ' ' if depth == 0 => plain.clear(),
            _ if depth == 0 => plain.push(character),
            _ => {}
        }
    }
    let mut path: Vec<String> = plain.split_terminator("::").map(str::to_owned).collect();
    path.extend(operator.map(without_abi_tag));
    if path.is_empty() { None } else { Some(path) }
}

fn is_operator(text: &str) -> bool {
    let Some(rest) = text.strip_prefix("operator") else { return false };
    rest.starts_with(|c: char| !c.is_alphanumeric() && c != '_' && c != ':')
}

fn without_abi_tag(name: &str) -> String {
    name.split("[abi:").next().unwrap_or(name).to_owned()
}

/// The parameters of a function as the demangler spells them.
pub fn parameters_of(symbol: &str) -> Option<Vec<String>> {
    let demangled = demangle(symbol)?;
    let list = demangled.strip_prefix(&demangle_bare(symbol)?)?.strip_prefix('(')?;
    let mut parameters = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, character) in list.char_indices() {
        match character {
            ',' | ')' if depth == 0 && at > start => {
                parameters.push(list[start..at].trim().to_owned());
                start = at + 1;
            }
            '<' | '(' => depth += 1,
            '>' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Some(parameters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_the_identifiers_alone() {
        for (symbol, path) in [
            ("_ZNK3gfx3BoxIiE4readB5cxx11Ev", "gfx Box read"),
            ("_ZTVN3gfx3BoxE", "gfx Box"),
            ("_ZThn16_N3BoxD1Ev", "Box ~Box"),
            ("_ZN3gfxlsERSoRKNS_3BoxE", "gfx operator<<"),
            ("_Z9operatorsv", "operators"),
        ] {
            assert_eq!(source_path(symbol).unwrap().join(" "), path);
        }
        assert_eq!(source_path("plain"), None);
    }

    #[test]
    fn parameters_are_split_outside_brackets() {
        assert_eq!(parameters_of("_ZN3BoxC1EPFviiEl").unwrap(), ["void (*)(int, int)", "long"]);
        assert!(parameters_of("_ZN3BoxC1Ev").unwrap().is_empty());
    }
}
