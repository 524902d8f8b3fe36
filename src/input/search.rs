//! Finds the file that a `DT_NEEDED` entry names: the order of the search, and `$ORIGIN`. What is
//! found is read, never loaded or run.
//!
//! By ld.so(8), glibc's loader tries `DT_RPATH` unless there is a `DT_RUNPATH`, then
//! `LD_LIBRARY_PATH`, then `DT_RUNPATH`, then the system's folders. Of the folders that the user
//! gives, a plain one ranks as `LD_LIBRARY_PATH` does, and a sysroot as the system's do.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::file_reader::FileReader;
use super::files;
use super::packages::{PackageCache, PackageSet};
use super::sysroot::{Root, is_sysroot, multiarch_folders};
use super::virtual_path::VirtualPath;
use crate::error::{Error, ErrorKind, Result};
use crate::heuristics::install_folders::is_searched;
use crate::model::{Library, Target};
use crate::names::file_name;
use crate::read::{Detail, elf};

/// Where the user says that needed libraries are.
#[derive(Default)]
pub struct LibraryFolders {
    pub folders: Vec<PathBuf>,
    pub packages: Vec<Arc<PackageSet>>,
}

impl LibraryFolders {
    pub fn open(paths: &[PathBuf], packages: &PackageCache) -> Result<Self> {
        let mut given = Self::default();
        for path in paths {
            if let Some(set) = packages.at(path) {
                set.unpack()?;
                given.packages.push(set);
            } else if path.is_dir() {
                given.folders.push(path.clone());
            } else {
                return Err(Error::new("there is no such folder or package of libraries")
                    .with_kind(ErrorKind::Io)
                    .in_file(path.display()));
            }
        }
        Ok(given)
    }
}

/// The search for the libraries of one program, or for the dependencies of one library.
pub struct LibrarySearch<'a> {
    reader: &'a FileReader,
    /// Libraries for other machines are passed over, as the loader does.
    target: Option<&'a Target>,
    given: Vec<Root<'a>>,
    packages: &'a [Arc<PackageSet>],
    /// Those of the given folders in which absolute entries are looked for.
    sysroots: Vec<&'a Path>,
    /// If set, a library that is found has only its exports of these names.
    only_names: Option<&'a FxHashSet<&'a str>>,
}

/// The libraries that one binary has the loader load, and where to look for them.
pub struct Needs {
    pub names: Vec<String>,
    pub search_path: SearchPath,
}

/// The folders that one binary brings to the search for what it needs.
pub struct SearchPath {
    /// Its own, and then those that it inherits.
    rpath: Vec<VirtualPath>,
    runpath: Vec<VirtualPath>,
    /// Even one whose entries lead nowhere turns `rpath` off.
    has_runpath: bool,
    /// The folder that it was found in, and the one that it really lies in.
    own_folders: Vec<VirtualPath>,
    /// Its own package, and those beside that.
    own_packages: Option<Arc<PackageSet>>,
}

impl SearchPath {
    /// By its last name alone, since the binary need not lie where it will be installed.
    pub fn may_lead_to(&self, folder: &Path) -> bool {
        let mut entries = self.rpath.iter().chain(&self.runpath).map(|it| it.path().file_name());
        entries.any(|name| name.is_none() || name == folder.file_name())
            || self.own_folders.iter().any(|own| own.path() == folder)
    }
}

/// A library, read with its imports.
pub struct FoundLibrary {
    pub library: Library,
    pub file: VirtualPath,
}

impl<'a> LibrarySearch<'a> {
    pub fn new(
        reader: &'a FileReader,
        target: Option<&'a Target>,
        places: &'a LibraryFolders,
    ) -> Self {
        let folders = places.folders.iter().map(PathBuf::as_path);
        let sysroots = folders.clone().filter(|folder| is_sysroot(folder)).collect();
        let given = folders.map(Root::new).collect();
        Self { reader, target, given, packages: &places.packages, sysroots, only_names: None }
    }

    /// For a search that asks only who defines these names.
    pub fn for_definitions_of(self, names: &'a FxHashSet<&'a str>) -> Self {
        Self { only_names: Some(names), ..self }
    }

    /// What a binary that lies at `file` needs. `needed_by` is the search path of the binary for
    /// which it was found.
    pub fn needs_of(
        &self,
        binary: &Library,
        file: Option<&VirtualPath>,
        needed_by: Option<&SearchPath>,
    ) -> Needs {
        let imports = &binary.imports;
        let mut rpath = self.expand(&imports.rpath, file);
        if let Some(needed_by) = needed_by {
            rpath.extend_from_slice(&needed_by.rpath);
        }
        let search_path = SearchPath {
            rpath,
            runpath: self.expand(&imports.runpath, file),
            has_runpath: !imports.runpath.is_empty(),
            own_folders: match file {
                Some(file) => vec![file.folder(), origin_of(file)],
                None => Vec::new(),
            },
            own_packages: file.and_then(VirtualPath::package_set).cloned(),
        };
        // A filter's libraries come before it in every lookup.
        let mut names = Vec::new();
        if let Some(loader) = &binary.abi.loader {
            names.extend(loader.filters.iter().chain(&loader.auxiliaries).cloned());
        }
        names.extend(binary.abi.needed().map(str::to_owned));
        Needs { names, search_path }
    }

