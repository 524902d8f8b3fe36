//! Where unpacked files are kept: the first in memory, and the rest in temporary files, which have
//! no names and so are gone however the process ends.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::read::Blob;
use crate::read::package::{Content, Store};

/// Small packages need no temporary folder, and a distribution takes no more memory than one.
const BYTES_IN_MEMORY: u64 = 32 << 20;
const BUFFER_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct SpillingStore {
    bytes_in_memory: AtomicU64,
    /// Those that no thread is writing to.
    idle_files: Mutex<Vec<Arc<File>>>,
}

/// It is mapped only while it is read.
struct Spilled {
    file: Arc<File>,
    part: Range<u64>,
}

impl Store for SpillingStore {
    fn keep(&self, content: &mut dyn Read) -> io::Result<Arc<dyn Content>> {
        let room = BYTES_IN_MEMORY.saturating_sub(self.bytes_in_memory.load(Ordering::Relaxed));
        let mut start = Vec::new();
        let length = content.take(room).read_to_end(&mut start)? as u64;
        if length < room {
            self.bytes_in_memory.fetch_add(length, Ordering::Relaxed);
            start.shrink_to_fit();
            return Ok(Arc::new(Blob::from(start)));
        }

        let idle = self.idle_files().pop();
        let file = match idle {
            Some(file) => file,
            None => Arc::new(tempfile::tempfile()?),
        };
        let mut writer = BufWriter::with_capacity(BUFFER_BYTES, &*file);
        let offset = writer.seek(SeekFrom::End(0))?;
        writer.write_all(&start)?;
        drop(start);
        let end = offset + length + io::copy(content, &mut writer)?;
        writer.into_inner()?;
        self.idle_files().push(file.clone());
        Ok(Arc::new(Spilled { file, part: offset..end }))
    }
}

impl SpillingStore {
    fn idle_files(&self) -> MutexGuard<'_, Vec<Arc<File>>> {
        self.idle_files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Content for Spilled {
    fn bytes(&self) -> Option<Blob> {
        Blob::map(self.file.clone(), Some(self.part.clone())).ok()
    }
}
