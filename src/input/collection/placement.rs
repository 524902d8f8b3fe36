//! Under which names the loader finds each library of a tree, and which files it never opens.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::heuristics::install_folders::{is_plugin, is_searched, is_vendored};
use crate::input::opened::{Input, InputLibrary};
use crate::input::tree::Tree;
use crate::input::virtual_path::VirtualPath;
use crate::model::{PassedOverAs, Placement, Target};
use crate::names::{file_name, library_stem, version_order};

/// What the links and the configuration of a tree say.
struct Surroundings<'a> {
    tree: &'a Tree,
    /// By the position of their file.
    links: FxHashMap<usize, Vec<&'a VirtualPath>>,
    dangling: FxHashSet<(&'a Path, String)>,
    /// The folders that it adds to the loader's search path.
    configured: Vec<PathBuf>,
}

/// Each library comes with the position of its file in the tree.
pub fn add_placed(input: &mut Input, tree: &Tree, libraries: Vec<(usize, InputLibrary)>) {
    let surroundings = Surroundings::of(tree);
    let mut placed = Vec::new();
    for (position, mut library) in libraries {
        let placement = surroundings.place(position, &library);
        library.identity.folder.clone_from(&placement.folder);
        library.identity.placement = Some(placement);
        placed.push(library);
    }
    let copies = find_copies(&placed);
    for (index, library) in placed.into_iter().enumerate() {
        if copies.contains(&index) {
            input.pass_over(library.label, PassedOverAs::Copy);
        } else {
            input.libraries.push(library);
        }
    }
}

impl<'a> Surroundings<'a> {
    fn of(tree: &'a Tree) -> Self {
        let mut links: FxHashMap<usize, Vec<&VirtualPath>> = FxHashMap::default();
        let mut dangling = FxHashSet::default();
        for link in &tree.links {
            match link.file {
                Some(position) => links.entry(position).or_default().push(&link.path),
                None => _ = dangling.insert((tree.folder_of(&link.path), link.path.file_name())),
            }
        }
        let mut configured = Vec::new();
        for file in tree.files.iter().filter(|file| tree.folder_of(file).ends_with("ld.so.conf.d"))
        {
            let Some(bytes) = file.read() else { continue };
            let text = String::from_utf8_lossy(&bytes);
            let folders = text.lines().filter_map(|line| line.trim().strip_prefix('/'));
            configured.extend(folders.map(PathBuf::from));
        }
        Self { tree, links, dangling, configured }
    }

    fn place(&self, position: usize, library: &InputLibrary) -> Placement {
        let file = &self.tree.files[position];
        let folder = self.tree.folder_of(file);
        let mut placement = Placement {
            package: file.package_metadata().map(|metadata| metadata.name.clone()),
            folder: folder.to_owned(),
            names: vec![file.file_name()],
            is_on_search_path: self.is_searched(folder),
            is_vendored: is_vendored(folder),
            ..Placement::default()
        };
        for link in self.links.get(&position).into_iter().flatten() {
            let link_folder = self.tree.folder_of(link);
            if link_folder == folder || self.is_searched(link_folder) {
                placement.names.push(link.file_name());
            }
            placement.is_on_search_path |= self.is_searched(link_folder);
        }
        let soname = file_name(library.name());
        placement.has_dangling_link =
            !placement.has_name(soname) && self.dangling.contains(&(folder, soname.to_owned()));
        placement.is_plugin = library.identity.target.as_ref().is_some_and(Target::is_elf)
            && !placement.is_on_search_path
            && is_plugin(&placement.names[0], soname, folder);
        placement
    }

    fn is_searched(&self, folder: &Path) -> bool {
        is_searched(folder) || self.configured.iter().any(|configured| configured == folder)
    }
}

/// Of the files in one folder that have one soname and are named after it, the loader opens the one
/// that the soname leads to. Without such a link, `ldconfig` makes one to the highest version.
fn find_copies(libraries: &[InputLibrary]) -> FxHashSet<usize> {
    let mut rivals: FxHashMap<_, Vec<(usize, bool, &str)>> = FxHashMap::default();
    for (index, library) in libraries.iter().enumerate() {
        let Some(placement) = &library.identity.placement else { continue };
        let is_loaded = placement.has_name(file_name(library.name()));
        if is_loaded || library_stem(&placement.names[0]) == library.stem() {
            let machine = library.identity.target.as_ref().map(Target::name);
            let key = (&placement.folder, library.name(), machine);
            rivals.entry(key).or_default().push((index, is_loaded, &placement.names[0]));
        }
    }
    let mut copies = FxHashSet::default();
    for mut files in rivals.into_values() {
        files.sort_by(|a, b| a.1.cmp(&b.1).then(version_order(a.2, b.2)));
        files.pop();
        copies.extend(files.into_iter().map(|(index, ..)| index));
    }
    copies
}
