//! What a baseline must not be made of.

use crate::error::{Error, Result};
use crate::model::Library;

/// Refuses a library of which less could be read than is there. `label` names its file.
pub fn require_sound(library: &Library, label: &str) -> Result<()> {
    refuse_incomplete(library).map_err(|error| error.in_file(label))?;
    if let Some(fault) = library.evidence.debug_faults.first() {
        let help = "if types are not wanted, pass --symbols-only";
        return Err(Error::new(fault).in_file(label).help(help));
    }
    if let Some(headers) = &library.evidence.headers
        && headers.read == 0
        && let Some(first) = headers.unread.first()
    {
        return Err(Error::new(format!("none of its headers compiles: {}", first.error))
            .in_file(label)
            .help("give their flags with --cflags, or what they include with --sysroot"));
    }
    Ok(())
}

/// A baseline that lacks symbols would let them be removed unnoticed.
pub fn refuse_incomplete(library: &Library) -> Result<()> {
    let Some(why) = &library.abi.incomplete else {
        return Ok(());
    };
    let is_empty = library.abi.symbols.is_empty();
    let state = if is_empty { "shows no exports" } else { "is incomplete" };
    let view = if is_empty { "--locals" } else { "--format list" };
    let help = format!(
        "give the whole listing or the library itself; `symgate dump {view}` shows what is there"
    );
    Err(Error::new(format!("no baseline can be made of a listing that {state}: {why}")).help(help))
}
