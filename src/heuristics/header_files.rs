//! Which files in a folder or package that `api` names are public headers, going by their paths.
//!
//! Assumes: a header has a header's extension. One in a folder such as `private`, or named
//! like `tide_p.h`, is not for programs, unless a public header includes it.
//!
//! Can be wrong: programs may use a header that calls itself internal. What only it declares then
//! warns and does not fail, and its types and constants are not compared. Reports list such
//! headers.
//!
//! Overridden by: naming the header or its folder in `api`, and by `api-exclude`.

use std::path::Path;

use crate::names::words;

const C_EXTENSIONS: [&str; 2] = ["h", "H"];
const CXX_EXTENSIONS: [&str; 4] = ["hh", "hpp", "hxx", "h++"];
const INCLUDED_EXTENSIONS: [&str; 6] = ["inc", "inl", "ipp", "tcc", "tpp", "def"];
const PRIVATE_WORDS: [&str; 5] = ["private", "priv", "internal", "internals", "p"];

/// The headers of C and POSIX that libraries also name one of their own after.
const SYSTEM_HEADERS: [&str; 26] = [
    "assert.h",
    "complex.h",
    "ctype.h",
    "endian.h",
    "errno.h",
    "error.h",
    "fcntl.h",
    "features.h",
    "float.h",
    "getopt.h",
    "glob.h",
    "inttypes.h",
    "limits.h",
    "locale.h",
    "malloc.h",
    "math.h",
    "memory.h",
    "poll.h",
    "regex.h",
    "search.h",
    "signal.h",
    "stdint.h",
    "stdio.h",
    "string.h",
    "strings.h",
    "time.h",
];

/// Files without an extension only lead to another header in most libraries, and may as well be a
/// `README`, so they count only where a header includes them or `api` names them.
pub fn is_header(path: &Path) -> bool {
    has_extension(path, &C_EXTENSIONS) || is_cxx_header(path)
}

/// For a path in a package, which also has examples and documentation.
pub fn is_installed_header(path: &Path) -> bool {
    is_header(path) && is_below_include_folder(path)
}

pub fn is_below_include_folder(path: &Path) -> bool {
    path.iter().any(|part| part == "include") && !path.iter().any(|part| part == "share")
}

/// For `headers`, which compiles nothing and so can take any file that may be included.
pub fn looks_like_header(path: &Path, text: &str) -> bool {
    let has_directive = ["#include", "#define", "#pragma"].iter().any(|word| text.contains(word));
    is_header(path) || has_extension(path, &INCLUDED_EXTENSIONS) || has_directive
}

pub fn is_cxx_header(path: &Path) -> bool {
    has_extension(path, &CXX_EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension == *known))
}

/// `path` starts below the folder that the user named.
pub fn is_private_by_path(path: &Path) -> bool {
    let stem = words(&path.file_stem().unwrap_or_default().to_string_lossy());
    let is_named_so = matches!(&stem[..], [_, .., last] if PRIVATE_WORDS.contains(&last.as_str()));
    let mut folders = path.parent().into_iter().flatten();
    is_named_so || folders.any(|folder| PRIVATE_WORDS.iter().any(|word| folder == *word))
}

/// Whether an `#include` of this path means the system's header, and not the library's.
pub fn is_system_header_name(path: &str) -> bool {
    SYSTEM_HEADERS.contains(&path) || path.starts_with("sys/")
}

/// Which of several folders has the header that an `#include` means: one that is named like a
/// folder of the library's own headers, or like a library that it needs, as `qt5` is like
/// `libQt5Core.so`. A wrong choice shows as a header that does not compile, and `cflags` overrides
/// it.
pub fn best_include_folder<'a>(
    folders: &[&'a Path],
    own_header: &Path,
    needed: &[&str],
) -> Option<&'a Path> {
    let needed = needed.join(" ").to_lowercase();
    let mut ranked = Vec::new();
    for &folder in folders {
        let mut score = 0;
        for part in folder {
            score += usize::from(own_header.iter().any(|own| own == part));
            score += usize::from(
                needed.contains(&format!("lib{}", part.to_string_lossy().to_lowercase())),
            );
        }
        ranked.push((score, folder));
    }
    ranked.sort();
    match ranked[..] {
        [.., (second, _), (best, _)] if second == best => None,
        [.., (_, folder)] => Some(folder),
        [] => None,
    }
}
