//! Reads a suppression file. A section with a key that is not supported is left out whole, since
//! ignoring the key would make it suppress more than it says.

use super::{Condition, Offset, Property, Section, Suppressions, Target};
use crate::error::{Error, Result};
use crate::names::regex;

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
