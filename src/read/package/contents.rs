//! The files and links of an unpacked package.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::limits;
use crate::read::{Blob, is_binary};

const AR_MAGIC: &[u8] = b"!<arch>";
/// Enough of a file to tell what it is.
const START_BYTES: u64 = 512;

/// Where the files of packages are kept.
pub trait Store: Sync {
    /// Reads `content` to its end.
    fn keep(&self, content: &mut dyn Read) -> io::Result<Arc<dyn Content>>;
}

/// A file in a `Store`.
pub trait Content: Send + Sync {
    fn bytes(&self) -> Option<Blob>;
}

pub struct InMemory;

impl Store for InMemory {
    fn keep(&self, content: &mut dyn Read) -> io::Result<Arc<dyn Content>> {
        let mut bytes = Vec::new();
        content.read_to_end(&mut bytes)?;
        bytes.shrink_to_fit();
        Ok(Arc::new(Blob::from(bytes)))
    }
}

impl Content for Blob {
    fn bytes(&self) -> Option<Blob> {
        Some(self.clone())
    }
}

/// By their paths from its root. Text and binaries are whole. Of static libraries and all other
/// files, only the start is kept.
#[derive(Default)]
pub struct Package {
    files: BTreeMap<PathBuf, Arc<dyn Content>>,
    /// From each symbolic or hard link to its target.
    links: BTreeMap<PathBuf, PathBuf>,
}

/// A package that is being filled.
pub(super) struct Unpacker<'a> {
    pub package: Package,
    pub store: &'a dyn Store,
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

    /// The path of the file that a path leads to, through any links.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let mut path = from_root(path);
        for _ in 0..limits::LINKS_FOLLOWED {
            if self.files.contains_key(&path) {
                return Some(path);
            }
            // The link may be the file itself, or a folder above it.
            let (link, target) =
                path.ancestors().find_map(|ancestor| self.links.get_key_value(ancestor))?;
            path = from_root(&target.join(path.strip_prefix(link).ok()?));
        }
        None
    }

    pub fn read(&self, path: &Path) -> Option<Blob> {
        self.files[&self.resolve(path)?].bytes()
    }

    /// The files that the paths which end in the given one lead to.
    pub fn find_all(&self, ending: &Path) -> Vec<PathBuf> {
        let paths = self.files.keys().chain(self.links.keys());
        paths.filter(|path| path.ends_with(ending)).filter_map(|path| self.resolve(path)).collect()
    }
}

impl Unpacker<'_> {
    /// Fails unless `content` has `length` bytes.
    pub fn add_file(&mut self, path: &Path, content: impl Read, length: u64) -> io::Result<()> {
        let mut content = content.take(length);
        let mut start = Vec::new();
        content.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        let is_wanted = is_text(&start) || (is_binary(&start) && !start.starts_with(AR_MAGIC));
        let kept = if is_wanted && content.limit() > 0 {
            self.store.keep(&mut start.as_slice().chain(&mut content))?
        } else {
            io::copy(&mut content, &mut io::sink())?;
            Arc::new(Blob::from(start))
        };
        if content.limit() > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // A zip archive compares its checksum only when it is asked for more.
        io::copy(&mut content.into_inner(), &mut io::sink())?;
        self.package.files.insert(from_root(path), kept);
        Ok(())
    }

    /// `target` is relative to the link's folder, unless it is absolute.
    pub fn add_symlink(&mut self, path: &Path, target: &Path) {
        let folder = path.parent().unwrap_or(path);
        self.add_hard_link(path, &folder.join(target));
    }

    /// `target` is a path from the package's root.
    pub fn add_hard_link(&mut self, path: &Path, target: &Path) {
        self.package.links.insert(from_root(path), from_root(target));
    }
}

/// Going by its start.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().take(START_BYTES as usize).any(|&byte| byte == 0) && !bytes.starts_with(AR_MAGIC)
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
