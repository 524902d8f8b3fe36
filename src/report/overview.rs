//! What a report on several libraries says of them all: a table, and the findings that many share.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::section::groups;
use super::{Report, ReportKind, Section};
use crate::finding::change::LibraryChange;
use crate::finding::{Change, Finding, Level, Note, Rule, Verdict};
use crate::text::pluralize;

/// With more libraries than this, only the failures are shown in detail.
const MOST_LIBRARIES_IN_FULL: usize = 8;
/// A finding that this many libraries have is shown once.
const FEWEST_SHARING: usize = 3;

pub struct Overview<'a> {
    /// Failures first. Empty for a report on one library.
    pub rows: Vec<Row<'a>>,
    /// Whether there are too many libraries to show each in detail.
    is_brief: bool,
    /// Each has a note that names its libraries.
    pub shared: Vec<Finding>,
    sharing: FxHashMap<SharedKey<'a>, usize>,
}

pub struct Row<'a> {
    /// `None` for a file that could not be read.
    pub section: Option<&'a Section>,
    pub name: String,
    /// How many there are of each rule, or the cause of an error.
    pub findings: String,
    /// It passes, and has no warning of its own and nothing that was let through.
    is_quiet: bool,
}

type SharedKey<'a> = (Rule, Level, &'a str, String);

impl<'a> Overview<'a> {
    /// With `is_whole`, nothing is left out or shown only once.
    pub fn of(report: &'a Report, is_whole: bool) -> Self {
        let is_brief = report.sections.len() > MOST_LIBRARIES_IN_FULL && !is_whole;
        let mut overview =
            Self { rows: Vec::new(), is_brief, shared: Vec::new(), sharing: FxHashMap::default() };
        if is_brief {
            overview.find_shared(report);
        }
        let is_change = matches!(report.kind, ReportKind::Change | ReportKind::DropIn);
        let libraries = report.sections.iter().filter(|section| !is_change || section.has_sides());
        if libraries.count() < 2 {
            return overview;
        }
        for error in &report.errors {
            let name = error.file().unwrap_or_default().to_owned();
            let findings = error.message().to_owned();
            overview.rows.push(Row { section: None, name, findings, is_quiet: false });
        }
        let mut rows = Vec::from_iter(report.sections.iter().map(|section| overview.row(section)));
        tell_apart(&mut rows);
        rows.sort_by_key(|row| (row.is_quiet, Reverse(row.verdict())));
        overview.rows.append(&mut rows);
        overview
    }

