//! Several libraries on each side: which belong together, and what moved between them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::finding::change::LibraryChange;
use crate::finding::{Comparison, Finding, Note, Rule, Subject};
use crate::model::{Abi, Library, Placement, Target};
use crate::names::{file_name, library_stem};

/// What is known of a library before it is read in full.
#[derive(Debug, Clone)]
pub struct Identity {
    /// The soname, or else the file name.
    pub name: Option<String>,
    pub target: Option<Target>,
    /// Its folder within the side, which tells apart plugins of one name.
    pub folder: PathBuf,
    /// For a binary in a folder or package.
    pub placement: Option<Placement>,
}

impl Identity {
    pub fn new(name: Option<String>, target: Option<Target>) -> Self {
        Self { name, target, folder: PathBuf::new(), placement: None }
    }

    pub fn of(library: &Library) -> Self {
        Self::new(library.abi.name.clone(), library.abi.target.clone())
    }

    pub fn is_plugin(&self) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.is_plugin)
    }

    pub fn is_for_newer_cpus(&self) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.is_for_newer_cpus)
    }

    /// Whether its file, or a link to that, has this name.
    pub fn is_found_as(&self, name: &str) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.has_name(name))
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    fn name_and_machine(&self) -> (&str, Option<&str>) {
        (self.name(), self.target.as_ref().map(Target::name))
    }

    /// What programs ask the loader for.
    fn requested_name(&self) -> &str {
        match &self.placement {
            Some(placement) if placement.is_plugin => &placement.names[0],
            _ => file_name(self.name()),
        }
    }

    /// The name without its version. That of a plugin may also tell which host it is for, as in
    /// `fast.cpython-313-x86_64-linux-gnu.so`.
    fn stem(&self) -> &str {
        let name = self.requested_name();
        library_stem(name.split_once(".cpython-").map_or(name, |(start, _)| start))
    }

    /// What OLD looks for.
    fn sought(&self, likeness: Likeness) -> &str {
        match likeness {
            Likeness::File => self.requested_name(),
            Likeness::Name => self.name(),
            Likeness::StemAndVersion | Likeness::Stem => self.stem(),
        }
    }

    /// What NEW answers to.
    fn offered(&self, likeness: Likeness) -> Vec<&str> {
        match likeness {
            Likeness::File => {
                self.placement.iter().flat_map(|place| &place.names).map(String::as_str).collect()
            }
            _ => vec![self.sought(likeness)],
        }
    }

    fn version(&self) -> Option<&str> {
        Some(self.requested_name().split_once(".so.")?.1)
    }

    /// Of several alike, the loader is likelier to open the one for which this is less.
    fn rank(&self) -> [bool; 3] {
        let Some(placement) = &self.placement else { return [false; 3] };
        let has_name = placement.has_name(self.requested_name());
        [!has_name, !placement.is_on_search_path, placement.is_for_newer_cpus]
    }

    fn package(&self) -> Option<&str> {
        self.placement.as_ref()?.package.as_deref()
    }

    fn may_share_target(&self, other: &Self) -> bool {
        Target::may_be_same(self.target.as_ref(), other.target.as_ref())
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

/// What two libraries must share to be paired.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// NEW is the file that the loader opens for OLD's name.
    File,
    Name,
    /// Only the hash that a wheel gives it differs.
    StemAndVersion,
    Stem,
}

/// Whether they must also lie in the same place.
#[derive(Clone, Copy)]
enum Place {
    PackageAndFolder,
    Folder,
    Anywhere,
}

/// From the most alike to the least.
const ROUNDS: [(Likeness, Place); 8] = [
    (Likeness::File, Place::PackageAndFolder),
    (Likeness::File, Place::Folder),
    (Likeness::Name, Place::Folder),
    (Likeness::File, Place::Anywhere),
    (Likeness::Name, Place::Anywhere),
    (Likeness::StemAndVersion, Place::Folder),
    (Likeness::Stem, Place::Folder),
    (Likeness::Stem, Place::Anywhere),
];

impl Place {
    fn of(self, identity: &Identity) -> (Option<&str>, Option<&Path>) {
        match self {
            Self::PackageAndFolder => (identity.package(), Some(&identity.folder)),
            Self::Folder => (None, Some(&identity.folder)),
            Self::Anywhere => (None, None),
        }
    }
}

