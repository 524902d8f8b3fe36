//! Finds the public headers among what `--api` names, and knows which files are the library's own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use crate::config::ApiOptions;
use crate::error::{Error, Result};
use crate::heuristics::header_files::{is_below_include_folder, is_header, is_private_by_path};
use crate::input::header_tree::{HeaderTree, TreeFile};
use crate::input::packages::{PackageCache, write_headers};
use crate::input::{files, glob};
use crate::limits;
use crate::names::{glob_matches, library_stem};
use crate::read::Blob;
use crate::read::header::HeaderText;
use crate::read::package::Package;

#[derive(Default)]
pub struct HeaderSet {
    /// Sorted by path.
    pub public: Vec<Header>,
    /// The names of those that were left out for their path alone.
    pub taken_for_private: Vec<String>,
    /// The development packages, unpacked.
    pub packages: Vec<TempDir>,
    /// A package has the links for more than one library.
    pub serves_several_libraries: bool,
    /// The folders that were named, and those of the headers that were.
    pub folders: BTreeSet<PathBuf>,
    /// Only the former, with the roots of the packages.
    pub trees: BTreeSet<PathBuf>,
    /// The patterns of `api-exclude` that left out a header.
    pub matched_exclusions: BTreeSet<String>,
    excluded: BTreeSet<PathBuf>,
    /// By their real paths: the public headers, and those that they were seen to include.
    own_names: Mutex<BTreeMap<PathBuf, Arc<str>>>,
}

pub struct Header {
    /// Absolute, with the links resolved up to the folder that was named.
    pub path: PathBuf,
    /// What reports call it: its path as the user gave it, or within its package.
    pub name: Arc<str>,
    pub source: String,
    pub text: HeaderText,
}

impl HeaderSet {
    pub fn find(options: &ApiOptions, packages: &PackageCache) -> Result<Self> {
        let mut set = Self::default();
        for pattern in &options.paths {
            let count_before = set.public.len() + set.excluded.len();
            let paths = glob::expand(pattern).map_err(|error| error.help("--api names headers"))?;
            for path in paths {
                set.add_path(&path, options, packages)?;
            }
            if set.public.len() + set.excluded.len() == count_before {
                return Err(Error::new("it holds no headers").in_file(pattern.display()));
            }
        }
        set.public.sort_by(|a, b| a.path.cmp(&b.path));
        set.public.dedup_by(|a, b| a.path == b.path);
        drop_second_names(&mut set.public);
        if set.public.is_empty() {
            return Err(Error::settings("--api-exclude leaves no header"));
        }
        // One that was also named by itself is public.
        let public: BTreeSet<&str> = set.public.iter().map(|header| &*header.name).collect();
        set.taken_for_private.retain(|name| !public.contains(name.as_str()));
        Ok(set)
    }

    fn add_path(
        &mut self,
        path: &Path,
        options: &ApiOptions,
        packages: &PackageCache,
    ) -> Result<()> {
        let real = path.canonicalize().map_err(|error| Error::io("read it", path, error))?;
        if real.is_dir() {
            return self.add_folder(&real, path, options);
        }
        if let Some(set) = packages.at(path) {
            self.serves_several_libraries |= linked_libraries(&*set.files[0].contents()?) > 1;
            let root = write_headers(&set.files[0])?;
            let real =
                root.path().canonicalize().map_err(|e| Error::io("read it", root.path(), e))?;
            self.packages.push(root);
            return self.add_folder(&real, Path::new(""), options);
        }
        if read(path)?.contains(&0) {
            return Err(Error::new("it is neither a header nor a package").in_file(path.display()));
        }
        self.folders.insert(files::folder_of(&real).to_owned());
        self.add_header(&real, path, options)
    }

    /// `shown` is the folder as reports call it, which is empty for the root of a package.
    fn add_folder(&mut self, folder: &Path, shown: &Path, options: &ApiOptions) -> Result<()> {
        let is_package = shown.as_os_str().is_empty();
        let tree = HeaderTree::of(folder)?;
        self.folders.extend(tree.folders.iter().cloned());
        self.trees.extend(tree.folders);
        for TreeFile { path, relative } in &tree.files {
            // A package also has examples and documentation.
            let is_beside_the_point = is_package && !is_below_include_folder(relative);
            if !is_header(relative) || is_beside_the_point {
                continue;
            }
            if is_private_by_path(relative) && !is_excluded(&shown.join(relative), options) {
                self.taken_for_private.push(shown.join(relative).display().to_string());
            } else {
                self.add_header(path, &shown.join(relative), options)?;
            }
        }
        Ok(())
    }

