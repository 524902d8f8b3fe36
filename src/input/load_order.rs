//! Finds, as glibc's loader would, the libraries that a program loads from given inputs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::dependencies::expand_origin;
use super::{Input, InputReader, Place};
use crate::compare::process::{Absent, Process};
use crate::error::Result;
use crate::limits;
use crate::model::{Library, RequiredVersion, Target};
use crate::names::{file_name, library_stem};
use crate::read::Detail;

struct Supply<'a> {
    loader: &'a InputReader,
    target: Option<Target>,
    /// Libraries, listings and packages.
    inputs: Vec<Input>,
    /// Each with all its libraries, which are listed only if it comes to that.
    folders: Vec<(&'a Path, OnceCell<Input>)>,
}

type Located = (Library, Option<Place>);

pub fn assemble(
    loader: &InputReader,
    path: &Path,
    program: Library,
    against: &[PathBuf],
) -> Result<Process> {
    let (folders, files): (Vec<&PathBuf>, Vec<&PathBuf>) =
        against.iter().partition(|path| path.is_dir());
    let supply = Supply {
        loader,
        target: program.abi.target.clone(),
        inputs: files.into_iter().map(|path| loader.open(path)).collect::<Result<_>>()?,
        folders: folders.into_iter().map(|folder| (&**folder, OnceCell::new())).collect(),
    };
    let mut process = Process {
        modules: vec![(file_name(program.abi.label()).to_owned(), program)],
        absent: Vec::new(),
    };
    // For each module: where it lies, and the RPATH folders that it inherits.
    let mut origins = vec![(Some(Place::on_disk(path)), Vec::<Place>::new())];
    let mut next = 0;
    while let Some((_, module)) = process.modules.get(next) {
        let (place, inherited) = origins[next].clone();
        let runpath = supply.search_path(&module.imports.runpath, place.as_ref());
        let rpath = [supply.search_path(&module.imports.rpath, place.as_ref()), inherited].concat();
        let active_rpath = if module.imports.runpath.is_empty() { &rpath[..] } else { &[] };
        for name in module.abi.needed().map(str::to_owned).collect::<Vec<_>>() {
            let is_loaded = process
                .modules
                .iter()
                .any(|(n, library)| *n == name || library.abi.soname() == Some(&name));
            if is_loaded || process.absent.iter().any(|absent| absent.name == name) {
                continue;
            }
            match supply.find(&name, active_rpath, &runpath) {
                Some((library, place)) => {
                    process.modules.push((name, library));
                    origins.push((place, rpath.clone()));
                }
                None => process.absent.push(supply.absent(name)),
            }
        }
        next += 1;
    }
    supply.adopt_unnamed(&mut process);
    Ok(process)
}

