//! The library as a whole: its soname, and what it requires.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Rule, Sides};
use crate::model::{Naming, Requirement};
use crate::names::version_order;

pub fn compare(&Sides { old, new, .. }: &Sides, findings: &mut Vec<Finding>) {
    let (was, is) = (old.abi.label(), new.abi.label());
    findings.extend(match (old.abi.naming, new.abi.naming) {
        (Naming::Soname, Naming::Soname) if was != is => {
            Some(Finding::new(Rule::SonameChanged, was, format!("is now {is}")))
        }
        (Naming::Soname, Naming::FileName) => {
            Some(Finding::new(Rule::SonamePresenceChanged, was, "lost its soname"))
        }
        (Naming::FileName, Naming::Soname) => {
            Some(Finding::new(Rule::SonamePresenceChanged, is, "had no soname before"))
        }
        _ => None,
    });
    if let (Some(before), Some(after)) = (&old.abi.compatibility, &new.abi.compatibility)
        && version_order(after, before).is_lt()
    {
        let message = format!("went from compatibility version {before} to {after}");
        findings.push(Finding::new(Rule::CompatibilityLowered, is, message));
    }
    if let (Some(before), Some(after)) = (&old.abi.requires, &new.abi.requires) {
        let reexports = FxHashSet::from_iter(&new.abi.reexports);
        let dropped = old.abi.reexports.iter().filter(|library| !reexports.contains(library));
        findings.extend(
            dropped
                .map(|name| Finding::new(Rule::ReexportRemoved, name, "is no longer re-exported")),
        );
        let before: FxHashMap<_, _> = before.iter().rev().map(|was| (&was.library, was)).collect();
        findings
            .extend(after.iter().filter_map(|now| raised(before.get(&now.library).copied(), now)));
    }
}

fn raised(before: Option<&Requirement>, now: &Requirement) -> Option<Finding> {
    let finding = |message: String| Finding::new(Rule::RequirementRaised, &now.library, message);
    let Some(before) = before.map(Requirement::newest_by_family) else {
        return Some(finding("is newly needed".to_owned()));
    };
    let rise = |(family, version): (&str, &String)| match before.get(family) {
        Some(was) if version_order(was, version).is_ge() => None,
        Some(was) => Some(format!("{version} (was {was})")),
        None => Some(version.clone()),
    };
    let rises: Vec<String> = now.newest_by_family().into_iter().filter_map(rise).collect();
    (!rises.is_empty()).then(|| finding(format!("must now provide {}", rises.join(", "))))
}
