//! The oldest release of a library that a program runs on, by what its baseline remembers.

use std::cmp::Ordering;

use super::load_check::{Module, Process};
use crate::finding::Observation;
use crate::model::{History, Library};
use crate::names::version_order;
use crate::target::binding::bind;

/// A node or an export that the program uses.
struct Used<'a> {
    name: String,
    /// `None` if it has not shipped.
    release: Option<&'a str>,
}

/// One for each library that knows its releases, and has all that the program asks of it.
pub fn oldest_releases(process: &Process) -> Vec<Observation> {
    let program = &process.modules[0].library;
    let mut observations = Vec::new();
    for Module { name, library } in &process.modules[1..] {
        let Some(used) = used_by(program, name, library) else { continue };
        let newest = used.into_iter().max_by(|a, b| by_age(a, b, &library.history));
        if let Some(Used { name: cause, release }) = newest {
            observations.push(Observation::OldestRelease {
                library: name.clone(),
                is_first_known: release.is_some() && release == library.history.first_release(),
                release: release.map(str::to_owned),
                cause,
            });
        }
    }
    observations
}

fn used_by<'a>(program: &Library, name: &str, library: &'a Library) -> Option<Vec<Used<'a>>> {
    let (abi, first) = (&library.abi, library.history.first_release());
    let mut used = Vec::new();
    let requirements = program.abi.requires.iter().flatten();
    for version in requirements.filter(|needed| needed.library == name).flat_map(|it| &it.versions)
    {
        let node = abi.node(version)?;
        // A Debian symbols file dates its symbols, and may not date its nodes.
        let release = node.since.as_deref().or(first);
        if node.unreleased {
            used.push(Used { name: version.clone(), release: None });
        } else if release.is_some() {
            used.push(Used { name: version.clone(), release });
        }
    }
    for import in program.imports.symbols.iter().filter(|import| !import.weak) {
        let is_asked_of_it = import.version.as_ref().map(|version| *version.library == *name);
        let versions = abi.versions_of(&import.name);
        match (bind(program.abi.loader_rules(), abi, versions, import.node()), is_asked_of_it) {
            (None, Some(true)) => return None,
            (None, _) | (_, Some(false)) => {}
            (Some(symbol), _) => {
                let since = symbol.since.as_deref().or(first)?;
                let release = if symbol.unreleased { None } else { Some(since) };
                used.push(Used { name: symbol.name.clone(), release });
            }
        }
    }
    Some(used)
}

fn by_age(a: &Used, b: &Used, history: &History) -> Ordering {
    let (Some(a), Some(b)) = (a.release, b.release) else {
        return a.release.is_none().cmp(&b.release.is_none());
    };
    let [first, second] =
        [a, b].map(|name| history.releases.iter().position(|release| release.name == name));
    match (first, second) {
        (Some(first), Some(second)) => first.cmp(&second),
        _ => version_order(a, b),
    }
}
