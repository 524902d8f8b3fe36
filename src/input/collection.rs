//! Folders and packages, which stand for all the libraries in them.

use std::path::Path;

use rayon::prelude::*;

use super::file_reader::FileReader;
use super::files;
use super::opened::{Input, InputLibrary, UnreadFile};
use super::pipeline::is_linker_script;
use super::virtual_path::VirtualPath;
use crate::compare::pairing::Identity;
use crate::error::{Error, Result};
use crate::read::{self, Role};

/// One file of a collection.
struct Candidate<'a> {
    file: &'a VirtualPath,
    label: String,
    /// Its folder within the collection.
    folder: String,
}

/// Lists the libraries below `root`. Of an ELF file, only the headers are read.
pub fn open(reader: &FileReader, label: String, root: &VirtualPath) -> Result<Input> {
    let files = root.files_below()?;
    let results: Vec<Result<Vec<InputLibrary>>> = files
        .par_iter()
        .map(|file| {
            let candidate = Candidate::new(file, &label);
            candidate.libraries(reader).map_err(|error| error.in_file(&candidate.label))
        })
        .collect();

    let mut input = Input { label, is_collection: true, ..Input::default() };
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok(libraries) => input.libraries.extend(libraries),
            Err(error) => input.unread.push(UnreadFile { name: file.file_name(), error }),
        }
    }
    if input.libraries.is_empty() {
        return Err(match input.unread.pop() {
            Some(file) => file.error,
            None => Error::new("it holds no shared library").in_file(&input.label),
        });
    }
    Ok(input)
}

impl<'a> Candidate<'a> {
    fn new(file: &'a VirtualPath, collection_label: &str) -> Self {
        let label = match file.package() {
            Some(_) => format!("{collection_label}:{file}"),
            None => file.to_string(),
        };
        let inner_path = file.path().strip_prefix(collection_label).unwrap_or(file.path());
        let folder = inner_path.parent().unwrap_or(Path::new("")).display().to_string();
        Self { file, label, folder }
    }

    /// Most files hold no library, and are passed over. One that is named like a library is not,
    /// or a damaged library would count as removed.
    fn libraries(&self, reader: &FileReader) -> Result<Vec<InputLibrary>> {
        let name = self.file.file_name();
        let bytes = match self.file.read() {
            Some(bytes) => bytes,
            // This way of reading says why it fails.
            None if has_library_version(&name) || name.ends_with(".so") => {
                files::read(self.file.path())?
            }
            None => return Ok(Vec::new()),
        };
        match read::role(&bytes)? {
            Role::Library(soname, Some(target)) => {
                let identity = Identity {
                    name: Some(soname.unwrap_or(name)),
                    target: Some(target),
                    folder: self.folder.clone(),
                };
                Ok(vec![self.unread(identity)])
            }
            // Its headers do not tell its identity.
            Role::Library(_, None) => self.read_now(reader, &bytes),
            Role::Other if is_baseline(&name, &bytes) => self.read_now(reader, &bytes),
            Role::Other if is_false_library(&name, &bytes) => {
                Err(Error::new("it is named like a library, but is not one"))
            }
            Role::Other | Role::Program => Ok(Vec::new()),
        }
    }

    fn unread(&self, identity: Identity) -> InputLibrary {
        let file = Some(self.file.clone());
        InputLibrary { identity, label: self.label.clone(), file, contents: None }
    }

    fn read_now(&self, reader: &FileReader, bytes: &[u8]) -> Result<Vec<InputLibrary>> {
        let mut libraries = Vec::new();
        for contents in reader.read(bytes, &self.label, Some(self.file), reader.detail)? {
            let mut library = InputLibrary::already_read(contents, &self.label, Some(self.file));
            library.identity.folder = self.folder.clone();
            libraries.push(library);
        }
        Ok(libraries)
    }
}

fn is_baseline(name: &str, bytes: &[u8]) -> bool {
    name.ends_with(".yaml") && bytes.starts_with(b"# symgate")
}

fn is_false_library(name: &str, bytes: &[u8]) -> bool {
    has_library_version(name) && !read::is_binary(bytes) && !is_linker_script(bytes)
}

/// As `libz.so.1.3` has.
fn has_library_version(name: &str) -> bool {
    let Some((_, version)) = name.rsplit_once(".so.") else { return false };
    version.split('.').all(|number| number.parse::<u32>().is_ok())
}
