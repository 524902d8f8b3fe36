//! Bytes to model. Readers open no files: what else they need, they ask a `FileResolver` for.
//!
//! A reader reports what its input says, and `normalize` decides what follows from that.

mod blob;
pub mod build;
mod built_in;
pub mod dwarf;
pub mod elf;
pub mod header;
mod identities;
pub mod listing;
pub mod macho;
mod macho_pe;
pub mod package;
pub mod pe;
pub mod text_cleanup;
pub mod usage;

use object::FileKind;

pub use crate::heuristics::installed_headers::Headers;
pub use blob::Blob;

use crate::error::{Result, damaged};
use crate::model::raw::Export;
use crate::model::{Abi, Library, Target};

/// What a reader is to read, and what it may consult.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The input's file name, for a library that has no other.
    pub file_name: &'a str,
    pub resolver: &'a dyn FileResolver,
    pub detail: Detail,
    /// The public headers, if only those make a type public.
    pub headers: Option<&'a Headers>,
    /// Types to read by their names, since the other side of a comparison has them.
    pub sought_types: &'a [String],
    /// The Debian architecture for which a symbols template, a mapfile or Android's tags are read.
    pub arch: Option<&'a str>,
    /// Whether to note how the source writes each type, as suppression files need.
    pub keeps_written_types: bool,
}

impl<'a> Context<'a> {
    /// For an input that stands alone.
    pub fn bare(file_name: &'a str, detail: Detail) -> Self {
        Self {
            file_name,
            resolver: &NoFiles,
            detail,
            headers: None,
            sought_types: &[],
            arch: None,
            keeps_written_types: false,
        }
    }
}

/// How much of a binary is read.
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
    DebugFile { build_id: Option<&'a [u8]>, link: Option<&'a str> },
    /// The file into which dwz moved what several binaries share.
    Supplement { build_id: &'a [u8], path: &'a str, referrer: &'a str },
    /// All split DWARF in one `.dwp`.
    SplitPackage,
    /// The split DWARF of one unit, in a `.dwo`.
    SplitUnit { name: &'a str, directory: Option<&'a str> },
    /// A Debian symbols template's `#include`.
    Include { name: &'a str, referrer: Option<&'a str> },
}

/// A file that may be the one that was requested.
pub struct Found {
    pub path: String,
    pub bytes: Blob,
}

/// Looks for the files that an input refers to.
pub trait FileResolver: Sync {
    /// The files that may be the requested one, best first. The reader checks which is.
    fn find(&self, request: &FileRequest) -> Vec<Found>;

    /// As `find`, from places that take time. It is for when none of those was the one.
    fn fetch(&self, _request: &FileRequest) -> Vec<Found> {
        Vec::new()
    }
}

/// The resolver for an input that has no files around it, such as a pipe.
pub struct NoFiles;

impl FileResolver for NoFiles {
    fn find(&self, _: &FileRequest) -> Vec<Found> {
        Vec::new()
    }
}

/// An ELF library whose symbols are read, and whose debug info may be read next.
pub struct Binary<'a> {
    /// All but the symbols.
    library: Library,
    pub exports: Vec<Export>,
    /// The library's file, or each object of an archive. None if it has no section headers.
    files: Vec<object::File<'a>>,
}

impl Binary<'_> {
    /// All but the symbols and their types.
    pub fn abi(&self) -> &Abi {
        &self.library.abi
    }

    /// The library, with the exports as its symbols.
    pub fn into_library(self) -> Library {
        let mut library = self.library;
        library.abi.symbols = self.exports.into_iter().map(|export| export.symbol).collect();
        library
    }
}

/// Which reader a binary needs.
pub enum BinaryFormat {
    /// Also a static archive.
    Elf,
    /// Also a universal file.
    MachO,
    Pe,
}

impl BinaryFormat {
    /// Fails if the header is cut, or is of a kind that no reader knows.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        match FileKind::parse(bytes)? {
            FileKind::Elf32 | FileKind::Elf64 | FileKind::Archive => Ok(Self::Elf),
            FileKind::Pe32 | FileKind::Pe64 => Ok(Self::Pe),
            FileKind::MachO32 | FileKind::MachO64 | FileKind::MachOFat32 | FileKind::MachOFat64 => {
                Ok(Self::MachO)
            }
            _ => Err(damaged("its header is of no known kind")),
        }
    }
}

/// Whether the bytes start like a binary of a `BinaryFormat`, however damaged the rest is.
pub fn is_binary(bytes: &[u8]) -> bool {
    const MAGIC_NUMBERS: [&[u8]; 6] = [
        elf::MAGIC,
        b"!<arch>\n",
        // Mach-O, for 64 and for 32 bits.
        b"\xcf\xfa\xed\xfe",
        b"\xce\xfa\xed\xfe",
        // Universal files, whose count of architectures is small.
        b"\xca\xfe\xba\xbe\0\0\0",
        b"\xca\xfe\xba\xbf",
    ];
    // Text may start with `MZ` too, but has no zero where the DOS header would be.
    let is_pe = bytes.starts_with(b"MZ") && bytes.iter().take(64).any(|&byte| byte == 0);
    is_pe || MAGIC_NUMBERS.iter().any(|magic| bytes.starts_with(magic))
}

/// What a file in a folder or a package is, going by its headers alone.
pub enum Role {
    /// A shared library. An ELF one comes with its soname, if it has one, and its machine.
    Library(Option<String>, Option<Target>),
    Program,
    Other,
}

/// Tells what a file is, without reading its symbols.
pub fn role(bytes: &[u8]) -> Result<Role> {
    if bytes.starts_with(elf::MAGIC) {
        return elf::role(bytes);
    }
    if macho::is_library(bytes) || pe::is_library(bytes) {
        return Ok(Role::Library(None, None));
    }
    Ok(Role::Other)
}
