//! Which folders of a package the loader searches, and which files are plugins.
//!
//! Assumes: a folder such as `usr/lib`, `lib64` or `usr/lib/x86_64-linux-gnu` is searched, and those
//! below it are not. A file elsewhere whose name has no version is a plugin, which some program
//! opens by its path, unless it is named `lib…` and lies outside any such folder.
//!
//! Can be wrong: programs may find a private library by their `RUNPATH`. Its removal then only
//! warns, and its move fails.
//!
//! Overridden by: the levels of `plugin-removed` and `library-out-of-reach`.

use std::path::Path;

use crate::names::has_library_version;

const LIBRARY_FOLDERS: [&str; 4] = ["lib", "lib64", "lib32", "libx32"];

/// `folder` starts at the root of a package, which may have a folder of its own at the top.
pub fn is_searched(folder: &Path) -> bool {
    let Some(below) = below_library_folder(folder) else { return false };
    let is_private_prefix = folder.iter().any(|part| part == "opt" || part == "share");
    let below = match below.split_first() {
        Some((first, rest)) if first.contains("-linux-") => rest,
        _ => &below,
    };
    !is_private_prefix && below.first().is_none_or(|first| first == "glibc-hwcaps")
}

/// Whether a library there has left the search path of one in the `former` folder. Otherwise it is
/// in a tree of another kind, such as that of a build.
pub fn is_installed_aside(folder: &Path, former: &Path) -> bool {
    folder.starts_with(former) || folder.starts_with("usr") || folder.starts_with("opt")
}

pub fn is_plugin(file_name: &str, soname: &str, folder: &Path) -> bool {
    let has_version = has_library_version(file_name) || has_library_version(soname);
    !has_version
        && !is_searched(folder)
        && !is_vendored(folder)
        && (!file_name.starts_with("lib") || below_library_folder(folder).is_some())
}

/// Whether it is where auditwheel or delvewheel copies the libraries that a wheel needs.
pub fn is_vendored(folder: &Path) -> bool {
    folder.extension().is_some_and(|extension| extension == "libs")
}

/// A manual page or a note may be named after a library.
pub fn is_documentation(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with("share/doc") || folder.ends_with("share/man"))
}

fn below_library_folder(folder: &Path) -> Option<Vec<String>> {
    let parts = Vec::from_iter(folder.iter().map(|part| part.to_string_lossy().into_owned()));
    let position = parts.iter().position(|part| LIBRARY_FOLDERS.contains(&part.as_str()))?;
    Some(parts[position + 1..].to_vec())
}
