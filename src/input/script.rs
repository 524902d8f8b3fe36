//! A version script's file, kept as it was saved so that it can be edited.

use std::path::Path;

use super::files;
use crate::error::Result;
use crate::model::Library;
use crate::read::listing::script::{self, Block};
use crate::read::text_cleanup;
use crate::yaml;

pub struct Script {
    /// With the line breaks that it was saved with.
    pub text: String,
    pub blocks: Vec<Block>,
    pub library: Library,
}

/// Reads and parses the version script at a path.
pub fn read_script(path: &Path) -> Result<Script> {
    let bytes = files::read(path)?;
    parse(&bytes, path).map_err(|error| error.in_file(path.display()))
}

fn parse(bytes: &[u8], path: &Path) -> Result<Script> {
    let text = editable_text(bytes)?;
    yaml::check_merged(&text)?;
    let blocks = script::parse(&text)?;
    let library = script::library(&blocks, path.display().to_string().into());
    Ok(Script { text, blocks, library })
}

/// Plain UTF-8 is kept byte for byte, since decoding would change its line breaks.
fn editable_text(bytes: &[u8]) -> Result<String> {
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') && !text.contains('\0') => Ok(text.to_owned()),
        _ => Ok(text_cleanup::decode(bytes)?.into_owned()),
    }
}
