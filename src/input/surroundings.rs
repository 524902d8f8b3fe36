//! The facts of a library that only the libraries around it can tell: which of its imports nothing
//! defines, and what a dylib re-exports.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashSet;

use super::file_reader::FileReader;
use super::search::{FoundLibrary, LibraryFolders, LibrarySearch, Needs, is_auxiliary};
use super::virtual_path::VirtualPath;
use crate::heuristics::import_sources::{is_fully_versioned, newer_copy_may_define};
use crate::model::{InputKind, Library, LoaderRules, UndecidedImports};
use crate::read::Detail;
use crate::target::binding::bind;
use crate::timings;

/// Fills in `Loader::from_host` and `Abi::reexported` of the library that lies at `file`.
pub fn add_facts(
    reader: &FileReader,
    lib_dirs: &LibraryFolders,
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
    let search = LibrarySearch::new(reader, target.as_ref(), lib_dirs);
    let needs = search.needs_of(library, file, None);
    timings::time("read needed libraries", || {
        if !has_imports {
            return follow_reexports(&search, library, &needs);
        }
        let names = library.imports.unversioned.iter().map(String::as_str).collect();
        let lookup = look_up_imports(&search.for_definitions_of(&names), library, needs);
        let (from_host, undecided) = lookup.decide(reader);
        library.evidence.undecided_imports = undecided;
        if let Some(loader) = &mut library.abi.loader {
            loader.from_host = from_host;
        }
    });
}

/// What came of looking for a library's imports in those that it needs.
#[derive(Default)]
struct Lookup {
    undefined: BTreeSet<String>,
    /// The needed libraries that were not found.
    missing: Vec<String>,
    /// Those of which only this machine's copy was, by their names.
    stand_ins: Vec<(String, VirtualPath)>,
}

/// Reads the needed libraries, direct or not, until each import has been found.
fn look_up_imports(search: &LibrarySearch, library: &Library, mut needs: Needs) -> Lookup {
    let rules = library.abi.loader_rules();
    let undefined = library.imports.unversioned.iter().cloned().collect();
    let mut lookup = Lookup { undefined, ..Lookup::default() };
    // Every program has the C library, whether or not this one asks for it.
    if rules == LoaderRules::Glibc {
        needs.names.push("libc.so.6".to_owned());
    }
    let mut seen_names = FxHashSet::from_iter([library.abi.label().to_owned()]);
    let mut queue = VecDeque::from([needs]);
    while let Some(Needs { mut names, search_path }) = queue.pop_front() {
        names.sort_by_key(|name| is_fully_versioned(name));
        for name in names {
            if lookup.undefined.is_empty() || !seen_names.insert(name.clone()) {
                continue;
            }
            let mut found = search.find_or_beside(&name, &search_path);
            if found.is_none() {
                found = search.on_this_machine(&name);
                match &found {
                    _ if is_fully_versioned(&name) => {}
                    Some(found) => lookup.stand_ins.push((name, found.file.clone())),
                    None if is_auxiliary(library, &name) => {}
                    None => lookup.missing.push(name),
                }
            }
            let Some(FoundLibrary { library: needed, file }) = found else { continue };
            for versions in needed.abi.symbols.chunk_by(|a, b| a.name == b.name) {
                if bind(rules, &needed.abi, versions, None).is_some() {
                    lookup.undefined.remove(&versions[0].name);
                }
            }
            queue.push_back(search.needs_of(&needed, Some(&file), Some(&search_path)));
        }
    }
    lookup
}

impl Lookup {
    /// The imports that only the program can define, and those of which that is not sure.
    fn decide(self, reader: &FileReader) -> (Vec<String>, Option<UndecidedImports>) {
        let mut from_host = Vec::from_iter(self.undefined);
        let mut undecided = UndecidedImports { imports: Vec::new(), libraries: self.missing };
        if !undecided.libraries.is_empty() {
            undecided.imports.append(&mut from_host);
        }
        for (name, file) in self.stand_ins {
            if from_host.is_empty() {
                break;
            }
            let Some(copy) = reader.try_read_binary(&file, Detail::Imports) else { continue };
            let count = undecided.imports.len();
            let doubtful =
                from_host.extract_if(.., |import| newer_copy_may_define(&copy.abi, import));
            undecided.imports.extend(doubtful);
            if undecided.imports.len() > count {
                undecided.libraries.push(name);
            }
        }
        undecided.imports.sort();
        (from_host, if undecided.imports.is_empty() { None } else { Some(undecided) })
    }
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
