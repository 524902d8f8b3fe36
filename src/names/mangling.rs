//! The outline of an Itanium C++ name, read without demangling it. Demangling every export
//! would cost more than the rest of a comparison.

/// Whether the name is mangled by the Itanium C++ ABI, as Rust's legacy names are too.
pub fn is_mangled(name: &str) -> bool {
    name.starts_with("_Z")
}

/// The parts of a mangled function or variable name.
#[derive(Debug, PartialEq)]
pub struct MangledParts<'a> {
    /// The enclosing class or namespace, still mangled; empty at the top level.
    pub scope: &'a str,
    pub scope_is_template: bool,
    /// The function or variable has template arguments of its own.
    pub is_template: bool,
    /// Where the digit that tells a constructor's or destructor's variants apart stands.
    pub variant_at: Option<usize>,
}

pub fn parts_of(name: &str) -> Option<MangledParts<'_>> {
    let bytes = name.as_bytes();
    if !is_mangled(name) || !name.is_ascii() {
        return None;
    }
    let nested = bytes.get(2) == Some(&b'N');
    let qualifiers = bytes.iter().skip(3).take_while(|b| b"rVKRO".contains(b)).count();
    let start = if nested { 3 + qualifiers } else { 2 };
    let mut found =
        MangledParts { scope: "", scope_is_template: false, is_template: false, variant_at: None };
    let (mut at, mut components) = (start, 0);
    loop {
        match bytes.get(at) {
            Some(b'I') => {
                at = skip_group(bytes, at)?;
                found.is_template = true;
                continue;
            }
            Some(b'B') => {
                at = skip_identifier(bytes, at + 1)?;
                continue;
            }
            Some(b'E') if nested => return Some(found),
            _ if !nested && components > usize::from(name[2..].starts_with("St")) => {
                return Some(found);
            }
            _ => {}
        }
        found.scope = &name[start..at];
        found.scope_is_template |= std::mem::take(&mut found.is_template);
        components += 1;
        at = match bytes.get(at..at + 2)? {
            [b'0'..=b'9', _] => skip_identifier(bytes, at)?,
            [b'S', abbreviation @ b'a'..=b'z'] => {
                found.is_template = b"siod".contains(abbreviation);
                at + 2
            }
            [b'C' | b'D', b'0'..=b'5'] => {
                found.variant_at = Some(at + 1);
                at + 2
            }
            // The type that follows a conversion operator ends the name.
            b"cv" => return Some(found),
            b"li" => skip_identifier(bytes, at + 2)?,
            [b'a'..=b'z', _] => at + 2,
            _ => return None,
        };
    }
}

/// The class that a vtable, VTT or type information symbol describes, as `MangledParts::scope` has it.
pub fn described_class(name: &str) -> Option<&str> {
    let class = ["_ZTV", "_ZTT", "_ZTI", "_ZTS"].iter().find_map(|p| name.strip_prefix(p))?;
    Some(class.strip_prefix('N').and_then(|inner| inner.strip_suffix('E')).unwrap_or(class))
}

/// Whether it is a vtable, type information, a thunk or a guard, none of which has a type.
pub fn is_generated(name: &str) -> bool {
    name.starts_with("_ZT") || name.starts_with("_ZG")
}

/// The function that a thunk jumps to.
pub fn thunk_target(name: &str) -> Option<String> {
    let is_thunk = ["_ZTh", "_ZTv", "_ZTc"].iter().any(|prefix| name.starts_with(prefix));
    let target = name.find("_N").filter(|_| is_thunk)?;
    Some(format!("_Z{}", &name[target + 1..]))
}

/// The name with another constructor or destructor variant.
pub fn with_variant(name: &str, at: usize, variant: char) -> String {
    format!("{}{variant}{}", &name[..at], &name[at + 1..])
}

/// Whether the name belongs to the C++ standard library's namespaces.
pub fn is_standard(name: &str) -> bool {
    const OPENINGS: [&str; 11] = [
        "St",
        "Sa",
        "Sb",
        "Ss",
        "Si",
        "So",
        "Sd",
        "9__gnu_cxx",
        "11__gnu_debug",
        "10__cxxabiv1",
        "6__pstl",
    ];
    let Some(rest) = name.strip_prefix("_Z") else { return false };
    let special = ["TV", "TT", "TI", "TS", "TC", "GV"].iter().find_map(|p| rest.strip_prefix(p));
    let rest = special.unwrap_or(rest).trim_start_matches(['Z', 'N', 'K', 'V', 'R', 'O']);
    OPENINGS.iter().any(|opening| rest.starts_with(opening))
}

