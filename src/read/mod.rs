//! Bytes to model. Readers open no files: what else they need, they ask `FileResolver` for.

mod blob;
mod dwarf;
mod elf;
mod headers;
pub mod listing;
mod macho;
mod macho_pe;
pub mod noise;
pub mod package;
mod pe;
pub mod text_cleanup;
pub mod usage;

use object::FileKind;

pub use blob::Blob;
pub use headers::Headers;

use crate::error::{Result, damaged};
use crate::model::Library;
use crate::names::NameSet;

/// What a reader is to read, and what it may consult.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The input's file name, for a library that has no other.
    pub file_name: &'a str,
    pub resolver: &'a dyn FileResolver,
    pub detail: Detail,
    /// The public headers, if only those make a type public.
    pub headers: Option<&'a Headers>,
    /// Types to take as public wherever they are defined.
    pub public_types: &'a NameSet,
    /// The Debian architecture for which a symbols template is read, if not this machine's.
    pub arch: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Names, versions and sizes.
    Symbols,
    /// Also what the binary imports.
    Imports,
    /// Also the types of the exports.
    Types,
}

/// A file that an input refers to.
pub enum FileRequest<'a> {
    /// The debug info that was stripped from a binary.
    DebugFile {
        build_id: Option<&'a [u8]>,
        link: Option<&'a str>,
    },
    /// The file into which dwz moved what several binaries share.
    Supplement {
        build_id: &'a [u8],
        path: &'a str,
        referrer: &'a str,
    },
    /// All split DWARF in one `.dwp`.
    SplitPackage,
    SplitUnit {
        name: &'a str,
        directory: Option<&'a str>,
    },
    /// A Debian symbols template's `#include`.
    Include {
        name: &'a str,
        referrer: Option<&'a str>,
    },
}

pub struct Found {
    pub path: String,
    pub bytes: Blob,
}

pub trait FileResolver: Sync {
    /// The files that may be the wanted one, best first. The reader checks which is.
    fn find(&self, wanted: &FileRequest) -> Vec<Found>;
}

/// The surroundings of an input that has none, such as a pipe.
pub struct NoFiles;

impl FileResolver for NoFiles {
    fn find(&self, _: &FileRequest) -> Vec<Found> {
        Vec::new()
    }
}

impl<'a> Context<'a> {
    /// For an input that stands alone.
    pub fn bare(file_name: &'a str, detail: Detail) -> Self {
        Self {
            file_name,
            resolver: &NoFiles,
            detail,
            headers: None,
            public_types: NameSet::NONE,
            arch: None,
        }
    }
}

/// Whether the bytes start like a binary that `binary` reads, however damaged the rest is.
pub fn is_binary(bytes: &[u8]) -> bool {
    let magic: [&[u8]; 6] = [
        b"\x7fELF",
        b"!<arch>\n",
        b"\xcf\xfa\xed\xfe",
        b"\xce\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe\0\0\0",
        b"\xca\xfe\xba\xbf",
    ];
    magic.iter().any(|start| bytes.starts_with(start))
        || (bytes.starts_with(b"MZ") && bytes.iter().take(64).any(|&byte| byte == 0))
}

/// Reads a binary. A universal Mach-O file holds several libraries.
pub fn binary(bytes: &[u8], context: &Context) -> Result<Vec<Library>> {
    let mut libraries = match FileKind::parse(bytes)? {
        FileKind::Elf32 | FileKind::Elf64 => vec![elf::read(bytes, context)?],
        FileKind::Archive => vec![elf::read_archive(bytes, context)?],
        FileKind::Pe32 | FileKind::Pe64 => vec![pe::read(bytes, context)?],
        FileKind::MachO32 | FileKind::MachO64 | FileKind::MachOFat32 | FileKind::MachOFat64 => {
            macho::read(bytes, context)?
        }
        _ => return Err(damaged("its header is of no known kind")),
    };
    libraries.iter_mut().for_each(|library| library.abi.sort_and_merge());
    Ok(libraries)
}

/// What a file in a folder or a package is, going by its headers alone.
pub enum Role {
    /// A shared library, with its soname, if it has one, and its machine.
    Library(Option<String>, Option<crate::model::Target>),
    Program,
    Other,
}

pub fn role(bytes: &[u8]) -> Result<Role> {
    match bytes {
        [0x7f, b'E', b'L', b'F', ..] => elf::role(bytes),
        _ if macho::is_library(bytes) || pe::is_library(bytes) => Ok(Role::Library(None, None)),
        _ => Ok(Role::Other),
    }
}
