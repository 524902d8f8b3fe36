//! The ABI of libraries over many releases.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::finding::Verdict;
use crate::model::{Abi, Library, Release, Symbol, Version};
use crate::names::demangle::readable;
use crate::text::list_truncated;

/// The result of `history`. Fields may be added; none is removed or changes its meaning.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "symgate history")]
pub struct Timelines {
    pub libraries: Vec<Timeline>,
}

/// One library, under all its sonames.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Timeline {
    /// Its name without a version.
    pub name: String,
    /// The oldest first.
    pub releases: Vec<Step>,
    /// Every export that any release had, as `name` or `name@NODE`.
    pub symbols: BTreeMap<String, Lifetime>,
    pub nodes: BTreeMap<String, Lifetime>,
}

/// A release, compared with the one before.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub release: String,
    /// Null if this release dropped the library.
    pub soname: Option<String>,
    /// Null if the release before lacked the library, or there is none.
    pub verdict: Option<Verdict>,
    pub breaks_without_new_soname: bool,
    pub exports: usize,
    pub added: Vec<String>,
    pub removed: Vec<String>,
    /// The exports that are gone under their version, and there under another.
    pub reversioned: Vec<String>,
    /// Each finding that does not pass, in a sentence.
    pub failures: Vec<String>,
    pub has_compared_types: bool,
    /// What the verdict does not cover.
    pub not_seen: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Lifetime {
    pub first: String,
    pub last: String,
    /// The releases between them that lacked it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing_in: Vec<String>,
}

impl Timelines {
    /// The one whose last release has this soname.
    pub fn ending_in(&self, soname: &str) -> Option<&Timeline> {
        self.libraries.iter().find(|timeline| {
            timeline.releases.last().is_some_and(|step| step.soname.as_deref() == Some(soname))
        })
    }
}

impl Timeline {
    /// `step` has its release and its verdict. A side that lacks the library is `None`.
    pub fn add(&mut self, mut step: Step, old: Option<&Abi>, new: Option<&Abi>) {
        if let Some(new) = new {
            step.soname = Some(new.label().to_owned());
            step.exports = new.interface().count();
            let positions: FxHashMap<&str, usize> =
                self.releases.iter().map(|earlier| earlier.release.as_str()).zip(0..).collect();
            let nodes = new.nodes.iter().map(|node| node.name.to_string());
            for (lifetimes, keys) in [
                (&mut self.symbols, Vec::from_iter(new.interface().map(key))),
                (&mut self.nodes, Vec::from_iter(nodes)),
            ] {
                for key in keys {
                    let lifetime =
                        lifetimes.entry(key).or_insert_with(|| Lifetime::of(&step.release));
                    if let Some(last) = positions.get(lifetime.last.as_str()) {
                        let between = self.releases[last + 1..].iter();
                        lifetime.missing_in.extend(between.map(|it| it.release.clone()));
                    }
                    lifetime.last.clone_from(&step.release);
                }
            }
        }
        if !self.releases.is_empty() {
            let nothing = Abi::default();
            step.note_exports(old.unwrap_or(&nothing), new.unwrap_or(&nothing));
        }
        self.releases.push(step);
    }

    /// Gives a first baseline the releases that had its soname, and each export the first of them
    /// since which it has been there.
    pub fn date(&self, baseline: &mut Library) -> Result<()> {
        let soname = baseline.abi.label();
        let others = self.releases.iter().rposition(|step| step.soname.as_deref() != Some(soname));
        let steps = &self.releases[others.map_or(0, |position| position + 1)..];
        let releases = Vec::from_iter(steps.iter().map(|step| step.release.as_str()));
        let Some(&last) = releases.last() else { return Ok(()) };
        self.refuse_losses(&baseline.abi, last)?;

        for symbol in &mut baseline.abi.symbols {
            if !symbol.is_toolchain_artifact() {
                let since = self.symbols.get(&key(symbol)).and_then(|it| it.since(&releases));
                symbol.unreleased = since.is_none();
                symbol.since = since.filter(|since| *since != releases[0]).map(From::from);
            }
        }
        for node in &mut baseline.abi.nodes {
            let since = self.nodes.get(&*node.name).and_then(|it| it.since(&releases));
            node.unreleased = since.is_none();
            node.since = since.filter(|since| *since != releases[0]).map(From::from);
        }
        baseline.history.release = Some(last.to_owned());
        let recorded = releases.iter().map(|&name| Release { name: name.to_owned(), reason: None });
        baseline.history.releases = recorded.collect();
        Ok(())
    }

    /// The baseline would claim a release, and hide that the build breaks it.
    fn refuse_losses(&self, build: &Abi, release: &str) -> Result<()> {
        let built = FxHashSet::from_iter(build.symbols.iter().map(key));
        let shipped = self.symbols.iter().filter(|(_, lifetime)| lifetime.last == release);
        let lost = shipped.filter(|(key, _)| !built.contains(*key));
        let lost = Vec::from_iter(lost.map(|(key, _)| readable(key)));
        if lost.is_empty() {
            return Ok(());
        }
        Err(Error::new(format!("it lacks {}, which {release} has", list_truncated(&lost, 5)))
            .help("start from the library of that release, and then run `symgate check`"))
    }
}

impl Step {
    fn note_exports(&mut self, old: &Abi, new: &Abi) {
        let mut moved = FxHashSet::default();
        for symbol in old.interface().filter(|symbol| !has(new, symbol)) {
            if new.versions_of(&symbol.name).iter().all(|namesake| has(old, namesake)) {
                self.removed.push(key(symbol));
            } else {
                self.reversioned.push(key(symbol));
                moved.insert(&symbol.name);
            }
        }
        let added = new.interface().filter(|it| !has(old, it) && !moved.contains(&it.name));
        self.added = added.map(key).collect();
    }
}

impl Lifetime {
    fn of(release: &str) -> Self {
        Self { first: release.to_owned(), last: release.to_owned(), missing_in: Vec::new() }
    }

    /// The first of the final `releases` from which on each had it. `None` if the last lacks it.
    fn since<'a>(&self, releases: &[&'a str]) -> Option<&'a str> {
        let mut since = None;
        for &release in releases.iter().rev() {
            if since.is_none() && release != self.last
                || self.missing_in.iter().any(|it| it == release)
            {
                break;
            }
            since = Some(release);
            if release == self.first {
                break;
            }
        }
        since
    }
}

/// A listing may not say which version it has.
fn has(abi: &Abi, symbol: &Symbol) -> bool {
    abi.versions_of(&symbol.name).iter().any(|namesake| {
        namesake.node() == symbol.node()
            || namesake.version == Version::Unknown
            || symbol.version == Version::Unknown
    })
}

/// Whether its version is the default may change, and it is still the same export.
fn key(symbol: &Symbol) -> String {
    match symbol.node() {
        Some(node) => format!("{}@{node}", symbol.name),
        None => symbol.name.clone(),
    }
}
