//! Finds, as the loader would, the libraries that a program loads from given inputs.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::opened::{Input, InputLibrary};
use super::reader::{InputReader, Program};
use super::search::{FoundLibrary, LibraryFolders, LibrarySearch, SearchPath, is_auxiliary};
use super::sysroot::is_sysroot;
use super::unnamed_listing;
use super::virtual_path::VirtualPath;
use crate::error::Result;
use crate::model::Library;
use crate::names::{file_name, library_stem};
use crate::program::{Absent, Module, Process};

/// What `--against` names.
pub struct Providers<'a> {
    reader: &'a InputReader,
    places: LibraryFolders,
    /// Libraries, listings, packages, and the host of a plugin.
    files: Vec<Input>,
    /// The folders that are not sysroots.
    plain_folders: Vec<LazyFolder<'a>>,
}

/// The providers, as they are searched for the machine of one program.
struct Loader<'a> {
    providers: &'a Providers<'a>,
    search: LibrarySearch<'a>,
}

/// A folder whose libraries are listed only if one cannot be found by its file name.
struct LazyFolder<'a> {
    path: &'a Path,
    listed: OnceCell<Input>,
}

/// A library that meets a need.
struct Provided {
    library: Library,
    /// `None` if it came from a pipe or from git.
    file: Option<VirtualPath>,
}

impl<'a> Providers<'a> {
    pub fn open(reader: &'a InputReader, against: &'a [PathBuf]) -> Result<Self> {
        let places = LibraryFolders::default();
        let mut providers = Self { reader, places, files: Vec::new(), plain_folders: Vec::new() };
        for given in against {
            if !given.is_dir() || reader.packages.at(given).is_some() {
                let input = reader.open(given)?;
                if let Some(file) = input.unread.first() {
                    return Err(file.error.clone());
                }
                providers.files.push(input);
                continue;
            }
            providers.places.folders.push(given.clone());
            if !is_sysroot(given) {
                providers.plain_folders.push(LazyFolder { path: given, listed: OnceCell::new() });
            }
        }
        Ok(providers)
    }

    /// The process that `program` would become with these libraries.
    pub fn assemble(&'a self, program: Program) -> Result<Process> {
        let target = program.library.abi.target.clone();
        let search = LibrarySearch::new(&self.reader.file_reader, target.as_ref(), &self.places);
        let loader = Loader { providers: self, search };
        let mut process = load(program, &loader)?;
        for absent in &process.absent {
            loader.search.refuse_damaged(&absent.name)?;
        }
        for listing in self.files.iter().flat_map(Input::loaded) {
            adopt_if_unnamed(&mut process, listing);
        }
        Ok(process)
    }

    fn libraries_in_files(&self) -> impl Iterator<Item = &InputLibrary> {
        self.files.iter().flat_map(|input| &input.libraries)
    }
}

/// Loads breadth first, as glibc's `_dl_map_object_deps` does.
fn load(Program { library: program, file }: Program, loader: &Loader) -> Result<Process> {
    let Loader { providers, search } = loader;
    let mut queue = VecDeque::from([search.needs_of(&program, Some(&file), None)]);

    let name = file_name(program.abi.label()).to_owned();
    let rules = program.abi.loader_rules();
    let modules = vec![Module { name, library: program }];
    let mut process = Process { modules, absent: Vec::new(), rules };
    // A plugin finds the symbols of the program that loads it, and of all that this needs.
    for source in providers.libraries_in_files() {
        if let Some(host) = source
            .contents
            .as_ref()
            .filter(|host| host.abi.loader.as_ref().is_some_and(|loader| loader.program))
            && search.fits(host.abi.target.as_ref())
        {
            queue.push_front(search.needs_of(host, source.file.as_ref(), None));
            process.modules.push(Module { name: source.name().to_owned(), library: host.clone() });
        }
    }
    let mut settled: FxHashSet<String> = process.modules.iter().flat_map(names_of).collect();
    while let Some(needs) = queue.pop_front() {
        for name in needs.names {
            if settled.contains(&name) {
                continue;
            }
            match loader.find(&name, &needs.search_path)? {
                Some(Provided { library, file }) => {
                    let needed_by = Some(&needs.search_path);
                    queue.push_back(search.needs_of(&library, file.as_ref(), needed_by));
                    let module = Module { name, library };
                    settled.extend(names_of(&module));
                    process.modules.push(module);
                }
                None if process
                    .modules
                    .iter()
                    .any(|module| is_auxiliary(&module.library, &name)) => {}
                None => {
                    settled.insert(name.clone());
                    process.absent.push(loader.describe_absent(name));
                }
            }
        }
    }
    Ok(process)
}

