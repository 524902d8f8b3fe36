//! Under which names the loader finds each library of a tree, and which files it never opens.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ways::{FileId, Ways};
use crate::heuristics::install_folders::{is_for_newer_cpus, is_plugin, is_vendored};
use crate::input::opened::{Input, InputLibrary};
use crate::input::tree::Tree;
use crate::model::{PassedOverAs, Placement, Target};
use crate::names::{file_name, library_stem, version_order};

/// The libraries are those of `tree`.
pub fn add_placed(
    input: &mut Input,
    tree: &Tree,
    ways: &Ways,
    libraries: Vec<(FileId, InputLibrary)>,
) {
    let mut placed = Vec::new();
    for (id, mut library) in libraries {
        let placement = place(tree, ways, id, &library);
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

fn place(tree: &Tree, ways: &Ways, id: FileId, library: &InputLibrary) -> Placement {
    let file = &tree.files[id.1];
    let folder = tree.folder_of(file);
    let mut placement = Placement {
        package: file.package_metadata().map(|metadata| metadata.name.clone()),
        folder: folder.to_owned(),
        names: vec![file.file_name()],
        is_on_search_path: ways.is_searched(folder),
        is_vendored: is_vendored(folder),
        is_for_newer_cpus: is_for_newer_cpus(folder),
        ..Placement::default()
    };
    for link in ways.links_to(id) {
        let link_folder = link.parent().unwrap_or(Path::new(""));
        if link_folder == folder || ways.is_searched(link_folder) {
            placement.names.extend(link.file_name().map(|name| name.to_string_lossy().into()));
        }
        if link_folder != folder && ways.is_searched(link_folder) {
            placement.is_on_search_path = true;
            placement.is_for_newer_cpus &= is_for_newer_cpus(link_folder);
        }
    }
    let soname = file_name(library.name());
    placement.has_dangling_link = !placement.has_name(soname) && ways.dangles(&folder.join(soname));
    placement.is_plugin = library.identity.target.as_ref().is_some_and(Target::is_elf)
        && !placement.is_on_search_path
        && is_plugin(&placement.names[0], soname, folder);
    placement
}

/// On an older CPU, the loader finds only a library that has a plain copy too.
pub fn mark_those_without_plain_copy(libraries: &mut [InputLibrary]) {
    let mut plain = FxHashSet::default();
    for library in libraries.iter().filter(|library| !library.identity.is_for_newer_cpus()) {
        plain.insert(library.name().to_owned());
    }
    for library in libraries {
        if library.identity.is_for_newer_cpus()
            && !plain.contains(library.name())
            && let Some(placement) = &mut library.identity.placement
        {
            placement.is_on_search_path = false;
        }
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
