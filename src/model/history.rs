//! What a baseline remembers of releases.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Empty for any input but a baseline. Whether a symbol or a node has shipped is a mark on it,
/// as it is on its line in the file.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The last version that was recorded as shipped.
    pub release: Option<String>,
    /// The changes since that release, and those that it shipped.
    pub accepted: Vec<Accepted>,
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
}
