//! The ways by which the loader gets to files: links, and the folders that are added to its search.
//! Packages are installed together, so one may hold the way to the library of another.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::heuristics::install_folders::is_searched;
use crate::input::tree::Tree;
use crate::limits;
use crate::names::has_library_version;

/// The position of a tree, and of a file in it.
pub type FileId = (usize, usize);

/// Paths start at the root of their tree.
#[derive(Default)]
pub struct Ways {
    links: FxHashMap<FileId, Vec<PathBuf>>,
    dangling: FxHashSet<PathBuf>,
    configured: FxHashSet<PathBuf>,
}

/// What the packages install under names such as `libtide.so.2`.
#[derive(Default)]
struct Installed<'a> {
    files: FxHashMap<&'a Path, FileId>,
    targets: FxHashMap<&'a Path, &'a Path>,
}

impl Ways {
    pub fn of(trees: &[Tree]) -> Self {
        let installed = Installed::of(trees);
        let mut ways = Self::default();
        for (number, tree) in trees.iter().enumerate() {
            for link in &tree.links {
                let path = tree.folder_of(&link.path).join(link.path.file_name());
                let mut file = link.file.map(|position| (number, position));
                if file.is_none() && link.path.package().is_some() {
                    file = installed.resolve(&path);
                }
                match file {
                    Some(file) => ways.links.entry(file).or_default().push(path),
                    None => _ = ways.dangling.insert(path),
                }
            }
            ways.add_configured_folders(tree);
        }
        ways
    }

    fn add_configured_folders(&mut self, tree: &Tree) {
        for file in &tree.files {
            if tree.folder_of(file).ends_with("ld.so.conf.d")
                && file.file_name().ends_with(".conf")
                && let Some(bytes) = file.read()
            {
                let text = String::from_utf8_lossy(&bytes);
                let folders = text.lines().filter_map(|line| line.trim().strip_prefix('/'));
                self.configured.extend(folders.map(PathBuf::from));
            }
        }
    }

    pub fn links_to(&self, file: FileId) -> &[PathBuf] {
        self.links.get(&file).map_or(&[], Vec::as_slice)
    }

    pub fn dangles(&self, link: &Path) -> bool {
        self.dangling.contains(link)
    }

    pub fn is_searched(&self, folder: &Path) -> bool {
        is_searched(folder) || self.configured.contains(folder)
    }
}

impl<'a> Installed<'a> {
    fn of(trees: &'a [Tree]) -> Self {
        let mut installed = Self::default();
        for (number, tree) in trees.iter().enumerate() {
            let Some(package) = tree.root.package() else { continue };
            for (position, file) in tree.files.iter().enumerate() {
                if has_version(file.path()) {
                    installed.files.insert(file.path(), (number, position));
                }
            }
            installed.targets.extend(package.links().filter(|(link, _)| has_version(link)));
        }
        installed
    }

    fn resolve(&self, link: &Path) -> Option<FileId> {
        let mut path = link;
        for _ in 0..limits::LINKS_FOLLOWED {
            path = self.targets.get(path)?;
            if let Some(&file) = self.files.get(path) {
                return Some(file);
            }
        }
        None
    }
}

fn has_version(path: &Path) -> bool {
    has_library_version(&path.file_name().unwrap_or_default().to_string_lossy())
}
