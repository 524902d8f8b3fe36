//! Why the insides of a type are no part of the interface.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Privacy {
    /// A source file defines it, which programs cannot include.
    SourceFile,
    /// None of the given headers defines it.
    NotInHeaders,
    /// It is an incomplete type wherever the library mentions it.
    Incomplete,
    /// It is a Rust type that does not look as if it was meant for C.
    RustHandle,
    /// It is the C library's.
    Libc,
    /// The `opaque` setting names it.
    Setting,
    /// A baseline has it as `opaque`, for one of the other reasons.
    Baseline,
}
