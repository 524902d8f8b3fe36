//! What a baseline remembers of releases.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Kind;

/// Empty for any input but a baseline. Whether a symbol or a node has shipped is a mark on it,
/// as it is on its line in the file.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The last version that was recorded as shipped.
    pub release: Option<String>,
    /// The changes since that release, and those that it shipped.
    pub accepted: Vec<Accepted>,
    /// In the order in which they were recorded. Format 1 kept only the last.
    pub releases: Vec<Release>,
    /// Every soname that has shipped. Empty if that is only the present one.
    pub shipped_sonames: Vec<String>,
    pub removed: Vec<Removed>,
}

/// A release that was recorded.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Release {
    pub name: String,
    /// Why its number is smaller than semver wants.
    #[serde(default)]
    pub reason: Option<String>,
}

/// An export that shipped under this soname, and is gone.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Removed {
    pub name: String,
    #[serde(default)]
    pub node: Option<String>,
    #[serde(default)]
    pub kind: Option<Kind>,
    /// Without the names of parameters, and without `const`.
    #[serde(default, rename = "type")]
    pub ty: Option<String>,
}

/// A change that `accept` took into the baseline, other than a plain addition.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    /// The rule that reported it.
    pub rule: String,
    /// The symbol, node, type or library that changed.
    pub subject: String,
    /// What changed.
    pub change: String,
    /// Why a failing change was let through; absent for a compatible one.
    #[serde(default)]
    pub reason: Option<String>,
    /// The release that shipped it; absent until there is one.
    #[serde(default)]
    pub release: Option<String>,
    /// A waiver or a suppression let it through, so that it is no break. Since format 2.
    #[serde(default)]
    pub waived: bool,
    /// Checksums of the subject before and after, as `OLD..NEW`. Since format 2.
    #[serde(default)]
    pub edit: Option<String>,
}

impl Accepted {
    /// A release changes nothing else in an entry.
    pub fn without_release(&self) -> Self {
        Self { release: None, ..self.clone() }
    }
}

impl History {
    /// The earliest release that it knows, which had every export that names no later one.
    pub fn first_release(&self) -> Option<&str> {
        self.releases.first().map(|release| release.name.as_str()).or(self.release.as_deref())
    }

    pub fn has_release(&self, name: &str) -> bool {
        self.release.as_deref() == Some(name)
            || self.releases.iter().any(|release| release.name == name)
    }
}
