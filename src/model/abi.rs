//! A library's binary interface: its identity, version nodes, symbols and types.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::slice::ParallelSliceMut;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::symbol::Symbol;
use super::target::Target;
use super::{Api, Callback, Loader, LoaderRules, Type, TypeId, Types};
use crate::names::{Overrides, split_node, version_order};

/// All that a baseline stores about a build.
#[derive(Debug, Clone, Default)]
pub struct Abi {
    /// The soname, unless `naming` says otherwise.
    pub name: Option<String>,
    pub naming: Naming,
    /// `None` if the source does not say, as most listings do not.
    pub target: Option<Target>,
    /// A dylib's compatibility version.
    pub compatibility: Option<String>,
    /// The oldest system that a dylib loads on, such as `macos 11.0.0`.
    pub minimum_system: Option<String>,
    /// Needed libraries, in the loader's order. `None` if the source is no binary, and cannot say.
    pub requires: Option<Vec<Requirement>>,
    /// `None` unless the source is an ELF shared object, or its baseline of format 2 or later.
    pub loader: Option<Loader>,
    /// Dylibs whose exports count as this one's own.
    pub reexports: Vec<String>,
    /// The sorted exports of those of them that were found.
    pub reexported: BTreeMap<String, Vec<String>>,
    /// Sorted by version.
    pub nodes: Vec<Node>,
    /// Sorted by `Symbol::key`.
    pub symbols: Vec<Symbol>,
    /// Rules that stand for symbols which the source does not name.
    pub patterns: Vec<Pattern>,
    pub types: Types,
    /// `None` unless the public headers were compiled.
    pub api: Option<Api>,
    /// What the source's format leaves out.
    pub omits: Vec<Omission>,
    /// Why symbols may be missing here although the library has them.
    pub incomplete: Option<String>,
    /// The settings of these names. Baselines do not store them.
    pub reserved: Overrides,
    pub end_markers: Overrides,
    /// It was read from a baseline of format 1, so what format 2 added is unknown, and not absent.
    pub is_format_1: bool,
}

/// What `Abi::name` is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(description = "What `Library::name` is.")]
pub enum Naming {
    /// The soname, install name or DLL name.
    Soname,
    /// The name of a file that has no soname.
    FileName,
    /// A hint at most: the source does not give the soname.
    #[default]
    Unknown,
}

/// A version node, such as `GLIBC_2.34`: an entry of `.gnu.version_d`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    pub name: Arc<str>,
    /// The nodes that it inherits from, or `None` if the source does not say.
    pub parents: Option<Vec<Arc<str>>>,
    /// Defined first, which makes it the one that unversioned references bind to.
    pub first: bool,
    /// It promises nothing, by the `private-nodes` setting. Baselines do not store this.
    pub private: bool,
    /// Added since the last release, so it may still change.
    pub unreleased: bool,
    /// The first release that had it, unless that is the first of all.
    pub since: Option<Arc<str>>,
}

/// A needed library (`DT_NEEDED`), with the version nodes that are required of it
/// (`.gnu.version_r`).
#[derive(Debug, Clone, PartialEq)]
pub struct Requirement {
    pub library: String,
    pub versions: Vec<String>,
}

// What a source's format leaves out, so that its absence is no removal. Doc comments on this type
// would be part of the baseline's schema.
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
    /// The attributes that `-gstrict-dwarf` leaves out before DWARF 5: alignments, and whether a
    /// constructor is defaulted or deleted. Since format 2.
    #[serde(rename = "dwarf-5-attributes")]
    Dwarf5Attributes,
    /// What libabigail's XML leaves out of types, such as alignments and the widths of bit-fields.
    /// Since format 2.
    AbidwDetails,
    /// The files that define types, and so which of those are private. Since format 2.
    Locations,
}

