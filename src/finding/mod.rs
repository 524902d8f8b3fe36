//! What a comparison yields, as data. `report` puts it into words, and `key` into the text that
//! waivers and baselines store.

pub mod change;
mod comparison;
mod context;
mod coverage;
mod key;
mod layout;
mod rules;
mod subject;
mod verdict;

use std::iter;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use change::Change;
pub use comparison::{Comparison, NodeTally, Observation};
pub use context::{Cause, Exemption, NewNode, Note, PathStep, Repair, Through, Use};
pub use coverage::{Compared, Coverage, Fact, Gap, Side};
pub use layout::{LayoutRow, LayoutView, Layouts, MemberStatus};
pub use rules::{Direction, Level, Rule};
pub use subject::{Subject, SymbolName};
pub use verdict::Verdict;

use crate::model::{Location, Symbol};

/// One cause, with everything that it affects.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    /// The rule's level, until an exemption or the policy changes it.
    pub level: Level,
    /// Evidence was lost, and the settings do not say to live with that.
    pub inconclusive: bool,
    pub subject: Subject,
    pub change: Change,
    /// The node that reports group it under.
    pub node: Option<Arc<str>>,
    /// Context that is no part of the change.
    pub notes: Vec<Note>,
    /// The exports under a node, or those that reach a type.
    pub symbols: Arc<[SymbolName]>,
    /// A shortest way from an export to the type.
    pub path: Vec<PathStep>,
    /// A repair for this very case, in place of the rule's.
    pub repair: Option<Repair>,
    pub location: Option<Location>,
    pub layouts: Option<Box<Layouts>>,
    /// Other findings that explain this one. The policy decides whether they stand for it.
    pub caused_by: Vec<Cause>,
    /// Why it does not count at its rule's level.
    pub exemption: Option<Exemption>,
    pub used_by: Vec<Use>,
    /// In a report, the same edit in other variants of a constructor or instances of a template.
    pub repeats: Vec<Finding>,
    /// In a report, the targets that it holds for. Empty for a library that has none.
    pub targets: Vec<String>,
}

impl Finding {
    pub fn new(rule: Rule, subject: Subject, change: impl Into<Change>) -> Self {
        Self {
            rule,
            level: rule.describe().level,
            inconclusive: rule.is_inconclusive(),
            subject,
            change: change.into(),
            node: None,
            notes: Vec::new(),
            symbols: Arc::default(),
            path: Vec::new(),
            repair: None,
            location: None,
            layouts: None,
            caused_by: Vec::new(),
            exemption: None,
            used_by: Vec::new(),
            repeats: Vec::new(),
            targets: Vec::new(),
        }
    }

    pub fn of_symbol(rule: Rule, symbol: &Symbol, change: impl Into<Change>) -> Self {
        Self {
            node: symbol.shared_node().cloned(),
            location: symbol.location.clone(),
            ..Self::new(rule, Subject::Symbol(SymbolName::of(symbol)), change)
        }
    }

    pub fn with_note(mut self, note: Note) -> Self {
        self.notes.push(note);
        self
    }

    pub fn with_repair(mut self, repair: Repair) -> Self {
        self.repair = Some(repair);
        self
    }

    pub fn with_symbols<'a>(mut self, symbols: impl IntoIterator<Item = &'a Symbol>) -> Self {
        self.symbols = symbols.into_iter().map(SymbolName::of).collect();
        self
    }

    pub fn with_exemption(mut self, exemption: Option<Exemption>) -> Self {
        if let Some(exemption) = exemption {
            self.exempt(exemption);
        }
        self
    }

    /// Lets it pass, unless it does so already. The first exemption is the one that is shown.
    pub fn exempt(&mut self, exemption: Exemption) {
        if self.level > Level::Compatible {
            self.exemption = Some(exemption);
            self.level = Level::Compatible;
            self.inconclusive = false;
        }
    }

    /// The symbols that it concerns: its subject if that is one, and those under it.
    pub fn affected_symbols(&self) -> impl Iterator<Item = &SymbolName> {
        self.subject.symbol().into_iter().chain(self.symbols.iter())
    }

    pub fn with_repeats(&self) -> impl Iterator<Item = &Self> {
        iter::once(self).chain(&self.repeats)
    }

    pub fn has_rule_and_subject_of(&self, other: &Self) -> bool {
        self.rule == other.rule && self.subject.key() == other.subject.key()
    }

    /// Whether it does not pass by its rule alone, and so is worth a reviewer's look.
    pub fn is_notable(&self) -> bool {
        self.level > Level::Compatible || self.exemption.is_some()
    }

    pub fn verdict(&self) -> Verdict {
        match self.level {
            Level::Breaking => Verdict::Breaking,
            Level::Violation => Verdict::Violation,
            _ if self.inconclusive => Verdict::Inconclusive,
            _ => Verdict::Compatible,
        }
    }
}

/// The worst verdict of the findings, and `Unchanged` if there are none.
pub fn verdict_of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Verdict {
    findings.into_iter().map(Finding::verdict).max().unwrap_or(Verdict::Unchanged)
}
