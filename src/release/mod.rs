//! Releases: what a baseline remembers of them, the number of the next, and the check of a change
//! against its base.

pub mod advice;
pub mod base_check;
pub mod history;

use semver::Version;

use advice::Bump;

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
        version: Version,
        last: Version,
        bump: Bump,
    },
}
