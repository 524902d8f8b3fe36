//! The C library's types whose insides no other code touches, such as `FILE` and `pthread_mutex_t`.
//!
//! Assumes: a type in a `bits/` header that has a reserved name, or only members with such names,
//! is mere storage, which libc may rearrange within its size.
//!
//! Can be wrong: a macro in libc's headers may read a member, which libc then has to keep in place
//! for its own programs. Another library may also have such a type.
//!
//! Overridden by: `public`, and by naming the header in `headers` or `api`.

use crate::model::raw::HeaderOwner;
use crate::model::{Abi, Body, Definition};

/// To the C library itself, these types are as any others.
pub fn is_libc(abi: &Abi) -> bool {
    !abi.versions_of("__libc_start_main").is_empty()
}

/// Programs never allocate a `FILE`, so that not even its size matters.
pub fn is_file(definition: &Definition) -> bool {
    matches!(definition.bare_name(), "_IO_FILE" | "__sFILE")
}

pub fn is_libc_storage(definition: &Definition, owner: HeaderOwner) -> bool {
    let Body::Record(record) = &definition.body else { return false };
    let Some(location) = &definition.location else { return is_file(definition) };
    let name = definition.bare_name();
    let has_reserved_names = name.starts_with("__")
        || (!record.members.is_empty()
            && record.members.iter().all(|member| member.name.starts_with("__")));
    // The C++ standard library has a `bits` folder too.
    let is_in_bits = location.file.split('/').any(|part| part == "bits") && !name.contains("::");
    is_file(definition) || (has_reserved_names && is_in_bits && owner != HeaderOwner::Library)
}