    /// The first library that fits the needed `name`.
    pub fn find(&self, name: &str, path: &SearchPath) -> Option<FoundLibrary> {
        let rpath = if path.has_runpath { &[] } else { &path.rpath[..] };
        let mut library_path = self.given.iter().filter(|root| !root.is_system());
        self.in_folders(rpath, name)
            .or_else(|| library_path.find_map(|root| self.in_root(root, name)))
            .or_else(|| self.in_folders(&path.runpath, name))
            .or_else(|| self.given.iter().find_map(|root| self.in_root(root, name)))
            .or_else(|| self.packages.iter().find_map(|set| self.in_packages(set, name, false)))
            .or_else(|| self.in_packages(path.own_packages.as_ref()?, name, true))
    }

    /// As `find`, for a library that is not installed yet, so that the files beside it count too.
    pub fn find_or_beside(&self, name: &str, path: &SearchPath) -> Option<FoundLibrary> {
        self.find(name, path)
            .or_else(|| self.in_folders(&path.own_folders, file_name(name)))
            .or_else(|| self.in_packages(path.own_packages.as_ref()?, name, false))
    }

    /// This machine's own copy, which may be of another version than the one that is meant.
    pub fn on_this_machine(&self, name: &str) -> Option<FoundLibrary> {
        self.in_root(&self.reader.this_machine, name)
    }

    /// Fails if a given folder has a file of this name that cannot be read.
    pub fn refuse_damaged(&self, name: &str) -> Result<()> {
        let candidates = self.given.iter().flat_map(|root| root.candidates(file_name(name)));
        for path in candidates.filter(|path| path.is_file()) {
            let label = path.display().to_string();
            self.reader.read(&files::read(&path)?, &label, None, Detail::Imports)?;
        }
        Ok(())
    }

    fn in_root(&self, root: &Root, name: &str) -> Option<FoundLibrary> {
        root.candidates(file_name(name)).find_map(|file| self.at(VirtualPath::on_disk(file)))
    }

    /// Those in a folder that the loader searches come first.
    fn in_packages(
        &self,
        set: &Arc<PackageSet>,
        name: &str,
        only_where_searched: bool,
    ) -> Option<FoundLibrary> {
        let namesakes = set.libraries_named(file_name(name)).iter();
        let (mut candidates, others): (Vec<_>, Vec<_>) =
            namesakes.partition(|(_, path)| path.parent().is_some_and(is_searched));
        if !only_where_searched {
            candidates.extend(others);
        }
        candidates.into_iter().find_map(|(position, path)| {
            self.at(VirtualPath::root_of_package(set, *position).ok()?.with_path(path))
        })
    }

    /// The library in this file, if it fits.
    pub fn at(&self, file: VirtualPath) -> Option<FoundLibrary> {
        let library = match self.only_names {
            Some(names) => {
                elf::read_definitions(&file.read()?, &file.file_name(), names).ok()??
            }
            None => self.reader.try_read_binary(&file, Detail::Imports)?,
        };
        if self.fits(library.abi.target.as_ref()) {
            Some(FoundLibrary { library, file })
        } else {
            None
        }
    }

    /// Whether a library for this machine could be the one. A listing names no machine.
    pub fn fits(&self, target: Option<&Target>) -> bool {
        target.is_none() || target == self.target
    }

    pub fn in_folders(&self, folders: &[VirtualPath], name: &str) -> Option<FoundLibrary> {
        folders.iter().find_map(|folder| self.at(folder.join(name)))
    }

    /// The folders that the entries of a `DT_RPATH` or `DT_RUNPATH` stand for.
    pub fn expand(&self, entries: &[String], file: Option<&VirtualPath>) -> Vec<VirtualPath> {
        let mut folders = Vec::new();
        for entry in entries {
            if let Some(below_root) = entry.strip_prefix('/')
                && !self.sysroots.is_empty()
            {
                for root in &self.sysroots {
                    folders.push(VirtualPath::on_disk(root.join(below_root)));
                }
            } else if let Some(file) = file {
                let origin = origin_of(file).to_string();
                let folder = entry.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin);
                folders.push(file.with_path(folder));
            }
        }
        folders.iter().flat_map(expand_lib).collect()
    }
}

/// Whether a binary is an auxiliary filter on this library, and so does without it.
pub fn is_auxiliary(binary: &Library, name: &str) -> bool {
    binary.abi.loader.iter().flat_map(|loader| &loader.auxiliaries).any(|other| other == name)
}

/// Each distribution builds its loader with its own value for `$LIB`, so all are tried.
fn expand_lib(folder: &VirtualPath) -> Vec<VirtualPath> {
    let text = folder.to_string().replace("${LIB}", "$LIB");
    let Some((before, after)) = text.split_once("$LIB") else { return vec![folder.clone()] };
    let mut values = multiarch_folders(Path::new(&format!("{before}lib")));
    values.extend(["lib64", "lib", "lib32"].map(|name| format!("{before}{name}").into()));
    values.iter().map(|value| folder.with_path(format!("{}{after}", value.display()))).collect()
}

/// What `$ORIGIN` stands for: see "Dynamic string tokens" in ld.so(8).
fn origin_of(file: &VirtualPath) -> VirtualPath {
    file.resolved().folder()
}
