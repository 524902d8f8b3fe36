//! The names of releases.

use semver::Version;

use crate::error::{Error, Result};

/// Reads `v1.2`, `1.2` and `1.2.3-rc.1`.
pub fn parse_version(text: &str) -> Result<Version> {
    let bare = text.trim().trim_start_matches(['v', 'V']);
    let (core, suffix) = bare.split_at(bare.find(['-', '+']).unwrap_or(bare.len()));
    let padding = ".0".repeat(2usize.saturating_sub(core.matches('.').count()));
    Version::parse(&[core, &padding, suffix].concat()).map_err(|error| {
        Error::settings(format!("`{text}` is not a version: {error}"))
            .help("write it as 1.2.3, v1.2 or 1.2.3-rc.1")
    })
}
