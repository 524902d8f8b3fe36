//! The library as a whole: its soname, and what it requires.

use rustc_hash::FxHashMap;

use super::sides::Sides;
use crate::finding::change::{LibraryChange, LoaderChange, VersionRise};
use crate::finding::{Finding, Rule, Subject};
use crate::model::{Abi, Naming, Requirement};
use crate::names::{has_hash, library_stem, version_order, without_conda_prefix};

pub fn compare(sides: &Sides, findings: &mut Vec<Finding>) {
    let &Sides { old, new, .. } = sides;
    findings.extend(soname(old, new));
    if let (Some(old_version), Some(new_version)) = (&old.compatibility, &new.compatibility)
        && version_order(new_version, old_version).is_lt()
    {
        let change = LibraryChange::CompatibilityLowered {
            old: old_version.clone(),
            new: new_version.clone(),
        };
        findings.push(Finding::new(Rule::CompatibilityLowered, sides.new_library(), change));
    }
    if let (Some(old_system), Some(new_system)) = (&old.minimum_system, &new.minimum_system)
        && is_more_demanding(new_system, old_system)
    {
        let change =
            LoaderChange::MinimumSystem { old: old_system.clone(), new: new_system.clone() };
        findings.push(Finding::new(Rule::RequirementRaised, sides.new_library(), change));
    }
    // Only a binary, or its baseline, says what it needs.
    if let (Some(old_requires), Some(new_requires)) = (&old.requires, &new.requires) {
        requirements(old_requires, new_requires, findings);
    }
}

/// Each is the name of a system, and a version.
fn is_more_demanding(new: &str, old: &str) -> bool {
    match (old.split_once(' '), new.split_once(' ')) {
        (Some((old_name, old)), Some((new_name, new))) if old_name == new_name => {
            version_order(old, new).is_lt()
        }
        _ => old != new,
    }
}

fn soname(old: &Abi, new: &Abi) -> Option<Finding> {
    match (old.naming, new.naming) {
        (Naming::Soname, Naming::Soname)
            if without_conda_prefix(old.label()) != without_conda_prefix(new.label()) =>
        {
            let change = LibraryChange::SonameChanged { new: new.label().to_owned() };
            Some(about(old.label(), Rule::SonameChanged, change))
        }
        (Naming::Soname, Naming::FileName) => {
            Some(about(old.label(), Rule::SonamePresenceChanged, LibraryChange::SonameLost))
        }
        (Naming::FileName, Naming::Soname) => {
            Some(about(new.label(), Rule::SonamePresenceChanged, LibraryChange::SonameGained))
        }
        _ => None,
    }
}

fn requirements(old: &[Requirement], new: &[Requirement], findings: &mut Vec<Finding>) {
    let mut old_by_library: FxHashMap<&str, &Requirement> = FxHashMap::default();
    for requirement in old {
        old_by_library.entry(installed_name(&requirement.library)).or_insert(requirement);
    }
    for requirement in new {
        let library = requirement.library.as_str();
        let Some(old_requirement) = old_by_library.get(installed_name(library)) else {
            findings.push(about(library, Rule::RequirementRaised, LibraryChange::DependencyAdded));
            continue;
        };
        let versions = raised_versions(old_requirement, requirement);
        if !versions.is_empty() {
            let change = LibraryChange::RequirementsRaised { versions };
            findings.push(about(library, Rule::RequirementRaised, change));
        }
    }
}

/// Without what differs from one build of a conda package or a wheel to the next.
fn installed_name(library: &str) -> &str {
    if has_hash(library) { library_stem(library) } else { without_conda_prefix(library) }
}

fn raised_versions(old: &Requirement, new: &Requirement) -> Vec<VersionRise> {
    let old_newest = old.newest_by_family();
    let mut rises = Vec::new();
    for (family, new_version) in new.newest_by_family() {
        let old_version = old_newest.get(family).copied();
        if old_version.is_none_or(|old_version| version_order(old_version, new_version).is_lt()) {
            rises.push(VersionRise { old: old_version.cloned(), new: new_version.clone() });
        }
    }
    rises
}

fn about(library: &str, rule: Rule, change: LibraryChange) -> Finding {
    Finding::new(rule, Subject::library(library), change)
}
