//! What Meson writes into a build folder. See "IDE integration" in its manual.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Install;
use crate::error::{Error, Result};

/// From `intro-installed.json`. A source may be a folder, which is installed with what is in it.
pub fn installs(text: &str) -> Result<Vec<Install>> {
    let paths: BTreeMap<PathBuf, PathBuf> = serde_json::from_str(text).map_err(Error::new)?;
    let mut installs = Vec::new();
    for (source, mut destination) in paths {
        destination.pop();
        // The links to a library are listed by their bare names.
        if source.is_absolute() {
            installs.push(Install { source, destination });
        }
    }
    Ok(installs)
}

/// The options that `meson setup` was given, from `cmd_line.txt`.
pub fn setup_options(text: &str) -> Vec<String> {
    let section = text.lines().skip_while(|line| *line != "[options]").skip(1);
    let mut options = Vec::new();
    for line in section.take_while(|line| !line.starts_with('[')) {
        if let Some((name, value)) = line.split_once(" = ") {
            options.push(format!("-D{name}={value}"));
        }
    }
    options
}
