//! A bound on the names that are copied out of one file. Names may overlap in a string table, so
//! a small file could otherwise exhaust memory.

use crate::error::Result;
use crate::limits;

/// How many more bytes of names may be copied.
pub struct NameAllowance {
    total: usize,
    left: usize,
}

impl NameAllowance {
    pub fn for_file(file_bytes: usize) -> Self {
        let total = limits::name_allowance(file_bytes);
        Self { total, left: total }
    }

    /// Counts a name of this length, and fails if that is too much.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.left {
            return Err(limits::exceeded_bytes("the text of its names", self.total as u64));
        }
        self.left -= bytes;
        Ok(())
    }
}
