//! A changed type as it is on each side, member by member.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Layouts {
    pub old: LayoutView,
    pub new: LayoutView,
}

/// The layout of one side of a changed struct, or the values of a changed enum.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Shape")]
pub struct LayoutView {
    pub size: u64,
    #[serde(rename = "parts")]
    pub rows: Vec<LayoutRow>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Part")]
pub struct LayoutRow {
    pub name: String,
    /// A member's type, or an enumerator's value.
    pub text: String,
    pub bit_offset: u64,
    pub bits: u64,
    #[serde(rename = "fate")]
    pub status: MemberStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Fate")]
pub enum MemberStatus {
    Kept,
    Moved,
    Changed,
    Added,
    Removed,
}