    /// The findings to show under a library. `None` if a brief report leaves the library out.
    pub fn own_findings<'s>(&self, section: &'s Section) -> Option<Cow<'s, [Finding]>> {
        if !self.is_brief {
            return Some(Cow::Borrowed(section.findings()));
        }
        let findings = section.findings().iter();
        let shown = findings.filter(|finding| !finding.verdict().passes() || !section.has_sides());
        let own = Vec::from_iter(shown.filter(|finding| !self.is_shared(finding)).cloned());
        if own.is_empty() { None } else { Some(Cow::Owned(own)) }
    }

    /// The rows that are left out of a brief table, counted.
    pub fn quiet_libraries(&self) -> Option<String> {
        let (mut libraries, mut unchanged, mut typed) = (0, 0, 0);
        for row in self.rows.iter().filter(|row| row.is_quiet) {
            libraries += 1;
            unchanged += usize::from(row.verdict() == Some(Verdict::Unchanged));
            typed +=
                usize::from(row.section.is_some_and(|it| it.comparison.coverage.includes_types()));
        }
        if libraries == 0 || !self.is_brief {
            return None;
        }
        let libraries = pluralize(libraries, "more library");
        Some(format!("{libraries} passed: {unchanged} unchanged, {typed} compared with types"))
    }

    pub fn shown_rows(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| !self.is_brief || !row.is_quiet)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Row<'a>> {
        self.rows.iter().filter(|row| row.verdict().is_none_or(|verdict| !verdict.passes()))
    }

    fn find_shared(&mut self, report: &'a Report) {
        let mut found: Vec<(&Finding, Vec<String>)> = Vec::new();
        for section in &report.sections {
            for finding in section.findings().iter().filter(|found| found.level > Level::Compatible)
            {
                let position = *self.sharing.entry(shared_key(finding)).or_insert(found.len());
                if position == found.len() {
                    found.push((finding, Vec::new()));
                }
                found[position].1.push(section.title());
            }
        }
        self.sharing.retain(|_, position| found[*position].1.len() >= FEWEST_SHARING);
        found.retain(|(_, libraries)| libraries.len() >= FEWEST_SHARING);
        found.sort_by_key(|(finding, libraries)| {
            (Reverse(finding.level), finding.rule, Reverse(libraries.len()))
        });
        for (finding, libraries) in found {
            let finding = Finding { change: shared_change(finding), ..finding.clone() };
            self.shared.push(finding.with_note(Note::InLibraries { libraries }));
        }
    }

    fn is_shared(&self, finding: &Finding) -> bool {
        !self.sharing.is_empty() && self.sharing.contains_key(&shared_key(finding))
    }

    fn row(&self, section: &'a Section) -> Row<'a> {
        let mut counts = Vec::new();
        for group in groups(section.findings()).filter(|group| group[0].level > Level::Compatible) {
            let fails = !group[0].verdict().passes();
            let count = group.iter().filter(|finding| fails || !self.is_shared(finding)).count();
            if count > 0 {
                counts.push(format!("{count} {}", group[0].rule.name()));
            }
        }
        for excuse in ["accepted", "waived"] {
            let exemptions = section.findings().iter().filter_map(|it| it.exemption.as_ref());
            let count = exemptions.filter(|exemption| exemption.name() == excuse).count();
            if count > 0 {
                counts.push(format!("{count} {excuse}"));
            }
        }
        let is_quiet = counts.is_empty() && section.comparison.verdict().passes();
        let added: usize = section.comparison.nodes.iter().map(|tally| tally.added).sum();
        if added > 0 {
            counts.push(format!("{} added", pluralize(added, "export")));
        } else if section.old.is_empty() && section.has_sides() {
            counts.push("new".to_owned());
        }
        Row {
            section: Some(section),
            name: section.full_title(),
            findings: counts.join(", "),
            is_quiet,
        }
    }
}

impl Row<'_> {
    pub fn verdict(&self) -> Option<Verdict> {
        let section = self.section?;
        // With only one input, nothing can be said to be unchanged.
        let least = if section.has_sides() { Verdict::Unchanged } else { Verdict::Compatible };
        Some(section.comparison.verdict().max(least))
    }

    pub fn verdict_word(&self) -> &'static str {
        self.verdict().map_or("error", Verdict::name)
    }

    /// Whether types were compared.
    pub fn types_word(&self) -> &'static str {
        match self.section.map(|section| &section.comparison.coverage) {
            Some(coverage) if coverage.includes_types() => "yes",
            Some(coverage) if !coverage.compared.is_empty() => "no",
            _ => "",
        }
    }
}

fn tell_apart(rows: &mut [Row]) {
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for row in rows.iter() {
        *counts.entry(row.name.clone()).or_default() += 1;
    }
    for row in rows.iter_mut().filter(|row| counts[&row.name] > 1) {
        if let Some(Section { old, new, .. }) = row.section {
            row.name += &format!(" at {}", if new.is_empty() { old } else { new });
        }
    }
}

fn shared_key(finding: &Finding) -> SharedKey<'_> {
    (finding.rule, finding.level, finding.subject.key(), shared_change(finding).key())
}

/// Libraries that now require the same version have each required another before.
fn shared_change(finding: &Finding) -> Change {
    let mut change = finding.change.clone();
    if let Change::Library(LibraryChange::RequirementsRaised { versions }) = &mut change {
        for rise in versions {
            rise.old = None;
        }
    }
    change
}
