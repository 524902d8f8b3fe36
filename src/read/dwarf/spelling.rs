//! One spelling for the C and C++ type names that gcc and clang write differently.

use crate::limits;

/// Arguments that the standard library fills in, and that only hide the ones that matter.
const DEFAULT_ARGUMENTS: [&str; 6] =
    ["allocator<", "char_traits<", "less<", "default_delete<", "hash<", "equal_to<"];

const SPECIFIERS: [&str; 8] =
    ["unsigned", "signed", "long", "short", "int", "char", "double", "__int128"];

/// `long unsigned int` and `unsigned long` are both `unsigned long`.
pub fn base_type(name: &str) -> String {
    let words: Vec<&str> = name.split(' ').collect();
    if !words.iter().all(|word| SPECIFIERS.contains(word)) {
        return match name {
            "_Bool" => "bool",
            "_Float128" => "__float128",
            "std::nullptr_t" => "decltype(nullptr)",
            other => other,
        }
        .to_owned();
    }
    let has = |word| words.contains(&word);
    let longs = words.iter().filter(|word| **word == "long").count();
    let core = match longs {
        _ if has("char") && has("signed") => "signed char",
        _ if has("char") => "char",
        _ if has("short") => "short",
        _ if has("__int128") => "__int128",
        0 if has("double") => "double",
        _ if has("double") => "long double",
        0 => "int",
        1 => "long",
        _ => "long long",
    };
    if has("unsigned") { format!("unsigned {core}") } else { core.to_owned() }
}

/// Respells the template arguments in a name.
pub fn template_name(name: &str) -> String {
    respell_name(name, 0)
}

/// Splits `Box<int, A<b, c>>::rest` into `Box`, its arguments, and `::rest`.
pub fn split_arguments(name: &str) -> Option<(&str, Vec<&str>, &str)> {
    let open = name.find('<')?;
    let (mut depth, mut start, mut arguments) = (0usize, open + 1, Vec::new());
    for (at, byte) in name.bytes().enumerate().skip(open) {
        match byte {
            b'<' | b'(' | b'[' => depth += 1,
            b',' | b'>' if depth == 1 => {
                arguments.push(name[start..at].trim());
                start = at + 1;
                if byte == b'>' {
                    return Some((&name[..open], arguments, &name[start..]));
                }
            }
            b'>' | b')' | b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

fn respell_name(name: &str, depth: usize) -> String {
    let mut out = String::with_capacity(name.len());
    let mut rest = name;
    while let Some((head, arguments, tail)) = split_arguments(rest) {
        if depth > limits::TYPE_DEPTH {
            break;
        }
        out.push_str(head);
        let is_default = |argument: &str| {
            let bare = argument.strip_prefix("std::").map(|a| a.trim_start_matches("__1::"));
            bare.is_some_and(|bare| DEFAULT_ARGUMENTS.iter().any(|d| bare.starts_with(d)))
        };
        let defaults = arguments[1..].iter().rev().take_while(|argument| is_default(argument));
        let kept = arguments[..arguments.len() - defaults.count()].iter();
        let kept: Vec<String> =
            kept.map(|argument| respell_argument(argument, depth + 1)).collect();
        out.extend(["<", &kept.join(", "), ">"]);
        rest = tail;
    }
    out + rest
}

fn respell_argument(argument: &str, depth: usize) -> String {
    let number = argument.trim_end_matches(['u', 'U', 'l', 'L']);
    if number.parse::<i128>().is_ok() {
        return number.to_owned();
    }
    // clang casts a number of a type that has no suffix; gcc casts only enums.
    if let Some((ty, number)) = argument.strip_prefix('(').and_then(|cast| cast.split_once(')'))
        && number.parse::<i128>().is_ok()
    {
        let is_builtin = ty.split(' ').all(|word| SPECIFIERS.contains(&word));
        return if is_builtin { number.to_owned() } else { argument.to_owned() };
    }
    let argument = respell_name(argument, depth);
    let mut out = String::with_capacity(argument.len());
    let (mut start, mut nesting) = (0, 0usize);
    for (at, c) in argument.char_indices() {
        match c {
            '<' => nesting += 1,
            '>' => nesting = nesting.saturating_sub(1),
            '*' | '&' | '(' | ')' | '[' | ',' if nesting == 0 => {
                out.push_str(&respell_specifiers(&argument[start..at]));
                out.push(c);
                out.push_str(if c == ',' { " " } else { "" });
                start = at + 1;
            }
            _ => {}
        }
    }
    out + &respell_specifiers(&argument[start..])
}

/// Puts qualifiers before the type that they qualify.
fn respell_specifiers(text: &str) -> String {
    let (mut text, mut qualifiers) = (text.trim(), String::new());
    for qualifier in ["const", "volatile", "const"] {
        let leading = text.strip_prefix(qualifier).filter(|rest| rest.starts_with(' '));
        let trailing = text.strip_suffix(qualifier).filter(|rest| rest.ends_with(' '));
        if let Some(rest) = leading.or(trailing) {
            let at = if qualifier == "const" { 0 } else { qualifiers.len() };
            qualifiers.insert_str(at, &format!("{qualifier} "));
            text = rest.trim();
        }
    }
    if text.is_empty() { qualifiers } else { qualifiers + &base_type(text) }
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
