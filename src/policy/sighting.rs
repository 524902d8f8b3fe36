//! Which exports of a library the names in a profile stand for.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::model::{Library, Profile, Sample, Symbol};
use crate::names::demangle::{canonical, demangle, name_without_arguments};
use crate::names::library_stem;

/// The exports of one library that a profile saw.
pub struct Sighting<'a> {
    /// Each function with its weight, and the exports that it may be.
    pub seen: Vec<(&'a Sample, Vec<&'a Symbol>)>,
    /// Functions of the library's module that are internal, or too damaged to tell.
    pub unmatched: usize,
}

pub fn sight<'a>(profile: &'a Profile, library: &'a Library) -> Sighting<'a> {
    let names = Names::of(library);
    let stem = library.abi.name.as_deref().map(library_stem);
    let mut sighting = Sighting { seen: Vec::new(), unmatched: 0 };
    for sample in
        profile.samples.iter().chain(&profile.imports).filter(|sample| profile.ran(sample))
    {
        let module = sample.module.as_deref().map(library_stem);
        if module.zip(stem).is_some_and(|(module, stem)| module != stem) {
            continue;
        }
        let mut symbols = names.resolve(&sample.name);
        symbols.retain(|symbol| {
            sample.node.is_none()
                || symbol.node().is_none()
                || symbol.node() == sample.node.as_deref()
        });
        if !symbols.is_empty() {
            sighting.seen.push((sample, symbols));
        } else if (module.is_some() && stem.is_some())
            || (module.is_none() && !profile.imports.contains(sample))
        {
            sighting.unmatched += 1;
        }
    }
    sighting
}

/// A library's exports under the names that profilers give them.
struct Names<'a> {
    library: &'a Library,
    /// Sorted, so that a name which was cut short can be looked up too.
    folded: Vec<(String, &'a Symbol)>,
    by_skeleton: FxHashMap<String, Vec<usize>>,
}

impl<'a> Names<'a> {
    fn of(library: &'a Library) -> Self {
        let spell = |symbol: &'a Symbol| {
            let readable = demangle(&symbol.name).unwrap_or_else(|| symbol.name.clone());
            (canonical(&readable), name_without_arguments(&readable), symbol)
        };
        let mut spelled: Vec<_> =
            library.abi.symbols.par_iter().filter(|symbol| !symbol.is_data()).map(spell).collect();
        spelled.sort_by(|a, b| a.0.cmp(&b.0));
        let mut names = Self { library, folded: Vec::new(), by_skeleton: FxHashMap::default() };
        for (index, (folded, skeleton, symbol)) in spelled.into_iter().enumerate() {
            names.folded.push((folded, symbol));
            names.by_skeleton.entry(skeleton).or_default().push(index);
        }
        names
    }

    /// The exports that a name stands for; none if it could be several different functions.
    fn resolve(&self, name: &str) -> Vec<&'a Symbol> {
        let name = without_clone_suffix(name);
        for exact in [name, name.trim_start_matches("__GI_")] {
            if let versions @ [_, ..] = self.library.abi.versions_of(exact) {
                return versions.iter().collect();
            }
        }
        let readable = demangle(name).unwrap_or_else(|| name.to_owned());
        let cut = readable.strip_suffix("...").or_else(|| readable.strip_suffix('…'));
        let wanted = canonical(cut.unwrap_or(&readable));
        let start = self.folded.partition_point(|(other, _)| *other < wanted);
        let fits = |&index: &usize| {
            if cut.is_some() {
                self.folded[index].0.starts_with(&wanted)
            } else {
                self.folded[index].0 == wanted
            }
        };
        let mut found: Vec<usize> = (start..self.folded.len()).take_while(fits).collect();
        if found.is_empty() && cut.is_none() && readable.contains("::") {
            found = self
                .by_skeleton
                .get(&name_without_arguments(&readable))
                .cloned()
                .unwrap_or_default();
            // Where template arguments were lost, the parameters may still tell overloads apart.
            let parameters =
                wanted.rfind('(').map(|at| &wanted[at..]).filter(|_| !self.is_one_function(&found));
            found.retain(|&index| {
                parameters.is_none_or(|parameters| self.folded[index].0.ends_with(parameters))
            });
        }
        if self.is_one_function(&found) {
            found.into_iter().map(|index| self.folded[index].1).collect()
        } else {
            Vec::new()
        }
    }

    fn is_one_function(&self, indices: &[usize]) -> bool {
        indices.windows(2).all(|pair| self.folded[pair[0]].0 == self.folded[pair[1]].0)
    }
}

/// A compiler's copy of part of a function runs on that function's behalf.
fn without_clone_suffix(name: &str) -> &str {
    let suffixes =
        [" [clone ", ".part.", ".isra.", ".constprop.", ".cold", ".lto_priv.", ".localalias"];
    &name[..suffixes.iter().filter_map(|suffix| name.find(suffix)).min().unwrap_or(name.len())]
}
