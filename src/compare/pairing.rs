//! Several libraries on each side: which belong together, and what moved between them.

use rustc_hash::FxHashMap;

use crate::finding::change::LibraryChange;
use crate::finding::{Comparison, Finding, Note, Rule, Subject};
use crate::model::{Abi, Library, Target};
use crate::names::library_stem;

/// What is known of a library before it is read in full.
#[derive(Debug, Clone)]
pub struct Identity {
    /// The soname, or else the file name.
    pub name: Option<String>,
    pub target: Option<Target>,
    /// Its folder within the side, which tells apart plug-ins of one name.
    pub folder: String,
}

impl Identity {
    pub fn of(library: &Library) -> Self {
        Self {
            name: library.abi.name.clone(),
            target: library.abi.target.clone(),
            folder: String::new(),
        }
    }

    fn key(&self, likeness: Likeness) -> PairingKey<'_> {
        let name = self.name.as_deref().unwrap_or_default();
        match likeness {
            Likeness::NameAndFolder => PairingKey { name, folder: &self.folder },
            Likeness::Name => PairingKey { name, folder: "" },
            Likeness::StemAndFolder => {
                PairingKey { name: library_stem(name), folder: &self.folder }
            }
            Likeness::Stem => PairingKey { name: library_stem(name), folder: "" },
        }
    }

    fn may_share_target(&self, other: &Self) -> bool {
        self.target.is_none() || other.target.is_none() || self.target == other.target
    }
}

/// A library's index on each side that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Both { old: usize, new: usize },
    Removed { old: usize },
    Added { new: usize },
}

impl Pairing {
    pub fn old_index(self) -> Option<usize> {
        match self {
            Self::Both { old, .. } | Self::Removed { old } => Some(old),
            Self::Added { .. } => None,
        }
    }

    pub fn new_index(self) -> Option<usize> {
        match self {
            Self::Both { new, .. } | Self::Added { new } => Some(new),
            Self::Removed { .. } => None,
        }
    }
}

/// What two libraries must share to be paired, from the most to the least.
#[derive(Clone, Copy)]
enum Likeness {
    NameAndFolder,
    Name,
    /// The stem is the name without its version.
    StemAndFolder,
    Stem,
}

#[derive(PartialEq, Eq, Hash)]
struct PairingKey<'a> {
    name: &'a str,
    folder: &'a str,
}

/// The libraries of OLD in order, each with its counterpart if it has one, and then the rest of
/// NEW.
pub fn pair(old: &[&Identity], new: &[&Identity]) -> Vec<Pairing> {
    if old.len() == 1 && new.len() == 1 {
        return vec![Pairing::Both { old: 0, new: 0 }];
    }
    let mut pairings: Vec<Pairing> = (0..old.len()).map(|old| Pairing::Removed { old }).collect();
    let mut is_taken = vec![false; new.len()];
    for likeness in
        [Likeness::NameAndFolder, Likeness::Name, Likeness::StemAndFolder, Likeness::Stem]
    {
        let mut candidates: FxHashMap<PairingKey, Vec<usize>> = FxHashMap::default();
        for (index, identity) in new.iter().enumerate() {
            candidates.entry(identity.key(likeness)).or_default().push(index);
        }
        for pairing in &mut pairings {
            let Pairing::Removed { old: old_index } = *pairing else { continue };
            let Some(alike) = candidates.get(&old[old_index].key(likeness)) else { continue };
            for &new_index in alike {
                if !is_taken[new_index] && old[old_index].may_share_target(new[new_index]) {
                    is_taken[new_index] = true;
                    *pairing = Pairing::Both { old: old_index, new: new_index };
                    break;
                }
            }
        }
    }
    let added = (0..new.len()).filter(|&index| !is_taken[index]);
    pairings.extend(added.map(|new| Pairing::Added { new }));
    pairings
}

/// The comparison for a library that only NEW has.
pub fn added(abi: &Abi) -> Comparison {
    let exports = abi.interface().count();
    whole_library(abi, Rule::LibraryAdded, LibraryChange::LibraryAdded { exports })
}

/// The comparison for a library that only OLD has.
pub fn removed(abi: &Abi) -> Comparison {
    let exports = abi.interface().count();
    whole_library(abi, Rule::LibraryRemoved, LibraryChange::LibraryRemoved { exports })
}

fn whole_library(abi: &Abi, rule: Rule, change: LibraryChange) -> Comparison {
    let finding = Finding::new(rule, Subject::library(abi.label()), change);
    let findings = vec![finding.with_symbols(abi.interface())];
    Comparison { findings, ..Comparison::named(abi.label()) }
}

/// Points each lost symbol to the library of the set that gained it. Moves to a library that
/// the first one needs were found by the comparison itself; these others do not help programs.
pub fn note_moves(comparisons: Vec<&mut Comparison>) {
    let mut gained_by: FxHashMap<String, String> = FxHashMap::default();
    for comparison in &comparisons {
        let whole = comparison.findings.iter().filter(|finding| finding.rule == Rule::LibraryAdded);
        for symbol in whole.flat_map(|finding| finding.symbols.iter()).chain(&comparison.added) {
            gained_by.insert(symbol.name().to_owned(), comparison.library.clone());
        }
    }
    for Comparison { library, findings, .. } in comparisons {
        for finding in findings {
            if !matches!(
                finding.rule,
                Rule::SymbolRemoved | Rule::NodeRemoved | Rule::LibraryRemoved
            ) {
                continue;
            }
            let gainers =
                finding.affected_symbols().filter_map(|symbol| gained_by.get(symbol.name()));
            let Some(to) = gainers.into_iter().find(|gainer| *gainer != library).cloned() else {
                continue;
            };
            finding.notes.push(match finding.rule {
                Rule::SymbolRemoved => Note::MovedWithinSet { from: library.clone(), to },
                _ => Note::SymbolsMovedWithinSet { to },
            });
        }
    }
}
