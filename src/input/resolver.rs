//! Where to look for the files that an input refers to: debug info, and includes.
//!
//! Debug files are looked for as under "Debugging Information in Separate Files" in GDB's manual,
//! and in the roots that `--debug` gives.

use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use super::debug_sources::DebugSources;
use super::files::folder_of;
use super::virtual_path::VirtualPath;
use crate::error::Error;
use crate::names::file_name;
use crate::read::{FileRequest, FileResolver, Found};
use crate::text::hexadecimal;

const SYSTEM_DEBUG_ROOT: &str = "/usr/lib/debug";

/// Answers the requests of the reader of one file.
pub struct DiskResolver<'a> {
    /// The file that is being read.
    pub input: &'a VirtualPath,
    pub debug_sources: &'a DebugSources,
    /// The first reason why a file could not be fetched.
    pub fault: OnceLock<Error>,
}

impl FileResolver for DiskResolver<'_> {
    fn find(&self, request: &FileRequest) -> Vec<Found> {
        match *request {
            FileRequest::DebugFile { build_id, link } => self.debug_files(build_id, link),
            FileRequest::Supplement { build_id, path, referrer } => {
                self.supplements(build_id, path, referrer)
            }
            FileRequest::SplitPackage => self.split_packages(),
            FileRequest::SplitUnit { name, directory } => self.split_units(name, directory),
            FileRequest::Include { name, referrer } => self.includes(name, referrer),
        }
    }

    fn fetch(&self, request: &FileRequest) -> Vec<Found> {
        let (build_id, name) = match *request {
            FileRequest::DebugFile { build_id, link } => (build_id.unwrap_or_default(), link),
            FileRequest::Supplement { build_id, path, .. } => (build_id, Some(path)),
            _ => return Vec::new(),
        };
        let mut endings = vec![path_by_build_id(build_id)];
        endings.extend(name.map(|name| confined(file_name(name))));
        endings.retain(|ending| ending.file_name().is_some());
        let fetched = self.debug_sources.fetch(self.input, &hexadecimal(build_id), &endings);
        fetched.unwrap_or_else(|error| {
            self.fault.get_or_init(|| error);
            Vec::new()
        })
    }
}

impl DiskResolver<'_> {
    /// `link` is the name in `.gnu_debuglink`.
    fn debug_files(&self, build_id: Option<&[u8]>, link: Option<&str>) -> Vec<Found> {
        let real_input = self.input.resolved();
        let mut found = Vec::new();
        if let Some(build_id) = build_id {
            found.extend(self.by_build_id(build_id));
        }
        found.extend(self.given_files());
        if let Some(link) = link {
            let name = file_name(link);
            let folder = real_input.folder();
            found.extend(self.beside_or_in_roots(name));
            found.extend(file_at(&folder.join(".debug").join(name)));
            found.extend(self.in_roots(&confined(folder.join(name).path())));
        } else {
            let name = PathBuf::from(real_input.file_name() + ".debug");
            for root in self.debug_sources.roots() {
                found.extend(files_in_root(root, &name));
            }
        }
        found
    }

    /// `path` is from `.gnu_debugaltlink` of the file `referrer`, which is empty for the input.
    fn supplements(&self, build_id: &[u8], path: &str, referrer: &str) -> Vec<Found> {
        let below_root = path.strip_prefix(SYSTEM_DEBUG_ROOT).unwrap_or(path);
        let referrer = match referrer {
            "" => self.input.resolved(),
            _ => VirtualPath::on_disk(referrer).resolved(),
        };
        let mut found = self.by_build_id(build_id);
        found.extend(self.in_roots(&confined(below_root)));
        found.extend(file_at(&referrer.folder().join(path)));
        found.extend(self.beside_or_in_roots(file_name(path)));
        found.extend(self.given_files());
        found
    }

    /// A `.dwp` is named after the binary, or after a link to it.
    fn split_packages(&self) -> Vec<Found> {
        let mut found = self.beside_or_in_roots(&(self.input.file_name() + ".dwp"));
        found.extend(self.beside_or_in_roots(&(self.input.resolved().file_name() + ".dwp")));
        found
    }

    /// `name` is a unit's `DW_AT_dwo_name`, and `directory` its `DW_AT_comp_dir`.
    fn split_units(&self, name: &str, directory: Option<&str>) -> Vec<Found> {
        let as_compiled = Path::new(directory.unwrap_or(".")).join(name);
        let mut found = self.beside_or_in_roots(&confined(name).to_string_lossy());
        found.extend(self.beside_or_in_roots(file_name(name)));
        found.extend(file_at(&self.input.with_path(as_compiled)));
        found
    }

    /// Only a file in the first file's folder or below it, wherever links lead.
    fn includes(&self, name: &str, referrer: Option<&str>) -> Vec<Found> {
        let root = self.input.resolved().folder();
        let folder = match referrer {
            Some(referrer) => folder_of(Path::new(referrer)),
            None => root.path(),
        };
        match folder.join(name).canonicalize() {
            Ok(path) if path.starts_with(root.path()) => file_at(&VirtualPath::on_disk(path)),
            _ => Vec::new(),
        }
    }

    fn by_build_id(&self, build_id: &[u8]) -> Vec<Found> {
        self.in_roots(&path_by_build_id(build_id))
    }

    /// `--debug` may also name the debug file itself.
    fn given_files(&self) -> impl Iterator<Item = Found> {
        self.debug_sources.roots().filter(|root| root.package().is_none()).flat_map(file_at)
    }

    fn beside_or_in_roots(&self, name: &str) -> Vec<Found> {
        let mut found = file_at(&self.input.folder().join(name));
        found.extend(file_at(&self.input.resolved().folder().join(name)));
        found.extend(self.in_roots(Path::new(name)));
        found
    }

    fn in_roots(&self, tail: &Path) -> Vec<Found> {
        let mut found = Vec::new();
        for root in self.debug_sources.roots() {
            found.extend(files_in_root(root, tail));
        }
        // A package may hold its own debug files, and has nothing to do with this machine's.
        found.extend(files_in_root(&self.input.with_path(SYSTEM_DEBUG_ROOT), tail));
        found
    }
}

fn path_by_build_id(build_id: &[u8]) -> PathBuf {
    let digits = hexadecimal(build_id);
    let (folder, name) = digits.split_at(digits.len().min(2));
    format!(".build-id/{folder}/{name}.debug").into()
}

/// What lies at `tail` below a folder or below its `usr/lib/debug`; in a package, at any depth.
fn files_in_root(root: &VirtualPath, tail: &Path) -> Vec<Found> {
    if let Some(package) = root.package() {
        let paths = package.find_all(tail).into_iter();
        return paths.flat_map(|path| file_at(&root.with_path(path))).collect();
    }
    let mut found = file_at(&root.join(tail));
    found.extend(file_at(&root.join(confined(SYSTEM_DEBUG_ROOT)).join(tail)));
    found
}

/// The one file at a path, or none.
fn file_at(path: &VirtualPath) -> Vec<Found> {
    match path.read() {
        Some(bytes) => vec![Found { path: path.to_string(), bytes }],
        None => Vec::new(),
    }
}

/// A path from an input with nothing in it that could leave the folder that it is joined to.
fn confined(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref().components().filter(|part| matches!(part, Component::Normal(_))).collect()
}
