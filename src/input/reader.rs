//! Opens what the user named, and reads its libraries when they are needed.

use std::borrow::Cow;
use std::path::Path;

use rayon::prelude::*;

use super::collection::Trees;
use super::file_reader::FileReader;
use super::git::Repository;
use super::opened::{Input, InputLibrary};
use super::packages::PackageCache;
use super::search::LibraryFolders;
use super::virtual_path::VirtualPath;
use super::{collection, dependencies, files, surroundings};
use crate::config::ReadOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Library, PassedOver};
use crate::read::{self, Detail, Role, package};

/// How the inputs on one side of a comparison are read.
pub struct InputReader {
    pub options: ReadOptions,
    pub(super) file_reader: FileReader,
    /// Where the libraries that an input needs are looked for first.
    lib_dirs: LibraryFolders,
    pub(super) packages: PackageCache,
}

/// A program or a library, with what it imports. It is named by its path.
pub struct Program {
    pub library: Library,
    pub(super) file: VirtualPath,
}

pub struct Programs {
    pub programs: Vec<Program>,
    /// Only what may hide a program.
    pub passed_over: Vec<PassedOver>,
}

/// `REV:path`
struct PathInGit<'a> {
    revision: &'a str,
    path: &'a str,
}

impl InputReader {
    /// Opens the debug packages and headers that the options name.
    pub fn new(options: &ReadOptions) -> Result<Self> {
        Self::sharing(options, &PackageCache::default())
    }

    /// For an input that no setting concerns.
    pub fn plain(detail: Detail) -> Result<Self> {
        Self::new(&ReadOptions::plain(detail))
    }

