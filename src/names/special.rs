//! The prefixes by which the Itanium C++ ABI marks what a symbol is. See "External Names (a.k.a.
//! Mangling)" there, above all "Other Special Functions and Entities".
//!
//! A `class` is mangled, as `mangling::described_class` and `MangledParts::scope` give it.

/// `mangling::is_mangled`, for a name that is still in its file.
pub fn is_mangled_bytes(name: &[u8]) -> bool {
    name.starts_with(b"_Z")
}

/// Whether it is a vtable, a VTT, type information, a thunk, or a helper for a thread-local.
pub fn is_table_or_thunk(name: &str) -> bool {
    name.starts_with("_ZT")
}

pub fn is_vtable(name: &str) -> bool {
    name.starts_with("_ZTV")
}

pub fn is_type_info(name: &str) -> bool {
    name.starts_with("_ZTI")
}

/// Whether it is the function that initializes a `thread_local` variable.
pub fn is_thread_local_initializer(name: &str) -> bool {
    name.starts_with("_ZTH")
}

/// Whether it is something that a function declares itself, such as a static variable.
pub fn is_in_function(name: &str) -> bool {
    name.starts_with("_ZZ")
}

/// Whether it is the vtable that a base class has while a class with virtual bases is built.
pub fn is_construction_vtable(name: &str) -> bool {
    name.starts_with("_ZTC")
}

/// Whether it belongs to something declared inside a function ("Scope Encoding"): a static
/// variable or its guard, or a member or the type information of a local class.
pub fn is_local_entity(name: &str) -> bool {
    ["_ZZ", "_ZGVZ", "_ZTIZ", "_ZTSZ"].iter().any(|prefix| name.starts_with(prefix))
}

/// The variable whose one-time initialization a guard variable records.
pub fn guarded_variable(name: &str) -> Option<String> {
    let variable = name.strip_prefix("_ZGV")?;
    Some(format!("_Z{variable}"))
}

/// The names that the vtable of a class may have: at the top level, and in a scope.
pub fn vtable_names(class: &str) -> [String; 2] {
    [format!("_ZTV{class}"), format!("_ZTVN{class}E")]
}

/// What the names of a class's members start with: plain ones, and `const` methods.
pub fn member_prefixes(class: &str) -> [String; 2] {
    [format!("_ZN{class}"), format!("_ZNK{class}")]
}

/// What the names of a class's complete object constructors (`C1`) start with.
pub fn complete_constructor_prefix(class: &str) -> String {
    format!("_ZN{class}C1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_leads_to_its_variable() {
        assert_eq!(guarded_variable("_ZGVZ3getvE5cache").as_deref(), Some("_ZZ3getvE5cache"));
        assert_eq!(guarded_variable("_ZTV3Box"), None);
        assert!(is_local_entity("_ZGVZ3getvE5cache"));
        assert!(!is_local_entity("_ZGVN3Box5cacheE"));
    }
}
