//! Judges a change against its base revision, so that it cannot talk the gate round by editing the
//! baseline.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::last_release;
use super::history;
use crate::finding::change::{GateFault, Tampering};
use crate::finding::{Exemption, Finding, Note, Rule, Subject};
use crate::model::{Abi, Accepted, Body, Library, Symbol};
use crate::policy::added_declarations;

/// Lets through what `accept` recorded in `current` since `base`.
pub fn exempt_accepted(findings: &mut [Finding], base: &Library, current: &Library) {
    let entries = accepted_since(base, current);
    let announcement = soname_announcement(findings, &entries, base);
    let mut by_subject = EntriesBySubject::default();
    for entry in entries {
        by_subject.0.entry(&entry.subject).or_default().push(entry);
    }

    for finding in findings {
        let mut reason = by_subject.reason_for(finding);
        if finding.level.fails() {
            reason = reason.or(announcement);
        }
        if let Some(reason) = reason {
            finding.exempt(Exemption::Accepted(reason.to_owned()));
        } else if finding.level.fails() && !by_subject.about(finding.subject.key()).is_empty() {
            finding.notes.push(Note::OtherChangeAccepted);
        }
    }
}

/// The entries of `current` that `base` does not have.
fn accepted_since<'a>(base: &Library, current: &'a Library) -> Vec<&'a Accepted> {
    let mut in_base: FxHashMap<Accepted, usize> = FxHashMap::default();
    for entry in &base.history.accepted {
        *in_base.entry(without_release(entry)).or_default() += 1;
    }
    let mut entries = Vec::new();
    for entry in &current.history.accepted {
        match in_base.get_mut(&without_release(entry)) {
            Some(count) if *count > 0 => *count -= 1,
            _ => entries.push(entry),
        }
    }
    entries
}

/// A release since the base has changed nothing else in an entry.
fn without_release(entry: &Accepted) -> Accepted {
    Accepted { release: None, ..entry.clone() }
}

/// The reason for a new soname that has not shipped, which covers every break.
fn soname_announcement<'a>(
    findings: &[Finding],
    entries: &[&'a Accepted],
    base: &'a Library,
) -> Option<&'a str> {
    let mut candidates = Vec::new();
    if findings.iter().any(|finding| finding.rule == Rule::SonameChanged) {
        candidates.extend(entries);
    }
    candidates.extend(history::pending(base));
    candidates.retain(|entry: &&Accepted| entry.rule == Rule::SonameChanged.name());
    candidates.into_iter().find_map(|entry| entry.reason.as_deref())
}

#[derive(Default)]
struct EntriesBySubject<'a>(FxHashMap<&'a str, Vec<&'a Accepted>>);

impl<'a> EntriesBySubject<'a> {
    fn about(&self, subject: &str) -> &[&'a Accepted] {
        self.0.get(subject).map_or(&[], Vec::as_slice)
    }

    fn last_reason_about(&self, subject: &str) -> Option<&'a str> {
        self.about(subject).last()?.reason.as_deref()
    }

    fn reason_for(&self, finding: &Finding) -> Option<&'a str> {
        let entries = self.about(finding.subject.key());
        // If a subject was accepted several times, the base sees the sum of those changes, and no
        // entry has the key of the sum.
        let is_sum = entries.len() > 1;
        for entry in entries.iter().rev() {
            if entry.rule == finding.rule.name()
                && (is_sum || finding.change.has_key(&entry.change))
                && let Some(reason) = &entry.reason
            {
                return Some(reason);
            }
        }
        if finding.rule == Rule::NodeRemoved { self.reason_for_removed_node(finding) } else { None }
    }

    /// A node may have been renamed first, or have lost its symbols one by one.
    fn reason_for_removed_node(&self, finding: &Finding) -> Option<&'a str> {
        if let Some(reason) = self.last_reason_about(finding.subject.key()) {
            return Some(reason);
        }
        let mut last = None;
        for symbol in finding.symbols.iter() {
            last = Some(self.last_reason_about(symbol.spelled())?);
        }
        last
    }
}

