//! The bytes of a file, mapped or in memory, and cheap to share.

use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::sync::Arc;

use memmap2::{Mmap, MmapOptions};

const WINDOW_BYTES: usize = 8 << 20;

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
    pub fn map(file: Arc<File>, part: Option<Range<u64>>) -> io::Result<Self> {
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

    /// Reads a part that it has, of which only a few megabytes are in memory at a time.
    pub fn stream(&self, part: Range<usize>) -> impl Read {
        // The first map stays with its owner, so the stream starts with one of its own.
        Stream { blob: self.clone(), rest: part, bytes_in_memory: WINDOW_BYTES }
    }
}

struct Stream {
    blob: Blob,
    rest: Range<usize>,
    bytes_in_memory: usize,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // What was read leaves memory with its map.
        if let Bytes::Mapped { file, part, .. } = &*self.blob.0
            && self.bytes_in_memory >= WINDOW_BYTES
        {
            self.blob = Blob::map(file.clone(), part.clone())?;
            self.bytes_in_memory = 0;
        }
        let length = self.blob.get(self.rest.clone()).unwrap_or_default().read(buffer)?;
        self.rest.start += length;
        self.bytes_in_memory += length;
        Ok(length)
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
