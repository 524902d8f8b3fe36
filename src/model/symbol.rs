//! One export. `None` always means that the source did not say.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Type;
use crate::names::demangle::demangle;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub spelling: Spelling,
    /// How many further rows of a listing had this very name, as constructors do once demangled.
    pub repeats: u32,
    pub version: Version,
    pub kind: Option<Kind>,
    /// Of data only.
    pub size: Option<u64>,
    pub binding: Option<Binding>,
    pub visibility: Option<Visibility>,
    /// Of plain objects only.
    pub writable: Option<bool>,
    pub ty: Option<Type>,
    pub optionality: Option<Optionality>,
    /// Added since the last release, so nothing that shipped can use it.
    pub unreleased: bool,
    /// The first package version that had it, from a Debian symbols file.
    pub since: Option<Arc<str>>,
    /// Its number in a DLL.
    pub ordinal: Option<u32>,
    /// Where a DLL or dylib sends the lookup on to.
    pub forward: Option<Box<str>>,
    pub location: Option<Location>,
}

/// How faithfully `Symbol::name` gives the name that the loader sees.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Spelling {
    #[default]
    Exact,
    Demangled,
    /// Only the start of the name; it may also be all of it.
    Prefix,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    #[default]
    Unknown,
    Unversioned,
    Node {
        name: Arc<str>,
        default: Option<bool>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Function,
    Ifunc,
    Object,
    Tls,
    /// A label that is marked as neither code nor data.
    Notype,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Binding {
    Global,
    Weak,
    Unique,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Visibility {
    Default,
    Protected,
}

/// Why an export may come and go without harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Optionality {
    /// Only the toolchain decides whether it is there, and no program imports it.
    ToolchainArtifact,
    /// It looks like a copy of an inline function, but there is no debug info to prove it.
    MaybeInline,
    /// A Debian symbols file tags it `optional`.
    Tagged,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Location {
    pub file: Arc<str>,
    pub line: u32,
}

impl Symbol {
    pub fn new(name: impl Into<String>, version: Version) -> Self {
        Self { name: name.into(), version, ..Self::default() }
    }

    pub fn node(&self) -> Option<&str> {
        self.shared_node().map(|name| &**name)
    }

    pub fn shared_node(&self) -> Option<&Arc<str>> {
        match &self.version {
            Version::Node { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn default_mark(&self) -> Option<bool> {
        match self.version {
            Version::Node { default, .. } => default,
            _ => None,
        }
    }

    pub fn is_toolchain_artifact(&self) -> bool {
        self.optionality == Some(Optionality::ToolchainArtifact)
    }

    pub fn is_weak(&self) -> bool {
        matches!(self.binding, Some(Binding::Weak | Binding::Unique))
    }

    pub fn is_data(&self) -> bool {
        matches!(self.kind, Some(Kind::Object | Kind::Tls))
    }

    /// The binding without what toolchains disagree on: which C++ symbols are weak or unique
    /// depends on the compiler, and on link-time optimisation.
    pub fn portable_binding(&self) -> Option<Binding> {
        let weak =
            self.is_weak() && self.spelling == Spelling::Exact && !self.name.starts_with("_Z");
        self.binding.map(|_| if weak { Binding::Weak } else { Binding::Global })
    }

    /// What identifies it within a library, in the order in which libraries keep symbols.
    pub fn key(&self) -> (&str, Option<&str>) {
        (&self.name, self.node())
    }

    /// `name`, `name@NODE` or `name@@NODE`.
    pub fn spelled(&self) -> String {
        self.spelled_as(&self.name)
    }

    pub fn spelled_as(&self, name: &str) -> String {
        match &self.version {
            Version::Node { name: node, default: Some(true) } => [name, "@@", node].concat(),
            Version::Node { name: node, .. } => [name, "@", node].concat(),
            _ => name.to_owned(),
        }
    }

    pub fn readable_name(&self) -> Cow<'_, str> {
        demangle(&self.name).map_or(Cow::Borrowed(&self.name), Cow::Owned)
    }
}

impl Version {
    pub fn node(name: impl Into<Arc<str>>, default: Option<bool>) -> Self {
        Self::Node { name: name.into(), default }
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Ifunc => "ifunc",
            Self::Object => "object",
            Self::Tls => "tls",
            Self::Notype => "notype",
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Function | Self::Ifunc)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
