//! The ways in which a change can make the gate's own settings less strict.

use schemars::JsonSchema;
use serde::Serialize;

use super::rules::Rule;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Loosening {
    /// A list that exempts things has one more.
    ItemAdded {
        key: &'static str,
        item: String,
    },
    /// A list that guards things has one fewer.
    ItemRemoved {
        key: &'static str,
        item: String,
    },
    SwitchedOn {
        key: &'static str,
    },
    /// A setting that decides what is read has another value.
    ValueChanged {
        key: &'static str,
    },
    /// Every header was public, and now only those at `path` are.
    HeadersIntroduced {
        path: String,
    },
    /// A waiver is new, or differs from what it was.
    WaiverAdded {
        rule: Rule,
        subject: String,
        reason: String,
    },
    LevelLowered {
        rule: Rule,
        old: &'static str,
        new: &'static str,
    },
    SuppressionsEdited {
        path: String,
    },
    /// The library is read from another file.
    InputChanged {
        path: String,
    },
    VersionScriptDropped,
}

impl Loosening {
    pub fn key(&self) -> String {
        match self {
            Self::ItemAdded { key, item } => format!("{key} gains {item}"),
            Self::ItemRemoved { key, item } => format!("{key} loses {item}"),
            Self::SwitchedOn { key } => format!("{key} is switched on"),
            Self::ValueChanged { key } => format!("{key} has another value"),
            Self::HeadersIntroduced { path } => format!("headers limits public types to {path}"),
            Self::WaiverAdded { rule, subject, reason } => {
                format!("a waiver is new or changed: {} for {subject}: {reason}", rule.name())
            }
            Self::LevelLowered { rule, old, new } => {
                format!("the rule {} goes from {old} to {new}", rule.name())
            }
            Self::SuppressionsEdited { path } => format!("the suppressions in {path} changed"),
            Self::InputChanged { path } => format!("it is now read from {path}"),
            Self::VersionScriptDropped => "version-script is no longer checked".to_owned(),
        }
    }
}
