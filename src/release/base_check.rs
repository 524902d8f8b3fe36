//! Judges a change against its base revision, so that it cannot talk the gate round by editing the
//! baseline.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{history, soname};
use crate::baseline::Outline;
use crate::finding::{Exemption, Finding, Note, Rule};
use crate::model::{Abi, Accepted, Library};

/// Lets through what `accept` recorded in `current` since `base`. There is no `build` of a library
/// that is gone.
pub fn exempt_accepted(
    findings: &mut [Finding],
    base: &Library,
    current: &Library,
    build: Option<&Abi>,
) {
    let entries = accepted_since(base, current);
    let announcement = build.and_then(|build| soname_announcement(&entries, base, build));
    // Once the new soname has shipped, it covers only what was accepted before that.
    let covers_all = soname::is_new(current) || base.abi.is_format_1;
    let remembered: FxHashSet<&str> =
        current.history.removed.iter().map(|export| export.name.as_str()).collect();
    let mut record =
        Record { by_subject: FxHashMap::default(), base, current, outlines: OnceCell::new() };
    for entry in entries {
        record.by_subject.entry(&entry.subject).or_default().push(entry);
    }

    for finding in findings {
        let has_entries = !record.about(finding.subject.key()).is_empty();
        let mut reason = record.reason_for(finding);
        // The baseline took for new a soname that the base knows to have shipped.
        if announcement.is_none() && reason == Some(soname::REASON) {
            reason = None;
        }
        let is_covered = covers_all && !is_forgotten_removal(finding, &remembered, base);
        if finding.level.fails() && (is_covered || has_entries) {
            reason = reason.or(announcement);
        }
        if let Some(reason) = reason {
            finding.exempt(Exemption::Accepted(reason.to_owned()));
        } else if finding.level.fails() && has_entries {
            finding.notes.push(Note::OtherChangeAccepted);
        }
    }
}

/// A baseline must remember what went, in case the new soname is taken back.
fn is_forgotten_removal(finding: &Finding, remembered: &FxHashSet<&str>, base: &Library) -> bool {
    finding.rule == Rule::SymbolRemoved
        && !base.abi.is_format_1
        && !remembered.contains(finding.subject.bare_name())
}

/// The entries of `current` that `base` does not have.
pub fn accepted_since<'a>(base: &Library, current: &'a Library) -> Vec<&'a Accepted> {
    let mut in_base: FxHashMap<Accepted, usize> = FxHashMap::default();
    for entry in &base.history.accepted {
        *in_base.entry(entry.without_release()).or_default() += 1;
    }
    let mut entries = Vec::new();
    for entry in &current.history.accepted {
        match in_base.get_mut(&entry.without_release()) {
            Some(count) if *count > 0 => *count -= 1,
            _ => entries.push(entry),
        }
    }
    entries
}

/// The reason for a soname that had not shipped at the base, which covers every break.
fn soname_announcement<'a>(
    entries: &[&'a Accepted],
    base: &'a Library,
    build: &Abi,
) -> Option<&'a str> {
    if !soname::announces_break(base, build) {
        return None;
    }
    let candidates = entries.iter().rev().copied().chain(history::pending(base));
    candidates.filter(|entry| soname::is_change(entry)).find_map(|entry| entry.reason.as_deref())
}

/// What was accepted since the base.
struct Record<'a> {
    by_subject: FxHashMap<&'a str, Vec<&'a Accepted>>,
    base: &'a Library,
    current: &'a Library,
    /// Of those two.
    outlines: OnceCell<[Outline; 2]>,
}

impl<'a> Record<'a> {
    fn about(&self, subject: &str) -> &[&'a Accepted] {
        self.by_subject.get(subject).map_or(&[], Vec::as_slice)
    }

    fn last_reason_about(&self, subject: &str) -> Option<&'a str> {
        self.about(subject).last()?.reason.as_deref()
    }

    fn reason_for(&self, finding: &Finding) -> Option<&'a str> {
        let subject = finding.subject.key();
        for entry in self.about(subject).iter().rev() {
            if entry.rule == finding.rule.name()
                && let Some(reason) = &entry.reason
                && (finding.change.has_key(&entry.change) || self.is_sum_of_entries(subject))
            {
                return Some(reason);
            }
        }
        if finding.rule == Rule::NodeRemoved { self.reason_for_removed_node(finding) } else { None }
    }

    /// If a subject was accepted several times, the base sees the sum of those changes, and no
    /// entry has its key. The entries must then lead from the base to the baseline without a gap.
    fn is_sum_of_entries(&self, subject: &str) -> bool {
        let entries = self.about(subject);
        if entries.len() < 2 {
            return false;
        }
        let mut edits: Vec<&str> =
            entries.iter().filter_map(|entry| entry.edit.as_deref()).collect();
        // Format 1 has no checksums.
        if self.base.abi.is_format_1 && edits.len() < entries.len() {
            return true;
        }
        // One `accept` may have several findings about a subject.
        edits.dedup();
        let outlines =
            self.outlines.get_or_init(|| [&self.base.abi, &self.current.abi].map(Outline::of));
        let [at_base, now] = outlines.each_ref().map(|outline| outline.checksum(subject));
        let mut reached = at_base.as_str();
        for edit in &edits {
            match edit.split_once("..") {
                Some((before, after)) if before == reached => reached = after,
                _ => return false,
            }
        }
        edits.len() > 1 && reached == now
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
