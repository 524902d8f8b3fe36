//! The root folder of a system, this one's or another's: where it keeps its libraries.

use std::path::{Path, PathBuf};

use super::files::folder_of;
use crate::limits;

const STANDARD_FOLDERS: [&str; 5] = ["lib64", "usr/lib64", "lib", "usr/lib", "usr/local/lib"];

/// Whether a folder is laid out as the root of a system.
pub fn is_sysroot(folder: &Path) -> bool {
    folder.join("usr/lib").is_dir() || folder.join("usr/lib64").is_dir()
}

/// The folder itself, and the folders below it where a system keeps libraries.
pub fn library_folders(root: &Path) -> Vec<PathBuf> {
    let mut folders = vec![root.to_owned()];
    for standard in STANDARD_FOLDERS {
        let folder = follow_links(root, root.join(standard));
        folders.extend(multiarch_folders(&folder));
        folders.push(folder);
    }
    folders
}

/// Debian's folders for each machine, such as `x86_64-linux-gnu`, in order.
fn multiarch_folders(parent: &Path) -> Vec<PathBuf> {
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

/// Where a link leads. An absolute link in a sysroot means a file of that system, not of this one.
pub fn follow_links(root: &Path, mut path: PathBuf) -> PathBuf {
    for _ in 0..limits::LINKS_FOLLOWED {
        let Ok(target) = path.read_link() else { break };
        path = match target.strip_prefix("/") {
            Ok(below_root) if is_sysroot(root) => root.join(below_root),
            _ => folder_of(&path).join(target),
        };
    }
    path
}
