//! Reads a suppression file. A section with a key that is not supported is left out whole, since
//! ignoring the key would make it suppress more than it says.

use super::insertions::{Offset, OffsetRange};
use super::{Condition, Property, Section, SectionKind, Suppressions};
use crate::error::{Error, Result};
use crate::names::regex;

pub fn parse(file: &str, text: &str, suppressions: &mut Suppressions) -> Result<()> {
    let mut parser = Parser { suppressions, state: State::Start };
    for Line { number, text } in logical_lines(text) {
        let place = format!("{file}:{number}");
        parser.read_line(&text, &place).map_err(|error| error.at_line(number).in_file(file))?;
    }
    parser.enter(State::Ignoring);
    Ok(())
}

struct Parser<'a> {
    suppressions: &'a mut Suppressions,
    state: State,
}

enum State {
    Start,
    InSection(Section),
    Ignoring,
}

impl Parser<'_> {
    fn read_line(&mut self, line: &str, place: &str) -> Result<()> {
        if let Some(name) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            self.start_section(name, place);
            return Ok(());
        }
        let (section, key, value) = match (&mut self.state, line.split_once('=')) {
            (State::InSection(section), Some((key, value))) => (section, key.trim(), value.trim()),
            (State::Ignoring, Some(_)) => return Ok(()),
            _ => return Err(Error::new("expected `[section]`, or `key = value` within one")),
        };
        match key {
            "label" => section.reason = format!("{value} ({})", section.reason),
            // These say how libabigail goes about it, not what is suppressed.
            "drop" | "drop_artifact" | "allow_other_aliases" => {}
            _ => match condition(key, value)? {
                Some(condition) => section.conditions.push(condition),
                None => {
                    self.state = State::Ignoring;
                    self.suppressions.unsupported.push(format!(
                        "{place}: the key `{key}` is not supported, so its section is ignored"
                    ));
                }
            },
        }
        Ok(())
    }

    fn start_section(&mut self, name: &str, place: &str) {
        let kind = match name.trim() {
            "suppress_type" => SectionKind::Type,
            "suppress_function" => SectionKind::Function,
            "suppress_variable" => SectionKind::Variable,
            "suppress_file" => SectionKind::File,
            _ => {
                self.enter(State::Ignoring);
                self.suppressions
                    .unsupported
                    .push(format!("{place}: the section [{name}] is not supported"));
                return;
            }
        };
        let reason = format!("suppressed by {place}");
        self.enter(State::InSection(Section { kind, reason, conditions: Vec::new() }));
    }

    /// Ends the current section. One without conditions suppresses nothing.
    fn enter(&mut self, next: State) {
        if let State::InSection(section) = std::mem::replace(&mut self.state, next)
            && !section.conditions.is_empty()
        {
            self.suppressions.sections.push(section);
        }
    }
}

struct Line {
    /// Of the first line in the file that it is joined from.
    number: usize,
    text: String,
}

/// Lines without comments, joined where a backslash, a comma, `=` or an open brace continues them.
fn logical_lines(text: &str) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut is_continued = false;
    let mut open_braces = 0;
    for (index, line) in text.lines().enumerate() {
        let line = without_comment(line).trim();
        if line.is_empty() {
            continue;
        }
        let content = line.trim_end_matches('\\');
        match lines.last_mut() {
            Some(last) if is_continued => last.text.push_str(content),
            _ => {
                lines.push(Line { number: index + 1, text: content.to_owned() });
                open_braces = 0;
            }
        }
        open_braces +=
            content.matches('{').count() as isize - content.matches('}').count() as isize;
        is_continued = line.ends_with(['\\', ',', '=']) || open_braces > 0;
    }
    lines
}

fn without_comment(line: &str) -> &str {
    for (start, _) in line.match_indices([';', '#']) {
        if !line[..start].ends_with('\\') {
            return &line[..start];
        }
    }
    line
}

/// `None` for a key that is not supported.
fn condition(key: &str, value: &str) -> Result<Option<Condition>> {
    // In a value, a backslash escapes the character after it.
    let as_regex = value.replace("\\\\", "\\");
    if let Some(property) = key.strip_suffix("_not_regexp").and_then(property_named) {
        return Ok(Some(Condition::DoesNotMatch(property, regex(&as_regex)?)));
    }
    if let Some(property) = key.strip_suffix("_regexp").and_then(property_named) {
        return Ok(Some(Condition::Matches(property, regex(&as_regex)?)));
    }
    if let Some(property) = property_named(key) {
        let literal = ::regex::escape(&value.replace('\\', ""));
        return Ok(Some(Condition::Matches(property, regex(&format!("^{literal}$"))?)));
    }
    Ok(Some(match key {
        "type_kind" => Condition::TypeKind(value.to_owned()),
        "change_kind" => Condition::ChangeKind(value.to_owned()),
        "changed_enumerators" => {
            Condition::ChangedEnumerators(items(value).map(str::to_owned).collect())
        }
        "has_data_member_inserted_at" => {
            Condition::InsertedBetween(vec![OffsetRange { from: offset(value)?, to: Offset::End }])
        }
        "has_data_member_inserted_between" | "has_data_members_inserted_between" => {
            Condition::InsertedBetween(offset_ranges(value)?)
        }
        _ => return Ok(None),
    }))
}

fn property_named(key: &str) -> Option<Property> {
    match key {
        "name" => Some(Property::Name),
        "symbol_name" => Some(Property::SymbolName),
        "symbol_version" => Some(Property::SymbolVersion),
        "soname" => Some(Property::Soname),
        "file_name" => Some(Property::FileName),
        _ => None,
    }
}

/// The items of a list, or of a list of lists.
fn items(value: &str) -> impl Iterator<Item = &str> {
    value.split([',', '{', '}']).map(str::trim).filter(|item| !item.is_empty())
}

fn offset_ranges(value: &str) -> Result<Vec<OffsetRange>> {
    let bounds: Vec<Offset> = items(value).map(offset).collect::<Result<_>>()?;
    let (pairs, []) = bounds.as_chunks::<2>() else {
        return Err(Error::new("expected ranges such as {0, end}"));
    };
    Ok(pairs.iter().cloned().map(|[from, to]| OffsetRange { from, to }).collect())
}

fn offset(text: &str) -> Result<Offset> {
    if text == "end" {
        Ok(Offset::End)
    } else if let Ok(bits) = text.parse() {
        Ok(Offset::Bits(bits))
    } else if let Some(member) = argument_of("offset_of(", text) {
        Ok(Offset::OfMember(member))
    } else if let Some(member) = argument_of("offset_after(", text) {
        Ok(Offset::AfterMember(member))
    } else {
        Err(Error::new(format!("`{text}` is not a number, end, offset_of(…) or offset_after(…)")))
    }
}

fn argument_of(opening: &str, call: &str) -> Option<String> {
    Some(call.strip_prefix(opening)?.trim_matches(['(', ')', ' ']).to_owned())
}
