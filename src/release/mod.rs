//! Releases: what a baseline remembers of them, the number of the next, the check of a change
//! against its base, and the merge of two branches.

pub mod advice;
pub mod base_check;
pub mod history;
pub mod history_check;
pub mod merge;
pub mod partial_build;
pub mod soname;
pub mod tags;
pub mod tampering;
pub mod timeline;

use advice::Bump;

use crate::names::ReleaseNumber;

/// Why a release cannot be recorded.
pub enum Refusal {
    BaselineStale {
        path: String,
    },
    CheckFails {
        library: String,
    },
    /// What changed since `last` needs a `bump` that `version` is not.
    VersionTooSmall {
        library: String,
        version: ReleaseNumber,
        last: ReleaseNumber,
        bump: Bump,
    },
    /// Something else has shipped under this name.
    NameTaken {
        library: String,
        name: String,
    },
}
