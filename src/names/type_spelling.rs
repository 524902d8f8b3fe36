//! One spelling for the C and C++ type names that gcc and clang write differently.

use crate::limits;

/// Arguments that the standard library fills in, and that only hide the ones that matter.
const DEFAULT_ARGUMENTS: [&str; 6] =
    ["allocator<", "char_traits<", "less<", "default_delete<", "hash<", "equal_to<"];

/// The words that may come in any order in the name of a built-in type.
const SPECIFIERS: [&str; 8] =
    ["unsigned", "signed", "long", "short", "int", "char", "double", "__int128"];

/// Respells a built-in type: `long unsigned int` and `unsigned long` are both `unsigned long`.
pub fn base_type(name: &str) -> String {
    if !has_only_specifiers(name) {
        let respelled = match name {
            "_Bool" => "bool",
            "_Float128" => "__float128",
            "std::nullptr_t" => "decltype(nullptr)",
            other => other,
        };
        return respelled.to_owned();
    }
    let words: Vec<&str> = name.split(' ').collect();
    let core = without_unsigned(&words);
    if words.contains(&"unsigned") { format!("unsigned {core}") } else { core.to_owned() }
}

/// Respells the template arguments in a name.
pub fn template_name(name: &str) -> String {
    respell_name(name, 0)
}

/// Respells the type in the name of a conversion operator. Any other name stays as it is.
pub fn method_name(name: &str) -> String {
    match name.strip_prefix("operator ") {
        Some(target) => format!("operator {}", base_type(target)),
        None => name.to_owned(),
    }
}

/// `c` for `a::b<x::y>::c`.
pub fn unqualified(name: &str) -> &str {
    without_outer_scopes(name).pop().unwrap_or(name)
}

/// `vector` for `std::vector`. `None` for a name outside that namespace.
pub fn within_std(name: &str) -> Option<&str> {
    // libc++ declares most things in this inline namespace.
    Some(name.strip_prefix("std::")?.trim_start_matches("__1::"))
}

/// `b<x::y>::c` and `c` for `a::b<x::y>::c`.
pub fn without_outer_scopes(name: &str) -> Vec<&str> {
    let mut inner_names = Vec::new();
    let mut depth = 0usize;
    for (at, byte) in name.bytes().enumerate() {
        match byte {
            b'<' | b'(' => depth += 1,
            b'>' | b')' => depth = depth.saturating_sub(1),
            b':' if depth == 0 && name[..at].ends_with(':') => inner_names.push(&name[at + 1..]),
            _ => {}
        }
    }
    inner_names
}

/// `Box::Lid` for `Box<int>::Lid<char>`. `None` for a name that has no arguments.
pub fn without_template_arguments(name: &str) -> Option<String> {
    let first = TemplateId::parse(name)?;
    let mut bare = first.template.to_owned();
    let mut rest = first.rest;
    while let Some(next) = TemplateId::parse(rest) {
        bare += next.template;
        rest = next.rest;
    }
    Some(bare + rest)
}

/// A name such as `Box<int, A<b, c>>::rest`, split at its first list of template arguments.
pub struct TemplateId<'a> {
    /// `Box`
    pub template: &'a str,
    /// `int` and `A<b, c>`. There is at least one, which may be empty.
    pub arguments: Vec<&'a str>,
    /// `::rest`
    pub rest: &'a str,
}

impl<'a> TemplateId<'a> {
    /// `None` for a name without template arguments, or whose brackets do not pair up.
    pub fn parse(name: &'a str) -> Option<Self> {
        let open = name.find('<')?;
        let mut arguments = Vec::new();
        let mut start = open + 1;
        let mut depth = 0usize;
        for (at, byte) in name.bytes().enumerate().skip(open) {
            match byte {
                b'<' | b'(' | b'[' => depth += 1,
                b',' | b'>' if depth == 1 => {
                    arguments.push(name[start..at].trim());
                    start = at + 1;
                    if byte == b'>' {
                        let template = &name[..open];
                        return Some(Self { template, arguments, rest: &name[start..] });
                    }
                }
                b'>' | b')' | b']' => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }
}

/// The names among the template arguments of a class and of those around it. Of a name that
/// `is_container`, they are those among its own arguments.
pub fn own_arguments(instance: &str, is_container: fn(&str) -> bool) -> Vec<&str> {
    let mut names = Vec::new();
    let mut pending = vec![instance];
    for _ in 0..limits::TYPE_DEPTH {
        let Some(name) = pending.pop() else { break };
        let arguments = name.split_once('<').unwrap_or_default().1;
        for name in type_names(arguments) {
            if is_container(name) { pending.push(name) } else { names.push(name) }
        }
    }
    names
}

/// The names in a list of types, each with its own template arguments: `a`, `B<c>` and `d` for
/// `a(const B<c>&), d*>`.
pub fn type_names(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'<' => depth += 1,
            b'>' if depth > 0 => depth -= 1,
            b',' | b'(' | b')' | b'*' | b'&' | b'[' | b']' | b'>' if depth == 0 => {
                pieces.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    let names = pieces.into_iter().map(without_qualifiers);
    names.filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_')).collect()
}

fn without_qualifiers(ty: &str) -> &str {
    let ty = ty.trim().trim_start_matches("const ").trim_start_matches("volatile ");
    // A pointer to a member ends its class with `::`.
    ty.trim_end_matches(" volatile").trim_end_matches(" const").trim_end_matches("::")
}

fn has_only_specifiers(name: &str) -> bool {
    name.split(' ').all(|word| SPECIFIERS.contains(&word))
}

/// The shortest name for a set of specifiers, leaving `unsigned` aside.
fn without_unsigned(words: &[&str]) -> &'static str {
    let longs = words.iter().filter(|word| **word == "long").count();
    if words.contains(&"char") {
        if words.contains(&"signed") { "signed char" } else { "char" }
    } else if words.contains(&"short") {
        "short"
    } else if words.contains(&"__int128") {
        "__int128"
    } else if words.contains(&"double") {
        if longs == 0 { "double" } else { "long double" }
    } else {
        match longs {
            0 => "int",
            1 => "long",
            _ => "long long",
        }
    }
}

fn respell_name(name: &str, depth: usize) -> String {
    if depth > limits::TYPE_DEPTH {
        return name.to_owned();
    }
    let mut out = String::with_capacity(name.len());
    let mut rest = name;
    while let Some(id) = TemplateId::parse(rest) {
        out.push_str(id.template);
        out.push('<');
        for (position, argument) in without_defaults(&id.arguments).iter().enumerate() {
            if position > 0 {
                out.push_str(", ");
            }
            out.push_str(&respell_argument(argument, depth + 1));
        }
        out.push('>');
        rest = id.rest;
    }
    out + rest
}

/// Drops the default arguments at the end. The first argument is never a default.
fn without_defaults<'a, 'b>(arguments: &'a [&'b str]) -> &'a [&'b str] {
    let defaults = arguments[1..].iter().rev().take_while(|a| is_default_argument(a)).count();
    &arguments[..arguments.len() - defaults]
}

