//! The notes of the findings under one heading, of which none is said twice.

use std::collections::BTreeMap;

use super::{labelled_notes, subject};
use crate::finding::Finding;
use crate::text::list_truncated;

pub struct GroupNotes<'a> {
    findings_by_note: BTreeMap<String, Vec<&'a Finding>>,
    findings: usize,
}

impl<'a> GroupNotes<'a> {
    pub fn of(group: &'a [Finding]) -> Self {
        let mut findings_by_note: BTreeMap<String, Vec<&Finding>> = BTreeMap::new();
        for finding in group {
            for note in labelled_notes(finding) {
                findings_by_note.entry(note).or_default().push(finding);
            }
        }
        Self { findings_by_note, findings: group.len() }
    }

    /// The notes that no other finding has, to stand under it.
    pub fn only_of(&self, finding: &Finding) -> Vec<String> {
        let mut notes = labelled_notes(finding);
        notes.retain(|note| self.findings_by_note[note].len() == 1);
        notes
    }

    /// The other notes, to stand after the group, each with the findings that it is about.
    pub fn shared(&self, names_shown: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (note, findings) in &self.findings_by_note {
            if findings.len() == 1 {
                continue;
            }
            if findings.len() == self.findings {
                lines.push(format!("{note} (for each of these)"));
            } else {
                let names: Vec<String> =
                    findings.iter().map(|finding| subject(&finding.subject)).collect();
                lines.push(format!("{note} (for {})", list_truncated(&names, names_shown)));
            }
        }
        lines
    }
}
