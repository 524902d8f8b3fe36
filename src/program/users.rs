//! Evidence of use: the programs that import a symbol, and the profiles that saw it run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::profile_match::match_profile;
use crate::finding::{Finding, Observation, Rule, SymbolName, Use};
use crate::model::{Abi, Library, Profile};
use crate::names::file_name;
use crate::target::binding::bind;

/// These stop a program from loading, whichever symbols it uses.
const RULES_THAT_HURT_ALL: [Rule; 4] = [
    Rule::SonameChanged,
    Rule::LibraryRemoved,
    Rule::CompatibilityLowered,
    Rule::RequirementRaised,
];

#[derive(Default)]
pub struct Users {
    pub programs: Vec<Library>,
    pub profiles: Vec<NamedProfile>,
}

pub struct NamedProfile {
    pub file: String,
    pub profile: Profile,
}

impl Users {
    /// Notes on each finding the programs that it hurts.
    pub fn mark_programs(&self, findings: &mut [Finding], old: &Abi) {
        for program in &self.programs {
            let used = imported_symbols(program, old);
            let needs_library = program.abi.needed().any(|name| Some(name) == old.name.as_deref());
            if used.is_empty() && !needs_library {
                continue;
            }
            for finding in findings.iter_mut() {
                if RULES_THAT_HURT_ALL.contains(&finding.rule)
                    || finding.affected_symbols().any(|symbol| used.contains(symbol))
                {
                    let by = program.abi.label().to_owned();
                    finding.used_by.push(Use { by, share: None, measure: None });
                }
            }
        }
    }

    /// The exports that any of the programs imports.
    pub fn imported(&self, library: &Abi) -> FxHashSet<SymbolName> {
        self.programs.iter().flat_map(|program| imported_symbols(program, library)).collect()
    }

    /// Notes on each finding its share of each profile. Returns how well each profile matched.
    pub fn mark_profiles(&self, findings: &mut [Finding], old: &Abi) -> Vec<Observation> {
        self.profiles.iter().map(|profile| mark_profile(findings, old, profile)).collect()
    }
}

/// The library's exports that a program's imports bind to.
fn imported_symbols(program: &Library, library: &Abi) -> FxHashSet<SymbolName> {
    let rules = program.abi.loader_rules();
    let mut symbols = FxHashSet::default();
    for import in &program.imports.symbols {
        let Some(symbol) = bind(rules, library, library.versions_of(&import.name), import.node())
        else {
            continue;
        };
        // A versioned import names its library, and may share a plain name with this one by chance.
        if symbol.node().is_none()
            && let (Some(version), Some(soname)) = (&import.version, library.soname())
            && *version.library != *soname
        {
            continue;
        }
        symbols.insert(SymbolName::of(symbol));
    }
    symbols
}

fn mark_profile(findings: &mut [Finding], old: &Abi, named: &NamedProfile) -> Observation {
    let profile = &named.profile;
    let file = file_name(&named.file);
    let found = match_profile(profile, old);
    // For each export, the indexes into `found.seen` of the functions that may be it.
    let mut functions_of: FxHashMap<SymbolName, Vec<usize>> = FxHashMap::default();
    for (index, function) in found.seen.iter().enumerate() {
        for symbol in &function.exports {
            functions_of.entry(SymbolName::of(symbol)).or_default().push(index);
        }
    }

    let total = profile.total();
    for finding in findings {
        let mut functions: Vec<usize> = Vec::new();
        for symbol in finding.affected_symbols() {
            functions.extend(functions_of.get(symbol).into_iter().flatten());
        }
        if functions.is_empty() {
            continue;
        }
        functions.sort_unstable();
        functions.dedup();
        let weight = functions.iter().map(|&index| found.seen[index].sample.weight).sum();
        finding.used_by.push(Use {
            by: file.to_owned(),
            share: Some(profile.share(weight, total)),
            measure: Some(profile.measure()),
        });
    }
    Observation::Profile {
        file: file.to_owned(),
        seen: found.seen.len(),
        unmatched: found.unmatched,
    }
}