/// The libraries of OLD in order, each with its counterpart if it has one, and then the rest of
/// NEW. One of NEW may serve for several whose names are links to it, and one of OLD for its
/// copies.
pub fn pair(old: &[&Identity], new: &[&Identity]) -> Vec<Pairing> {
    if old.len() == 1 && new.len() == 1 {
        return vec![Pairing::Both { old: 0, new: 0 }];
    }
    if is_listing_of_slices(old, new) {
        return (0..new.len()).map(|new| Pairing::Both { old: 0, new }).collect();
    }
    if is_listing_of_slices(new, old) {
        return (0..old.len()).map(|old| Pairing::Both { old, new: 0 }).collect();
    }
    let mut pairings: Vec<Pairing> = (0..old.len()).map(|old| Pairing::Removed { old }).collect();
    let mut is_taken = vec![false; new.len()];
    let mut is_linked = vec![false; new.len()];
    // A baseline has libraries of one name in the order of their files.
    let is_ranked = old.len() == 1 || old.iter().any(|identity| identity.placement.is_some());
    let [old_order, new_order] = [old, new].map(|side| order_of(side, is_ranked));
    for (likeness, place) in ROUNDS {
        let mut candidates: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for &index in &new_order {
            for name in new[index].offered(likeness) {
                candidates.entry((name, place.of(new[index]))).or_default().push(index);
            }
        }
        for &old_index in &old_order {
            let (sought, Pairing::Removed { .. }) = (old[old_index], pairings[old_index]) else {
                continue;
            };
            let alike = candidates.get(&(sought.sought(likeness), place.of(sought)));
            for &new_index in alike.into_iter().flatten() {
                if likeness == Likeness::StemAndVersion
                    && sought.version() != new[new_index].version()
                {
                    continue;
                }
                let is_by_link = likeness == Likeness::File
                    && new[new_index].requested_name() != sought.requested_name();
                if (is_by_link || !is_taken[new_index]) && sought.may_share_target(new[new_index]) {
                    is_linked[new_index] |= is_by_link;
                    is_taken[new_index] |= !is_by_link;
                    pairings[old_index] = Pairing::Both { old: old_index, new: new_index };
                    break;
                }
            }
        }
    }
    let added = (0..new.len()).filter(|&index| !is_taken[index] && !is_linked[index]);
    pairings.extend(added.map(|new| Pairing::Added { new }));
    pair_copies_for_newer_cpus(&mut pairings, old, new);
    pairings
}

/// A listing without a name stands for each machine of a universal binary.
fn is_listing_of_slices(listing: &[&Identity], slices: &[&Identity]) -> bool {
    matches!(listing, [only] if only.name.is_none() && only.target.is_none())
        && !slices.is_empty()
        && slices.iter().all(|slice| slice.name == slices[0].name && slice.target.is_some())
}

/// Such a copy that comes takes the place of the plain library, and one that goes leaves it that.
fn pair_copies_for_newer_cpus(pairings: &mut [Pairing], old: &[&Identity], new: &[&Identity]) {
    let (plain_in_old, plain_in_new) = (plain_libraries(old), plain_libraries(new));
    for pairing in pairings {
        match *pairing {
            Pairing::Removed { old: copy } if old[copy].is_for_newer_cpus() => {
                if let Some(&plain) = plain_in_new.get(&old[copy].name_and_machine()) {
                    *pairing = Pairing::Both { old: copy, new: plain };
                }
            }
            Pairing::Added { new: copy } if new[copy].is_for_newer_cpus() => {
                if let Some(&plain) = plain_in_old.get(&new[copy].name_and_machine()) {
                    *pairing = Pairing::Both { old: plain, new: copy };
                }
            }
            _ => {}
        }
    }
}

fn plain_libraries<'a>(side: &[&'a Identity]) -> FxHashMap<(&'a str, Option<&'a str>), usize> {
    let mut indexes = FxHashMap::default();
    for index in order_of(side, true) {
        if !side[index].is_for_newer_cpus() {
            indexes.entry(side[index].name_and_machine()).or_insert(index);
        }
    }
    indexes
}

fn order_of(identities: &[&Identity], is_ranked: bool) -> Vec<usize> {
    let mut order = Vec::from_iter(0..identities.len());
    if is_ranked {
        order.sort_by_key(|&index| identities[index].rank());
    }
    order
}

/// The comparison for a library that only NEW has.
pub fn added(abi: &Abi) -> Comparison {
    let exports = abi.interface().count();
    whole_library(abi, Rule::LibraryAdded, LibraryChange::LibraryAdded { exports })
}

/// The comparison for a library that only OLD has.
pub fn removed(abi: &Abi, is_plugin: bool) -> Comparison {
    let exports = abi.interface().count();
    let rule = if is_plugin { Rule::PluginRemoved } else { Rule::LibraryRemoved };
    whole_library(abi, rule, LibraryChange::LibraryRemoved { exports })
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