fn skip_identifier(bytes: &[u8], at: usize) -> Option<usize> {
    let digits = bytes.get(at..)?.iter().take_while(|b| b.is_ascii_digit()).count();
    let length: usize = std::str::from_utf8(&bytes[at..at + digits]).ok()?.parse().ok()?;
    (at + digits).checked_add(length).filter(|&end| end <= bytes.len())
}

/// Skips from an opening letter to just past its `E`.
fn skip_group(bytes: &[u8], mut at: usize) -> Option<usize> {
    let past = |at: usize, end: u8| Some(at + bytes[at..].iter().position(|&b| b == end)? + 1);
    let mut depth = 0usize;
    loop {
        at = match bytes.get(at..at + 2).unwrap_or(bytes.get(at..)?) {
            [b'E', ..] if depth == 1 => return Some(at + 1),
            [b'E', ..] => {
                depth = depth.checked_sub(1)?;
                at + 1
            }
            [b'0'..=b'9', ..] => skip_identifier(bytes, at)?,
            [b'S' | b'D', b'a'..=b'z'] if !matches!(&bytes[at..at + 2], b"Dv" | b"Dt") => at + 2,
            b"Dt" | b"DT" => {
                depth += 1;
                at + 2
            }
            [b'S' | b'T' | b'A', ..] | b"Dv" => past(at, b'_')?,
            b"L_" => {
                depth += 1;
                at + 3
            }
            // A literal: its type, then a value that is not a length.
            [b'L', b'N'] => past(skip_enum_name(bytes, at + 1)?, b'E')?,
            [b'L', b'0'..=b'9'] => past(skip_identifier(bytes, at + 1)?, b'E')?,
            b"LS" if bytes.get(at + 2) == Some(&b't') => {
                past(skip_identifier(bytes, at + 3)?, b'E')?
            }
            b"LS" => past(past(at, b'_')?, b'E')?,
            [b'L', ..] => past(at, b'E')?,
            [b'I' | b'N' | b'X' | b'F' | b'J' | b'Z', ..] => {
                depth += 1;
                at + 1
            }
            [] => return None,
            _ => at + 1,
        };
    }
}

/// Skips the nested name of a literal's enum type, which holds no literals of its own.
fn skip_enum_name(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0usize;
    loop {
        match bytes.get(at)? {
            b'N' | b'I' => depth += 1,
            b'E' if depth == 1 => return Some(at + 1),
            b'E' => depth = depth.checked_sub(1)?,
            b'S' if !bytes.get(at + 1)?.is_ascii_lowercase() => {
                at += bytes[at..].iter().position(|&b| b == b'_')?;
            }
            b'0'..=b'9' => at = skip_identifier(bytes, at)? - 1,
            _ => {}
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outlines_find_scope_templates_and_variants() {
        let parts = |name| parts_of(name).map(|o| (o.scope, o.scope_is_template, o.is_template));
        assert_eq!(parts("_Z6squarei"), Some(("", false, false)));
        assert_eq!(parts("_Z6largerIiET_S0_S0_"), Some(("", false, true)));
        assert_eq!(parts("_ZSt4moveIRiEOT_S1_"), Some(("St", false, true)));
        assert_eq!(parts("_ZNK5StackIlE4peekEv"), Some(("5StackIlE", true, false)));
        assert_eq!(parts("_ZN1a1VILm4EL3Col1EEixEm"), Some(("1a1VILm4EL3Col1EE", true, false)));
        assert_eq!(parts("_ZNSs7reserveEm"), Some(("Ss", true, false)));
        assert_eq!(parts_of("_ZN3BoxC1Ev").unwrap().variant_at, Some(8));
        assert_eq!(parts_of("plain"), None);
    }

    #[test]
    fn generated_symbols_lead_back_to_their_owner() {
        assert_eq!(described_class("_ZTVN3gfx5LayerE"), Some("3gfx5Layer"));
        assert_eq!(thunk_target("_ZTv0_n24_N1AD1Ev").as_deref(), Some("_ZN1AD1Ev"));
        assert!(is_standard("_ZTVSt9exception") && !is_standard("_ZN5Stack4pushEi"));
    }
}
