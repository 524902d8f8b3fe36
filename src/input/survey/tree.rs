//! The files of a project: those below the current folder, and those of its build.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::input::glob;
use crate::limits;

/// Paths are absolute, with the links in their folders resolved.
pub struct SourceTree {
    pub root: PathBuf,
    /// The folder of the build, if it is known, and the user's name for it, which may be a link.
    build: Option<(PathBuf, PathBuf)>,
    pub files: BTreeSet<PathBuf>,
    /// The links to folders, which were not followed.
    pub linked_folders: Vec<PathBuf>,
}

impl SourceTree {
    pub fn walk(build_folder: Option<&Path>) -> Result<Self> {
        let root = real_folder(Path::new("."))?;
        let mut tree = Self {
            root: root.clone(),
            build: None,
            files: BTreeSet::new(),
            linked_folders: Vec::new(),
        };
        tree.add(&root)?;
        if let Some(folder) = build_folder {
            tree.set_build_folder(folder)?;
        }
        Ok(tree)
    }

    pub fn set_build_folder(&mut self, shown: &Path) -> Result<()> {
        let real = real_folder(shown)?;
        if self.below(&real).next().is_none() {
            self.add(&real)?;
        }
        self.build = Some((real, shown.to_owned()));
        Ok(())
    }

    pub fn build_folder(&self) -> Option<&Path> {
        self.build.as_ref().map(|(real, _)| real.as_path())
    }

    fn add(&mut self, folder: &Path) -> Result<()> {
        let walk = WalkDir::new(folder).into_iter().filter_entry(|entry| !is_skipped(entry));
        for entry in walk.flatten() {
            if entry.path_is_symlink() && entry.path().is_dir() {
                self.linked_folders.push(entry.into_path());
            } else if !entry.file_type().is_dir() {
                self.files.insert(entry.into_path());
            }
            if self.files.len() > limits::PROJECT_FILES {
                let what = "the number of files in the project";
                return Err(limits::exceeded(what, limits::PROJECT_FILES).in_file(folder.display()));
            }
        }
        Ok(())
    }

    pub fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from_there = self.files.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
        from_there.take_while(move |file| file.starts_with(folder))
    }

    /// One of its files, by any path. A build that was copied still names the files of the
    /// original.
    pub fn find(&self, path: &Path) -> Option<PathBuf> {
        let real = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
        if self.files.contains(&real) { Some(real) } else { None }
    }

    pub fn is_in_project(&self, path: &Path) -> bool {
        path.starts_with(&self.root) || self.build_folder().is_some_and(|it| path.starts_with(it))
    }

    /// The path from the top of the build or else of the source.
    pub fn inner_path<'a>(&self, path: &'a Path) -> &'a Path {
        let in_build = self.build_folder().and_then(|folder| path.strip_prefix(folder).ok());
        in_build.or(path.strip_prefix(&self.root).ok()).unwrap_or(path)
    }

    /// The path as the user would type it.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let shown = match &self.build {
            Some((real, shown)) if path.starts_with(real) && *real != self.root => {
                shown.join(self.inner_path(path)).components().collect()
            }
            _ => glob::relative_to(path, &self.root),
        };
        if shown.as_os_str().is_empty() { PathBuf::from(".") } else { shown }
    }

    pub fn all_shown(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        paths.iter().map(|path| self.shown(path)).collect()
    }
}

fn real_folder(path: &Path) -> Result<PathBuf> {
    let real = path.canonicalize().map_err(|error| Error::io("read it", path, error))?;
    if real.is_dir() {
        Ok(real)
    } else {
        Err(Error::new("it is no folder").in_file(path.display()))
    }
}

/// Hidden folders but libtool's, and cargo's, whose libraries are mostly procedural macros.
fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_of_cargo = name == "target" && entry.path().with_file_name("Cargo.toml").is_file();
    entry.depth() > 0 && (is_of_cargo || name.starts_with('.') && name != ".libs")
}
