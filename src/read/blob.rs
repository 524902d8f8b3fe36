//! The bytes of a file, mapped or in memory, and cheap to share.

use std::fs::File;
use std::ops::{Deref, Range};
use std::sync::Arc;

use memmap2::MmapOptions;

/// Bytes that stay valid for as long as any clone lives.
#[derive(Clone)]
pub struct Blob(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl Blob {
    /// Maps a regular file, or a part that it has.
    #[allow(unsafe_code)]
    pub fn map(file: &File, part: Option<Range<u64>>) -> std::io::Result<Self> {
        let mut options = MmapOptions::new();
        if let Some(part) = part {
            options.offset(part.start).len((part.end - part.start) as usize);
        }
        // SAFETY: the map is read-only, and every reader checks its offsets against the length.
        // What remains is another process changing the file meanwhile, which no program that
        // maps its input can rule out: the run then fails, and so does the gate.
        let map = unsafe { options.map(file) }?;
        Ok(Self(Arc::new(map)))
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}
