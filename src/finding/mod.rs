//! What a comparison yields.

mod loosening;
mod rules;
mod verdict;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

pub use loosening::Loosening;
pub use rules::{Level, Rule};
pub use verdict::Verdict;

use crate::model::{Location, Symbol};

/// One cause, with everything that it affects.
#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: Rule,
    pub level: Level,
    /// Evidence was lost, and the settings do not say to live with that.
    pub inconclusive: bool,
    /// A symbol as `name@NODE`, a node, a type or a library.
    pub subject: String,
    /// Continues a sentence that starts with the subject.
    pub message: String,
    pub node: Option<Arc<str>>,
    /// Exactly what changed, where one subject can change in many ways.
    pub details: Vec<String>,
    /// Context that is no part of the change.
    pub notes: Vec<String>,
    /// The exports under a node, or those that reach a type.
    pub symbols: Arc<[Arc<str>]>,
    /// A shortest way from an export to the type.
    pub path: Vec<String>,
    /// A repair for this very case, in place of the rule's.
    pub repair: Option<Arc<str>>,
    pub location: Option<Location>,
    pub shapes: Option<Box<[Shape; 2]>>,
    /// Why it does not count at its rule's level.
    pub excuse: Option<Excuse>,
    pub used_by: Vec<Use>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Excuse {
    PrivateNode,
    Unreleased,
    Waived(String),
    Accepted(String),
    /// None of the given programs is affected.
    Unused,
}

/// A program that a finding hurts, or a profile that saw its symbol in use.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Use {
    pub by: String,
    /// For a profile, the percentage of its whole weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// For a profile, `time` or `calls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measure: Option<&'static str>,
}

/// The layout of one side of a changed struct, or the values of a changed enum.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Shape {
    pub size: u64,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Part {
    pub name: String,
    /// A member's type, or an enumerator's value.
    pub text: String,
    pub bit_offset: u64,
    pub bits: u64,
    pub fate: Fate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Kept,
    Moved,
    Changed,
    Added,
    Removed,
}

impl Finding {
    pub fn new(rule: Rule, subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            rule,
            level: rule.describe().level,
            inconclusive: rule.is_inconclusive(),
            subject: subject.into(),
            message: message.into(),
            node: None,
            details: Vec::new(),
            notes: Vec::new(),
            symbols: Arc::default(),
            path: Vec::new(),
            repair: None,
            location: None,
            shapes: None,
            excuse: None,
            used_by: Vec::new(),
        }
    }

    pub fn about(rule: Rule, symbol: &Symbol, message: impl Into<String>) -> Self {
        Self {
            node: symbol.shared_node().cloned(),
            location: symbol.location.clone(),
            ..Self::new(rule, symbol.spelled(), message)
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn repair(mut self, repair: impl Into<Arc<str>>) -> Self {
        self.repair = Some(repair.into());
        self
    }

    pub fn over<'a>(mut self, symbols: impl IntoIterator<Item = &'a Symbol>) -> Self {
        self.symbols = symbols.into_iter().map(|symbol| symbol.spelled().into()).collect();
        self
    }

    pub fn excuse(&mut self, excuse: Option<Excuse>) {
        if excuse.is_some() && self.excuse.is_none() && self.level > Level::Compatible {
            (self.excuse, self.level, self.inconclusive) = (excuse, Level::Compatible, false);
        }
    }

    pub fn excused(mut self, excuse: Option<Excuse>) -> Self {
        self.excuse(excuse);
        self
    }

    /// The change in one line, which is the same whether OLD is a binary or its baseline.
    pub fn change(&self) -> String {
        if self.details.is_empty() { self.message.clone() } else { self.details.join("; ") }
    }

    pub fn repair_text(&self) -> &str {
        self.repair.as_deref().unwrap_or(self.rule.describe().repair)
    }

    /// The symbols that it concerns, as `name@NODE`; the subject may be a node or type instead.
    pub fn affected(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.subject).chain(self.symbols.iter().map(|symbol| &**symbol))
    }

    pub fn has_rule_and_subject_of(&self, other: &Self) -> bool {
        self.rule == other.rule && self.subject == other.subject
    }
}

impl Excuse {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::PrivateNode => "private",
            Self::Unreleased => "unreleased",
            Self::Waived(_) => "waived",
            Self::Accepted(_) => "accepted",
            Self::Unused => "unused",
        }
    }

    pub fn reason(&self) -> &str {
        match self {
            Self::PrivateNode => "its node promises nothing",
            Self::Unreleased => "it has not shipped",
            Self::Waived(reason) | Self::Accepted(reason) => reason,
            Self::Unused => "none of the given programs is affected",
        }
    }
}

/// Everything that comparing two versions of one library found.
#[derive(Debug, Clone, Default)]
pub struct Comparison {
    pub library: String,
    pub findings: Vec<Finding>,
    pub compared: Vec<String>,
    pub not_compared: Vec<String>,
    pub notes: Vec<String>,
    pub nodes: Vec<NodeTally>,
    /// The keys of the symbols that no program built against OLD can use.
    pub added: Vec<(String, Option<Arc<str>>)>,
    /// A name for the next node, in the library's own pattern.
    pub next_node: Option<String>,
}

impl Comparison {
    pub fn named(library: impl Into<String>) -> Self {
        Self { library: library.into(), ..Self::default() }
    }
}

/// What one node, or the exports without one, gained and lost.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct NodeTally {
    pub name: Option<Arc<str>>,
    pub parents: Vec<Arc<str>>,
    pub is_new: bool,
    pub is_gone: bool,
    /// Exports of OLD that programs still find.
    pub kept: usize,
    pub added: usize,
    pub removed: usize,
    pub reversioned: usize,
}
