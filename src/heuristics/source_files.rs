//! Which files are source files, which programs cannot include, and which are headers.
//!
//! Assumes: the extension tells. Whatever has none of those listed here is a header, since the
//! headers of the C++ standard library have no extension at all.
//!
//! Can be wrong: a project may install a `.c` or `.cpp` file for programs to include, and its
//! types are then taken as private. A header that is not installed is still taken as public.
//!
//! Overridden by: `public` and `opaque` for single types, and `headers` for headers that are not
//! installed. No setting changes which functions count as defined in a header.

use crate::names::file_name;

const SOURCE_EXTENSIONS: [&str; 13] =
    ["c", "cc", "cp", "cpp", "cxx", "c++", "C", "CPP", "m", "mm", "cu", "y", "l"];

/// Whether programs cannot include the file at this path.
pub fn is_source_file(path: &str) -> bool {
    match file_name(path).rsplit_once('.') {
        Some((_, extension)) => SOURCE_EXTENSIONS.contains(&extension),
        None => false,
    }
}