/// A finding if something that had shipped at the base, and is still built, is no longer guarded
/// by the `current` baseline.
pub fn baseline_tampering(
    base: &Library,
    current: Option<&Library>,
    build: &Library,
) -> Option<Finding> {
    let subject = Subject::library(build.abi.label());
    let Some(current) = current else {
        return Some(Finding::new(Rule::BaselineEdited, subject, GateFault::BaselineRemoved));
    };
    let mut edits = Vec::new();
    let mut symbols = unguarded_symbols(&base.abi, &current.abi, &build.abi);
    symbols.extend(unshipped_declarations(base, current));
    if !symbols.is_empty() {
        edits.push(Tampering::SymbolsUnguarded { symbols });
    }
    let nodes = unshipped_nodes(&base.abi, &current.abi);
    if !nodes.is_empty() {
        edits.push(Tampering::NodesUnreleased { nodes });
    }
    let types = types_made_opaque(&base.abi, &current.abi, &build.abi);
    if !types.is_empty() {
        edits.push(Tampering::TypesMadeOpaque { types });
    }
    edits.extend(edited_history(base, current));
    if edits.is_empty() {
        return None;
    }
    Some(Finding::new(Rule::BaselineEdited, subject, GateFault::BaselineEdited { edits }))
}

fn unguarded_symbols(base: &Abi, current: &Abi, build: &Abi) -> Vec<String> {
    let mut symbols = Vec::new();
    for shipped in base.interface().filter(|symbol| !symbol.unreleased) {
        if let Some(built) = build.symbol(shipped.key())
            && !built.is_toolchain_artifact()
            && !current.symbol(shipped.key()).is_some_and(|recorded| {
                let was_made_internal =
                    base.api.is_some() && shipped.internal.is_none() && recorded.internal.is_some();
                guards(recorded, shipped, built) && !was_made_internal
            })
        {
            symbols.push(shipped.spelled());
        }
    }
    symbols
}

/// Whether a baseline's entry says all that both the base and the build say.
fn guards(recorded: &Symbol, shipped: &Symbol, built: &Symbol) -> bool {
    let was_made_optional = recorded.optionality.is_some()
        && shipped.optionality.is_none()
        && built.optionality.is_none();
    let lost_its_type = recorded.ty.is_none() && shipped.ty.is_some() && built.ty.is_some();
    !recorded.unreleased && !was_made_optional && !lost_its_type
}

/// The constants and types that had shipped at the base, and are now recorded as added since.
fn unshipped_declarations(base: &Library, current: &Library) -> Vec<String> {
    let Some(api) = &base.abi.api else { return Vec::new() };
    let mut shipped: FxHashSet<&str> =
        api.constants.iter().map(|constant| &*constant.name).collect();
    shipped.extend(api.callbacks.iter().map(|callback| &*callback.name));
    let definitions = base.abi.types.ids().map(|id| &base.abi.types[id]);
    shipped.extend(
        definitions.filter(|definition| definition.in_headers).map(|definition| &*definition.name),
    );
    for name in added_declarations(&base.history) {
        shipped.remove(name);
    }
    added_declarations(&current.history)
        .filter(|name| shipped.contains(name))
        .map(str::to_owned)
        .collect()
}

fn unshipped_nodes(base: &Abi, current: &Abi) -> Vec<String> {
    let mut nodes = Vec::new();
    for node in base.nodes.iter().filter(|node| !node.unreleased) {
        if current.node(&node.name).is_some_and(|recorded| recorded.unreleased) {
            nodes.push(node.name.to_string());
        }
    }
    nodes
}

fn types_made_opaque(base: &Abi, current: &Abi, build: &Abi) -> Vec<String> {
    let open_at_base = names_of_open_types(base);
    let open_in_build = names_of_open_types(build);
    let mut names = BTreeSet::new();
    for definition in current.types.ids().map(|id| &current.types[id]) {
        let name = definition.name.as_str();
        if is_opaque(definition.public_body())
            && open_at_base.contains(name)
            && open_in_build.contains(name)
        {
            names.insert(name.to_owned());
        }
    }
    names.into_iter().collect()
}

fn names_of_open_types(abi: &Abi) -> FxHashSet<&str> {
    let definitions = abi.types.ids().map(|id| &abi.types[id]);
    let open = definitions.filter(|definition| !is_opaque(definition.public_body()));
    open.map(|definition| definition.name.as_str()).collect()
}

fn is_opaque(body: &Body) -> bool {
    matches!(body, Body::Opaque { .. })
}

fn edited_history(base: &Library, current: &Library) -> Option<Tampering> {
    if last_release(current) < last_release(base) {
        return Some(Tampering::ReleaseLowered { old: base.history.release.clone()? });
    }
    // A release is free to drop entries.
    if current.history.release != base.history.release {
        return None;
    }
    let kept: FxHashSet<&Accepted> = current.history.accepted.iter().collect();
    let dropped =
        history::pending(base).filter(|entry| entry.reason.is_some() && !kept.contains(entry));
    let subjects: Vec<String> = dropped.map(|entry| entry.subject.clone()).collect();
    if subjects.is_empty() { None } else { Some(Tampering::AcceptedBreaksDropped { subjects }) }
}
