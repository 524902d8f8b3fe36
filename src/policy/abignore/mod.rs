//! libabigail's suppression files, and the findings that they cover. Its manual describes them
//! under "Suppression specifications".

mod insertions;
mod parse;

use regex::Regex;

use crate::error::Result;
use crate::finding::{Direction, Exemption, Finding, Layouts, Level, MemberStatus, Rule, Subject};
use crate::model::{Kind, Library, TypeKeyword};
use crate::names::demangle::demangle_bare;
use insertions::{OffsetRange, has_only_insertions};

#[derive(Default)]
pub struct Suppressions {
    sections: Vec<Section>,
    /// What was not understood, each with its file and line.
    pub unsupported: Vec<String>,
}

/// The two libraries, and the names of their files.
pub struct SuppressionContext<'a> {
    pub old: &'a Library,
    pub new: &'a Library,
    pub old_file: &'a str,
    pub new_file: &'a str,
}

struct Section {
    kind: SectionKind,
    /// Its label, and where it stands.
    reason: String,
    /// All of them have to hold.
    conditions: Vec<Condition>,
}

/// `[suppress_type]` and so on.
#[derive(Clone, Copy)]
enum SectionKind {
    Type,
    Function,
    Variable,
    File,
}

enum Condition {
    Matches(Property, Regex),
    DoesNotMatch(Property, Regex),
    TypeKind(String),
    ChangeKind(String),
    ChangedEnumerators(Vec<String>),
    InsertedBetween(Vec<OffsetRange>),
}

#[derive(Clone, Copy)]
enum Property {
    Name,
    SymbolName,
    SymbolVersion,
    Soname,
    FileName,
}

impl Suppressions {
    /// Adds the sections in the text of a file.
    pub fn add(&mut self, file: &str, text: &str) -> Result<()> {
        parse::parse(file, text, self)
    }

    pub fn apply(&self, findings: &mut [Finding], context: &SuppressionContext) {
        for finding in findings.iter_mut().filter(|finding| finding.level > Level::Compatible) {
            if let Some(section) =
                self.sections.iter().find(|section| section.covers(finding, context))
            {
                finding.exempt(Exemption::Waived(section.reason.clone()));
            }
        }
    }
}

impl Section {
    fn covers(&self, finding: &Finding, context: &SuppressionContext) -> bool {
        self.kind.concerns(finding, context)
            && self.conditions.iter().all(|condition| condition.holds(finding, context))
    }
}

impl SectionKind {
    fn concerns(self, finding: &Finding, context: &SuppressionContext) -> bool {
        let wants_code = match self {
            Self::File => return true,
            Self::Type => return finding.subject.type_keyword().is_some(),
            Self::Function => true,
            Self::Variable => false,
        };
        // A node stands for its symbols, which `symbol_version` suppresses all at once.
        if is_about_node(finding) {
            return true;
        }
        let Some(subject) = finding.subject.symbol() else { return false };
        let in_old = context.old.abi.versions_of(subject.name()).first();
        let Some(symbol) = in_old.or(context.new.abi.versions_of(subject.name()).first()) else {
            return false;
        };
        symbol.kind.is_none_or(|kind| kind == Kind::Notype || kind.is_code() == wants_code)
    }
}

impl Condition {
    fn holds(&self, finding: &Finding, context: &SuppressionContext) -> bool {
        let layouts = finding.layouts.as_deref();
        match self {
            Self::Matches(property, regex) => {
                property.matches(regex, finding, context) == Some(true)
            }
            Self::DoesNotMatch(property, regex) => {
                property.matches(regex, finding, context) == Some(false)
            }
            Self::TypeKind(kind) => {
                finding.subject.type_keyword().is_some_and(|keyword| is_of_kind(keyword, kind))
            }
            Self::ChangeKind(kind) => is_change_of_kind(finding.rule, kind),
            Self::ChangedEnumerators(names) => {
                layouts.is_some_and(|layouts| changes_only(layouts, names))
            }
            Self::InsertedBetween(ranges) => {
                layouts.is_some_and(|layouts| has_only_insertions(layouts, ranges))
            }
        }
    }
}

impl Property {
    /// `None` if the finding has no such property.
    fn matches(
        self,
        regex: &Regex,
        finding: &Finding,
        context: &SuppressionContext,
    ) -> Option<bool> {
        let name = finding.subject.bare_name();
        Some(match self {
            Self::Name | Self::SymbolName if is_about_node(finding) => return None,
            Self::Name => regex.is_match(demangle_bare(name).as_deref().unwrap_or(name)),
            Self::SymbolName if finding.subject.symbol().is_some() => regex.is_match(name),
            Self::SymbolName => regex.is_match(finding.subject.key()),
            Self::SymbolVersion => regex.is_match(finding.node.as_deref().unwrap_or_default()),
            Self::Soname => {
                regex.is_match(context.old.abi.label()) || regex.is_match(context.new.abi.label())
            }
            Self::FileName => regex.is_match(context.old_file) || regex.is_match(context.new_file),
        })
    }
}

fn is_about_node(finding: &Finding) -> bool {
    matches!(finding.subject, Subject::Node { .. })
}

fn is_of_kind(keyword: TypeKeyword, kind: &str) -> bool {
    match kind {
        // Typedefs are resolved, and a type without a tag goes by its typedef's name.
        "typedef" => true,
        "class" => keyword == TypeKeyword::Struct,
        _ => kind == keyword.as_str(),
    }
}

/// `kind` is one such as `added-function`, `deleted-variable` or `function-subtype-change`.
fn is_change_of_kind(rule: Rule, kind: &str) -> bool {
    if kind == "all" {
        return true;
    }
    match rule.describe().direction {
        Direction::Added => kind.starts_with("added"),
        Direction::Removed => kind.starts_with("deleted"),
        // To libabigail, the old version is a deleted symbol.
        Direction::Changed if rule == Rule::SymbolReversioned => kind.starts_with("deleted"),
        Direction::Changed => kind.ends_with("subtype-change"),
    }
}

fn changes_only(Layouts { old, new }: &Layouts, enumerators: &[String]) -> bool {
    old.size == new.size
        && old
            .rows
            .iter()
            .all(|row| row.status == MemberStatus::Kept || enumerators.contains(&row.name))
}
