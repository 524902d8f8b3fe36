//! libabigail's suppression files, and the findings that they cover.

mod parse;

use regex::Regex;

use crate::finding::{Excuse, Fate, Finding, Level, Part, Rule, Shape};
use crate::model::{Kind, Library};
use crate::names::demangle::demangle_bare;
use crate::names::without_version;

#[derive(Default)]
pub struct Suppressions {
    sections: Vec<Section>,
    /// What was not understood, each with its file and line.
    pub unsupported: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Type,
    Function,
    Variable,
    File,
}

struct Section {
    target: Target,
    /// Its label, or else where it stands.
    reason: String,
    conditions: Vec<Condition>,
}

enum Condition {
    /// A pattern, and whether it has to match or not to.
    Text(Property, Regex, bool),
    TypeKind(String),
    ChangeKind(String),
    ChangedEnumerators(Vec<String>),
    InsertedBetween(Vec<[Offset; 2]>),
}

#[derive(Clone, Copy)]
enum Property {
    Name,
    SymbolName,
    Version,
    Soname,
    FileName,
}

#[derive(Clone)]
enum Offset {
    Bits(u64),
    End,
    Of(String),
    After(String),
}

/// The two libraries, and the names of their files.
pub struct SuppressionContext<'a> {
    pub old: &'a Library,
    pub new: &'a Library,
    pub old_file: &'a str,
    pub new_file: &'a str,
}

impl Suppressions {
    pub fn apply(&self, findings: &mut [Finding], scene: &SuppressionContext) {
        for finding in findings.iter_mut().filter(|finding| finding.level > Level::Compatible) {
            let section = self.sections.iter().find(|section| section.covers(finding, scene));
            finding.excuse(section.map(|section| Excuse::Waived(section.reason.clone())));
        }
    }
}

impl Section {
    fn covers(&self, finding: &Finding, scene: &SuppressionContext) -> bool {
        let keyword = finding
            .subject
            .split_once(' ')
            .filter(|(word, _)| ["struct", "union", "enum"].contains(word));
        let name = without_version(&finding.subject);
        let symbol =
            [scene.old, scene.new].iter().find_map(|library| library.abi.versions_of(name).first());
        let is_code = |code: bool| {
            symbol.is_some_and(|s| {
                s.kind.is_none_or(|kind| kind == Kind::Notype || kind.is_code() == code)
            })
        };
        // A node stands for its symbols, which `symbol_version` suppresses all at once.
        let is_node = finding.node.as_deref() == Some(&finding.subject);
        let is_target = match self.target {
            Target::File => true,
            Target::Type => keyword.is_some(),
            Target::Function => is_code(true) || is_node,
            Target::Variable => is_code(false) || is_node,
        };
        let holds = |condition: &Condition| match condition {
            Condition::Text(property, pattern, must_match) => {
                let texts: Vec<String> = match property {
                    Property::Name | Property::SymbolName if is_node => return false,
                    Property::Name => vec![keyword.map_or_else(
                        || demangle_bare(name).unwrap_or(name.to_owned()),
                        |(_, bare)| bare.to_owned(),
                    )],
                    Property::SymbolName => vec![name.to_owned()],
                    Property::Version => {
                        vec![finding.node.as_deref().unwrap_or_default().to_owned()]
                    }
                    Property::Soname => [scene.old, scene.new]
                        .map(|library| library.abi.label().to_owned())
                        .to_vec(),
                    Property::FileName => {
                        [scene.old_file, scene.new_file].map(str::to_owned).to_vec()
                    }
                };
                texts.iter().any(|text| pattern.is_match(text)) == *must_match
            }
            // Typedefs are resolved, and a type without a tag goes by its typedef's name.
            Condition::TypeKind(kind) => keyword.is_some_and(|(word, _)| {
                kind == word || kind == "typedef" || (kind == "class" && word == "struct")
            }),
            Condition::ChangeKind(kind) => match finding.rule.describe().sign {
                _ if kind == "all" => true,
                '+' => kind.starts_with("added"),
                _ if finding.rule == Rule::SymbolReversioned => kind.starts_with("deleted"),
                '-' => kind.starts_with("deleted"),
                _ => kind.ends_with("subtype-change"),
            },
            Condition::ChangedEnumerators(names) => {
                finding.shapes.as_deref().is_some_and(|[old, new]| {
                    old.size == new.size
                        && old
                            .parts
                            .iter()
                            .all(|part| part.fate == Fate::Kept || names.contains(&part.name))
                })
            }
            Condition::InsertedBetween(ranges) => {
                finding.shapes.as_deref().is_some_and(|shapes| only_insertions(shapes, ranges))
            }
        };
        is_target && self.conditions.iter().all(holds)
    }
}

fn only_insertions([old, new]: &[Shape; 2], ranges: &[[Offset; 2]]) -> bool {
    let member = |name: &str| old.parts.iter().find(|part| part.name == name);
    let after_last =
        old.parts.iter().map(|part| part.bit_offset.saturating_add(1)).max().unwrap_or(0);
    let bits = |offset: &Offset, end: u64| match offset {
        Offset::Bits(bits) => Some(*bits),
        Offset::End => Some(end),
        Offset::Of(name) => member(name).map(|part| part.bit_offset),
        Offset::After(name) => member(name).map(|part| part.bit_offset.saturating_add(part.bits)),
    };
    let is_allowed = |at: u64| {
        ranges.iter().any(|[from, to]| {
            bits(from, after_last)
                .zip(bits(to, u64::MAX))
                .is_some_and(|(from, to)| (from..=to).contains(&at))
        })
    };
    let mut inserted = new.parts.iter().filter(|part| part.fate == Fate::Added).peekable();
    let first = inserted.peek().map(|part| part.bit_offset);
    // What follows an insertion may move, but not change places.
    let order = |shape: &'_ Shape| -> Vec<String> {
        shape
            .parts
            .iter()
            .filter(|part| matches!(part.fate, Fate::Moved))
            .map(|part| part.name.clone())
            .collect()
    };
    let is_undisturbed = |part: &Part| match part.fate {
        Fate::Kept => true,
        Fate::Moved => first.is_some_and(|first| part.bit_offset.saturating_add(part.bits) > first),
        Fate::Removed => part.name.contains("reserved"),
        _ => false,
    };
    first.is_some()
        && new.size >= old.size
        && order(old) == order(new)
        && old.parts.iter().all(is_undisturbed)
        && inserted.all(|part| is_allowed(part.bit_offset))
}
