//! Packages and archives, unpacked into memory. Only links and one kind of file are kept, by paths
//! that cannot leave the package's root.

mod archive;
mod compression;
mod cpio;
mod meter;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::Blob;
use crate::error::{Result, damaged};
use crate::limits;
use meter::Meter;

const AR_MAGIC: &[u8] = b"!<arch>";
const RPM_MAGIC: &[u8] = b"\xed\xab\xee\xdb";

/// Which files of a package are kept.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Contents {
    /// All but static libraries.
    #[default]
    Binaries,
    /// Headers, and the files that go with them.
    Text,
}

/// The files and links of a package, by their paths from its root.
#[derive(Default)]
pub struct Package {
    contents: Contents,
    files: BTreeMap<PathBuf, Blob>,
    /// From each symbolic or hard link to its target.
    links: BTreeMap<PathBuf, PathBuf>,
}

/// A file in a package.
pub struct PackagedFile {
    /// With links resolved.
    pub path: PathBuf,
    pub bytes: Blob,
}

/// Whether the bytes start like a Debian or RPM package, a zip or tar archive, or compressed data.
pub fn is_package(bytes: &[u8]) -> bool {
    compression::is_compressed(bytes)
        || bytes.starts_with(b"!<arch>\ndebian-binary")
        || bytes.starts_with(b"PK\x03\x04")
        || bytes.starts_with(RPM_MAGIC)
        || bytes.get(257..262) == Some(b"ustar")
}

/// Unpacks what `is_package` accepts, up to a size that depends on the packed one.
pub fn unpack(bytes: &[u8], contents: Contents) -> Result<Package> {
    let allowance = limits::unpacked_allowance(bytes.len() as u64, limits::UNPACKED_BYTES);
    let meter = Meter::new(allowance);
    let mut package = Package { contents, ..Package::default() };
    let outcome = if bytes.starts_with(AR_MAGIC) {
        archive::unpack_deb(bytes, &meter, &mut package)
    } else if bytes.starts_with(b"PK") {
        archive::unpack_zip(bytes, &meter, &mut package)
    } else if bytes.starts_with(RPM_MAGIC) {
        archive::unpack_rpm(bytes, &meter, &mut package)
    } else {
        archive::unpack_tar(bytes, &meter, &mut package)
    };
    match outcome {
        Ok(()) => Ok(package),
        Err(_) if meter.is_spent() => Err(limits::exceeded_bytes("its unpacked size", allowance)),
        Err(error) => Err(damaged(error)),
    }
}

impl Package {
    /// The paths of its files, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Each link, and its target.
    pub fn links(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.links.iter().map(|(link, target)| (link.as_path(), target.as_path()))
    }

    /// The file at a path, through any links.
    pub fn open(&self, path: &Path) -> Option<PackagedFile> {
        let mut path = from_root(path);
        for _ in 0..limits::LINKS_FOLLOWED {
            if let Some(bytes) = self.files.get(&path) {
                return Some(PackagedFile { path, bytes: bytes.clone() });
            }
            // The link may be the file itself, or a folder above it.
            let (link, target) =
                path.ancestors().find_map(|ancestor| self.links.get_key_value(ancestor))?;
            path = from_root(&target.join(path.strip_prefix(link).ok()?));
        }
        None
    }

    /// The files whose path ends in the given one.
    pub fn find_all(&self, ending: &Path) -> Vec<PackagedFile> {
        let paths = self.files.keys().chain(self.links.keys());
        paths.filter(|path| path.ends_with(ending)).filter_map(|path| self.open(path)).collect()
    }

    /// Reads `content` to its end, and keeps it if it is of the wanted kind. Returns its length.
    fn add_file(&mut self, path: &Path, mut content: impl Read) -> io::Result<u64> {
        let mut bytes = Vec::new();
        let mut length = content.by_ref().take(64).read_to_end(&mut bytes)?;
        let is_wanted = match self.contents {
            Contents::Binaries => super::is_binary(&bytes) && !bytes.starts_with(AR_MAGIC),
            Contents::Text => !bytes.contains(&0) && !bytes.starts_with(AR_MAGIC),
        };
        if is_wanted {
            length += content.read_to_end(&mut bytes)?;
            bytes.shrink_to_fit();
            self.files.insert(from_root(path), bytes.into());
        }
        Ok(length as u64 + io::copy(&mut content, &mut io::sink())?)
    }

    /// `target` is relative to the link's folder, unless it is absolute.
    fn add_symlink(&mut self, path: &Path, target: &Path) {
        let folder = path.parent().unwrap_or(path);
        self.add_hard_link(path, &folder.join(target));
    }

    /// `target` is a path from the package's root.
    fn add_hard_link(&mut self, path: &Path, target: &Path) {
        self.links.insert(from_root(path), from_root(target));
    }
}

/// The path from the package's root, which `..` cannot leave.
fn from_root(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => clean.push(name),
            Component::ParentDir => {
                clean.pop();
            }
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    clean
}
