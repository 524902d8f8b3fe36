//! Readable C++ and Rust names. A symbol's identity is always its mangled name.

mod canonical;
mod path;

use std::borrow::Cow;
use std::fmt::{self, Write};

use cpp_demangle::DemangleOptions;

use super::mangling::{is_mangled, parameters_of_constructor_template};
use super::symbol::without_version;
use crate::limits;
pub use canonical::{canonical, name_without_arguments};
pub use path::{parameters_of, source_path};

/// `None` for a name that is not mangled, is malformed, or is over a limit.
pub fn demangle(name: &str) -> Option<String> {
    demangle_with(name, &DemangleOptions::new())
}

/// The qualified name alone, without parameters or a return type.
pub fn demangle_bare(name: &str) -> Option<String> {
    demangle_with(name, &DemangleOptions::new().no_params().no_return_type())
}

/// The class that a vtable or type information is for, as C++ spells it.
pub fn class_name(symbol: &str) -> Option<String> {
    let demangled = demangle(symbol)?;
    let (_, class) = demangled.split_once(" for ")?;
    let mut parts = class.split("[abi:");
    let mut name = parts.next()?.to_owned();
    for part in parts {
        name += part.split_once(']')?.1;
    }
    Some(name)
}

/// Demangles the name within `name@NODE`, if it can be.
pub fn readable(spelled: &str) -> String {
    let (name, version) = spelled.split_at(without_version(spelled).len());
    match demangle(name) {
        Some(demangled) => demangled + version,
        None => spelled.to_owned(),
    }
}

fn demangle_with(name: &str, options: &DemangleOptions) -> Option<String> {
    // Mach-O puts an underscore before every name.
    let name = if name.starts_with("__Z") { &name[1..] } else { name };
    if name.len() > limits::MANGLED_BYTES {
        return None;
    }
    let mut out = BoundedString::default();
    if is_rust(name) {
        let symbol = rustc_demangle::try_demangle(name).ok()?;
        // The alternate form leaves out the hash.
        write!(out, "{symbol:#}").ok()?;
        Some(out.text)
    } else if is_mangled(name) {
        let name = with_result_for_constructor(name);
        let symbol = cpp_demangle::Symbol::new(name.as_bytes()).ok()?;
        symbol.structured_demangle(&mut out, options).ok()?;
        Some(as_binutils_prints(out.text))
    } else {
        None
    }
}

/// cpp_demangle takes the first parameter of a constructor template for its result, and drops it.
fn with_result_for_constructor(name: &str) -> Cow<'_, str> {
    match parameters_of_constructor_template(name) {
        Some(start) => [&name[..start], "v", &name[start..]].concat().into(),
        None => name.into(),
    }
}

/// Rust's v0 names start with `_R`. Its legacy names are C++ names whose last component is a hash.
fn is_rust(name: &str) -> bool {
    const HASH_LENGTH: usize = "17h0123456789abcdefE".len();
    if !is_mangled(name) {
        return name.starts_with("_R");
    }
    let tail = name.len().checked_sub(HASH_LENGTH).and_then(|start| name.get(start..));
    tail.is_some_and(|tail| tail.starts_with("17h") && tail.ends_with('E'))
}

/// Version scripts and listings use binutils' words for vtables and thunks, where cpp_demangle
/// writes `{vtable(A)}` and `{virtual override thunk({offset(-16)}, A::f())}`.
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
    let Some((offsets, function)) = inner.rsplit_once(")}, ") else {
        return text;
    };
    let has_two_offsets = offsets.contains(")}, ");
    let kind = if has_two_offsets {
        "covariant return"
    } else if offsets.contains("{virtual offset(") {
        "virtual"
    } else {
        "non-virtual"
    };
    format!("{kind} thunk to {function}")
}

/// Stops a name whose back-references multiply.
#[derive(Default)]
struct BoundedString {
    text: String,
}

impl Write for BoundedString {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.text.len() + more.len() > limits::DEMANGLED_BYTES {
            return Err(fmt::Error);
        }
        self.text.push_str(more);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str) -> String {
        demangle(name).unwrap()
    }

    #[test]
    fn special_names_read_as_in_binutils() {
        assert_eq!(read("_ZTV5Shape"), "vtable for Shape");
        assert_eq!(read("_ZTT5Shape"), "VTT for Shape");
        assert_eq!(read("_ZThn16_N1A1fEv"), "non-virtual thunk to A::f()");
        assert_eq!(read("_ZTv0_n24_N1AD1Ev"), "virtual thunk to A::~A()");
        assert_eq!(read("_ZN1XC1IlEET_"), "X::X<long>(long)");
        assert_eq!(read("_ZN1YIiEC2IlEET_c"), "Y<int>::Y<long>(long, char)");
        assert_eq!(read("_ZN1YIiEC2Ec"), "Y<int>::Y(char)");
        assert_eq!(read("_ZN4core3fmt5write17h0123456789abcdefE"), "core::fmt::write");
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
