//! A library's binary interface: its identity, version nodes, symbols and types.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Pattern, Symbol, Target, TypeId, Types};
use crate::names::{split_node, version_order};

/// All that a baseline stores about a build.
#[derive(Debug, Clone, Default)]
pub struct Abi {
    pub name: Option<String>,
    pub naming: Naming,
    pub target: Option<Target>,
    /// A dylib's compatibility version.
    pub compatibility: Option<String>,
    /// Needed libraries, in the loader's order.
    pub requires: Option<Vec<Requirement>>,
    /// Dylibs whose exports count as this one's own.
    pub reexports: Vec<String>,
    /// Sorted by version.
    pub nodes: Vec<Node>,
    /// Sorted by `Symbol::key`.
    pub symbols: Vec<Symbol>,
    /// Rules that stand for symbols which the source does not name.
    pub patterns: Vec<Pattern>,
    pub types: Types,
    /// What the source's format leaves out.
    pub omits: Vec<Omission>,
    /// Why symbols may be missing here although the library has them.
    pub incomplete: Option<String>,
}

/// What `Abi::name` is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Naming {
    /// The soname, install name or DLL name.
    Soname,
    /// The name of a file that has no soname.
    FileName,
    /// A hint at most: the source does not give the soname.
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    pub name: Arc<str>,
    pub parents: Option<Vec<Arc<str>>>,
    /// Defined first, which makes it the one that unversioned references bind to.
    pub first: bool,
    /// It promises nothing, by the `private-nodes` setting. Baselines do not store this.
    pub private: bool,
    pub unreleased: bool,
    pub since: Option<Arc<str>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Requirement {
    pub library: String,
    pub versions: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    /// The format has no versions at all.
    Nodes,
    EmptyNodes,
    PrivateNodes,
    /// Thread-local variables may be missing.
    Tls,
    /// Versions that only `.symver` gives may be missing.
    CompatVersions,
    /// Kinds are known only as code or data.
    ExactKinds,
}

impl Abi {
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or("(unnamed library)")
    }

    pub fn soname(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.naming == Naming::Soname)
    }

    pub fn node(&self, name: &str) -> Option<&Node> {
        let index = self.nodes.binary_search_by(|node| version_order(&node.name, name)).ok()?;
        Some(&self.nodes[index])
    }

    /// Whether a release had this node.
    pub fn has_shipped(&self, node: &str) -> bool {
        self.node(node).is_some_and(|node| !node.unreleased)
    }

    /// Every version of a name.
    pub fn versions_of(&self, name: &str) -> &[Symbol] {
        let rest = &self.symbols[self.symbols.partition_point(|s| s.name.as_str() < name)..];
        &rest[..rest.iter().take_while(|symbol| symbol.name == name).count()]
    }

    pub fn symbol(&self, (name, node): (&str, Option<&str>)) -> Option<&Symbol> {
        self.versions_of(name).iter().find(|symbol| symbol.node() == node)
    }

    /// The symbols that programs can depend on.
    pub fn interface(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| !symbol.is_toolchain_artifact())
    }

    /// The named types that the interface leads to.
    pub fn reached_types(&self) -> Vec<TypeId> {
        self.types.reachable(self.interface().filter_map(|symbol| symbol.ty.as_ref()))
    }

    pub fn has_types(&self) -> bool {
        self.interface().any(|symbol| symbol.ty.is_some())
    }

    pub fn needed(&self) -> impl Iterator<Item = &str> {
        self.requires.iter().flatten().map(|requirement| requirement.library.as_str())
    }

    /// Restores the order of nodes and symbols, declares the nodes that only symbols name, and
    /// folds equal rows into one.
    pub fn sort_and_merge(&mut self) {
        if !self.symbols.is_sorted_by(|a, b| a.key() < b.key()) {
            self.sort_symbols();
        }
        self.symbols.dedup_by(|later, kept| {
            let same = later.key() == kept.key();
            if same {
                kept.repeats = kept.repeats.saturating_add(later.repeats).saturating_add(1);
            }
            same
        });

        let mut declared = FxHashSet::default();
        self.nodes.retain(|node| declared.insert(node.name.clone()));
        let of_symbols = self.symbols.iter().filter_map(Symbol::shared_node);
        for name in of_symbols.chain(self.patterns.iter().filter_map(|p| p.node.as_ref())) {
            if !declared.contains(name) {
                declared.insert(name.clone());
                self.nodes.push(Node { name: name.clone(), ..Node::default() });
            }
        }
        self.nodes.sort_by(|a, b| version_order(&a.name, &b.name));
    }

    /// Symbols are large, so their keys are sorted and each symbol moves once.
    fn sort_symbols(&mut self) {
        let mut order: Vec<_> =
            self.symbols.iter().enumerate().map(|(i, s)| (&*s.name, i)).collect();
        order.par_sort_unstable_by(|a, b| {
            let rest = |i: usize| (self.symbols[i].node(), self.symbols[i].default_mark(), i);
            a.0.cmp(b.0).then_with(|| rest(a.1).cmp(&rest(b.1)))
        });
        let mut sources: Vec<usize> = order.into_iter().map(|(_, index)| index).collect();
        for start in 0..sources.len() {
            let mut at = start;
            while sources[at] != start {
                let source = std::mem::replace(&mut sources[at], at);
                self.symbols.swap(at, source);
                at = source;
            }
            sources[at] = at;
        }
    }

    /// The interface grouped by node: symbols without one first, then nodes by version.
    pub fn by_node(&self) -> Vec<(Option<&Node>, Vec<&Symbol>)> {
        let mut members: FxHashMap<Option<&str>, Vec<&Symbol>> = FxHashMap::default();
        for symbol in self.interface() {
            members.entry(symbol.node()).or_default().push(symbol);
        }
        let nodes = std::iter::once(None).chain(self.nodes.iter().map(Some));
        nodes.map(|n| (n, members.remove(&n.map(|n| &*n.name)).unwrap_or_default())).collect()
    }
}

impl Requirement {
    pub fn newest_by_family(&self) -> BTreeMap<&str, &String> {
        let mut versions = Vec::from_iter(&self.versions);
        versions.sort_by(|a, b| version_order(a, b));
        versions.into_iter().map(|version| (split_node(version).0, version)).collect()
    }
}

impl Node {
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}