fn is_default_argument(argument: &str) -> bool {
    let Some(name) = within_std(argument) else { return false };
    DEFAULT_ARGUMENTS.iter().any(|default| name.starts_with(default))
}

fn respell_argument(argument: &str, depth: usize) -> String {
    match respell_number(argument) {
        Some(number) => number.to_owned(),
        None => respell_declarator(&respell_name(argument, depth)),
    }
}

/// `None` if the argument is not a number.
fn respell_number(argument: &str) -> Option<&str> {
    let without_suffix = argument.trim_end_matches(['u', 'U', 'l', 'L']);
    if is_number(without_suffix) {
        return Some(without_suffix);
    }
    // clang casts a number of a type that has no suffix; gcc casts only enums.
    let (cast, number) = argument.strip_prefix('(')?.split_once(')')?;
    if !is_number(number) {
        return None;
    }
    Some(if has_only_specifiers(cast) { number } else { argument })
}

fn is_number(text: &str) -> bool {
    text.parse::<i128>().is_ok()
}

/// Respells what stands between the punctuation of a type, outside template arguments.
fn respell_declarator(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut start = 0;
    let mut nesting = 0usize;
    for (at, character) in text.char_indices() {
        match character {
            '<' => nesting += 1,
            '>' => nesting = nesting.saturating_sub(1),
            '*' | '&' | '(' | ')' | '[' | ',' if nesting == 0 => {
                out.push_str(&respell_specifiers(&text[start..at]));
                out.push(character);
                if character == ',' {
                    out.push(' ');
                }
                start = at + 1;
            }
            _ => {}
        }
    }
    out + &respell_specifiers(&text[start..])
}

/// Puts qualifiers before the type that they qualify, `const` first.
fn respell_specifiers(text: &str) -> String {
    let mut text = text.trim();
    let mut qualifiers = String::new();
    // `const` is tried twice, as it may stand on either side of `volatile`.
    for qualifier in ["const", "volatile", "const"] {
        if let Some(rest) = strip_qualifier(text, qualifier) {
            let at = if qualifier == "const" { 0 } else { qualifiers.len() };
            qualifiers.insert_str(at, &format!("{qualifier} "));
            text = rest.trim();
        }
    }
    if text.is_empty() { qualifiers } else { qualifiers + &base_type(text) }
}

/// The text without a qualifier that is its first or its last word.
fn strip_qualifier<'a>(text: &'a str, qualifier: &str) -> Option<&'a str> {
    if let Some(rest) = text.strip_prefix(qualifier)
        && rest.starts_with(' ')
    {
        return Some(rest);
    }
    text.strip_suffix(qualifier)?.strip_suffix(' ')
}

#[cfg(test)]
mod tests {
    use super::template_name;

    #[test]
    fn gcc_and_clang_spell_templates_alike() {
        for (gcc, clang, ours) in [
            ("Arr<long unsigned int, 4>", "Arr<unsigned long, 4UL>", "Arr<unsigned long, 4>"),
            ("Box<char const*>", "Box<const char *>", "Box<const char*>"),
            ("B<B<int const> const&>", "B<const B<const int> &>", "B<const B<const int>&>"),
            ("F<void(short int, char*)>", "F<void (short, char *)>", "F<void(short, char*)>"),
            ("A<int [3], 2>", "A<int[3], (short)2>", "A<int[3], 2>"),
            ("v<int, std::allocator<int> >", "v<int, std::allocator<int> >", "v<int>"),
        ] {
            assert_eq!((&*template_name(gcc), &*template_name(clang)), (ours, ours));
        }
    }
}
