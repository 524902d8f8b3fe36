//! Evidence of use: the programs that import a symbol, and the profiles that saw it run.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger;
use crate::compare::{Comparison, Excuse, Finding, Rule, Use};
use crate::model::demangle::{demangle, folded, skeleton};
use crate::model::text::{count, file_name, library_stem};
use crate::model::{Library, Profile, Sample, Symbol};

#[derive(Default)]
pub struct Users {
    pub programs: Vec<Library>,
    /// Each with the name of its file.
    pub profiles: Vec<(String, Profile)>,
}

/// The exports of one library that a profile saw.
pub struct Sighting<'a> {
    /// Each function with its weight, and the exports that it may be.
    pub seen: Vec<(&'a Sample, Vec<&'a Symbol>)>,
    /// Functions of the library's module that are internal, or too damaged to tell.
    pub unmatched: usize,
}

pub fn sight<'a>(profile: &'a Profile, library: &'a Library) -> Sighting<'a> {
    let names = Names::of(library);
    let stem = library.name.as_deref().map(library_stem);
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
            (folded(&readable), skeleton(&readable), symbol)
        };
        let mut spelled: Vec<_> =
            library.symbols.par_iter().filter(|symbol| !symbol.is_data()).map(spell).collect();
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
            if let versions @ [_, ..] = self.library.versions_of(exact) {
                return versions.iter().collect();
            }
        }
        let readable = demangle(name).unwrap_or_else(|| name.to_owned());
        let cut = readable.strip_suffix("...").or_else(|| readable.strip_suffix('…'));
        let wanted = folded(cut.unwrap_or(&readable));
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
            found = self.by_skeleton.get(&skeleton(&readable)).cloned().unwrap_or_default();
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

impl Users {
    /// Notes on each finding who uses what it concerns. With `only_used`, one that hurts no
    /// program no longer fails. A profile never does that: absence from it proves nothing.
    pub fn mark(&self, comparison: &mut Comparison, old: &Library, only_used: bool) {
        for program in &self.programs {
            let used = imported_symbols(program, old);
            let is_user =
                !used.is_empty() || program.needed().any(|name| Some(name) == old.name.as_deref());
            for finding in comparison.findings.iter_mut().filter(|_| is_user) {
                if concerns_all_users(finding)
                    || finding.affected().any(|symbol| used.contains(symbol))
                {
                    finding.used_by.push(Use {
                        by: program.label().to_owned(),
                        share: None,
                        measure: None,
                    });
                }
            }
        }
        for finding in
            comparison.findings.iter_mut().filter(|finding| only_used && finding.level.fails())
        {
            finding.excuse(
                (finding.used_by.is_empty() && ledger::is_change(finding))
                    .then_some(Excuse::Unused),
            );
        }
        for (file, profile) in &self.profiles {
            mark_profile(comparison, old, file, profile);
        }
    }
}

fn concerns_all_users(finding: &Finding) -> bool {
    matches!(
        finding.rule,
        Rule::SonameChanged
            | Rule::LibraryRemoved
            | Rule::CompatibilityLowered
            | Rule::RequirementRaised
    )
}

/// The library's exports, as `name@NODE`, that a program's imports bind to.
fn imported_symbols(program: &Library, library: &Library) -> FxHashSet<String> {
    let bound = program.imports.iter().filter_map(|import| {
        let symbol = library.bind(
            library.versions_of(&import.name),
            import.version.as_ref().map(|(node, _)| &**node),
        )?;
        // A versioned import names its library, and may share a plain name with this one by chance.
        let is_elsewhere = import
            .version
            .as_ref()
            .zip(library.soname())
            .is_some_and(|((_, from), own)| **from != *own);
        (!is_elsewhere || symbol.node().is_some()).then(|| symbol.spelled())
    });
    bound.collect()
}

fn mark_profile(comparison: &mut Comparison, old: &Library, file: &str, profile: &Profile) {
    let sighting = sight(profile, old);
    let mut samples: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, (_, symbols)) in sighting.seen.iter().enumerate() {
        symbols.iter().for_each(|symbol| samples.entry(symbol.spelled()).or_default().push(index));
    }
    let total = profile.total();
    for finding in &mut comparison.findings {
        let mut hit: Vec<usize> = finding
            .affected()
            .filter_map(|symbol| samples.get(symbol))
            .flatten()
            .copied()
            .collect();
        hit.sort_unstable();
        hit.dedup();
        if !hit.is_empty() {
            let share =
                profile.share(hit.iter().map(|&index| sighting.seen[index].0.weight).sum(), total);
            finding.used_by.push(Use {
                by: file_name(file).to_owned(),
                share: Some(share),
                measure: Some(profile.measure()),
            });
        }
    }
    comparison.notes.push(format!(
        "{} saw {} of this library in use; {} could not be matched to an export",
        file_name(file),
        count(sighting.seen.len(), "function"),
        count(sighting.unmatched, "name"),
    ));
}
