//! A version script's file, kept as it was saved so that it can be edited.

use std::path::Path;

use super::files;
use crate::error::{Error, Result};
use crate::model::Library;
use crate::read::listing::script::{self, Block};
use crate::read::text_cleanup;

pub struct Script {
    /// With the line breaks that it was saved with.
    pub text: String,
    pub blocks: Vec<Block>,
    pub library: Library,
}

pub fn read_script(path: &Path) -> Result<Script> {
    let read = || {
        let bytes = files::read(path)?;
        let verbatim = std::str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.starts_with('\u{feff}') && !text.contains('\0'));
        let text = verbatim.map_or_else(
            || text_cleanup::decode(&bytes).map(|text| text.into_owned()),
            |text| Ok(text.to_owned()),
        )?;
        crate::yaml::check_merged(&text)?;
        let blocks = script::parse(&text)?;
        Ok(Script {
            library: script::library(&blocks, path.display().to_string().into()),
            blocks,
            text,
        })
    };
    read().map_err(|error: Error| error.in_file(path.display()))
}
