//! What the C++ standard says of some of its library's classes, whose insides are not compared.

use super::type_spelling::{TemplateId, within_std};

/// Each exception with its base.
const EXCEPTIONS: [(&str, &str); 13] = [
    ("logic_error", "exception"),
    ("runtime_error", "exception"),
    ("bad_alloc", "exception"),
    ("bad_cast", "exception"),
    ("domain_error", "logic_error"),
    ("future_error", "logic_error"),
    ("invalid_argument", "logic_error"),
    ("length_error", "logic_error"),
    ("out_of_range", "logic_error"),
    ("overflow_error", "runtime_error"),
    ("range_error", "runtime_error"),
    ("system_error", "runtime_error"),
    ("underflow_error", "runtime_error"),
];

/// A class that is laid out as one value of its argument, or as a pointer to one, in libstdc++ and
/// libc++ alike.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wrapper<'a> {
    Atomic(&'a str),
    /// With the default deleter.
    UniquePointer(&'a str),
}

pub fn wrapper(class: &str) -> Option<Wrapper<'_>> {
    let name = within_std(class)?;
    if !name.starts_with("atomic<") && !name.starts_with("unique_ptr<") {
        return None;
    }
    let id = TemplateId::parse(name)?;
    match (id.template, &id.arguments[..], id.rest) {
        ("atomic", [argument], "") => Some(Wrapper::Atomic(argument)),
        ("unique_ptr", [argument], "") => Some(Wrapper::UniquePointer(argument)),
        _ => None,
    }
}

/// Whether one standard exception has another among its bases, at any depth.
pub fn derives_from(class: &str, ancestor: &str) -> bool {
    let (Some(mut name), Some(ancestor)) = (within_std(class), within_std(ancestor)) else {
        return false;
    };
    while let Some((_, base)) = EXCEPTIONS.iter().find(|(derived, _)| *derived == name) {
        if *base == ancestor {
            return true;
        }
        name = base;
    }
    false
}
