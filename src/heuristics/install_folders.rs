//! Which folders of a package the loader searches, and which files are plugins.
//!
//! Assumes: a folder such as `usr/lib`, `lib64` or `usr/lib/x86_64-linux-gnu` is searched, and
//! those below it are not. A file elsewhere whose name has no version is a plugin, which some
//! program opens by its path, unless it is named `lib…` and lies outside any such folder.
//!
//! Can be wrong: programs may find a private library by their `RUNPATH`. Its removal then only
//! warns, and its move fails.
//!
//! Overridden by: the levels of `plugin-removed`, `plugin-moved` and `library-out-of-reach`.

use std::path::Path;

use crate::names::has_library_version;

const LIBRARY_FOLDERS: [&str; 4] = ["lib", "lib64", "lib32", "libx32"];
const HWCAPS_FOLDER: &str = "glibc-hwcaps";
const MACHINE_MARK: &str = "-linux-";

/// `folder` starts at the root of a package, which may have a folder of its own at the top.
pub fn is_searched(folder: &Path) -> bool {
    let Some(below) = private_part(folder) else { return false };
    let is_private_prefix = folder.iter().any(|part| part == "opt" || part == "share");
    !is_private_prefix && below.first().is_none_or(|first| first == HWCAPS_FOLDER)
}

pub fn is_for_newer_cpus(folder: &Path) -> bool {
    folder.parent().is_some_and(|parent| parent.ends_with(HWCAPS_FOLDER))
}

/// Whether both are the folders of a machine, as Debian has them, and not of the same.
pub fn are_for_different_machines(first: &Path, second: &Path) -> bool {
    let [first, second] = [first, second]
        .map(|folder| folder.iter().find(|part| part.to_string_lossy().contains(MACHINE_MARK)));
    first.is_some() && second.is_some() && first != second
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
        && (!file_name.starts_with("lib") || private_part(folder).is_some())
}

/// Whether it is where auditwheel or delvewheel copies the libraries that a wheel needs.
pub fn is_vendored(folder: &Path) -> bool {
    folder.extension().is_some_and(|extension| extension == "libs")
}

/// A manual page or a note may be named after a library.
pub fn is_documentation(path: &Path) -> bool {
    path.ancestors().any(|folder| folder.ends_with("share/doc") || folder.ends_with("share/man"))
}

/// The folders below one of libraries, and below that of a machine. `None` if it is in none.
pub fn private_part(folder: &Path) -> Option<Vec<String>> {
    let parts = folder.iter().map(|part| part.to_string_lossy().into_owned());
    let mut parts = parts.skip_while(|part| !LIBRARY_FOLDERS.contains(&part.as_str())).peekable();
    parts.next()?;
    parts.next_if(|part| part.contains(MACHINE_MARK));
    Some(parts.collect())
}
