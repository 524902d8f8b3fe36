//! The bytes of a file, mapped or in memory, and cheap to share.

use std::fs::File;
use std::ops::{Deref, Range};
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};

/// Bytes that stay valid for as long as any clone lives.
#[derive(Clone)]
pub struct Blob(Arc<Bytes>);

enum Bytes {
    InMemory(Vec<u8>),
    Mapped { map: Mmap, file: Arc<File>, part: Option<Range<u64>> },
}

impl Blob {
    /// Maps a regular file, or a part that it has.
    #[allow(unsafe_code)]
    pub fn map(file: Arc<File>, part: Option<Range<u64>>) -> std::io::Result<Self> {
        let mut options = MmapOptions::new();
        if let Some(part) = &part {
            options.offset(part.start).len((part.end - part.start) as usize);
        }
        // SAFETY: the map is read-only, and every reader checks its offsets against the length.
        // What remains is another process changing the file meanwhile, which no program that
        // maps its input can rule out: the run then fails, and so does the gate.
        let map = unsafe { options.map(&*file) }?;
        Ok(Self(Arc::new(Bytes::Mapped { map, file, part })))
    }

    /// The same bytes in a map of their own, so that what is read of them leaves memory with it.
    pub fn mapped_again(&self) -> Self {
        match &*self.0 {
            Bytes::InMemory(_) => self.clone(),
            Bytes::Mapped { file, part, .. } => {
                Self::map(file.clone(), part.clone()).unwrap_or_else(|_| self.clone())
            }
        }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(Bytes::InMemory(bytes)))
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &*self.0 {
            Bytes::InMemory(bytes) => bytes,
            Bytes::Mapped { map, .. } => map,
        }
    }
}
