//! The libraries that a library needs, in which its symbols may have found a new home.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::file_reader::FileReader;
use super::opened::Input;
use super::search::{FoundLibrary, LibraryFolders, LibrarySearch, Needs};
use super::virtual_path::VirtualPath;
use crate::model::{Abi, Library};
use crate::read::Detail;

/// The library whose dependencies are wanted.
pub struct Request<'a> {
    /// The input that it belongs to, whose other libraries are tried first.
    pub input: &'a Input,
    pub file: Option<&'a VirtualPath>,
    pub contents: &'a Library,
    /// Only a dependency that exports one of these names is read with its types.
    pub sought: &'a [&'a str],
}

/// The dependencies that can be found, direct or not, breadth first as the loader orders them.
pub fn find(reader: &FileReader, lib_dirs: &LibraryFolders, request: &Request) -> Vec<Library> {
    let abi = &request.contents.abi;
    let search = LibrarySearch::new(reader, abi.target.as_ref(), lib_dirs);

    let mut dependencies = Vec::new();
    let mut seen_names = FxHashSet::from_iter([abi.label().to_owned()]);
    let mut queue = VecDeque::from([search.needs_of(request.contents, request.file, None)]);
    while let Some(Needs { names, search_path }) = queue.pop_front() {
        for name in names {
            if seen_names.contains(&name) {
                continue;
            }
            if can_provide_symbols(abi, &name)
                && let Some(found) = among_siblings(&search, request.input, &name)
                    .or_else(|| search.find_or_beside(&name, &search_path))
            {
                let FoundLibrary { library, file } = with_types_if_sought(reader, found, request);
                queue.push_back(search.needs_of(&library, Some(&file), Some(&search_path)));
                dependencies.push(library);
            }
            seen_names.insert(name);
        }
    }
    dependencies
}

/// What the library at `file` needs, directly or not, that is not found, and that lies in one of
/// the `former_entries` of its search path.
pub fn out_of_reach(
    reader: &FileReader,
    lib_dirs: &LibraryFolders,
    library: &Library,
    file: Option<&VirtualPath>,
    former_entries: &[String],
) -> Vec<String> {
    let search = LibrarySearch::new(reader, library.abi.target.as_ref(), lib_dirs);
    let former_folders = search.expand(former_entries, file);
    // Whatever finds the library itself may well find those beside it.
    let own_folder = Vec::from_iter(file.map(VirtualPath::folder));
    let mut lost = Vec::new();
    let mut seen_names = FxHashSet::default();
    let mut queue = VecDeque::from([search.needs_of(library, file, None)]);
    while let Some(Needs { names, search_path }) = queue.pop_front() {
        for name in names.into_iter().filter(|name| seen_names.insert(name.clone())) {
            if let Some(FoundLibrary { library, file }) = search.find(&name, &search_path) {
                queue.push_back(search.needs_of(&library, Some(&file), Some(&search_path)));
            } else if search.in_folders(&former_folders, &name).is_some()
                && search.in_folders(&own_folder, &name).is_none()
                && search.on_this_machine(&name).is_none()
            {
                lost.push(name);
            }
        }
    }
    lost
}

/// Windows and macOS tie each import to one library, unless that re-exports another.
fn can_provide_symbols(abi: &Abi, dependency: &str) -> bool {
    abi.target.as_ref().is_none_or(|target| target.is_elf())
        || abi.reexports.iter().any(|reexport| reexport == dependency)
}

fn among_siblings(search: &LibrarySearch, input: &Input, name: &str) -> Option<FoundLibrary> {
    input
        .libraries
        .iter()
        .filter(|sibling| sibling.identity.name.as_deref() == Some(name))
        .find_map(|sibling| search.at(sibling.file.clone()?))
}

fn with_types_if_sought(
    reader: &FileReader,
    mut found: FoundLibrary,
    request: &Request,
) -> FoundLibrary {
    if reader.detail == Detail::Types
        && request.sought.iter().any(|name| !found.library.abi.versions_of(name).is_empty())
        && let Some(with_types) = reader.try_read_binary(&found.file, Detail::Types)
    {
        found.library = with_types;
    }
    found
}
