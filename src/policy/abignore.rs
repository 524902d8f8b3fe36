//! libabigail's suppression files. A section with a key that is not supported is left out whole,
//! since ignoring the key would make it suppress more than it says.

use regex::Regex;

use crate::compare::{Excuse, Fate, Finding, Level, Rule, Shape};
use crate::error::{Error, Result};
use crate::model::demangle::demangle_bare;
use crate::model::{Kind, Library, regex};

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
pub struct Scene<'a> {
    pub libraries: [&'a Library; 2],
    pub file_names: [&'a str; 2],
}

impl Suppressions {
    pub fn add(&mut self, file: &str, text: &str) -> Result<()> {
        let mut current: Option<Section> = None;
        let mut has_section = false;
        for (number, line) in logical_lines(text) {
            let fail = |error: Error| error.at_line(number).in_file(file);
            if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                has_section = true;
                self.close(current.take());
                let reason = format!("suppressed by {file}:{number}");
                current = target_named(name.trim()).map(|target| Section {
                    target,
                    reason,
                    conditions: Vec::new(),
                });
                self.unsupported.extend(
                    current
                        .is_none()
                        .then(|| format!("{file}:{number}: the section [{name}] is not supported")),
                );
                continue;
            }
            let (key, value) = line.split_once('=').filter(|_| has_section).ok_or_else(|| {
                fail(Error::new("expected `[section]`, or `key = value` within one"))
            })?;
            let Some(section) = &mut current else { continue };
            match key.trim() {
                "label" => section.reason = format!("{} ({})", value.trim(), section.reason),
                // These say how libabigail goes about it, not what is suppressed.
                "drop" | "drop_artifact" | "allow_other_aliases" => {}
                key => match condition(key, value.trim()).map_err(fail)? {
                    Some(condition) => section.conditions.push(condition),
                    None => {
                        current = None;
                        self.unsupported.push(format!("{file}:{number}: the key `{key}` is not supported, so its section is ignored"));
                    }
                },
            }
        }
        self.close(current);
        Ok(())
    }

    fn close(&mut self, section: Option<Section>) {
        self.sections.extend(section.filter(|section| !section.conditions.is_empty()));
    }

    pub fn apply(&self, findings: &mut [Finding], scene: &Scene) {
        for finding in findings.iter_mut().filter(|finding| finding.level > Level::Compatible) {
            let section = self.sections.iter().find(|section| section.covers(finding, scene));
            finding.excuse(section.map(|section| Excuse::Waived(section.reason.clone())));
        }
    }
}

fn target_named(name: &str) -> Option<Target> {
    match name {
        "suppress_type" => Some(Target::Type),
        "suppress_function" => Some(Target::Function),
        "suppress_variable" => Some(Target::Variable),
        "suppress_file" => Some(Target::File),
        _ => None,
    }
}

/// Lines without comments, joined where a backslash or an open brace continues them.
fn logical_lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut continues = false;
    for (index, line) in text.lines().enumerate() {
        let starts_comment = |at: &usize| !line[..*at].ends_with('\\');
        let end = line
            .match_indices([';', '#'])
            .map(|(at, _)| at)
            .find(starts_comment)
            .unwrap_or(line.len());
        let line = line[..end].trim();
        match lines.last_mut() {
            _ if line.is_empty() => continue,
            Some((_, open)) if continues => open.push_str(line.trim_end_matches('\\')),
            _ => lines.push((index + 1, line.trim_end_matches('\\').to_owned())),
        }
        let is_open =
            |(_, whole): &(usize, String)| whole.matches('{').count() > whole.matches('}').count();
        continues = line.ends_with(['\\', ',', '=']) || lines.last().is_some_and(is_open);
    }
    lines
}

fn condition(key: &str, value: &str) -> Result<Option<Condition>> {
    let (stem, pattern, must_match) =
        match (key.strip_suffix("_not_regexp"), key.strip_suffix("_regexp")) {
            (Some(stem), _) => (stem, value.replace("\\\\", "\\"), false),
            (_, Some(stem)) => (stem, value.replace("\\\\", "\\"), true),
            _ => (key, format!("^{}$", ::regex::escape(&value.replace('\\', ""))), true),
        };
    let property = match stem {
        "name" => Some(Property::Name),
        "symbol_name" => Some(Property::SymbolName),
        "symbol_version" => Some(Property::Version),
        "soname" => Some(Property::Soname),
        "file_name" => Some(Property::FileName),
        _ => None,
    };
    if let Some(property) = property {
        return Ok(Some(Condition::Text(property, regex(&pattern)?, must_match)));
    }
    let items = || value.split([',', '{', '}']).map(str::trim).filter(|item| !item.is_empty());
    Ok(Some(match key {
        "type_kind" => Condition::TypeKind(value.to_owned()),
        "change_kind" => Condition::ChangeKind(value.to_owned()),
        "changed_enumerators" => {
            Condition::ChangedEnumerators(items().map(str::to_owned).collect())
        }
        "has_data_member_inserted_at" => {
            Condition::InsertedBetween(vec![[offset(value)?, Offset::End]])
        }
        "has_data_member_inserted_between" | "has_data_members_inserted_between" => {
            let bounds: Vec<Offset> = items().map(offset).collect::<Result<_>>()?;
            let (pairs, []) = bounds.as_chunks::<2>() else {
                return Err(Error::new("expected ranges such as {0, end}"));
            };
            Condition::InsertedBetween(pairs.to_vec())
        }
        _ => return Ok(None),
    }))
}

fn offset(text: &str) -> Result<Offset> {
    let argument = |function: &str| {
        Some(text.strip_prefix(function)?.trim_matches(['(', ')', ' ']).to_owned())
    };
    let parsed = (text == "end")
        .then_some(Offset::End)
        .or_else(|| text.parse().ok().map(Offset::Bits))
        .or_else(|| argument("offset_of(").map(Offset::Of))
        .or_else(|| argument("offset_after(").map(Offset::After));
    parsed.ok_or_else(|| {
        Error::new(format!("`{text}` is not a number, end, offset_of(…) or offset_after(…)"))
    })
}

impl Section {
    fn covers(&self, finding: &Finding, scene: &Scene) -> bool {
        let keyword = finding
            .subject
            .split_once(' ')
            .filter(|(word, _)| ["struct", "union", "enum"].contains(word));
        let name = finding.subject.split('@').next().unwrap_or_default();
        let symbol = scene.libraries.iter().find_map(|library| library.versions_of(name).first());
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
                    Property::Soname => {
                        scene.libraries.map(|library| library.label().to_owned()).to_vec()
                    }
                    Property::FileName => scene.file_names.map(str::to_owned).to_vec(),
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
    let is_undisturbed = |part: &crate::compare::Part| match part.fate {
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