impl Supply<'_> {
    /// An absolute folder is looked for in each sysroot, and on this machine only if there is none.
    fn search_path(&self, entries: &[String], place: Option<&Place>) -> Vec<Place> {
        let sysroots: Vec<&Path> =
            self.folders.iter().map(|(folder, _)| *folder).filter(|f| is_sysroot(f)).collect();
        let folders = |entry: &String| match entry.strip_prefix('/') {
            Some(inner) if !sysroots.is_empty() => {
                sysroots.iter().map(|root| Place::on_disk(root.join(inner))).collect()
            }
            _ => Vec::from_iter(place.map(|place| expand_origin(entry, place))),
        };
        entries.iter().flat_map(folders).collect()
    }

    fn find(&self, name: &str, rpath: &[Place], runpath: &[Place]) -> Option<Located> {
        let in_folders =
            |folders: &[Place]| folders.iter().find_map(|folder| self.read(folder.join(name)));
        let in_given = |is_wanted: fn(&Path) -> bool| {
            let mut given = self.folders.iter().filter(|(folder, _)| is_wanted(folder));
            given.find_map(|(folder, _)| self.in_root(folder, file_name(name)))
        };
        // A file that the user named stands for that library wherever it would be found. A plain
        // folder ranks as LD_LIBRARY_PATH does, and a sysroot as the system's folders do.
        self.inputs
            .iter()
            .find_map(|input| self.in_input(input, name))
            .or_else(|| in_folders(rpath))
            .or_else(|| {
                in_given(|folder| {
                    !is_sysroot(folder)
                        && !folder.starts_with("/usr/lib")
                        && !folder.starts_with("/lib")
                })
            })
            .or_else(|| in_folders(runpath))
            .or_else(|| in_given(|_| true))
            .or_else(|| self.listed_folders().find_map(|input| self.in_input(input, name)))
    }

    fn listed_folders(&self) -> impl Iterator<Item = &Input> {
        let plain = self.folders.iter().filter(|(folder, _)| !is_sysroot(folder));
        plain.map(|(folder, listed)| {
            listed.get_or_init(|| self.loader.open(folder).unwrap_or_default())
        })
    }

    fn fits(&self, library: &Library) -> bool {
        library.abi.target.is_none() || library.abi.target == self.target
    }

    fn read(&self, place: Place) -> Option<Located> {
        Some((
            self.loader.read_at(&place, Detail::Imports).filter(|library| self.fits(library))?,
            Some(place),
        ))
    }

    fn in_input(&self, input: &Input, name: &str) -> Option<Located> {
        let named = input
            .libraries
            .iter()
            .filter(|m| m.name() == file_name(name) || file_name(&m.label) == name);
        let mut read = named.filter_map(|member| {
            Some((self.loader.library(member).ok()?.into_owned(), member.place.clone()))
        });
        read.find(|(library, _)| self.fits(library))
    }

    fn in_root(&self, root: &Path, name: &str) -> Option<Located> {
        library_folders(root)
            .into_iter()
            .find_map(|folder| self.read(Place::on_disk(follow_within(root, folder.join(name)))))
    }

    fn absent(&self, name: String) -> Absent {
        let members =
            self.inputs.iter().chain(self.listed_folders()).flat_map(|input| &input.libraries);
        let mut others = members.filter(|member| {
            member.identity.target.is_none() || member.identity.target == self.target
        });
        let is_other_version = |member: &&super::InputLibrary| {
            member.library.as_ref().is_none_or(|library| library.abi.soname().is_some())
                && library_stem(member.name()) == library_stem(&name)
        };
        Absent {
            other_version: others.find(is_other_version).map(|member| member.name().to_owned()),
            stand_in: self.in_root(Path::new("/"), file_name(&name)).map(|(library, _)| library),
            name,
        }
    }

    /// A listing that names no library stands for the one whose versions or symbols it has.
    fn adopt_unnamed(&self, process: &mut Process) {
        for listing in self
            .inputs
            .iter()
            .flat_map(Input::loaded)
            .filter(|l| l.abi.soname().is_none() && l.abi.target.is_none())
        {
            let program = &process.modules[0].1;
            let score = |absent: &Absent| {
                let is_from_it = |import: &&crate::model::Import| match &import.version {
                    Some(RequiredVersion { node, library }) => {
                        **library == absent.name
                            && (listing.abi.nodes.is_empty() || listing.abi.node(node).is_some())
                    }
                    None => absent
                        .stand_in
                        .as_ref()
                        .is_none_or(|copy| !copy.abi.versions_of(&import.name).is_empty()),
                };
                program
                    .imports
                    .symbols
                    .iter()
                    .filter(is_from_it)
                    .filter(|i| !listing.abi.versions_of(&i.name).is_empty())
                    .count()
            };
            let best =
                (0..process.absent.len()).rev().max_by_key(|&index| score(&process.absent[index]));
            if let Some(index) = best.filter(|&index| score(&process.absent[index]) > 0) {
                process.modules.push((process.absent.remove(index).name, listing.clone()));
            }
        }
    }
}

fn is_sysroot(folder: &Path) -> bool {
    folder.join("usr/lib").is_dir() || folder.join("usr/lib64").is_dir()
}

/// The folder itself, and the places below it where a system keeps libraries.
fn library_folders(root: &Path) -> Vec<PathBuf> {
    let mut folders = vec![root.to_owned()];
    for standard in ["lib64", "usr/lib64", "lib", "usr/lib", "usr/local/lib"] {
        let folder = follow_within(root, root.join(standard));
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let mut by_machine: Vec<PathBuf> = entries
            .filter(|e| e.file_name().to_string_lossy().contains("-linux-"))
            .map(|e| e.path())
            .collect();
        by_machine.sort();
        folders.extend(by_machine.into_iter().chain([folder]));
    }
    folders
}

/// An absolute link in a sysroot means a file of that system, not of this one.
fn follow_within(root: &Path, mut path: PathBuf) -> PathBuf {
    for _ in 0..limits::LINKS_FOLLOWED {
        let Ok(target) = path.read_link() else { break };
        path = match target.strip_prefix("/") {
            Ok(inner) if is_sysroot(root) => root.join(inner),
            _ => super::files::folder_of(&path).join(target),
        };
    }
    path
}
