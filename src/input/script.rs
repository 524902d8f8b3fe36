//! Reads a version script's file.

use std::path::Path;

use super::files;
use crate::error::Result;
use crate::read::listing::script;
use crate::read::text_cleanup;
use crate::script::Script;
use crate::yaml;

/// Reads and parses the version script at a path.
pub fn read_script(path: &Path) -> Result<Script> {
    let bytes = files::read(path)?;
    parse(&bytes, path).map_err(|error| error.in_file(path.display()))
}

fn parse(bytes: &[u8], path: &Path) -> Result<Script> {
    let text = editable_text(bytes)?;
    yaml::check_merged(&text)?;
    let blocks = script::parse(&text)?;
    let abi = script::library(&blocks, path.display().to_string().into()).abi;
    Ok(Script { text, blocks, abi })
}

/// Plain UTF-8 is kept byte for byte, since decoding would change its line breaks.
fn editable_text(bytes: &[u8]) -> Result<String> {
    match std::str::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') && !text.contains('\0') => Ok(text.to_owned()),
        _ => Ok(text_cleanup::decode(bytes)?.into_owned()),
    }
}
