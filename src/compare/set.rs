//! Several libraries on each side: which belong together, and what moved between them.

use rustc_hash::FxHashMap;

use super::{Comparison, Finding, Rule};
use crate::model::{Library, Target};
use crate::names::{library_stem, without_version};
use crate::text::pluralize;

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
}

/// Pairs by soname, then by name without the version. Either index is `None` for a library that
/// only the other side has.
pub fn pair(old: &[Identity], new: &[Identity]) -> Vec<(Option<usize>, Option<usize>)> {
    if let ([_], [_]) = (old, new) {
        return vec![(Some(0), Some(0))];
    }
    type Key<'a> = (&'a str, &'a str);
    let keys: [fn(&Identity) -> Key; 4] = [
        |one| (one.name.as_deref().unwrap_or_default(), &one.folder),
        |one| (one.name.as_deref().unwrap_or_default(), ""),
        |one| (library_stem(one.name.as_deref().unwrap_or_default()), &one.folder),
        |one| (library_stem(one.name.as_deref().unwrap_or_default()), ""),
    ];
    let mut partners: Vec<Option<usize>> = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for key in keys {
        let mut open: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        (0..new.len()).for_each(|index| open.entry(key(&new[index])).or_default().push(index));
        for (one, partner) in old.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none())
        {
            let fits = |&index: &usize| {
                !is_taken[index]
                    && one
                        .target
                        .as_ref()
                        .zip(new[index].target.as_ref())
                        .is_none_or(|(a, b)| a == b)
            };
            *partner = open.get(&key(one)).into_iter().flatten().copied().find(fits);
            partner.inspect(|&index| is_taken[index] = true);
        }
    }
    let added = (0..new.len()).filter(|&index| !is_taken[index]).map(|index| (None, Some(index)));
    partners
        .into_iter()
        .enumerate()
        .map(|(index, partner)| (Some(index), partner))
        .chain(added)
        .collect()
}

/// The comparison for a library that only one side has.
pub fn lone(library: &Library, rule: Rule) -> Comparison {
    let verb = if rule == Rule::LibraryAdded { "added" } else { "removed" };
    let message =
        format!("was {verb}, with {}", pluralize(library.abi.interface().count(), "export"));
    let finding = Finding::new(rule, library.abi.label(), message).over(library.abi.interface());
    Comparison {
        library: library.abi.label().to_owned(),
        findings: vec![finding],
        ..Comparison::default()
    }
}

/// Points each lost symbol to the library of the set that gained it. Moves to a library that
/// the first one needs were found by the comparison itself; these others do not help programs.
pub fn note_moves(comparisons: &mut [&mut Comparison]) {
    let bare = |spelled: &str| without_version(spelled).to_owned();
    let mut gainers: FxHashMap<String, String> = FxHashMap::default();
    for comparison in comparisons.iter() {
        let whole = comparison.findings.iter().filter(|finding| finding.rule == Rule::LibraryAdded);
        let names = whole.flat_map(|finding| finding.symbols.iter().map(|symbol| bare(symbol)));
        let names = names.chain(comparison.added.iter().map(|(name, _)| name.clone()));
        gainers.extend(names.map(|name| (name, comparison.library.clone())));
    }
    let is_loss =
        |rule| matches!(rule, Rule::SymbolRemoved | Rule::NodeRemoved | Rule::LibraryRemoved);
    for Comparison { library, findings, .. } in comparisons.iter_mut().map(|c| &mut **c) {
        for finding in findings.iter_mut().filter(|finding| is_loss(finding.rule)) {
            let gainer =
                finding.affected().find_map(|s| gainers.get(&bare(s)).filter(|g| *g != library));
            finding.notes.extend(gainer.map(|gainer| match finding.rule {
                Rule::SymbolRemoved => format!("it moved to {gainer}, which {library} does not need, or which gives it another version"),
                _ => format!("symbols of it moved to {gainer}"),
            }));
        }
    }
}
