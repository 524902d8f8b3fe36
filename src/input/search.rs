//! Finds the file that a `DT_NEEDED` entry names: the order of the search, and `$ORIGIN`. What is
//! found is read, never loaded or run.
//!
//! By ld.so(8), glibc's loader tries `DT_RPATH` unless there is a `DT_RUNPATH`, then
//! `LD_LIBRARY_PATH`, then `DT_RUNPATH`, then the system's folders. `SearchRules` says how closely
//! a search follows that.

use std::path::Path;

use super::file_reader::FileReader;
use super::sysroot::{self, is_sysroot};
use super::virtual_path::VirtualPath;
use crate::model::{Library, Target};
use crate::names::file_name;
use crate::read::Detail;

/// What a search is for, which decides all that differs between searches.
///
/// | | `Loader` | `BuildTree` |
/// |---|---|---|
/// | order | rpath, given folders, runpath, system | given folders, runpath, rpath, own folder |
/// | rpath beside a runpath | ignored | searched |
/// | rpath of the files that loaded this one | searched | ignored |
/// | a given folder | with its `lib`, `usr/lib` and so on | alone |
/// | an absolute entry | in the given sysroots, if any | as it is |
/// | a needed name with a slash | kept for rpath and runpath | only its last part |
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchRules {
    /// Would this program start? As ld.so(8), where a plain folder ranks as `LD_LIBRARY_PATH`
    /// does, and a sysroot as the system's folders do.
    Loader,
    /// Where did this library's symbols move to? It is not installed, so the folders that the user
    /// gave come first, and the files beside it count too.
    BuildTree,
}

/// The search for the libraries of one program, or for the dependencies of one library.
pub struct LibrarySearch<'a> {
    reader: &'a FileReader,
    rules: SearchRules,
    /// Libraries for other machines are passed over, as the loader does.
    target: Option<&'a Target>,
    given_folders: Vec<&'a Path>,
    /// Those of the given folders in which absolute entries are looked for.
    sysroots: Vec<&'a Path>,
}

/// The `DT_NEEDED` entries of one binary, and where to look for them.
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
}

/// A library, read with its imports.
pub struct FoundLibrary {
    pub library: Library,
    pub file: VirtualPath,
}

impl<'a> LibrarySearch<'a> {
    pub fn new(
        reader: &'a FileReader,
        rules: SearchRules,
        target: Option<&'a Target>,
        given_folders: Vec<&'a Path>,
    ) -> Self {
        let sysroots = match rules {
            SearchRules::Loader => {
                given_folders.iter().copied().filter(|folder| is_sysroot(folder)).collect()
            }
            SearchRules::BuildTree => Vec::new(),
        };
        Self { reader, rules, target, given_folders, sysroots }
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
        if self.rules == SearchRules::Loader
            && let Some(needed_by) = needed_by
        {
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
        };
        Needs { names: binary.abi.needed().map(str::to_owned).collect(), search_path }
    }

    /// The first library that fits the needed `name`.
    pub fn find(&self, name: &str, path: &SearchPath) -> Option<FoundLibrary> {
        let bare_name = file_name(name);
        match self.rules {
            SearchRules::Loader => {
                let rpath = if path.has_runpath { &[] } else { &path.rpath[..] };
                let given = self.given_folders.iter();
                let mut library_path = given.filter(|folder| !is_system_folder(folder));
                self.in_folders(rpath, name)
                    .or_else(|| library_path.find_map(|root| self.in_root(root, bare_name)))
                    .or_else(|| self.in_folders(&path.runpath, name))
                    .or_else(|| self.in_all_roots(bare_name))
            }
            SearchRules::BuildTree => {
                let given: Vec<_> = self.given_folders.iter().map(VirtualPath::on_disk).collect();
                self.in_folders(&given, bare_name)
                    .or_else(|| self.in_folders(&path.runpath, bare_name))
                    .or_else(|| self.in_folders(&path.rpath, bare_name))
                    .or_else(|| self.in_folders(&path.own_folders, bare_name))
            }
        }
    }

    /// Looks in a folder, and below it where a system keeps libraries.
    pub fn in_root(&self, root: &Path, name: &str) -> Option<FoundLibrary> {
        sysroot::library_folders(root).into_iter().find_map(|folder| {
            self.at(VirtualPath::on_disk(sysroot::follow_links(root, folder.join(name))))
        })
    }

    /// The library in this file, if it fits.
    pub fn at(&self, file: VirtualPath) -> Option<FoundLibrary> {
        let library = self.reader.try_read_binary(&file, Detail::Imports)?;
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

    fn in_folders(&self, folders: &[VirtualPath], name: &str) -> Option<FoundLibrary> {
        folders.iter().find_map(|folder| self.at(folder.join(name)))
    }

    fn in_all_roots(&self, name: &str) -> Option<FoundLibrary> {
        self.given_folders.iter().find_map(|root| self.in_root(root, name))
    }

    /// The folders that the entries of a `DT_RPATH` or `DT_RUNPATH` stand for.
    fn expand(&self, entries: &[String], file: Option<&VirtualPath>) -> Vec<VirtualPath> {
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
        folders
    }
}

/// What `$ORIGIN` stands for: see "Dynamic string tokens" in ld.so(8).
fn origin_of(file: &VirtualPath) -> VirtualPath {
    file.resolved().folder()
}

fn is_system_folder(folder: &Path) -> bool {
    is_sysroot(folder) || folder.starts_with("/usr/lib") || folder.starts_with("/lib")
}
