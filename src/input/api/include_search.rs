//! Finds the folder of a header that the flags do not lead to. Many `.pc` files leave out a
//! dependency, or name one that is not installed.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::headers::HeaderSet;
use crate::heuristics::header_files::best_include_folder;
use crate::model::Abi;

/// It looks only where the user pointed: among the headers, and in the sysroot.
pub struct IncludeSearch<'a> {
    roots: Vec<PathBuf>,
    first_header: &'a Path,
    needed: Vec<&'a str>,
    by_file_name: OnceCell<FxHashMap<OsString, Vec<PathBuf>>>,
}

impl<'a> IncludeSearch<'a> {
    pub fn new(headers: &'a HeaderSet, sysroot: Option<&Path>, abi: &'a Abi) -> Self {
        let mut roots: Vec<PathBuf> = headers.trees.iter().cloned().collect();
        for folder in ["usr/include", "usr/lib", "usr/lib64", "include", "lib"] {
            roots.extend(sysroot.and_then(|sysroot| sysroot.join(folder).canonicalize().ok()));
        }
        let first_header = &headers.public[0].path;
        Self { roots, first_header, needed: abi.needed().collect(), by_file_name: OnceCell::new() }
    }

    /// The folder to put on the include path. `None` if there is none, or no clear choice.
    pub fn folder_with(&self, include: &str) -> Option<PathBuf> {
        let include = Path::new(include);
        let files =
            self.by_file_name.get_or_init(|| self.list_files()).get(include.file_name()?)?;
        // The library's own tree goes first.
        for root in &self.roots {
            let fitting =
                files.iter().filter(|file| file.starts_with(root) && file.ends_with(include));
            let folders: Vec<&Path> = fitting
                .filter_map(|file| file.ancestors().nth(include.components().count()))
                .collect();
            if !folders.is_empty() {
                return best_include_folder(&folders, self.first_header, &self.needed)
                    .map(Path::to_owned);
            }
        }
        None
    }

    fn list_files(&self) -> FxHashMap<OsString, Vec<PathBuf>> {
        let mut files: FxHashMap<OsString, Vec<PathBuf>> = FxHashMap::default();
        for entry in self.roots.iter().flat_map(WalkDir::new).flatten() {
            if !entry.file_type().is_dir() {
                files.entry(entry.file_name().to_owned()).or_default().push(entry.into_path());
            }
        }
        for paths in files.values_mut() {
            paths.sort();
            paths.dedup();
        }
        files
    }
}
