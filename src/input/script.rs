//! Reads a version script's file.

use std::path::Path;

use super::files;
use crate::error::{Error, Result};
use crate::read::listing::script;
use crate::read::text_cleanup;
use crate::script::{Script, saved_text};
use crate::yaml;

/// Reads and parses the version script at a path, for a Debian architecture.
pub fn read_script(path: &Path, arch: Option<&str>) -> Result<Script> {
    let bytes = files::read(path)?;
    let script = text_cleanup::decode(&bytes).and_then(|text| parse(text.into_owned(), path, arch));
    script.map_err(|error| error.in_file(path.display()))
}

/// The same with its text as it was saved, so that an edit changes no other byte.
pub fn read_editable_script(path: &Path) -> Result<Script> {
    let script = match saved_text::of_bytes(&files::read(path)?) {
        Some(text) => parse(text, path, None),
        None => Err(Error::new("it cannot be edited in this encoding").help("save it as UTF-8")),
    };
    script.map_err(|error| error.in_file(path.display()))
}

fn parse(text: String, path: &Path, arch: Option<&str>) -> Result<Script> {
    yaml::check_merged(&text)?;
    let blocks = script::parse(&text)?;
    let abi = script::library(&blocks, Some(&path.display().to_string().into()), arch).abi;
    Ok(Script { text, blocks, abi })
}
