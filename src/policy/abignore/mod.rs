//! libabigail's suppression files, and the findings that they cover. Its manual describes them
//! under "Suppression specifications"; our page on suppressions says where the two differ.

mod index;
mod ini;
mod insertions;
mod parse;
mod parts;
mod section;
mod spelling;
mod symbols;
mod types;
mod ways;

use std::cell::Cell;

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::finding::change::DifferenceKind;
use crate::finding::{Change, Direction, Exemption, Finding, Level, Note, Rule, Subject};
use crate::model::{InputKind, Library, SettingUse};
use crate::target::layout::Layout;
use index::Active;
use parts::Parts;
use section::{ChangeKind, Section, SectionKind, Text};
use symbols::SymbolSections;
use types::TypeSections;
use ways::Ways;

#[derive(Default)]
pub struct Suppressions {
    sections: Vec<Section>,
    /// What was passed over, each with its file and line.
    pub warnings: Vec<String>,
}

/// The two libraries, and the names of their files.
pub struct SuppressionContext<'a> {
    pub old: &'a Library,
    pub new: &'a Library,
    pub old_file: &'a str,
    pub new_file: &'a str,
}

/// The sections, applied to two libraries.
struct Judge<'j, 'a> {
    whole_file: Option<&'a Section>,
    /// The first `[allow_type]`. With any, what none of them names is suppressed.
    allowing: Option<&'a Section>,
    symbols: &'j SymbolSections<'a>,
    parts: Parts<'j, 'a>,
    ways: Vec<Ways<'a>>,
}

impl Suppressions {
    /// Adds the sections in the text of a file.
    pub fn add(&mut self, file: &str, text: &str) -> Result<()> {
        self.sections.extend(parse::parse(file, text, &mut self.warnings)?);
        Ok(())
    }

    /// Returns for each section whether it names anything in the two libraries.
    pub fn apply(&self, findings: &mut [Finding], context: &SuppressionContext) -> Vec<SettingUse> {
        if self.sections.is_empty() {
            return Vec::new();
        }
        let mut uses = Vec::new();
        let mut active = Vec::new();
        let sonames = [context.old, context.new].map(|library| library.abi.label());
        let file_names = context.file_names();
        for section in &self.sections {
            if sonames.iter().any(|name| section.accepts(Text::Soname, Some(name)))
                && file_names.iter().any(|name| section.accepts(Text::FileName, Some(name)))
            {
                let has_matched = Cell::new(section.kind == SectionKind::SuppressFile);
                active.push(Active { section, has_matched });
            } else {
                uses.push(use_of(section, false));
            }
        }
        exempt(findings, &active, [context.old, context.new]);
        uses.extend(active.iter().map(|found| use_of(found.section, found.has_matched.get())));
        uses
    }
}

fn use_of(section: &Section, has_matched: bool) -> SettingUse {
    let item = format!("[{}] at {}", section.kind.name(), section.place);
    SettingUse::new("suppressions", item, has_matched)
}

impl SuppressionContext<'_> {
    /// The file of a baseline or a listing is not the library's, which its soname then stands for.
    fn file_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (library, file) in [(self.old, self.old_file), (self.new, self.new_file)] {
            if library.evidence.input == InputKind::Binary {
                names.push(file);
            }
        }
        if names.is_empty() {
            names.push(self.new.abi.name.as_deref().unwrap_or(self.new_file));
        }
        names
    }
}

fn exempt<'a>(findings: &mut [Finding], sections: &'a [Active<'a>], libraries: [&'a Library; 2]) {
    let [old, new] = libraries;
    let symbols = SymbolSections::new(sections, libraries);
    symbols.match_all();
    let types = TypeSections::new(sections, &old.abi, &new.abi);

    let of_types = findings.iter().filter(|finding| finding.subject.type_keyword().is_some());
    let changed: FxHashSet<&str> = of_types.map(|finding| finding.subject.key()).collect();
    // A baseline has neither typedefs nor locations, so those of the other side count.
    let is_any_written = libraries.iter().any(|library| library.evidence.has_written_types);
    let mut ways = Vec::new();
    for (library, other) in [(old, new), (new, old)] {
        if library.evidence.has_written_types || !is_any_written {
            ways.push(Ways::of(&library.abi, &other.abi, &symbols, &types, &changed));
        }
    }

    let layouts = libraries.map(|library| Layout::of(&library.abi));
    let judge = Judge {
        whole_file: first_of_kind(sections, SectionKind::SuppressFile),
        allowing: first_of_kind(sections, SectionKind::AllowType),
        symbols: &symbols,
        parts: Parts { sections: &types, libraries, layouts },
        ways,
    };
    for finding in findings.iter_mut().filter(|finding| finding.level > Level::Compatible) {
        if let Some(section) = judge.whole_file.or_else(|| judge.covering(finding)) {
            finding.exempt(Exemption::Waived(section.reason()));
        } else if let Some(section) = types.lacking_size_change(finding.subject.key()) {
            finding.notes.push(Note::SuppressionLacksSizeChange { place: section.place.clone() });
        }
    }
}

fn first_of_kind<'a>(sections: &[Active<'a>], kind: SectionKind) -> Option<&'a Section> {
    sections.iter().map(|active| active.section).find(|section| section.kind == kind)
}

impl<'a> Judge<'_, 'a> {
    fn covering(&self, finding: &Finding) -> Option<&'a Section> {
        let change = change_kind(finding.rule);
        match &finding.subject {
            Subject::Symbol(name) => self
                .symbols
                .covering(name, change)
                .or_else(|| self.covering_types(finding, name.name())),
            // To libabigail, that is no change within either type.
            Subject::Type { .. } if has_become_another_kind(finding) => None,
            Subject::Type { name, keyword: Some(_) } => {
                let hidden =
                    self.ways.iter().find_map(|ways| ways.hidden.get(name.as_str()).copied());
                hidden.or_else(|| self.covering_types(finding, name))
            }
            Subject::Node { name } if finding.symbols.is_empty() => {
                self.symbols.covering_node(name, change)
            }
            // To libabigail, there are only its symbols.
            Subject::Node { .. } => {
                let mut last = None;
                for symbol in finding.symbols.iter() {
                    last = Some(self.symbols.covering(symbol, ChangeKind::Deleted)?);
                }
                last
            }
            _ => None,
        }
    }

    /// For the export or type `name`, by the types of its parts or by `[allow_type]`.
    fn covering_types(&self, finding: &Finding, name: &str) -> Option<&'a Section> {
        let Change::Type(change) = &finding.change else { return None };
        let matches = self.parts.matching(&finding.subject, &change.differences);
        let is_allowed =
            matches.is_allowed || self.ways.iter().any(|ways| ways.allowed.contains(name));
        if is_allowed { matches.suppressing } else { matches.suppressing.or(self.allowing) }
    }
}

fn has_become_another_kind(finding: &Finding) -> bool {
    let (Change::Type(change), Some(keyword)) = (&finding.change, finding.subject.type_keyword())
    else {
        return false;
    };
    change.differences.iter().any(|difference| match &difference.kind {
        DifferenceKind::Renamed { new } => !new.starts_with(keyword.as_str()),
        _ => false,
    })
}

fn change_kind(rule: Rule) -> ChangeKind {
    match rule.describe().direction {
        Direction::Added => ChangeKind::Added,
        Direction::Removed => ChangeKind::Deleted,
        // To libabigail, the old version is a deleted symbol.
        Direction::Changed if rule == Rule::SymbolReversioned => ChangeKind::Deleted,
        Direction::Changed => ChangeKind::Subtype,
    }
}
