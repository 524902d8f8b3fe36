//! The files and links below a folder, or in a package.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::virtual_path::VirtualPath;
use crate::error::{Error, ErrorKind, Result};

pub struct Tree {
    pub root: VirtualPath,
    /// In order, and each once: a link is among them only if it is the first way to its file.
    pub files: Vec<VirtualPath>,
    pub links: Vec<Link>,
    /// The links to folders outside, which were not followed.
    pub ways_out: Vec<VirtualPath>,
}

pub struct Link {
    pub path: VirtualPath,
    /// The position in `files` of the one that it leads to, if it leads to any.
    pub file: Option<usize>,
}

impl Tree {
    pub fn of(root: VirtualPath) -> Result<Self> {
        let mut tree = Self { root, files: Vec::new(), links: Vec::new(), ways_out: Vec::new() };
        let Some(package) = tree.root.package() else {
            let folder = tree.root.path().to_owned();
            let mut walk = Walk { tree, folders: Vec::new(), positions: FxHashMap::default() };
            walk.add_folder(&folder)?;
            return Ok(walk.tree);
        };
        tree.files = package.paths().map(|path| tree.root.with_path(path)).collect();
        for (link, _) in package.links() {
            let target = package.resolve(link).unwrap_or_default();
            let file = tree.files.binary_search_by(|file| file.path().cmp(&target)).ok();
            tree.links.push(Link { path: tree.root.with_path(link), file });
        }
        Ok(tree)
    }

    /// The folder of one of its files or links, from the root.
    pub fn folder_of<'a>(&self, file: &'a VirtualPath) -> &'a Path {
        let inner_path = file.path().strip_prefix(self.root.path()).unwrap_or(file.path());
        inner_path.parent().unwrap_or(Path::new(""))
    }
}

struct Walk {
    tree: Tree,
    /// The real paths of the root, and of the folders outside it that were entered.
    folders: Vec<PathBuf>,
    /// Of the files, by their real paths.
    positions: FxHashMap<PathBuf, usize>,
}

impl Walk {
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let real = folder.canonicalize().map_err(|error| Error::io("read it", folder, error))?;
        self.folders.push(real.clone());
        let mut links = Vec::new();
        for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
            let entry = entry.map_err(|error| {
                Error::new(format!("cannot read it: {error}"))
                    .with_kind(ErrorKind::Io)
                    .in_file(folder.display())
            })?;
            if entry.file_type().is_file() {
                let inner_path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                self.add_file(entry.path(), real.join(inner_path));
            } else if entry.path_is_symlink() {
                links.push(entry.into_path());
            }
        }
        links.iter().try_for_each(|link| self.add_link(link))
    }

    fn add_file(&mut self, path: &Path, real_path: PathBuf) -> usize {
        *self.positions.entry(real_path).or_insert_with(|| {
            self.tree.files.push(VirtualPath::on_disk(path));
            self.tree.files.len() - 1
        })
    }

    fn add_link(&mut self, link: &Path) -> Result<()> {
        let written = link.read_link().unwrap_or_default();
        // In an unpacked package, an absolute link means a file of that tree.
        let in_tree = written.strip_prefix("/").map(|rest| self.tree.root.path().join(rest));
        let target = in_tree.ok().and_then(|path| path.canonicalize().ok());
        let path = VirtualPath::on_disk(link);
        match target.or_else(|| link.canonicalize().ok()) {
            Some(target) if target.is_dir() => {
                if self.folders.iter().any(|folder| target.starts_with(folder)) {
                    return Ok(());
                }
                if written.is_relative() && !self.folders[0].starts_with(&target) {
                    return self.add_folder(link);
                }
                self.tree.ways_out.push(path);
            }
            Some(target) if target.is_file() => {
                let file = Some(self.add_file(link, target));
                self.tree.links.push(Link { path, file });
            }
            _ => self.tree.links.push(Link { path, file: None }),
        }
        Ok(())
    }
}
