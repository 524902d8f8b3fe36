//! What a mangled C++ name tells without being demangled. Demangling every export would cost more
//! than the rest of a comparison.
//!
//! Words in angle brackets are productions of the Itanium C++ ABI, section 5.1, "External Names".

mod cursor;
mod parts;

pub use parts::{MangledParts, parameters_of_constructor_template, parts_of};

/// Whether the name is mangled by the Itanium C++ ABI, as Rust's legacy names are too.
pub fn is_mangled(name: &str) -> bool {
    name.starts_with("_Z")
}

/// Whether it is a `<special-name>`: a vtable, type information, a thunk or a guard, none of which
/// has a type.
pub fn is_generated(name: &str) -> bool {
    name.starts_with("_ZT") || name.starts_with("_ZG")
}

/// The class that a vtable, VTT or type information symbol describes, as `MangledParts::scope` has
/// it.
pub fn described_class(name: &str) -> Option<&str> {
    let class = strip_any_prefix(name, &["_ZTV", "_ZTT", "_ZTI", "_ZTS"])?;
    // A <nested-name> stands between `N` and `E`.
    let nested = class.strip_prefix('N').and_then(|inner| inner.strip_suffix('E'));
    Some(nested.unwrap_or(class))
}

/// The function that a thunk jumps to. A thunk is `T <call-offset> <encoding>`, or with a covariant
/// return `Tc` and two offsets.
pub fn thunk_target(name: &str) -> Option<String> {
    let offsets_and_target = strip_any_prefix(name, &["_ZTh", "_ZTv", "_ZTc"])?;
    // An offset ends in `_`, and the name of a member function is a <nested-name>.
    let (_, target) = offsets_and_target.split_once("_N")?;
    Some(format!("_ZN{target}"))
}

/// The name with another constructor or destructor variant. `at` is `MangledParts::variant_at`.
pub fn with_variant(name: &str, at: usize, variant: char) -> String {
    format!("{}{variant}{}", &name[..at], &name[at + 1..])
}

/// Whether the name belongs to the C++ standard library's namespaces.
pub fn is_standard(name: &str) -> bool {
    /// The `<substitution>`s for `std::` and its commonest classes.
    const ABBREVIATIONS: [&str; 7] = ["St", "Sa", "Sb", "Ss", "Si", "So", "Sd"];
    const NAMESPACES: [&str; 4] = ["9__gnu_cxx", "11__gnu_debug", "10__cxxabiv1", "6__pstl"];

    let Some(encoding) = name.strip_prefix("_Z") else {
        return false;
    };
    // A vtable, type information or a guard belongs where the class or variable does.
    let owner = strip_any_prefix(encoding, &["TV", "TT", "TI", "TS", "TC", "GV"]);
    // Steps into a <local-name> and a <nested-name>, and over the qualifiers of `this`.
    let outermost = owner.unwrap_or(encoding).trim_start_matches(['Z', 'N', 'K', 'V', 'R', 'O']);
    ABBREVIATIONS.iter().chain(&NAMESPACES).any(|scope| outermost.starts_with(scope))
}

fn strip_any_prefix<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_symbols_lead_back_to_their_owner() {
        assert_eq!(described_class("_ZTVN3gfx5LayerE"), Some("3gfx5Layer"));
        assert_eq!(thunk_target("_ZTv0_n24_N1AD1Ev").as_deref(), Some("_ZN1AD1Ev"));
        assert!(is_standard("_ZTVSt9exception"));
        assert!(!is_standard("_ZN5Stack4pushEi"));
    }
}
