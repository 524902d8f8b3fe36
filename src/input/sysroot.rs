//! The root folder of a system, this one's or another's: where it keeps its libraries.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::files::{self, folder_of};
use super::glob;
use crate::limits;

const STANDARD_FOLDERS: [&str; 5] = ["lib64", "usr/lib64", "lib", "usr/lib", "usr/local/lib"];

/// A folder in which libraries are looked for, which may be the root of a system.
pub struct Root<'a> {
    path: &'a Path,
    is_sysroot: bool,
    library_folders: OnceLock<Vec<PathBuf>>,
}

impl<'a> Root<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, is_sysroot: is_sysroot(path), library_folders: OnceLock::new() }
    }

    /// Whether the loader would get to it only after a `DT_RUNPATH`.
    pub fn is_system(&self) -> bool {
        self.is_sysroot || self.path.starts_with("/usr/lib") || self.path.starts_with("/lib")
    }

    /// The files that a library of this name may be, in order.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let folders = self.library_folders.get_or_init(|| self.list_library_folders());
        folders.iter().map(move |folder| self.follow_links(folder.join(name)))
    }

    /// The folder itself, and the folders below it where a system keeps libraries.
    fn list_library_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.path.to_owned()];
        folders.extend(self.configured_folders());
        for standard in STANDARD_FOLDERS {
            let folder = self.follow_links(self.path.join(standard));
            folders.extend(multiarch_folders(&folder));
            folders.push(folder);
        }
        // Those of Debian's cross compilers.
        folders.extend(multiarch_folders(&self.path.join("usr")).iter().map(|usr| usr.join("lib")));
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// Those that `ldconfig` puts into the loader's cache: `etc/ld.so.conf` has one to a line, and
    /// includes other files by wildcards.
    fn configured_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let mut files_left = limits::INCLUDED_FILES;
        self.read_configuration(
            &self.path.join("etc/ld.so.conf"),
            0,
            &mut files_left,
            &mut folders,
        );
        folders
    }

    fn read_configuration(
        &self,
        file: &Path,
        depth: usize,
        files_left: &mut usize,
        folders: &mut Vec<PathBuf>,
    ) {
        if depth > limits::INCLUDE_DEPTH || *files_left == 0 {
            return;
        }
        *files_left -= 1;
        let Some(bytes) = files::read_regular(&self.follow_links(file.to_owned())) else { return };
        for line in String::from_utf8_lossy(&bytes).lines() {
            let line = line.split('#').next().unwrap_or_default().trim();
            if let Some(below_root) = line.strip_prefix('/') {
                folders.push(self.follow_links(self.path.join(below_root)));
            } else if let Some(("include", patterns)) = line.split_once([' ', '\t']) {
                for pattern in patterns.split_whitespace() {
                    let pattern = match pattern.strip_prefix('/') {
                        Some(below_root) => self.path.join(below_root),
                        None => folder_of(file).join(pattern),
                    };
                    for included in glob::expand(&pattern).unwrap_or_default() {
                        self.read_configuration(&included, depth + 1, files_left, folders);
                    }
                }
            }
        }
    }

    /// Where a link leads. An absolute link in a sysroot means a file of that system, not of this
    /// one.
    fn follow_links(&self, mut path: PathBuf) -> PathBuf {
        for _ in 0..limits::LINKS_FOLLOWED {
            let Ok(target) = path.read_link() else { break };
            path = match target.strip_prefix("/") {
                Ok(below_root) if self.is_sysroot => self.path.join(below_root),
                _ => folder_of(&path).join(target),
            };
        }
        path
    }
}

/// Whether a folder is laid out as the root of a system.
pub fn is_sysroot(folder: &Path) -> bool {
    folder.join("usr/lib").is_dir() || folder.join("usr/lib64").is_dir()
}

/// Debian's folders for each machine, such as `x86_64-linux-gnu`, in order.
pub fn multiarch_folders(parent: &Path) -> Vec<PathBuf> {
    let Ok(entries) = parent.read_dir() else { return Vec::new() };
    let mut folders = Vec::new();
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().contains("-linux-") {
            folders.push(entry.path());
        }
    }
    folders.sort();
    folders
}
