//! The input loader: from what the user named to libraries. With `cli`, it is the only part that
//! touches files, git or cargo.

pub mod cargo;
mod collection;
mod dependencies;
pub mod files;
pub mod git;
pub mod glob;
pub mod load_order;
mod pipeline;
mod place;
pub mod script;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::compare::set::Identity;
use crate::config::ReadOptions;
use crate::error::{Error, Result};
use crate::model::Library;
use crate::names::{file_name, library_stem};
use crate::normalize::Declarations;
use crate::read::listing::Format;
use crate::read::{self, Blob, Context, Detail, Headers, Role, package};
use crate::text::list_truncated;
use crate::timings;
use collection::files_in;
use pipeline::is_linker_script;
pub use pipeline::read_any;
use place::{DiskResolver, Place};

/// How inputs on one side are read.
pub struct InputReader {
    detail: Detail,
    format: Option<Format>,
    arch: Option<String>,
    debug_roots: Vec<Place>,
    headers: Option<Headers>,
    lib_dirs: Vec<PathBuf>,
    declarations: Declarations,
}

/// What the user named: one library or several.
#[derive(Default)]
pub struct Input {
    pub label: String,
    pub libraries: Vec<InputLibrary>,
    /// A folder or a package, which stands for all libraries in it.
    pub is_collection: bool,
    /// Files in a collection that could not be read. The others can still be compared.
    pub errors: Vec<(String, Error)>,
}

pub struct InputLibrary {
    pub identity: Identity,
    pub label: String,
    place: Option<Place>,
    /// `None` until it is needed, for a library in a collection.
    library: Option<Library>,
}

impl InputReader {
    pub fn new(settings: &ReadOptions) -> Result<Self> {
        let wants_types = settings.detail == Detail::Types;
        if let Some(missing) = settings.lib_dir.iter().find(|folder| !folder.is_dir()) {
            return Err(
                Error::new("there is no such folder of libraries").in_file(missing.display())
            );
        }
        let debug_roots =
            settings.debug.par_iter().filter(|_| wants_types).map(|path| debug_root(path));
        Ok(Self {
            detail: settings.detail,
            format: settings.input_format,
            arch: settings.arch.clone(),
            debug_roots: debug_roots.collect::<Result<_>>()?,
            headers: (!settings.headers.is_empty())
                .then(|| read_headers(&settings.headers))
                .transpose()?,
            lib_dirs: settings.lib_dir.clone(),
            declarations: settings.declarations.clone(),
        })
    }

    /// Opens a file, a folder, a package, `-`, or `REV:path`.
    pub fn open(&self, path: &Path) -> Result<Input> {
        let label = path.display().to_string();
        if path.is_dir() {
            return self.collection(label, files_in(path)?);
        }
        match label.split_once(':') {
            Some((revision, inner))
                if !revision.is_empty()
                    && path.symlink_metadata().is_err()
                    && !Path::new(revision).is_absolute() =>
            {
                let bytes = git::Revision::find(Path::new("."), revision)
                    .and_then(|found| found.show(inner));
                self.open_bytes(
                    label.clone(),
                    &bytes.map_err(|error| error.in_file(&label))?.into(),
                    None,
                )
            }
            _ if label == "-" => {
                self.open_bytes("(standard input)".to_owned(), &files::read(path)?, None)
            }
            _ => self.open_bytes(label, &files::read(path)?, Some(Place::on_disk(path))),
        }
    }

    pub fn open_text(&self, label: String, text: &str) -> Result<Input> {
        self.open_bytes(label, &text.as_bytes().to_vec().into(), None)
    }

    fn open_bytes(&self, label: String, bytes: &Blob, place: Option<Place>) -> Result<Input> {
        if package::is_package(bytes) {
            let unpacked = timings::time("unpack", || package::unpack(bytes))
                .map_err(|e| e.in_file(&label))?;
            let unpacked = Arc::new(unpacked);
            let place =
                |path: &Path| Place { package: Some(unpacked.clone()), path: path.to_owned() };
            return self.collection(label, unpacked.paths().map(place).collect());
        }
        let libraries =
            self.read(bytes, &label, place.as_ref(), self.detail).map_err(|e| e.in_file(&label))?;
        let member = |library| InputLibrary::of(library, label.clone(), place.clone());
        Ok(Input {
            libraries: libraries.into_iter().map(member).collect(),
            label,
            ..Input::default()
        })
    }

    fn read(
        &self,
        bytes: &[u8],
        label: &str,
        place: Option<&Place>,
        detail: Detail,
    ) -> Result<Vec<Library>> {
        let neighbourhood =
            place.map(|input| DiskResolver { input, debug_roots: &self.debug_roots });
        let mut context = Context {
            headers: self.headers.as_ref(),
            public_types: &self.declarations.public,
            arch: self.arch.as_deref(),
            ..Context::bare(file_name(label), detail)
        };
        if let Some(neighbourhood) = &neighbourhood {
            context.resolver = neighbourhood;
        }
        read_any(bytes, self.format, &context, &self.declarations)
    }

