//! From the bytes of one file to normalized libraries, whatever the format.

use crate::error::{Error, Result};
use crate::model::Library;
use crate::normalize::{self, Declarations};
use crate::read::listing::{self, Format};
use crate::read::{self, Context, text_cleanup};
use crate::text::shortened;
use crate::{baseline, limits, timings};

/// Reads bytes of any format but a package's.
pub fn read_any(
    bytes: &[u8],
    format: Option<Format>,
    context: &Context,
    declarations: &Declarations,
) -> Result<Vec<Library>> {
    let mut libraries = read_by_format(bytes, format, context)?;
    for library in &mut libraries {
        normalize::apply_declarations(&mut library.abi, declarations);
    }
    let mut names =
        libraries.iter().flat_map(|library| library.abi.symbols.chunk_by(|a, b| a.name == b.name));
    match names.find(|versions| versions.len() > limits::VERSIONS_OF_A_NAME) {
        Some(versions) => {
            let what = format!("the number of versions of {}", shortened(&versions[0].name, 100));
            Err(limits::exceeded(&what, limits::VERSIONS_OF_A_NAME))
        }
        None => Ok(libraries),
    }
}

fn read_by_format(bytes: &[u8], format: Option<Format>, context: &Context) -> Result<Vec<Library>> {
    if read::is_binary(bytes) {
        return read::binary(bytes, context);
    }
    let text = text_cleanup::decode(bytes)?;
    if format.map_or_else(|| baseline::is_baseline(&text), |format| format == Format::Baseline) {
        return timings::time("read baseline", || baseline::read(&text));
    }
    crate::yaml::check_merged(&text)?;
    if text.starts_with("version https://git-lfs") || is_linker_script(bytes) {
        return Err(Error::new("this is a Git LFS pointer or a linker script, not the library")
            .help("give the file that it stands for"));
    }
    let mut libraries = timings::time("read listing", || listing::read(&text, format, context))?;
    for library in &mut libraries {
        read::noise::mark_by_name(library);
    }
    Ok(libraries)
}

pub fn is_linker_script(bytes: &[u8]) -> bool {
    let is_command = |line: &[u8]| {
        [&b"GROUP"[..], b"INPUT"].iter().any(|c| line.starts_with(c)) && line.contains(&b'(')
    };
    bytes.len() < 4096 && bytes.split(|&byte| byte == b'\n').any(is_command)
}
