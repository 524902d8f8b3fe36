//! The two libraries as every family of rules sees them, and what their lacking a thing proves.

use rustc_hash::FxHashSet;

use crate::finding::change::LostEvidence;
use crate::finding::{Exemption, Finding, Rule, Side, Subject};
use crate::heuristics::private_nodes::is_private_by_convention;
use crate::model::{Abi, Evidence, Kind, LoaderRules, Omission, Symbol};

pub struct Sides<'a> {
    pub old: &'a Abi,
    pub new: &'a Abi,
    pub old_evidence: &'a Evidence,
    pub new_evidence: &'a Evidence,
    /// NEW's, or OLD's if NEW is a listing.
    pub rules: LoaderRules,
    /// Of both sides.
    private_nodes: FxHashSet<&'a str>,
}

impl<'a> Sides<'a> {
    pub fn new(
        old: &'a Abi,
        new: &'a Abi,
        old_evidence: &'a Evidence,
        new_evidence: &'a Evidence,
    ) -> Self {
        let nodes = old.nodes.iter().chain(&new.nodes);
        let private_nodes = nodes.filter(|node| node.private).map(|node| &*node.name).collect();
        let rules = if new.requires.is_some() { new.loader_rules() } else { old.loader_rules() };
        Self { old, new, old_evidence, new_evidence, rules, private_nodes }
    }

    pub fn evidence(&self, side: Side) -> &'a Evidence {
        match side {
            Side::Old => self.old_evidence,
            Side::New => self.new_evidence,
        }
    }

    /// A soname if either side has one, and NEW's before OLD's.
    pub fn library_name(&self) -> &'a str {
        let soname = self.new.soname().or(self.old.soname());
        soname.or(self.new.name.as_deref()).unwrap_or(self.old.label())
    }

    /// The subject of a finding about NEW as a whole.
    pub fn new_library(&self) -> Subject {
        Subject::library(self.new.label())
    }

    /// A finding that something could not be compared.
    pub fn lost_evidence(&self, rule: Rule, change: LostEvidence) -> Finding {
        Finding::new(rule, Subject::library(self.library_name()), change)
    }

    pub fn is_private(&self, node: &str) -> bool {
        self.private_nodes.contains(node)
    }

    /// In the order of their versions.
    pub fn public_nodes_of_new(&self) -> Vec<&'a str> {
        let names = self.new.nodes.iter().map(|node| &*node.name);
        names.filter(|name| !self.is_private(name)).collect()
    }

    /// Why no program that counts can depend on a symbol of OLD.
    pub fn exemption(&self, old: &Symbol) -> Option<Exemption> {
        if old.node().is_some_and(|node| self.is_private(node)) {
            Some(Exemption::PrivateNode)
        } else if old.unreleased {
            Some(Exemption::Unreleased)
        } else {
            None
        }
    }

    /// An exemption for what concerns several symbols, if every one of them has one.
    pub fn exemption_of_all(&self, symbols: &[&Symbol]) -> Option<Exemption> {
        let mut last = None;
        for symbol in symbols {
            last = Some(self.exemption(symbol)?);
        }
        last
    }

    /// Whether a library is known not to have a node, rather than just not showing it.
    pub fn lacks_node(&self, abi: &Abi, node: &str) -> bool {
        abi.node(node).is_none()
            && abi.incomplete.is_none()
            && !abi.omits.contains(&Omission::Nodes)
            && !(abi.omits.contains(&Omission::PrivateNodes) && self.may_be_private(node))
    }

    /// Whether a library's format would not show this symbol even if the library had it.
    pub fn would_omit(&self, abi: &Abi, symbol: &Symbol) -> bool {
        abi.omits.iter().any(|omission| match omission {
            Omission::PrivateNodes => symbol.node().is_some_and(|node| self.may_be_private(node)),
            Omission::Tls => symbol.kind == Some(Kind::Tls),
            Omission::CompatVersions => symbol.default_mark() == Some(false),
            Omission::Nodes
            | Omission::EmptyNodes
            | Omission::ExactKinds
            | Omission::Dwarf5Attributes
            | Omission::AbidwDetails
            | Omission::Locations => false,
        })
    }

    fn may_be_private(&self, node: &str) -> bool {
        self.is_private(node) || is_private_by_convention(node)
    }
}
