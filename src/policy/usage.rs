//! Evidence of use: the programs that import a symbol, and the profiles that saw it run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sighting::sight;
use crate::compare::{Comparison, Excuse, Finding, Rule, Use};
use crate::model::{Library, Profile};
use crate::names::file_name;
use crate::text::pluralize;

#[derive(Default)]
pub struct Users {
    pub programs: Vec<Library>,
    /// Each with the name of its file.
    pub profiles: Vec<(String, Profile)>,
}

impl Users {
    /// Notes on each finding who uses what it concerns. With `only_used`, one that hurts no
    /// program no longer fails. A profile never does that: absence from it proves nothing.
    pub fn mark(&self, comparison: &mut Comparison, old: &Library, only_used: bool) {
        for program in &self.programs {
            let used = imported_symbols(program, old);
            let is_user = !used.is_empty()
                || program.abi.needed().any(|name| Some(name) == old.abi.name.as_deref());
            for finding in comparison.findings.iter_mut().filter(|_| is_user) {
                if concerns_all_users(finding)
                    || finding.affected().any(|symbol| used.contains(symbol))
                {
                    finding.used_by.push(Use {
                        by: program.abi.label().to_owned(),
                        share: None,
                        measure: None,
                    });
                }
            }
        }
        for finding in
            comparison.findings.iter_mut().filter(|finding| only_used && finding.level.fails())
        {
            finding.excuse(finding.used_by.is_empty().then_some(Excuse::Unused));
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
    let bound = program.imports.symbols.iter().filter_map(|import| {
        let symbol = crate::target::binding::bind(
            &library.abi,
            library.abi.versions_of(&import.name),
            import.node(),
        )?;
        // A versioned import names its library, and may share a plain name with this one by chance.
        let is_elsewhere = import
            .version
            .as_ref()
            .zip(library.abi.soname())
            .is_some_and(|(version, own)| *version.library != *own);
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
        pluralize(sighting.seen.len(), "function"),
        pluralize(sighting.unmatched, "name"),
    ));
}
