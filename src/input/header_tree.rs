//! The files below a folder of headers, as a compiler reaches them: through links to folders too.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::error::{Error, Result};

/// A link from an unpacked tree into one of these means the files of another package.
const SYSTEM_FOLDERS: [&str; 3] = ["/usr", "/etc", "/opt"];

#[derive(Default)]
pub struct HeaderTree {
    /// Those of each folder once, however many links lead to it.
    pub files: Vec<TreeFile>,
    /// The real paths of the folder, and of those outside it that links lead to.
    pub folders: Vec<PathBuf>,
}

pub struct TreeFile {
    /// Absolute. It keeps the names of links, since `#include` lines use them.
    pub path: PathBuf,
    /// From the folder that was named.
    pub relative: PathBuf,
}

impl HeaderTree {
    pub fn of(folder: &Path) -> Result<Self> {
        let top = folder.canonicalize().map_err(|error| Error::io("read it", folder, error))?;
        let mut tree = Self::default();
        let mut entered = FxHashSet::default();
        // Links wait their turn, so that a folder is known by its own name if it has one.
        let mut queue = VecDeque::from([(top.clone(), top.clone(), PathBuf::new())]);
        while let Some((start, real, prefix)) = queue.pop_front() {
            if !entered.insert(real.clone()) {
                continue;
            }
            let mut walk = WalkDir::new(&real).min_depth(1).sort_by_file_name().into_iter();
            while let Some(entry) = walk.next() {
                let entry = entry.map_err(|error| Error::io("read it", folder, error.into()))?;
                let inner_path = entry.path().strip_prefix(&real).unwrap_or(entry.path());
                let (path, relative) = (start.join(inner_path), prefix.join(inner_path));
                if entry.file_type().is_dir() {
                    if !entered.insert(entry.path().to_owned()) {
                        walk.skip_current_dir();
                    }
                } else if path.is_file() {
                    tree.files.push(TreeFile { path, relative });
                } else if let Some(target) = linked_folder(entry.path())?
                    && !top.starts_with(&target)
                    && !entry.path().starts_with(&target)
                {
                    let leads_there = path.canonicalize().is_ok_and(|real| real == target);
                    let start = if leads_there { path } else { target.clone() };
                    queue.push_back((start, target, relative));
                }
            }
            tree.folders.push(real);
        }
        Ok(tree)
    }
}

/// The real path of the folder that a link means. In an unpacked package, that is one of its own.
fn linked_folder(link: &Path) -> Result<Option<PathBuf>> {
    let Ok(written) = link.read_link() else { return Ok(None) };
    let include = link.ancestors().find(|folder| folder.ends_with("usr/include"));
    let root = include.and_then(|folder| folder.ancestors().nth(2)).unwrap_or(Path::new("/"));
    let in_tree = written.strip_prefix("/").ok().and_then(|rest| real_folder(&root.join(rest)));
    let Some(target) = in_tree.or_else(|| real_folder(link)) else { return Ok(None) };
    if target.starts_with(root) {
        return Ok(Some(target));
    }
    if SYSTEM_FOLDERS.iter().any(|folder| written.starts_with(folder)) {
        return Ok(None);
    }
    Err(Error::new(format!("it leads out of the installed tree {}", root.display()))
        .in_file(link.display())
        .help("put a copy of its headers in its place, or remove it"))
}

fn real_folder(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|real| real.is_dir())
}