    fn add_header(&mut self, path: &Path, shown: &Path, options: &ApiOptions) -> Result<()> {
        let real = path.canonicalize().map_err(|error| Error::io("read it", shown, error))?;
        if is_excluded(shown, options) {
            let matching = options.excluded.iter().filter(|pattern| excludes(pattern, shown));
            self.matched_exclusions.extend(matching.cloned());
            self.excluded.insert(real);
            return Ok(());
        }
        if self.public.len() >= limits::HEADERS {
            return Err(limits::exceeded("the number of headers", limits::HEADERS));
        }
        let bytes = read(path)?;
        let source = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
        let name: Arc<str> = shown.to_string_lossy().into();
        self.own_names().entry(real).or_insert(name.clone());
        self.public.push(Header {
            path: path.to_owned(),
            name,
            text: HeaderText::of(&source),
            source,
        });
        Ok(())
    }

    /// What reports call a file, if it is one of the library's own.
    pub fn own_name(&self, path: &Path) -> Option<Arc<str>> {
        self.own_names().get(&path.canonicalize().ok()?).cloned()
    }

    /// As `own_name`, for a file that the headers include. One that lies with them is the library's
    /// too, since naming an umbrella header names its parts.
    pub fn note_included(&self, path: &Path, is_system_header: bool) -> Option<Arc<str>> {
        let real = path.canonicalize().ok()?;
        let mut own_names = self.own_names();
        if let Some(name) = own_names.get(&real) {
            return Some(name.clone());
        }
        if is_system_header || self.excluded.contains(&real) {
            return None;
        }
        let folder = self.folders.iter().find(|folder| real.starts_with(folder))?;
        let relative = real.strip_prefix(folder).ok()?;
        // It is named from where its neighbours are.
        let path = match self.public.iter().find(|header| header.path.parent() == Some(folder)) {
            Some(neighbour) => Path::new(&*neighbour.name).with_file_name("").join(relative),
            None => relative.to_owned(),
        };
        let name: Arc<str> = path.to_string_lossy().into();
        own_names.insert(real, name.clone());
        Some(name)
    }

    /// A message of the compiler's, with headers named from the folder that holds them.
    pub fn shorten_paths(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for folder in &self.folders {
            message = message.replace(&format!("{}/", folder.display()), "");
        }
        message
    }

    fn own_names(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Arc<str>>> {
        self.own_names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A folder may be named, and also be linked from another that is.
fn drop_second_names(headers: &mut Vec<Header>) {
    let mut known: BTreeSet<PathBuf> = headers.iter().map(|header| header.path.clone()).collect();
    headers.retain(|Header { path, .. }| {
        let Ok(folder) = files::folder_of(path).canonicalize() else { return true };
        let real = folder.join(path.file_name().unwrap_or_default());
        real == *path || known.insert(real)
    });
}

/// Generated headers are often empty, which no other input may be.
fn read(path: &Path) -> Result<Blob> {
    if fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == 0) {
        return Ok(Vec::new().into());
    }
    files::read(path)
}

fn is_excluded(path: &Path, options: &ApiOptions) -> bool {
    options.excluded.iter().any(|pattern| excludes(pattern, path))
}

/// A pattern matches any run of whole components, so `internal` and `*_p.h` both work.
fn excludes(pattern: &str, path: &Path) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_matches('/');
    glob_matches(&format!("*/{pattern}/*"), &format!("/{}/", path.display()))
}

/// How many libraries its links such as `libtide.so` lead to.
fn linked_libraries(package: &Package) -> usize {
    let links = package.links().filter(|(link, _)| link.extension().is_some_and(|end| end == "so"));
    let names = links.map(|(_, target)| library_stem(&target.to_string_lossy()).to_owned());
    names.collect::<BTreeSet<String>>().len()
}
