//! Evidence of use: the programs that import a symbol, and the profiles that saw it run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::profile_match::match_profile;
use crate::finding::{Finding, Level, Observation, Subject, SymbolName, Use};
use crate::heuristics::import_sources::is_fully_versioned;
use crate::model::{Abi, Body, Library, Placement, Profile};
use crate::names::special::is_table_or_thunk;
use crate::names::{file_name, library_stem};
use crate::target::binding::bind;

#[derive(Default)]
pub struct Users {
    programs: Vec<Library>,
    /// By the stem of a library's name, the positions of the programs that need one of that stem.
    needing: FxHashMap<String, Vec<usize>>,
    /// Those of the programs that need no library which could define their unversioned imports,
    /// as a plugin that leaves them to its host.
    underlinked: Vec<usize>,
    pub profiles: Vec<NamedProfile>,
}

pub struct NamedProfile {
    pub file: String,
    pub profile: Profile,
}

/// A program that links a library, with the exports of it that it imports.
pub struct User<'a> {
    name: &'a str,
    pub imported: FxHashSet<SymbolName>,
}

/// Notes on each finding the programs that it hurts, or may.
pub fn mark_users(findings: &mut [Finding], users: &[User], old: &Abi) {
    if users.is_empty() {
        return;
    }
    let polymorphic = polymorphic_classes(old);
    for finding in findings {
        let hurts_all = needs_no_import(finding, old, &polymorphic);
        for user in users {
            if hurts_all || finding.affected_symbols().any(|symbol| user.imported.contains(symbol))
            {
                finding.used_by.push(Use { by: user.name.to_owned(), share: None, measure: None });
            }
        }
    }
}

/// Whether it can hurt a program whichever exports that imports: it is about the library as a
/// whole, a constant, a type that no export leads to, or what is reached through a vtable.
fn needs_no_import(finding: &Finding, old: &Abi, polymorphic: &FxHashSet<&str>) -> bool {
    match &finding.subject {
        Subject::Library { .. } => true,
        _ if !finding.level.fails() || finding.rule.describe().level == Level::Violation => false,
        Subject::Node { .. } => finding.symbols.is_empty(),
        Subject::Symbol(symbol) => {
            is_table_or_thunk(symbol.name()) || old.versions_of(symbol.name()).is_empty()
        }
        subject => finding.symbols.is_empty() || polymorphic.contains(subject.key()),
    }
}

/// With the types that their virtual functions take and return.
fn polymorphic_classes(abi: &Abi) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    let mut signatures = Vec::new();
    for id in abi.types.ids() {
        if let Body::Record(record) = &abi.types[id].body
            && !record.virtuals.is_empty()
        {
            names.insert(abi.types[id].name.as_str());
            signatures.extend(record.virtuals.iter().filter_map(|method| method.ty.as_ref()));
        }
    }
    let reached = abi.types.reachable(signatures.into_iter());
    names.extend(reached.into_iter().map(|id| abi.types[id].name.as_str()));
    names
}

impl Users {
    pub fn add_program(&mut self, program: Library) {
        for needed in program.abi.needed() {
            let needing = self.needing.entry(library_stem(needed).to_owned()).or_default();
            needing.push(self.programs.len());
        }
        if program.abi.needed().all(is_fully_versioned) && !program.imports.unversioned.is_empty() {
            self.underlinked.push(self.programs.len());
        }
        self.programs.push(program);
    }

    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    /// The programs that link a library, in the order in which they were given.
    pub fn of(&self, library: &Abi, placement: Option<&Placement>) -> Vec<User<'_>> {
        // A former soname may be a link to it.
        let mut names = vec![library.label()];
        names.extend(placement.iter().flat_map(|it| &it.names).map(String::as_str));
        let is_plugin = placement.is_some_and(|placement| placement.is_plugin);
        let mut users = Vec::new();
        for position in self.candidates(library, &names) {
            let program = &self.programs[position];
            if library.target.is_some() && program.abi.target != library.target {
                continue;
            }
            let may_link =
                library.soname().is_none() || self.underlinked.binary_search(&position).is_ok();
            let links = names.iter().any(|name| needs(program, name));
            if links || (may_link && !is_plugin) {
                let imported = imported_symbols(program, library);
                if links || !imported.is_empty() {
                    users.push(User { name: program.abi.label(), imported });
                }
            }
        }
        users
    }

    /// For a library without a soname, only their imports can tell.
    fn candidates(&self, library: &Abi, names: &[&str]) -> Vec<usize> {
        if library.soname().is_none() {
            return Vec::from_iter(0..self.programs.len());
        }
        let mut positions = Vec::new();
        for name in names {
            positions.extend(self.needing.get(library_stem(name)).into_iter().flatten());
        }
        positions.extend(&self.underlinked);
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// Notes on each finding its share of each profile. Returns how well each profile matched.
    pub fn mark_profiles(&self, findings: &mut [Finding], old: &Abi) -> Vec<Observation> {
        self.profiles.iter().map(|profile| mark_profile(findings, old, profile)).collect()
    }
}

fn needs(program: &Library, library: &str) -> bool {
    program.abi.needed().any(|needed| file_name(needed) == file_name(library))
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
            measure: Some(profile.measure().to_owned()),
        });
    }
    Observation::Profile {
        file: file.to_owned(),
        seen: found.seen.len(),
        unmatched: found.unmatched,
    }
}
