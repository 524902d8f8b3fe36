//! Tells what one file of a folder or package is.

use crate::baseline;
use crate::compare::pairing::Identity;
use crate::error::{Error, Result};
use crate::heuristics::install_folders::{is_documentation, is_searched};
use crate::input::file_reader::FileReader;
use crate::input::files;
use crate::input::opened::InputLibrary;
use crate::input::pipeline::{is_lfs_pointer, is_linker_script};
use crate::input::virtual_path::VirtualPath;
use crate::model::PassedOverAs;
use crate::names::is_named_like_library;
use crate::read::package::{is_named_like_package, is_package};
use crate::read::{self, Role, elf, text_cleanup};

pub enum Member {
    /// A universal binary has several.
    Libraries(Vec<InputLibrary>),
    Baselines(Vec<InputLibrary>),
    /// It has a tree of its own.
    Package,
    Other(PassedOverAs),
}

/// A file that is named like a library is never passed over unread, or a damaged library would
/// count as removed.
pub fn identify(reader: &FileReader, file: &VirtualPath) -> Result<Member> {
    let name = file.file_name();
    if is_named_like_package(&name) {
        return Ok(match file.package() {
            Some(_) => Member::Other(PassedOverAs::PackageInPackage),
            None => Member::Package,
        });
    }
    let is_named_so = is_named_as_library(file);
    let bytes = match (file.read(), file.disk_path()) {
        (Some(bytes), _) => bytes,
        // This way of reading says why it fails.
        (None, Some(path)) if is_named_so => files::read(path)?,
        (None, None) if is_named_so => {
            return Err(Error::new("it is empty").help("build the package again"));
        }
        (None, _) => return Ok(Member::Other(PassedOverAs::Other)),
    };
    let reason = match read::role(&bytes)? {
        Role::Library(soname, Some(target)) => {
            let identity = Identity::new(Some(soname.unwrap_or(name)), Some(target));
            let (label, file) = (file.label(), Some(file.clone()));
            return Ok(Member::Libraries(vec![InputLibrary {
                identity,
                label,
                file,
                contents: None,
            }]));
        }
        // Its headers do not tell its identity.
        Role::Library(_, None) => return read_now(reader, file, &bytes).map(Member::Libraries),
        Role::Program => PassedOverAs::Program,
        Role::Other if is_named_so && is_installed_non_library(file, &bytes) => {
            return Err(false_library(file, &bytes));
        }
        Role::Other if is_package(&bytes) && !is_named_so => PassedOverAs::Other,
        Role::Other if bytes.starts_with(b"!<arch>") => PassedOverAs::StaticLibrary,
        Role::Other if read::is_binary(&bytes) => {
            // A cut DLL or dylib does not say that it is a library.
            if is_named_so && !bytes.starts_with(elf::MAGIC) {
                read_now(reader, file, &bytes)?;
            }
            PassedOverAs::OtherBinary
        }
        Role::Other if is_yaml(&name) && (is_lfs_pointer(&bytes) || is_baseline(&bytes)) => {
            return read_now(reader, file, &bytes).map(Member::Baselines);
        }
        Role::Other if !is_named_so => PassedOverAs::Other,
        Role::Other if is_linker_script(&bytes) => PassedOverAs::LinkerScript,
        Role::Other => return Err(false_library(file, &bytes)),
    };
    Ok(Member::Other(reason))
}

/// For a file that is neither a program nor a library.
pub fn refuse_false_library(file: &VirtualPath, bytes: &[u8]) -> Result<()> {
    if is_named_as_library(file) && !read::is_binary(bytes) && !is_linker_script(bytes) {
        return Err(false_library(file, bytes).in_file(file.label()));
    }
    Ok(())
}

fn is_named_as_library(file: &VirtualPath) -> bool {
    is_named_like_library(&file.file_name()) && !is_documentation(file.path())
}

/// An object or a debug file that a package installs where the loader looks. In a plain archive,
/// a debug file may have the path of its library.
fn is_installed_non_library(file: &VirtualPath, bytes: &[u8]) -> bool {
    bytes.starts_with(elf::MAGIC)
        && file.package_metadata().is_some()
        && file.path().parent().is_some_and(is_searched)
}

/// As `init` names them.
pub fn is_named_like_baseline(file: &VirtualPath) -> bool {
    let name = file.file_name();
    is_yaml(&name) && (name.starts_with("lib") || file.read().is_none())
}

fn is_yaml(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}

fn is_baseline(bytes: &[u8]) -> bool {
    text_cleanup::decode(bytes).is_ok_and(|text| baseline::is_baseline(&text))
}

fn read_now(reader: &FileReader, file: &VirtualPath, bytes: &[u8]) -> Result<Vec<InputLibrary>> {
    let label = file.label();
    let mut libraries = Vec::new();
    for contents in reader.read(bytes, &label, Some(file), reader.detail)? {
        libraries.push(InputLibrary::already_read(contents, &label, Some(file)));
    }
    Ok(libraries)
}

fn false_library(file: &VirtualPath, bytes: &[u8]) -> Error {
    if is_lfs_pointer(bytes) {
        Error::new("this is a Git LFS pointer, not the library").help("run `git lfs pull`")
    } else if file.to_string().contains("GNUSparseFile.") {
        Error::new("it is packed as a sparse file in the pax format, which symgate does not read")
            .help("pack it without --sparse, or unpack the archive")
    } else {
        Error::new("it is named like a library, but is not one").help("build or fetch it again")
    }
}
