//! One pass over every unit, in parallel, that notes where things are without building them.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scan::scan;
use super::units::{Die, Units, malformed};
use crate::model::{Kind, Symbol};
use crate::read::noise::Placement;

pub struct Index<'a> {
    pub units: &'a Units<'a>,
    traits: Vec<Traits>,
    scopes: Vec<Vec<Scope>>,
    /// These four are sorted, and so in the order of the units, whatever the threads did.
    types_by_name: Vec<(u64, Die)>,
    by_address: Vec<(Address, Die)>,
    by_name: Vec<(u64, Die)>,
    /// Definitions without an address, by the declaration that they complete.
    completions: Vec<(Die, Die)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    Memory(u64),
    ThreadLocal(u64),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Unstated,
    C,
    Cxx,
    Rust,
    Assembly,
    Other,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Traits {
    pub language: Language,
    /// A unit built with `-g1` describes every function as if it were `void f()`.
    pub has_types: bool,
    /// `None` for a unit that names no compiler, as type units do not.
    pub is_gcc: Option<bool>,
}

/// A namespace or record. gimli has no links from an entry to its parent.
#[derive(Clone, Copy)]
pub struct Scope {
    pub start: u32,
    pub end: u32,
    pub parent: Option<u32>,
}

pub struct Exports {
    pub addresses: FxHashSet<Address>,
    pub names: FxHashSet<u64>,
}

#[derive(Default)]
pub struct Scan {
    pub traits: Traits,
    pub scopes: Vec<Scope>,
    pub imports: Vec<u32>,
    pub types_by_name: Vec<(u64, Die)>,
    pub by_address: Vec<(Address, Die)>,
    pub by_name: Vec<(u64, Die)>,
    pub completions: Vec<(Die, Die)>,
    pub fault: Option<gimli::Error>,
}

pub fn hash(name: &[u8]) -> u64 {
    FxBuildHasher.hash_one(name)
}

pub fn address_of(symbol: &Symbol, placement: &Placement) -> Address {
    match symbol.kind {
        Some(Kind::Tls) => Address::ThreadLocal(placement.address),
        _ => Address::Memory(placement.address),
    }
}

impl<'a> Index<'a> {
    pub fn build(
        units: &'a Units<'a>,
        symbols: &[Symbol],
        placements: &[Placement],
        faults: &mut Vec<String>,
    ) -> Self {
        let exports = Exports {
            addresses: symbols.iter().zip(placements).map(|(s, p)| address_of(s, p)).collect(),
            names: symbols.iter().map(|symbol| hash(symbol.name.as_bytes())).collect(),
        };
        let scan_unit = |index: usize| scan(units, index, &exports);
        let mut scans: Vec<Scan> = (0..units.all.len()).into_par_iter().map(scan_unit).collect();
        faults.extend(scans.iter().find_map(|scan| scan.fault).map(malformed));
        share_traits_with_imports(&mut scans);

        fn merged<T: Ord + Send>(scans: &mut [Scan], part: fn(&mut Scan) -> &mut Vec<T>) -> Vec<T> {
            let mut all: Vec<T> = scans.iter_mut().flat_map(|s| std::mem::take(part(s))).collect();
            all.par_sort_unstable();
            all
        }
        Self {
            units,
            types_by_name: merged(&mut scans, |scan| &mut scan.types_by_name),
            by_address: merged(&mut scans, |scan| &mut scan.by_address),
            by_name: merged(&mut scans, |scan| &mut scan.by_name),
            completions: merged(&mut scans, |scan| &mut scan.completions),
            traits: scans.iter().map(|scan| scan.traits).collect(),
            scopes: scans.into_iter().map(|scan| scan.scopes).collect(),
        }
    }

    pub fn traits(&self, die: Die) -> Traits {
        self.traits[die.unit as usize]
    }

    pub fn is_all_gcc(&self) -> bool {
        self.traits.iter().all(|traits| traits.is_gcc != Some(false))
    }

    /// Definitions of types that may have this unqualified name.
    pub fn types_named(&self, name: &[u8]) -> impl Iterator<Item = Die> + use<'_> {
        lookup(&self.types_by_name, hash(name))
    }

    pub fn at_address(&self, address: Address) -> impl Iterator<Item = Die> + use<'_> {
        lookup(&self.by_address, address)
    }

    /// External functions and variables that may have this symbol name.
    pub fn symbols_named(&self, name: &str) -> impl Iterator<Item = Die> + use<'_, 'a> {
        let named = lookup(&self.by_name, hash(name.as_bytes()));
        named.flat_map(|die| lookup(&self.completions, die).chain([die]))
    }

    /// The innermost namespace or record around an entry.
    pub fn parent(&self, die: Die) -> Option<Die> {
        let scopes = &self.scopes[die.unit as usize];
        let mut scope = scopes[scopes.partition_point(|s| s.start < die.offset).checked_sub(1)?];
        while scope.end <= die.offset {
            scope = scopes[scope.parent? as usize];
        }
        Some(Die { offset: scope.start, ..die })
    }
}

fn lookup<K: Ord + Copy>(sorted: &[(K, Die)], key: K) -> impl Iterator<Item = Die> + use<'_, K> {
    let start = sorted.partition_point(|(other, _)| *other < key);
    sorted[start..].iter().take_while(move |(other, _)| *other == key).map(|(_, die)| *die)
}

/// dwz moves what units have in common into partial units, which state no language, and which
/// may take all of a unit's types with them.
fn share_traits_with_imports(scans: &mut [Scan]) {
    let mut importers: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    for (unit, scan) in scans.iter().enumerate() {
        scan.imports.iter().for_each(|&import| importers.entry(import).or_default().push(unit));
    }
    let mut pending: Vec<usize> = (0..scans.len()).filter(|&u| scans[u].traits.has_types).collect();
    while let Some(unit) = pending.pop() {
        for &importer in importers.get(&(unit as u32)).into_iter().flatten() {
            if !std::mem::replace(&mut scans[importer].traits.has_types, true) {
                pending.push(importer);
            }
        }
    }
    let is_stated = |scan: &Scan| scan.traits.language != Language::Unstated;
    pending.extend((0..scans.len()).filter(|&unit| is_stated(&scans[unit])));
    while let Some(unit) = pending.pop() {
        for import in std::mem::take(&mut scans[unit].imports) {
            let import = import as usize;
            if !is_stated(&scans[import]) {
                let has_types = scans[import].traits.has_types || scans[unit].traits.has_types;
                scans[import].traits = Traits { has_types, ..scans[unit].traits };
                pending.push(import);
            }
        }
    }
}
