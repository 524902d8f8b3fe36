//! Readable C++ and Rust names. A symbol's identity is always its mangled name.

use std::fmt;

use cpp_demangle::DemangleOptions;

use super::without_version;
use crate::limits;

pub fn demangle(name: &str) -> Option<String> {
    demangle_with(name, &DemangleOptions::new())
}

/// The qualified name alone, without parameters or a return type.
pub fn demangle_bare(name: &str) -> Option<String> {
    demangle_with(name, &DemangleOptions::new().no_params().no_return_type())
}

/// Demangles the name within `name@NODE`.
pub fn readable(spelled: &str) -> String {
    let (name, version) = spelled.split_at(without_version(spelled).len());
    demangle(name).map_or_else(|| spelled.to_owned(), |name| name + version)
}

fn demangle_with(name: &str, options: &DemangleOptions) -> Option<String> {
    // Mach-O puts an underscore before every name.
    let name = if name.starts_with("__Z") { &name[1..] } else { name };
    if !(name.starts_with("_Z") || name.starts_with("_R")) || name.len() > limits::MANGLED_BYTES {
        return None;
    }
    let mut out = Bounded(String::new());
    if is_rust(name) {
        let symbol = rustc_demangle::try_demangle(name).ok()?;
        fmt::write(&mut out, format_args!("{symbol:#}")).ok()?;
        return Some(out.0);
    }
    cpp_demangle::Symbol::new(name.as_bytes()).ok()?.structured_demangle(&mut out, options).ok()?;
    Some(as_binutils_prints(out.0))
}

fn is_rust(name: &str) -> bool {
    let hash = name.len().checked_sub(20).and_then(|start| name.get(start..));
    name.starts_with("_R") || hash.is_some_and(|h| h.starts_with("17h") && h.ends_with('E'))
}

/// Version scripts and listings use binutils' words for vtables and thunks.
fn as_binutils_prints(text: String) -> String {
    let Some(inner) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix(")}")) else {
        return text;
    };
    if let Some(class) = inner.strip_prefix("vtable(") {
        return format!("vtable for {class}");
    }
    if let Some(class) = inner.strip_prefix("vtt(") {
        return format!("VTT for {class}");
    }
    let Some((offsets, function)) = inner.rsplit_once(")}, ") else { return text };
    let kind = match offsets {
        _ if offsets.contains(")}, ") => "covariant return",
        _ if offsets.contains("{virtual offset(") => "virtual",
        _ => "non-virtual",
    };
    format!("{kind} thunk to {function}")
}

/// Stops a name whose back-references multiply.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > limits::DEMANGLED_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}

/// A demangled name without the points on which demanglers and profilers differ.
pub fn canonical(demangled: &str) -> String {
    const SYNONYMS: [(&str, &str); 7] = [
        ("std::basic_string<char,std::char_traits<char>,std::allocator<char>>", "std::string"),
        ("std::basic_istream<char,std::char_traits<char>>", "std::istream"),
        ("std::basic_ostream<char,std::char_traits<char>>", "std::ostream"),
        ("std::basic_iostream<char,std::char_traits<char>>", "std::iostream"),
        ("decltype(nullptr)", "std::nullptr_t"),
        ("(void)", "()"),
        ("(unsignedint)", "(unsigned)"),
    ];
    let mut text: String = demangled.chars().filter(|c| !c.is_whitespace()).collect();
    for (long, short) in SYNONYMS {
        if text.contains(long) {
            text = text.replace(long, short);
        }
    }
    for class in ["string", "istream", "ostream", "iostream"] {
        if text.contains("basic_") {
            text = text.replace(&format!("{class}::basic_{class}"), &format!("{class}::{class}"));
            text = text.replace(&format!("::~basic_{class}"), &format!("::~{class}"));
        }
    }
    without_literal_types(&with_signs_after_names(text))
}

