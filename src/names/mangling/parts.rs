//! Finds the scope, the template arguments and the constructor variant in a mangled name.

use super::cursor::Cursor;
use super::is_mangled;

/// The parts of a mangled function or variable name.
#[derive(Debug, Default, PartialEq)]
pub struct MangledParts<'a> {
    /// The enclosing class or namespace, still mangled; empty at the top level.
    pub scope: &'a str,
    /// The scope, or one around it, has template arguments.
    pub scope_is_template: bool,
    /// The function or variable has template arguments of its own.
    pub is_template: bool,
    /// Where the digit that tells a constructor's or destructor's variants apart stands.
    pub variant_at: Option<usize>,
}

/// Reads a `<nested-name>` or an `<unscoped-name>`, one component after another. `None` for any
/// other name, such as a `<special-name>`, a `<local-name>` or that of a lambda.
pub fn parts_of(name: &str) -> Option<MangledParts<'_>> {
    if !is_mangled(name) || !name.is_ascii() {
        return None;
    }
    let mut cursor = Cursor::new(name);
    cursor.advance("_Z".len());
    let is_nested = cursor.rest().starts_with(b"N");
    // An <unscoped-name> has no `E` to end it. It has one component, or `St` and one.
    let unscoped_components = if cursor.rest().starts_with(b"St") { 2 } else { 1 };
    if is_nested {
        cursor.advance(1);
        // <CV-qualifiers> and <ref-qualifier>.
        while let [b'r' | b'V' | b'K' | b'R' | b'O', ..] = cursor.rest() {
            cursor.advance(1);
        }
    }

    let start = cursor.position();
    let mut parts = MangledParts::default();
    let mut components = 0;
    loop {
        match cursor.rest() {
            [b'I', ..] => {
                cursor.skip_template_args()?;
                parts.is_template = true;
            }
            // <abi-tag>.
            [b'B', ..] => {
                cursor.advance(1);
                cursor.skip_source_name()?;
            }
            [b'E', ..] if is_nested => return Some(parts),
            _ if !is_nested && components == unscoped_components => return Some(parts),
            rest => {
                // Another component follows, so all that came before is its scope.
                parts.scope = &name[start..cursor.position()];
                parts.scope_is_template |= parts.is_template;
                parts.is_template = false;
                // The type that follows a conversion operator ends the name.
                if rest.starts_with(b"cv") {
                    return Some(parts);
                }
                read_component(&mut cursor, &mut parts)?;
                components += 1;
            }
        }
    }
}

/// Where they start in the name of a constructor that has template arguments of its own.
pub fn parameters_of_constructor_template(name: &str) -> Option<usize> {
    let parts = parts_of(name).filter(|parts| parts.is_template)?;
    let mut cursor = Cursor::new(name);
    cursor.advance(parts.variant_at? + 1);
    while cursor.rest().starts_with(b"B") {
        cursor.advance(1);
        cursor.skip_source_name()?;
    }
    if !cursor.rest().starts_with(b"I") {
        return None;
    }
    cursor.skip_template_args()?;
    cursor.rest().starts_with(b"E").then_some(cursor.position() + 1)
}

/// Reads an `<unqualified-name>`, or the abbreviation that a name in `std` starts with.
fn read_component(cursor: &mut Cursor, parts: &mut MangledParts) -> Option<()> {
    match cursor.rest() {
        [b'0'..=b'9', _, ..] => cursor.skip_source_name()?,
        [b'S', abbreviation @ b'a'..=b'z', ..] => {
            // `std::string` and the three streams stand for templates with their arguments.
            parts.is_template = b"siod".contains(abbreviation);
            cursor.advance(2);
        }
        // <ctor-dtor-name>.
        [b'C' | b'D', b'0'..=b'5', ..] => {
            parts.variant_at = Some(cursor.position() + 1);
            cursor.advance(2);
        }
        // `operator ""`, and its suffix.
        [b'l', b'i', ..] => {
            cursor.advance(2);
            cursor.skip_source_name()?;
        }
        // Any other <operator-name>.
        [b'a'..=b'z', _, ..] => cursor.advance(2),
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use cpp_demangle::{DemangleOptions, Symbol};

    use super::*;
    use crate::names::demangle::{canonical, name_without_arguments};

    /// Exports of libstdc++, LLVM, Boost and ICU.
    const REAL_NAMES: &str = include_str!("real_names.txt");

    #[test]
    fn scopes_templates_and_variants_are_found() {
        for (name, scope, scope_is_template, is_template, variant_at) in [
            ("_Z6squarei", "", false, false, None),
            ("_Z6largerIiET_S0_S0_", "", false, true, None),
            ("_ZSt4moveIRiEOT_S1_", "St", false, true, None),
            ("_ZNK5StackIlE4peekEv", "5StackIlE", true, false, None),
            ("_ZN1a1VILm4EL3Col1EEixEm", "1a1VILm4EL3Col1EE", true, false, None),
            ("_ZNSs7reserveEm", "Ss", true, false, None),
            ("_ZN3BoxC1Ev", "3Box", false, false, Some(8)),
        ] {
            let expected = MangledParts { scope, scope_is_template, is_template, variant_at };
            assert_eq!(parts_of(name), Some(expected), "{name}");
        }
        assert_eq!(parts_of("plain"), None);
    }

    #[test]
    fn a_name_that_is_cut_anywhere_causes_no_panic() {
        for name in REAL_NAMES.lines() {
            for end in 0..name.len() {
                parts_of(&name[..end]);
            }
        }
    }

    #[test]
    fn the_demangler_agrees_on_real_names() {
        let wrong: Vec<&str> = REAL_NAMES.lines().filter(|name| !demangler_agrees(name)).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    fn demangler_agrees(name: &str) -> bool {
        let (Some(parts), Some(qualified)) = (parts_of(name), qualified_name(name)) else {
            return false;
        };
        let Some(scope) = demangled_scope(parts.scope) else {
            return false;
        };
        let Some(own_name) = qualified.strip_prefix(&scope) else {
            return false;
        };
        let is_last_component =
            own_name.starts_with("operator") || !name_without_arguments(own_name).contains("::");
        is_last_component
            && parts.scope_is_template == names_a_template(&scope)
            && parts.is_template == has_template_arguments(own_name)
            && parts.variant_at.is_some() == is_constructor_or_destructor(&scope, own_name)
    }

    fn qualified_name(name: &str) -> Option<String> {
        let options = DemangleOptions::new().no_params().no_return_type();
        let demangled = Symbol::new(name.as_bytes()).ok()?.demangle_with_options(&options).ok()?;
        Some(canonical(&demangled))
    }

    /// With its final `::`. It is demangled as the scope of a variable `x`.
    fn demangled_scope(scope: &str) -> Option<String> {
        let variable = qualified_name(&format!("_ZN{scope}1xE"))?;
        Some(variable.strip_suffix('x')?.to_owned())
    }

    fn names_a_template(scope: &str) -> bool {
        let typedefs = ["std::string::", "std::istream::", "std::ostream::", "std::iostream::"];
        scope.contains('<') || typedefs.iter().any(|typedef| scope.starts_with(typedef))
    }

    fn has_template_arguments(own_name: &str) -> bool {
        own_name.ends_with('>') && own_name.contains('<') && own_name != "operator<=>"
    }

    fn is_constructor_or_destructor(scope: &str, own_name: &str) -> bool {
        let class = name_without_arguments(scope);
        let function = name_without_arguments(own_name);
        function.starts_with('~') || class.rsplit("::").nth(1) == Some(&function)
    }
}
