//! What is wrong with the gate itself: its baselines and its settings.

use schemars::JsonSchema;
use serde::Serialize;

use crate::finding::Rule;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum GateFault {
    BaselineStale,
    /// The library had a baseline at the base revision.
    BaselineRemoved,
    /// The base had this baseline, of a target that was not checked, and nothing took its place.
    BaselineVanished,
    /// These breaks were accepted under a new soname, and a merge has brought back a shipped one.
    BreaksUnannounced {
        subjects: Vec<String>,
    },
    BaselineEdited {
        edits: Vec<Tampering>,
    },
    /// The library was in the config at the base revision.
    LibraryUnlisted,
    SettingsLoosened {
        settings: Vec<Loosening>,
    },
    SettingUnused,
    /// A library lacks its debug info, and a path under `debug` served none of the libraries.
    DebugFilesNotFound,
    WaiverUnused {
        rule: Rule,
    },
    WaiverExpired {
        rule: Rule,
        expires: String,
    },
}

/// An edit by which a baseline forgets what had shipped.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Tampering {
    /// They are missing, have no types, or are marked as optional or unreleased.
    SymbolsUnguarded {
        symbols: Vec<String>,
    },
    NodesUnreleased {
        nodes: Vec<String>,
    },
    TypesMadeOpaque {
        types: Vec<String>,
    },
    /// Its release is earlier than this one, which the base had.
    ReleaseLowered {
        old: String,
    },
    /// `release` would not have recorded this one, or not so.
    ReleaseRaised {
        new: String,
    },
    /// A list that only grows has lost items.
    HistoryDropped {
        key: &'static str,
        items: Vec<String>,
    },
    AcceptedBreaksDropped {
        subjects: Vec<String>,
    },
}

/// A way in which the settings became less strict.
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
    /// Every header was public, and now only those at this path are.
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
