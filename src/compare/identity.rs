//! The library as a whole: its soname, and what it requires.

use super::{Finding, Rule, Sides};
use crate::model::text::{split_node, version_order};
use crate::model::{Naming, Requirement};

pub fn compare(&Sides { old, new, .. }: &Sides, findings: &mut Vec<Finding>) {
    let (was, is) = (old.label(), new.label());
    findings.extend(match (old.naming, new.naming) {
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
    if let (Some(before), Some(after)) = (&old.compatibility, &new.compatibility)
        && version_order(after, before).is_lt()
    {
        let message = format!("went from compatibility version {before} to {after}");
        findings.push(Finding::new(Rule::CompatibilityLowered, is, message));
    }
    if let (Some(before), Some(after)) = (&old.requires, &new.requires) {
        let dropped = old.reexports.iter().filter(|library| !new.reexports.contains(library));
        findings.extend(
            dropped
                .map(|name| Finding::new(Rule::ReexportRemoved, name, "is no longer re-exported")),
        );
        findings.extend(after.iter().filter_map(|requirement| raised(before, requirement)));
    }
}

fn raised(before: &[Requirement], now: &Requirement) -> Option<Finding> {
    let finding = |message: String| Finding::new(Rule::RequirementRaised, &now.library, message);
    let Some(before) = before.iter().find(|other| other.library == now.library) else {
        return Some(finding("is newly needed".to_owned()));
    };
    let highest = |versions: &'_ [String], family: &str| {
        let of_family = versions.iter().filter(|version| split_node(version).0 == family);
        of_family.max_by(|a, b| version_order(a, b)).cloned()
    };
    let rise = |version: &String| {
        let family = split_node(version).0;
        highest(&now.versions, family).filter(|top| top == version)?;
        match highest(&before.versions, family) {
            Some(was) if version_order(&was, version).is_ge() => None,
            Some(was) => Some(format!("{version} (was {was})")),
            None => Some(version.clone()),
        }
    };
    let rises: Vec<String> = now.versions.iter().filter_map(rise).collect();
    (!rises.is_empty()).then(|| finding(format!("must now provide {}", rises.join(", "))))
}