    /// As `new`, in a run that has other readers which may name the same packages.
    pub fn sharing(options: &ReadOptions, packages: &PackageCache) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            lib_dirs: LibraryFolders::open(&options.lib_dir, packages)?,
            file_reader: FileReader::new(options, packages)?,
            packages: packages.clone(),
        })
    }

    pub fn has_large_debug_info(&self) -> bool {
        self.file_reader.debug_sources.is_large()
    }

    /// Opens a file, a folder, a package, `-`, or `REV:path`.
    pub fn open(&self, path: &Path) -> Result<Input> {
        let label = path.display().to_string();
        if let Some(trees) = self.trees_at(path)? {
            return self.open_collection(label, trees);
        }
        // A file's name may have a colon too.
        if let Some(in_git) = PathInGit::parse(&label)
            && path.symlink_metadata().is_err()
        {
            let bytes = in_git.read().map_err(|error| error.in_file(&label))?;
            return self.open_bytes(label, &bytes, None);
        }
        let bytes = files::read(path)?;
        if label == "-" {
            return self.open_bytes("(standard input)".to_owned(), &bytes, None);
        }
        self.open_bytes(label, &bytes, Some(&VirtualPath::on_disk(path)))
    }

    /// Opens text that is in no file, such as a baseline from git.
    pub fn open_text(&self, label: String, text: &str) -> Result<Input> {
        self.open_bytes(label, text.as_bytes(), None)
    }

    fn open_bytes(&self, label: String, bytes: &[u8], file: Option<&VirtualPath>) -> Result<Input> {
        if package::is_package(bytes) {
            let trees = Trees::of_packages(&self.packages.set_of_bytes(&label, bytes));
            return self.open_collection(label, trees);
        }
        let mut libraries = Vec::new();
        for mut library in self.file_reader.read(bytes, &label, file, self.file_reader.detail)? {
            self.add_surroundings(&mut library, file);
            libraries.push(InputLibrary::already_read(library, &label, file));
        }
        let is_in_file = file.is_some_and(|file| file.path().is_file());
        let checksum = if is_in_file { 0 } else { crc32fast::hash(bytes) };
        Ok(Input { label, libraries, checksum, ..Input::default() })
    }

    /// A library's contents. If they have not been read yet, they are read now and not kept, so
    /// that a large collection is never in memory all at once.
    pub fn library<'a>(&self, library: &'a InputLibrary) -> Result<Cow<'a, Library>> {
        match &library.contents {
            Some(contents) => Ok(Cow::Borrowed(contents)),
            None => self.read_with_detail(library, self.file_reader.detail).map(Cow::Owned),
        }
    }

    /// Reads a binary from its file, even if it was read before at another level of detail.
    pub fn read_with_detail(&self, library: &InputLibrary, detail: Detail) -> Result<Library> {
        if let Some(file) = &library.file
            && let Some(bytes) = file.read()
        {
            let mut libraries =
                self.file_reader.read(&bytes, &library.label, Some(file), detail)?;
            if let Some(mut contents) = libraries.pop() {
                self.add_surroundings(&mut contents, Some(file));
                return Ok(contents);
            }
        }
        Err(Error::new("cannot read it").with_kind(ErrorKind::Io).in_file(&library.label))
    }

    /// Reads a binary again with these types too. `None` if it is in no file.
    pub fn read_with_types(&self, library: &InputLibrary, names: &[String]) -> Option<Library> {
        let mut contents = self.file_reader.read_with_types(library.file.as_ref()?, names)?;
        self.add_surroundings(&mut contents, library.file.as_ref());
        Some(contents)
    }

    fn add_surroundings(&self, library: &mut Library, file: Option<&VirtualPath>) {
        // Whoever asks for the imports has libraries of their own to look them up in.
        if self.file_reader.detail != Detail::Imports {
            surroundings::add_facts(&self.file_reader, &self.lib_dirs, library, file);
        }
    }

    /// `None` unless a folder or a package is there.
    fn trees_at(&self, path: &Path) -> Result<Option<Trees>> {
        if path.is_dir() {
            return Trees::of_folder(path, &self.packages).map(Some);
        }
        Ok(self.packages.at(path).map(|set| Trees::of_packages(&set)))
    }

    fn open_collection(&self, label: String, trees: Trees) -> Result<Input> {
        let mut input = collection::open(&self.file_reader, label, trees)?;
        for library in &mut input.libraries {
            if let Some(contents) = &mut library.contents {
                self.add_surroundings(contents, library.file.as_ref());
            }
        }
        Ok(input)
    }

    /// Reads every library of an input, so that `Input::loaded` has them all.
    pub fn read_all(&self, input: &mut Input) -> Result<()> {
        if let Some(file) = input.unread.first() {
            return Err(file.error.clone());
        }
        input.libraries.par_iter_mut().try_for_each(|library| self.load(library))
    }

    fn load(&self, library: &mut InputLibrary) -> Result<()> {
        if library.contents.is_none() {
            library.contents = Some(self.read_with_detail(library, self.file_reader.detail)?);
        }
        Ok(())
    }

    /// The programs and libraries in a file, a folder or a package, of which there may be none.
    pub fn programs(&self, path: &Path) -> Result<Programs> {
        let (passed_over, files) = match self.trees_at(path)? {
            Some(trees) => (trees.ways_out(), trees.into_files()?),
            None => {
                // This says why it cannot be read.
                files::read(path)?;
                (Vec::new(), vec![VirtualPath::on_disk(path)])
            }
        };
        let found = files.into_par_iter().filter_map(|file| self.read_program(file).transpose());
        Ok(Programs { programs: found.collect::<Result<_>>()?, passed_over })
    }

    /// `None` for a file that is not dynamically linked ELF.
    fn read_program(&self, file: VirtualPath) -> Result<Option<Program>> {
        let bytes = file.try_read()?.unwrap_or_else(|| Vec::new().into());
        // A damaged file is read too, which reports the damage.
        if !matches!(read::role(&bytes), Ok(Role::Program | Role::Library(_, Some(_))) | Err(_)) {
            collection::refuse_false_library(&file, &bytes)?;
            return Ok(None);
        }
        let label = file.label();
        let mut libraries = self.file_reader.read(&bytes, &label, None, Detail::Imports)?;
        let mut library = libraries.pop().unwrap_or_default();
        library.abi.name = Some(label);
        Ok(Some(Program { library, file }))
    }

    /// What `library`, one of those in `input`, needs directly or not, in the loader's order.
    /// Only a dependency that exports one of the `sought` names is read with its types.
    pub fn dependencies(
        &self,
        input: &Input,
        library: &InputLibrary,
        contents: &Library,
        sought: &[&str],
    ) -> Vec<Library> {
        let request =
            dependencies::Request { input, file: library.file.as_ref(), contents, sought };
        dependencies::find(&self.file_reader, &self.lib_dirs, &request)
    }

    /// What `library` needs, and would find only through entries of a search path that it lacks.
    pub fn out_of_reach(
        &self,
        library: &InputLibrary,
        contents: &Library,
        entries: &[String],
    ) -> Vec<String> {
        let file = library.file.as_ref();
        dependencies::out_of_reach(&self.file_reader, &self.lib_dirs, contents, file, entries)
    }
}

impl<'a> PathInGit<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (revision, path) = text.split_once(':')?;
        if revision.is_empty() || Path::new(revision).is_absolute() {
            return None;
        }
        Some(Self { revision, path })
    }

    fn read(&self) -> Result<Vec<u8>> {
        Repository::around(Path::new("."))?.revision(self.revision)?.show(self.path)
    }
}
