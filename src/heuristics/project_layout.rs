//! What the files of a source tree are for, going by their paths. Only `init` asks.
//!
//! Assumes: tests, examples and copies of other projects lie in folders that say so. A version
//! script is named like one. A macro such as `TIDE_BUILDING` is only for the library's own sources.
//!
//! Can be wrong: a project may ship a library from `contrib/`. `init` lists what it leaves out.
//!
//! Overridden by: naming the library, `--api`, `--cflags` or `--version-script`, or editing the
//! config that `init` wrote.

use std::path::Path;

use super::source_files::is_source_file;
use crate::names::words;

const BUNDLED_FOLDERS: [&str; 11] = [
    "3rdparty",
    "_deps",
    "deps",
    "extern",
    "external",
    "node_modules",
    "subprojects",
    "third-party",
    "third_party",
    "thirdparty",
    "vendor",
];

/// In the singular.
const AUXILIARY_FOLDERS: [&str; 15] = [
    "bench",
    "benchmark",
    "cmakefile",
    "contrib",
    "debian",
    "demo",
    "doc",
    "example",
    "fuzz",
    "meson-private",
    "sample",
    "site-package",
    "test",
    "testing",
    "testsuite",
];

const SCRIPT_WORDS: [&str; 16] = [
    "exp", "export", "ld", "ldscript", "lds", "map", "script", "sym", "symbol", "symver", "v",
    "ver", "vers", "version", "vsc", "vscript",
];

const OWN_MACRO_WORDS: [&str; 17] = [
    "build",
    "building",
    "compilation",
    "compiling",
    "config",
    "debug",
    "dll",
    "export",
    "exports",
    "impl",
    "implementation",
    "inside",
    "internal",
    "ndebug",
    "private",
    "static",
    "version",
];

/// Whether a file, by its path from the top of the source or the build, is another project's.
pub fn is_bundled(path: &Path) -> bool {
    folders_of(path).any(|folder| BUNDLED_FOLDERS.contains(&folder.as_str()))
}

/// As `is_bundled`, but also for what the project does not ship.
pub fn is_auxiliary(path: &Path) -> bool {
    is_bundled(path)
        || folders_of(path).any(|folder| AUXILIARY_FOLDERS.contains(&folder.trim_end_matches('s')))
}

fn folders_of(path: &Path) -> impl Iterator<Item = String> {
    path.parent().into_iter().flatten().map(|folder| folder.to_string_lossy().to_lowercase())
}

/// Whether it is compiled, or what comes of that. A folder with such a file is not only for
/// headers.
pub fn is_compiled(path: &Path) -> bool {
    is_source_file(&path.to_string_lossy())
        || path.extension().is_some_and(|end| ["o", "a", "so", "rs"].iter().any(|it| end == *it))
}

pub fn may_be_version_script(path: &Path) -> bool {
    let name = words(&path.file_name().unwrap_or_default().to_string_lossy());
    !is_compiled(path)
        && name.iter().any(|word| {
            SCRIPT_WORDS.contains(&word.as_str())
                || SCRIPT_WORDS.contains(&word.trim_end_matches('s'))
        })
}

/// Whether a macro that the build defines is not for the library's users.
pub fn is_own_macro(name: &str) -> bool {
    words(name).iter().any(|word| OWN_MACRO_WORDS.contains(&word.as_str()))
}

/// Whether a Cargo feature is named like one that adds the C interface.
pub fn is_feature_for_c(feature: &str) -> bool {
    ["capi", "cabi", "ffi", "cffi", "cbindings"].contains(&words(feature).concat().as_str())
}
