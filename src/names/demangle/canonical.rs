//! Forms of a demangled name that can be compared, whichever tool demangled it.

/// Long spellings, without their spaces, and the short ones that mean the same.
const SYNONYMS: [(&str, &str); 8] = [
    ("std::basic_string<char,std::char_traits<char>,std::allocator<char>>", "std::string"),
    ("std::basic_istream<char,std::char_traits<char>>", "std::istream"),
    ("std::basic_ostream<char,std::char_traits<char>>", "std::ostream"),
    ("std::basic_iostream<char,std::char_traits<char>>", "std::iostream"),
    ("decltype(nullptr)", "std::nullptr_t"),
    ("_Complex", "complex"),
    ("(void)", "()"),
    ("(unsignedint)", "(unsigned)"),
];

/// A demangled name without the points on which demanglers and profilers differ.
pub fn canonical(demangled: &str) -> String {
    let mut text: String = demangled.chars().filter(|c| !c.is_whitespace()).collect();
    for (long, short) in SYNONYMS {
        if text.contains(long) {
            text = text.replace(long, short);
        }
    }
    // The constructors and destructors of those classes still have the template's name.
    for class in ["string", "istream", "ostream", "iostream"] {
        if text.contains("basic_") {
            text = text.replace(&format!("{class}::basic_{class}"), &format!("{class}::{class}"));
            text = text.replace(&format!("::~basic_{class}"), &format!("::~{class}"));
        }
    }
    without_literal_types(&with_signs_after_names(&text))
}

/// cpp_demangle sometimes writes `A::B&` as `A&::B`.
fn with_signs_after_names(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    // Those that wait for the end of the qualified name.
    let mut signs = String::new();
    for (position, piece) in text.split("::").enumerate() {
        if position > 0 {
            out.push_str("::");
        }
        let body = piece.trim_end_matches(['&', '*']);
        let rest = body.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        out.push_str(&body[..body.len() - rest.len()]);
        if !rest.is_empty() {
            out.push_str(&signs);
            signs.clear();
            out.push_str(rest);
        }
        signs.push_str(&piece[body.len()..]);
    }
    out + &signs
}

/// Turns `4ul` and `(unsigned long)4` in template arguments into `4`.
fn without_literal_types(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive(['<', ',', '>']) {
        let (argument, separator) = piece.split_at(piece.trim_end_matches([',', '>']).len());
        out.push_str(number_in(argument).unwrap_or(argument));
        out.push_str(separator);
    }
    out
}

/// The sign and digits of an integer literal, without its cast or its suffix.
fn number_in(argument: &str) -> Option<&str> {
    let value = match argument.strip_prefix('(') {
        Some(cast_and_value) => cast_and_value.rsplit_once(')')?.1,
        None => argument,
    };
    let number = value.trim_end_matches(['u', 'l']);
    if number.parse::<i128>().is_ok() { Some(number) } else { None }
}

/// The qualified name in a demangled one, with no template arguments, parameters or return
/// type: the part that survives any demangler and most damage by a web page.
pub fn name_without_arguments(demangled: &str) -> String {
    let demangled = demangled.replace("(anonymous namespace)", "anonymous");
    // An operator's name has brackets that open nothing, so it is set aside.
    let operator_at = demangled.find("operator").unwrap_or(demangled.len());
    let (head, operator) = demangled.split_at(operator_at);

    let mut name = String::new();
    let mut depth = 0usize;
    let mut reached_parameters = false;
    for character in head.chars() {
        match character {
            '<' | '[' => depth += 1,
            '>' | ']' => depth = depth.saturating_sub(1),
            '(' if depth == 0 => {
                reached_parameters = true;
                break;
            }
            _ if depth == 0 => name.push(character),
            _ => {}
        }
    }
    // Words such as "vtable for" are part of the name; a return type is not.
    if !name.contains(" for ") && !name.contains(" to ") {
        name = name.trim_end().rsplit(' ').next().unwrap_or_default().to_owned();
    }
    // Within a parameter or a template argument, the word `operator` is no part of the name.
    if !reached_parameters && depth == 0 {
        name.extend(operator.chars().take_while(|&c| c != '(' && c != ' '));
    }
    name.replace("basic_", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_of_one_name_become_equal() {
        let long = "f(std::basic_ostream<char, std::char_traits<char> >&, A<(unsigned long)4>)";
        assert_eq!(canonical(long), canonical("f(std::ostream&, A<4ul>)"));
        assert_eq!(canonical("f(A&::B::C, int)"), canonical("f(A::B::C&, int)"));
        assert_eq!(canonical("f(A*::B&::C, D*&::E*, F*)"), "f(A::B::C*&,D::E*&*,F*)");
        assert_ne!(canonical("f(A<4>)"), canonical("f(A<5>)"));
    }

    #[test]
    fn qualified_names_survive_lost_template_arguments() {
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
}