/// The needs that a loaded module meets.
fn names_of(module: &Module) -> impl Iterator<Item = String> {
    [Some(module.name.as_str()), module.library.abi.soname()]
        .into_iter()
        .flatten()
        .map(str::to_owned)
}

/// A listing that names no library takes the place of the absent one that it seems to be of.
fn adopt_if_unnamed(process: &mut Process, listing: &Library) {
    if listing.abi.soname().is_some() || listing.abi.target.is_some() {
        return;
    }
    let program = &process.modules[0].library;
    if let Some(index) =
        unnamed_listing::best_match(&listing.abi, &program.imports, &process.absent)
    {
        let name = process.absent.remove(index).name;
        process.modules.push(Module { name, library: listing.clone() });
    }
}

/// A package may have a library where the loader does not get to it.
fn is_within_reach(library: &InputLibrary, search_path: &SearchPath) -> bool {
    let Some(placement) = &library.identity.placement else { return true };
    let is_aside = !placement.is_on_search_path && placement.folder.starts_with("usr");
    !placement.has_dangling_link && (!is_aside || search_path.may_lead_to(&placement.folder))
}

impl Loader<'_> {
    fn find(&self, name: &str, search_path: &SearchPath) -> Result<Option<Provided>> {
        // A file that the user named stands for that library wherever it would be found.
        let files = self.providers.libraries_in_files();
        let reached = files.filter(|library| is_within_reach(library, search_path));
        if let Some(provided) = self.among(reached, name)? {
            return Ok(Some(provided));
        }
        if let Some(FoundLibrary { library, file }) = self.search.find(name, search_path) {
            return Ok(Some(Provided { library, file: Some(file) }));
        }
        self.among(self.listed_folders().flat_map(|input| &input.libraries), name)
    }

    fn among<'i>(
        &self,
        candidates: impl Iterator<Item = &'i InputLibrary>,
        name: &str,
    ) -> Result<Option<Provided>> {
        for candidate in candidates {
            let has_name = candidate.name() == file_name(name)
                || file_name(&candidate.label) == name
                || candidate.identity.is_found_as(name);
            if has_name && self.search.fits(candidate.identity.target.as_ref()) {
                let library = self.providers.reader.library(candidate)?.into_owned();
                return Ok(Some(Provided { library, file: candidate.file.clone() }));
            }
        }
        Ok(None)
    }

    fn listed_folders(&self) -> impl Iterator<Item = &Input> {
        self.providers.plain_folders.iter().map(|folder| {
            folder
                .listed
                .get_or_init(|| self.providers.reader.open(folder.path).unwrap_or_default())
        })
    }

    fn describe_absent(&self, name: String) -> Absent {
        let inputs = self.providers.files.iter().chain(self.listed_folders());
        let other_version = inputs
            .flat_map(|input| &input.libraries)
            .find(|library| self.is_other_version(library, &name));
        // A package may have it where the loader does not get to it.
        let packaged = self.providers.libraries_in_files();
        let out_of_reach = self.among(packaged, &name).ok().flatten().map(|found| found.library);
        let stand_in = out_of_reach.or_else(|| Some(self.search.on_this_machine(&name)?.library));
        Absent {
            name,
            other_version: other_version.map(|library| library.name().to_owned()),
            stand_in,
        }
    }

    fn is_other_version(&self, library: &InputLibrary, needed_name: &str) -> bool {
        let lacks_soname =
            library.contents.as_ref().is_some_and(|contents| contents.abi.soname().is_none());
        !lacks_soname
            && library.name() != needed_name
            && self.search.fits(library.identity.target.as_ref())
            && library.stem() == library_stem(needed_name)
    }
}