impl Abi {
    /// What messages call the library.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or("(unnamed library)")
    }

    /// The name, if it is known to be the one that programs load the library by.
    pub fn soname(&self) -> Option<&str> {
        match self.naming {
            Naming::Soname => self.name.as_deref(),
            Naming::FileName | Naming::Unknown => None,
        }
    }

    /// The version node of this name.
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
        let start = self.symbols.partition_point(|symbol| symbol.name.as_str() < name);
        let count = self.symbols[start..].iter().take_while(|symbol| symbol.name == name).count();
        &self.symbols[start..start + count]
    }

    /// The symbol with this `Symbol::key`.
    pub fn symbol(&self, (name, node): (&str, Option<&str>)) -> Option<&Symbol> {
        self.versions_of(name).iter().find(|symbol| symbol.node() == node)
    }

    /// The symbols that programs can depend on.
    pub fn interface(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| !symbol.is_toolchain_artifact())
    }

    /// The interface without the exports that the headers do not offer.
    pub fn offered(&self) -> impl Iterator<Item = &Symbol> {
        self.interface().filter(|symbol| symbol.internal.is_none())
    }

    /// The named types that the interface leads to.
    pub fn reached_types(&self) -> Vec<TypeId> {
        let declared = self.declared_types();
        self.types
            .reachable(self.interface().filter_map(|symbol| symbol.ty.as_ref()).chain(&declared))
    }

    /// The types that count because the headers define them or the settings name them, whether or
    /// not an export reaches them.
    pub fn declared_types(&self) -> Vec<Type> {
        let named = self.types.declared().chain(self.types.roots()).map(Type::Named);
        named.chain(self.callbacks().map(|callback| callback.ty.clone())).collect()
    }

    /// Those of the compiled headers.
    pub fn callbacks(&self) -> impl Iterator<Item = &Callback> {
        self.api.iter().flat_map(|api| &api.callbacks)
    }

    /// Drops the types and constants that compiled headers gave it. Which exports they declare
    /// stays.
    pub fn keep_only_symbols(&mut self) {
        if let Some(api) = &mut self.api {
            *api = Api::default();
            for symbol in &mut self.symbols {
                symbol.ty = None;
            }
        }
    }

    /// Whether the type of any symbol of the interface is known.
    pub fn has_types(&self) -> bool {
        self.interface().any(Symbol::has_own_type)
    }

    /// The names of the needed libraries, in the loader's order.
    pub fn needed(&self) -> impl Iterator<Item = &str> {
        self.requires.iter().flatten().map(|requirement| requirement.library.as_str())
    }

    /// musl's C library has one of these names, and no versions. Android's has the first name too.
    pub fn loader_rules(&self) -> LoaderRules {
        let needs_musl = self.requires.iter().flatten().any(|Requirement { library, versions }| {
            (library == "libc.so" || library.starts_with("libc.musl-")) && versions.is_empty()
        });
        if needs_musl { LoaderRules::Musl } else { LoaderRules::Glibc }
    }

    /// libc++ takes two copies of a class's type information for two classes. libstdc++ compares
    /// their names.
    pub fn compares_type_info_by_address(&self) -> bool {
        self.needed().any(|library| library.starts_with("libc++"))
    }

    /// Restores the order of nodes and symbols, declares the nodes that only symbols name, and
    /// folds equal rows into one.
    pub fn sort_and_merge(&mut self) {
        if !self.symbols.is_sorted_by(|a, b| a.key() < b.key()) {
            // Symbols are large, so their keys are sorted and each symbol moves once.
            let order = sorted_order(&self.symbols);
            rearrange(&mut self.symbols, order);
        }
        self.merge_repeated_symbols();
        self.declare_each_node_once();
        self.nodes.sort_by(|a, b| version_order(&a.name, &b.name));
    }

    fn merge_repeated_symbols(&mut self) {
        self.symbols.dedup_by(|later, kept| {
            let is_repeat = later.key() == kept.key();
            if is_repeat {
                kept.repeats = kept.repeats.saturating_add(later.repeats).saturating_add(1);
            }
            is_repeat
        });
    }

    fn declare_each_node_once(&mut self) {
        let mut declared = FxHashSet::default();
        self.nodes.retain(|node| declared.insert(Arc::clone(&node.name)));
        let of_symbols = self.symbols.iter().filter_map(Symbol::shared_node);
        let of_patterns = self.patterns.iter().filter_map(|pattern| pattern.node.as_ref());
        for name in of_symbols.chain(of_patterns) {
            if !declared.contains(name) {
                declared.insert(Arc::clone(name));
                self.nodes.push(Node::new(Arc::clone(name)));
            }
        }
    }

    /// The interface grouped by node: symbols without one first, then nodes by version. A group
    /// may be empty.
    pub fn by_node(&self) -> Vec<(Option<&Node>, Vec<&Symbol>)> {
        let mut members: FxHashMap<Option<&str>, Vec<&Symbol>> = FxHashMap::default();
        for symbol in self.interface() {
            members.entry(symbol.node()).or_default().push(symbol);
        }
        let mut groups = vec![(None, members.remove(&None).unwrap_or_default())];
        for node in &self.nodes {
            groups.push((Some(node), members.remove(&Some(&*node.name)).unwrap_or_default()));
        }
        groups
    }
}

/// The indexes of the symbols, in the order of their keys. Among equal keys the order is by default
/// mark and then by position, which settles the row that a merge keeps.
fn sorted_order(symbols: &[Symbol]) -> Vec<usize> {
    /// The name nearly always decides, so it is at hand without a look at the symbol.
    struct SortKey<'a> {
        name: &'a str,
        index: usize,
    }

    let mut keys = Vec::with_capacity(symbols.len());
    for (index, symbol) in symbols.iter().enumerate() {
        keys.push(SortKey { name: &symbol.name, index });
    }
    keys.par_sort_unstable_by(|left, right| {
        left.name
            .cmp(right.name)
            .then_with(|| compare_versions(&symbols[left.index], &symbols[right.index]))
            .then(left.index.cmp(&right.index))
    });
    keys.into_iter().map(|key| key.index).collect()
}

fn compare_versions(left: &Symbol, right: &Symbol) -> Ordering {
    left.node().cmp(&right.node()).then(left.default_mark().cmp(&right.default_mark()))
}

/// Puts the symbol from `sources[place]` at each `place`, by following the permutation's cycles.
fn rearrange(symbols: &mut [Symbol], mut sources: Vec<usize>) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = sources[place];
            symbols.swap(place, source);
            // A place that is its own source is done.
            sources[place] = place;
            place = source;
        }
        sources[place] = place;
    }
}

impl Requirement {
    /// The newest version that is required of each family, such as `GLIBC_` or `CXXABI_`.
    pub fn newest_by_family(&self) -> BTreeMap<&str, &String> {
        let mut newest = BTreeMap::new();
        for version in &self.versions {
            let (family, _) = split_node(version);
            let known = newest.entry(family).or_insert(version);
            if version_order(version, known).is_gt() {
                *known = version;
            }
        }
        newest
    }
}

impl Node {
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}
