//! The facts of a library that only the libraries around it can tell: which of its imports nothing
//! defines, and what a dylib re-exports.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::file_reader::FileReader;
use super::search::{FoundLibrary, LibrarySearch, Needs};
use super::virtual_path::VirtualPath;
use crate::heuristics::import_sources::{is_fully_versioned, newer_copy_may_define};
use crate::model::{InputKind, Library, LoaderRules, UndecidedImports};
use crate::target::binding::bind;
use crate::timings;

/// Fills in `Loader::from_host` and `Abi::reexported` of the library that lies at `file`.
pub fn add_facts(
    reader: &FileReader,
    lib_dirs: &[PathBuf],
    library: &mut Library,
    file: Option<&VirtualPath>,
) {
    let has_imports = !library.imports.unversioned.is_empty();
    let has_reexports =
        !library.abi.reexports.is_empty() && library.evidence.input == InputKind::Binary;
    if !has_imports && !has_reexports {
        return;
    }
    let target = library.abi.target.clone();
    let lib_dirs = lib_dirs.iter().map(PathBuf::as_path).collect();
    let search = LibrarySearch::new(reader, target.as_ref(), lib_dirs);
    let needs = search.needs_of(library, file, None);
    timings::time("read needed libraries", || {
        if has_imports {
            resolve_imports(&search, library, needs);
        } else {
            follow_reexports(&search, library, &needs);
        }
    });
}

/// Reads the needed libraries, direct or not, until each import has been found.
fn resolve_imports(search: &LibrarySearch, library: &mut Library, mut needs: Needs) {
    let rules = library.abi.loader_rules();
    let mut undefined: BTreeSet<&String> = library.imports.unversioned.iter().collect();
    let mut doubtful_imports = FxHashSet::default();
    let mut doubtful_libraries = Vec::new();
    let mut is_any_missing = false;

    // Every program has the C library, whether or not this one asks for it.
    if rules == LoaderRules::Glibc {
        needs.names.push("libc.so.6".to_owned());
    }
    let mut seen_names = FxHashSet::from_iter([library.abi.label().to_owned()]);
    let mut queue = VecDeque::from([needs]);
    while let Some(Needs { mut names, search_path }) = queue.pop_front() {
        names.sort_by_key(|name| is_fully_versioned(name));
        for name in names {
            if undefined.is_empty() || !seen_names.insert(name.clone()) {
                continue;
            }
            let given = search.find_or_beside(&name, &search_path);
            let may_be_older = given.is_none() && !is_fully_versioned(&name);
            let Some(FoundLibrary { library: needed, file }) =
                given.or_else(|| search.on_this_machine(&name))
            else {
                if !is_fully_versioned(&name) && !is_auxiliary(library, &name) {
                    is_any_missing = true;
                    doubtful_libraries.push(name);
                }
                continue;
            };
            let abi = &needed.abi;
            undefined.retain(|import| bind(rules, abi, abi.versions_of(import), None).is_none());
            let doubtful_before = doubtful_imports.len();
            if may_be_older {
                let similar = undefined.iter().filter(|import| newer_copy_may_define(abi, import));
                doubtful_imports.extend(similar.copied());
            }
            if doubtful_imports.len() > doubtful_before {
                doubtful_libraries.push(name);
            }
            queue.push_back(search.needs_of(&needed, Some(&file), Some(&search_path)));
        }
    }

    let (imports, from_host): (Vec<String>, Vec<String>) = undefined
        .into_iter()
        .cloned()
        .partition(|import| is_any_missing || doubtful_imports.contains(import));
    if !imports.is_empty() {
        let undecided = UndecidedImports { imports, libraries: doubtful_libraries };
        library.evidence.undecided_imports = Some(undecided);
    }
    if let Some(loader) = &mut library.abi.loader {
        loader.from_host = from_host;
    }
}

fn is_auxiliary(library: &Library, name: &str) -> bool {
    library.abi.loader.iter().flat_map(|loader| &loader.auxiliaries).any(|other| other == name)
}

fn follow_reexports(search: &LibrarySearch, library: &mut Library, needs: &Needs) {
    for name in &library.abi.reexports {
        if let Some(exports) = exports_through(search, name, needs) {
            library.abi.reexported.insert(name.clone(), exports);
        }
    }
}

/// The exports of a dylib and of all that it re-exports in turn. `None` if one is not found.
fn exports_through(search: &LibrarySearch, name: &str, needs: &Needs) -> Option<Vec<String>> {
    let mut exports = BTreeSet::new();
    let mut seen_names = FxHashSet::default();
    let mut pending = vec![name.to_owned()];
    while let Some(name) = pending.pop() {
        if seen_names.insert(name.clone()) {
            let abi = search.find_or_beside(&name, &needs.search_path)?.library.abi;
            let promised = abi.interface().filter(|symbol| symbol.optionality.is_none());
            exports.extend(promised.map(|symbol| symbol.name.clone()));
            pending.extend(abi.reexports);
        }
    }
    Some(Vec::from_iter(exports))
}