    pub fn library<'a>(&self, member: &'a InputLibrary) -> Result<Cow<'a, Library>> {
        match &member.library {
            Some(library) => Ok(Cow::Borrowed(library)),
            None => self.read_member(member, self.detail).map(Cow::Owned),
        }
    }

    /// Reads a binary again, for another level of detail.
    pub fn read_member(&self, member: &InputLibrary, detail: Detail) -> Result<Library> {
        let unreadable = || Error::new("cannot read it").in_file(&member.label);
        let place = member.place.as_ref().ok_or_else(unreadable)?;
        let libraries =
            self.read(&place.read().ok_or_else(unreadable)?, &member.label, Some(place), detail);
        libraries.map_err(|error| error.in_file(&member.label))?.pop().ok_or_else(unreadable)
    }

    /// Reads every library of an input, so that `Input::loaded` has them all.
    pub fn read_all(&self, input: &mut Input) -> Result<()> {
        if let Some((_, error)) = input.errors.first() {
            return Err(error.clone());
        }
        input.libraries.par_iter_mut().filter(|member| member.library.is_none()).try_for_each(
            |member| {
                member.library = Some(self.read_member(member, self.detail)?);
                Ok(())
            },
        )
    }

    /// The programs and libraries at a path, with what they import.
    pub fn programs(&self, path: &Path) -> Result<Vec<Library>> {
        let read = |place: &Place| {
            let bytes = place.read().filter(|bytes| {
                matches!(read::role(bytes), Ok(Role::Program | Role::Library(_, Some(_))) | Err(_))
            })?;
            let label = place.path.display().to_string();
            let program = self
                .read(&bytes, &label, None, Detail::Imports)
                .map_err(|error| error.in_file(&label));
            Some(program.map(|mut all| {
                let mut program = all.pop().unwrap_or_default();
                program.abi.name = Some(label);
                program
            }))
        };
        let places = if path.is_dir() { files_in(path)? } else { vec![Place::on_disk(path)] };
        let programs: Vec<Library> = places.par_iter().filter_map(read).collect::<Result<_>>()?;
        if programs.is_empty() {
            return Err(Error::new("there is no dynamically linked ELF program here")
                .in_file(path.display()));
        }
        Ok(programs)
    }
}

fn debug_root(path: &Path) -> Result<Place> {
    if path.is_dir() {
        return Ok(Place::on_disk(path));
    }
    let bytes = files::read(path)?;
    if !package::is_package(&bytes) {
        return Ok(Place::on_disk(path));
    }
    let unpacked = timings::time("unpack", || package::unpack(&bytes))
        .map_err(|e| e.in_file(path.display()))?;
    Ok(Place { package: Some(Arc::new(unpacked)), path: PathBuf::new() })
}

fn read_headers(paths: &[PathBuf]) -> Result<Headers> {
    let mut headers = Headers::default();
    for path in paths {
        let places = if path.is_file() { vec![Place::on_disk(path)] } else { files_in(path)? };
        let mut has_any = false;
        for place in places {
            let is_text = |bytes: &Blob| !bytes.iter().take(1024).any(|&byte| byte == 0);
            if let Some(text) = place.read().filter(is_text) {
                headers.add(&place.file_name(), &String::from_utf8_lossy(&text));
                has_any = true;
            }
        }
        if !has_any {
            return Err(Error::new("it holds no headers").in_file(path.display()));
        }
    }
    Ok(headers)
}

impl InputLibrary {
    fn of(library: Library, label: String, place: Option<Place>) -> Self {
        Self { identity: Identity::of(&library), label, place, library: Some(library) }
    }

    /// Its file, unless it came from a package, a pipe or git.
    pub fn path(&self) -> Option<&Path> {
        self.place.as_ref().filter(|place| place.package.is_none()).map(|place| &*place.path)
    }

    pub fn name(&self) -> &str {
        self.identity.name.as_deref().unwrap_or(file_name(&self.label))
    }
}

impl Input {
    /// The libraries that have been read.
    pub fn loaded(&self) -> impl Iterator<Item = &Library> {
        self.libraries.iter().filter_map(|member| member.library.as_ref())
    }

    pub fn loaded_mut(&mut self) -> impl Iterator<Item = &mut Library> {
        self.libraries.iter_mut().filter_map(|member| member.library.as_mut())
    }

    /// Keeps the libraries of one soname, or else of that name without its version.
    pub fn select(&mut self, name: &str) -> Result<()> {
        let has_exact = self.libraries.iter().any(|member| member.name() == name);
        let is_wanted = |member: &InputLibrary| {
            member.name() == name
                || (!has_exact && library_stem(member.name()) == library_stem(name))
        };
        if !self.libraries.iter().any(is_wanted) {
            let names: Vec<&str> = self.libraries.iter().map(InputLibrary::name).collect();
            return Err(Error::new(format!("it has no library {name}"))
                .in_file(&self.label)
                .help(format!("it has {}; name one with --library", list_truncated(&names, 8))));
        }
        self.libraries.retain(is_wanted);
        self.errors.retain(|(file, _)| library_stem(file) == library_stem(name));
        Ok(())
    }
}
