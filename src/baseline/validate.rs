//! What a baseline must not be made of.

use crate::error::{Error, Result};
use crate::model::Library;

/// Refuses a library of which less could be read than is there.
pub fn require_sound(library: &Library, label: &str) -> Result<()> {
    refuse_incomplete(library).map_err(|error| error.in_file(label))?;
    match library.evidence.debug_faults.first() {
        Some(fault) => Err(Error::new(fault)
            .in_file(label)
            .help("if types are not wanted, pass --symbols-only")),
        None => Ok(()),
    }
}

/// A baseline that lacks symbols would let them be removed unnoticed.
pub fn refuse_incomplete(library: &Library) -> Result<()> {
    let Some(why) = &library.abi.incomplete else { return Ok(()) };
    let (state, view) = if library.abi.symbols.is_empty() {
        ("shows no exports", "--locals")
    } else {
        ("is incomplete", "--format list")
    };
    Err(Error::new(format!("no baseline can be made of a listing that {state}: {why}"))
        .help(format!("give the whole listing or the library itself; `symgate dump {view}` shows what is there")))
}
