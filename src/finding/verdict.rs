//! What findings come to.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a comparison comes to.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Nothing that was compared differs.
    Unchanged,
    /// Programs built against the old library run on the new one.
    Compatible,
    /// Nothing broke in what could be compared, but evidence was lost.
    Inconclusive,
    /// Old programs run, but a versioning rule is broken.
    Violation,
    /// A program built against the old library can fail to load, or misbehave.
    Breaking,
}

impl Verdict {
    /// The exit status of `symgate` for this verdict: 0, 1 or 3.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Unchanged | Self::Compatible => 0,
            Self::Violation | Self::Breaking => 1,
            Self::Inconclusive => 3,
        }
    }

    /// Whether a gate lets it through.
    pub fn passes(self) -> bool {
        self <= Self::Compatible
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Compatible => "compatible",
            Self::Inconclusive => "inconclusive",
            Self::Violation => "violation",
            Self::Breaking => "breaking",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
