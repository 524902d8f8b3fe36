//! Packages that lie in one folder, and so serve each other: with needed libraries, with debug
//! files and with headers.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::file::PackageFile;
use crate::error::Result;
use crate::heuristics::header_files::{is_header, is_installed_header};
use crate::names::is_named_like_library;
use crate::read::package::{Metadata, Package};

pub struct PackageSet {
    /// Sorted by path.
    pub files: Vec<Arc<PackageFile>>,
    index: OnceLock<Index>,
}

/// Of all but the debug packages. A package is its position in `files`.
#[derive(Default)]
struct Index {
    /// Files and links, by their names.
    libraries: FxHashMap<OsString, Vec<(usize, PathBuf)>>,
    for_building: Vec<usize>,
    with_headers: Vec<usize>,
    /// Those with a link such as `libtide.so`, by the name of its target.
    linking_to: FxHashMap<OsString, Vec<usize>>,
}

impl PackageSet {
    pub(super) fn new(files: Vec<Arc<PackageFile>>) -> Self {
        Self { files, index: OnceLock::new() }
    }

    /// Debug packages are large, and wait until a library needs them. One that was named by itself
    /// is meant, though.
    pub fn is_put_off(&self, file: &PackageFile) -> bool {
        self.files.len() > 1 && file.is_debug()
    }

    /// Unpacks those that are not put off, and fails if one is damaged.
    pub fn unpack(&self) -> Result<()> {
        let wanted = self.files.par_iter().with_max_len(1).filter(|file| !self.is_put_off(file));
        let outcomes: Vec<Result<_>> = wanted.map(|file| file.contents()).collect();
        outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))
    }

    /// The files and links of this name, each with the position of its package.
    pub fn libraries_named(&self, name: &str) -> &[(usize, PathBuf)] {
        self.index().libraries.get(OsStr::new(name)).map_or(&[], Vec::as_slice)
    }

    pub fn with_headers(&self) -> impl Iterator<Item = &PackageFile> {
        self.index().with_headers.iter().map(|&position| &*self.files[position])
    }

    /// Those with headers or `.pc` files.
    pub fn for_building(&self) -> impl Iterator<Item = &PackageFile> {
        self.index().for_building.iter().map(|&position| &*self.files[position])
    }

    /// The package with the headers of a library that goes by these names and is in `runtime`.
    pub fn development_package(
        &self,
        names: &[String],
        runtime: Option<&Metadata>,
    ) -> Option<&PackageFile> {
        let linking = names.iter().filter_map(|name| self.index().linking_to.get(OsStr::new(name)));
        let linking = Vec::from_iter(linking.flatten().filter_map(|&it| self.headers_of(it)));
        if let [only] = linking[..] {
            return Some(only);
        }
        // Some have a linker script in place of the link.
        let mut candidates = linking.iter().copied().chain(self.with_headers());
        let accompanying = candidates.find(|file| match (file.metadata(), runtime) {
            (Some(own), Some(runtime)) => own.accompanies(runtime) || own.name == runtime.name,
            _ => false,
        });
        accompanying.or(linking.first().copied())
    }

    /// A package itself, or the one of its source to which it leaves the headers.
    fn headers_of(&self, position: usize) -> Option<&PackageFile> {
        if self.index().with_headers.binary_search(&position).is_ok() {
            return Some(&self.files[position]);
        }
        let own = self.files[position].metadata()?;
        self.with_headers().find(|file| {
            file.metadata()
                .is_some_and(|it| it.source == own.source && own.depends.contains(&it.name))
        })
    }

    /// The packages that may have the debug file of a library in `runtime`, the likeliest first.
    pub fn debug_packages(&self, build_id: &str, runtime: Option<&Metadata>) -> Vec<&PackageFile> {
        let mut ranked = Vec::new();
        for file in &self.files {
            let rank = match (file.metadata(), runtime) {
                (Some(own), _) if own.build_ids.iter().any(|id| id == build_id) => 0,
                (Some(own), _) if !own.is_debug() => continue,
                (Some(own), Some(runtime)) if own.accompanies(runtime) => 1,
                (Some(own), _) if !own.build_ids.is_empty() => continue,
                (Some(own), Some(runtime)) if !own.is_of_same_build(runtime) => continue,
                _ => 2,
            };
            ranked.push((rank, &**file));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, file)| file).collect()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for (position, file) in self.files.iter().enumerate() {
                if !self.is_put_off(file)
                    && let Ok(package) = file.contents()
                {
                    index.add(position, &package);
                }
            }
            index
        })
    }
}

impl Index {
    fn add(&mut self, position: usize, package: &Package) {
        for path in package.paths().chain(package.links().map(|(link, _)| link)) {
            if is_named_like_library(&name_of(path).to_string_lossy()) {
                let namesakes = self.libraries.entry(name_of(path).to_owned()).or_default();
                namesakes.push((position, path.to_owned()));
            }
        }
        if package.paths().any(|path| is_header(path) || path.extension() == Some("pc".as_ref())) {
            self.for_building.push(position);
        }
        if package.paths().any(is_installed_header) {
            self.with_headers.push(position);
        }
        for (link, target) in package.links() {
            if link.extension().is_some_and(|extension| extension == "so") {
                self.linking_to.entry(name_of(target).to_owned()).or_default().push(position);
            }
        }
    }
}

fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}
