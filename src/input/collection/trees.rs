//! The trees of files that a path stands for: a folder's own, and one for each package in it.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::input::opened::UnreadFile;
use crate::input::packages::{PackageCache, PackageFile, PackageSet};
use crate::input::tree::Tree;
use crate::input::virtual_path::VirtualPath;
use crate::model::{PassedOver, PassedOverAs};
use crate::read::package::is_named_like_package;

#[derive(Default)]
pub struct Trees {
    pub trees: Vec<Tree>,
    /// The packages that could not be unpacked.
    pub unread: Vec<UnreadFile>,
    pub passed_over: Vec<PassedOver>,
}

impl Trees {
    pub fn of_folder(folder: &Path, packages: &PackageCache) -> Result<Self> {
        let tree = Tree::of(VirtualPath::on_disk(folder))?;
        let named = tree.files.iter().filter(|file| is_named_like_package(&file.file_name()));
        let set = packages.set(named.map(|file| file.path().to_owned()).collect());
        let mut trees = Self::of_packages(&set);
        trees.trees.insert(0, tree);
        Ok(trees)
    }

    pub fn of_packages(set: &Arc<PackageSet>) -> Self {
        let opened: Vec<Option<Result<Tree>>> = (0..set.files.len())
            .into_par_iter()
            .with_max_len(1)
            .map(|position| {
                let is_wanted = !set.is_put_off(&set.files[position]);
                is_wanted.then(|| Tree::of(VirtualPath::root_of_package(set, position)?))
            })
            .collect();

        let mut trees = Self::default();
        let mut by_name = FxHashMap::default();
        for (file, tree) in set.files.iter().zip(opened) {
            let metadata = file.metadata();
            let namesake =
                metadata.and_then(|own| by_name.insert((&own.name, &own.architecture), file));
            match (tree, namesake) {
                (Some(Err(error)), _) => trees.add_unread(file, error),
                (Some(Ok(_)), Some(namesake)) => {
                    trees.add_unread(file, second_version(file, namesake))
                }
                (Some(Ok(tree)), None) => trees.trees.push(tree),
                (None, _) => trees.passed_over.push(PassedOver {
                    file: file.path.display().to_string(),
                    reason: PassedOverAs::DebugPackage,
                }),
            }
        }
        trees
    }

    /// The files of all trees, unless a package could not be unpacked.
    pub fn into_files(mut self) -> Result<Vec<VirtualPath>> {
        match self.unread.pop() {
            Some(package) => Err(package.error),
            None => Ok(self.trees.into_iter().flat_map(|tree| tree.files).collect()),
        }
    }

    /// The links to folders that were not followed.
    pub fn ways_out(&self) -> Vec<PassedOver> {
        let links = self.trees.iter().flat_map(|tree| &tree.ways_out);
        links
            .map(|link| PassedOver { file: link.label(), reason: PassedOverAs::LinkOutside })
            .collect()
    }

    fn add_unread(&mut self, file: &PackageFile, error: Error) {
        let name = VirtualPath::on_disk(&file.path).file_name();
        let package = file.metadata().map(|metadata| metadata.name.clone());
        self.unread.push(UnreadFile { package, ..UnreadFile::new(name, error) });
    }
}

fn second_version(file: &PackageFile, namesake: &PackageFile) -> Error {
    Error::new(format!("it is another version of {}", namesake.path.display()))
        .in_file(file.path.display())
        .help("keep one version of each package in a folder")
}
