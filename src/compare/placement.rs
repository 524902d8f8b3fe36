//! Whether the loader still finds a library in its folder or package.

use super::pairing::Identity;
use crate::finding::change::LibraryChange;
use crate::finding::{Finding, Rule, Subject};
use crate::heuristics::install_folders::{
    are_for_different_machines, is_installed_aside, private_part,
};
use crate::model::Placement;
use crate::names::{file_name, has_library_version, library_stem};

/// Adds to the findings of comparing the two, and corrects those that depend on its place.
pub fn compare(old: &Identity, new: &Identity, findings: &mut Vec<Finding>) {
    let (Some(old_name), Some(new_name), Some(placement)) = (&old.name, &new.name, &new.placement)
    else {
        return;
    };
    let are_plugins = old.is_plugin() && new.is_plugin();
    for finding in findings.iter_mut() {
        if are_plugins && finding.rule == Rule::ImportUnresolved {
            let Finding { subject, change, .. } = finding;
            *finding = Finding::new(Rule::HostSymbolNeeded, subject.clone(), change.clone());
        }
    }
    if let Some(change) = old.placement.as_ref().and_then(|old| lost_private_path(old, placement)) {
        findings.push(Finding::new(Rule::PluginMoved, Subject::library(old_name), change));
    }
    // Nothing outside a wheel knows the names in it, and a plugin is opened by its path.
    if are_plugins || (placement.is_vendored && library_stem(old_name) == library_stem(new_name)) {
        findings.retain(|finding| {
            !matches!(finding.rule, Rule::SonameChanged | Rule::SonamePresenceChanged)
        });
        return;
    }
    let subject = Subject::library(old_name);
    if let Some(finding) = findings.iter_mut().find(|finding| finding.rule == Rule::SonameChanged) {
        if placement.has_name(file_name(old_name)) {
            *finding = Finding::new(Rule::SonameKeptAsLink, subject, finding.change.clone());
        }
    } else if let Some((rule, change)) = lost_way(old.placement.as_ref(), placement, old_name) {
        findings.push(Finding::new(rule, subject, change));
    }
}

/// The former sonames that were links to `old`, and lead to no library of NEW.
pub fn lost_links(old: &Identity, is_in_new: &dyn Fn(&str) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let (Some(soname), Some(placement)) = (&old.name, &old.placement) else { return findings };
    for link in &placement.names[1..] {
        // `libtide.so.2.1` only tells the version of `libtide.so.2.1.3`.
        let mut shorter = placement.names.iter().filter(|name| has_library_version(name));
        let is_of_own_version = starts_with_version(link, soname)
            || starts_with_version(soname, link)
            || starts_with_version(&placement.names[0], link)
            || shorter.any(|name| name != link && starts_with_version(link, name));
        if placement.is_on_search_path
            && has_library_version(link)
            && !is_of_own_version
            && !is_in_new(link)
        {
            let subject = Subject::library(link);
            findings.push(Finding::new(
                Rule::LibraryOutOfReach,
                subject,
                LibraryChange::LinkMissing,
            ));
        }
    }
    findings
}

fn starts_with_version(name: &str, start: &str) -> bool {
    name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Programs open what lies in a private folder by its path, mostly by a name without a version.
fn lost_private_path(old: &Placement, new: &Placement) -> Option<LibraryChange> {
    if old.is_on_search_path || old.is_vendored {
        return None;
    }
    let has_moved = private_part(&old.folder)? != private_part(&new.folder)?;
    let mut unversioned = old.names.iter().filter(|name| name.ends_with(".so"));
    let lost = unversioned.find(|name| has_moved || !new.has_name(name))?;
    Some(LibraryChange::PathLost { path: old.folder.join(lost).display().to_string() })
}

fn lost_way(
    old: Option<&Placement>,
    new: &Placement,
    soname: &str,
) -> Option<(Rule, LibraryChange)> {
    if new.has_dangling_link && old.is_none_or(|old| !old.has_dangling_link) {
        return Some((Rule::LibraryOutOfReach, LibraryChange::LinkDangles));
    }
    let old = old?;
    let has_left = !new.is_on_search_path && is_installed_aside(&new.folder, &old.folder);
    if old.is_on_search_path && (has_left || are_for_different_machines(&old.folder, &new.folder)) {
        let [old, new] = [old, new].map(|placement| placement.folder.display().to_string());
        return Some((Rule::LibraryOutOfReach, LibraryChange::MovedOffSearchPath { old, new }));
    }
    if old.has_name(file_name(soname)) && !new.has_name(file_name(soname)) {
        return Some((Rule::SonameLinkMissing, LibraryChange::LinkMissing));
    }
    None
}
