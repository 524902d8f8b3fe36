//! The C library's types whose insides no other code touches, such as `pthread_mutex_t`'s.
//!
//! **Assumes** that a type named `__…` in a `bits/` header of the system is only storage, which
//! libc may rearrange within its size. **Wrong** where inline code in libc's headers reads it; and
//! it does not apply where NEW is a baseline, which stores no source paths.
//! **Override:** `--deny source-changed`, the rule that its changes are lowered to.

use crate::model::Definition;

pub fn is_libc_storage(definition: &Definition) -> bool {
    let name = definition.bare_name();
    let Some(location) = &definition.location else { return false };
    name.starts_with("__")
        && !name.contains("::")
        && location.file.contains("/usr/include/")
        && location.file.contains("/bits/")
}
