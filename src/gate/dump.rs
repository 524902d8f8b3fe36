//! `dump`: every library of an input, read in full.

use std::mem;
use std::path::Path;

use crate::config::ReadOptions;
use crate::error::{Error, Result};
use crate::input::{Input, InputReader};

pub struct Dump {
    pub input: Input,
    /// Files of a folder or package that could not be read. The others are in `input`.
    pub errors: Vec<Error>,
}

/// `library` is the soname of the only one that is wanted.
pub fn read(path: &Path, library: Option<&str>, options: &ReadOptions) -> Result<Dump> {
    let reader = InputReader::new(options)?;
    let mut input = reader.open(path)?;
    if let Some(name) = library {
        input.select(name)?;
    }
    read_in_full(input, &reader)
}

pub(super) fn read_in_full(mut input: Input, reader: &InputReader) -> Result<Dump> {
    let errors = mem::take(&mut input.unread).into_iter().map(|file| file.error).collect();
    reader.read_all(&mut input)?;
    Ok(Dump { input, errors })
}