/// cpp_demangle sometimes writes `A::B&` as `A&::B`.
fn with_signs_after_names(mut text: String) -> String {
    while let Some(sign) = text.find("&::").or_else(|| text.find("*::")) {
        let name = &text[sign + 3..];
        let length = name.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(name.len());
        let moved = text.remove(sign);
        text.insert(sign + 2 + length, moved);
    }
    text
}

/// Turns `4ul` and `(unsigned long)4` in template arguments into `4`.
fn without_literal_types(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive(['<', ',', '>']) {
        let end = piece.trim_end_matches([',', '>']).len();
        let value = match piece.strip_prefix('(').and_then(|_| piece[..end].rfind(')')) {
            Some(cast) => &piece[cast + 1..end],
            None => &piece[..end],
        };
        let number = value.trim_end_matches(['u', 'l']);
        if number.parse::<i128>().is_ok() {
            out.push_str(number);
            out.push_str(&piece[end..]);
        } else {
            out.push_str(piece);
        }
    }
    out
}

/// The qualified name in a demangled one, with no template arguments, parameters or return
/// type: the part that survives any demangler and most damage by a web page.
pub fn name_without_arguments(demangled: &str) -> String {
    let demangled = demangled.replace("(anonymous namespace)", "anonymous");
    let (head, operator) = match demangled.find("operator") {
        Some(at) => demangled.split_at(at),
        None => (demangled.as_str(), ""),
    };
    let mut depth = 0usize;
    let mut name = String::new();
    let mut in_name = true;
    for c in head.chars() {
        match c {
            '<' | '[' => depth += 1,
            '>' | ']' => depth = depth.saturating_sub(1),
            '(' if depth == 0 => {
                in_name = false;
                break;
            }
            _ if depth == 0 => name.push(c),
            _ => {}
        }
    }
    // Words such as "vtable for" are part of the name; a return type is not.
    if !name.contains(" for ") && !name.contains(" to ") {
        name = name.trim_end().rsplit(' ').next().unwrap_or_default().to_owned();
    }
    if in_name && depth == 0 {
        name.extend(operator.chars().take_while(|&c| c != '(' && c != ' '));
    }
    name.replace("basic_", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_names_read_as_in_binutils() {
        let read = |name| demangle(name).unwrap();
        assert_eq!(read("_ZTV5Shape"), "vtable for Shape");
        assert_eq!(read("_ZTT5Shape"), "VTT for Shape");
        assert_eq!(read("_ZThn16_N1A1fEv"), "non-virtual thunk to A::f()");
        assert_eq!(read("_ZTv0_n24_N1AD1Ev"), "virtual thunk to A::~A()");
        assert_eq!(read("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
    }

    #[test]
    fn folding_joins_the_spellings_of_one_name() {
        let long = "f(std::basic_ostream<char, std::char_traits<char> >&, A<(unsigned long)4>)";
        assert_eq!(canonical(long), canonical("f(std::ostream&, A<4ul>)"));
        assert_eq!(canonical("f(A&::B::C, int)"), canonical("f(A::B::C&, int)"));
        assert_ne!(canonical("f(A<4>)"), canonical("f(A<5>)"));
    }

    #[test]
    fn skeletons_survive_lost_template_arguments() {
        assert_eq!(
            name_without_arguments("int ns::Box<int>::get<long>(char) const"),
            "ns::Box::get"
        );
        assert_eq!(
            name_without_arguments("std::basic_streambuf>::xsputn(char const*)"),
            "std::streambuf::xsputn"
        );
        assert_eq!(name_without_arguments("A<int>::operator<<(int)"), "A::operator<<");
    }

    #[test]
    fn a_name_that_explodes_stays_mangled() {
        let mut name = "_Z1f1AI1BS0_E".to_owned();
        for id in "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".chars() {
            name += &format!("S_IS{id}_S{id}_E");
        }
        assert_eq!(demangle(&name), None);
    }
}
