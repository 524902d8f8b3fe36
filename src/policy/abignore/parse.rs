//! What the keys of a suppression file mean. As in libabigail, a key that its section does not have
//! is passed over, and so is a section in which no key says what it is about.

use rustc_hash::FxHashSet;

use super::ini::{self, IniSection, Property};
use super::insertions::{Offset, OffsetRange};
use super::section::{
    ChangeKind, Indirection, Section, SectionKind, Test, Text, TextPattern, TypeConditions,
    TypeKind,
};
use crate::error::{Error, Result};
use crate::names::{Regex, RegexBudget, type_spelling};

/// The sections, and a warning for whatever is passed over.
pub fn parse(file: &str, text: &str, warnings: &mut Vec<String>) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    let mut budget = RegexBudget::default();
    for written in ini::parse(text).map_err(|error| error.in_file(file))? {
        sections.extend(read_section(&written, file, warnings, &mut budget)?);
    }
    Ok(sections)
}

/// What a key does for its section.
#[derive(PartialEq)]
enum Key {
    /// It is enough to say what the section is about.
    Sufficient,
    Narrowing,
    Foreign,
    /// It has none of its few values.
    Invalid,
}

fn read_section(
    written: &IniSection,
    file: &str,
    warnings: &mut Vec<String>,
    budget: &mut RegexBudget,
) -> Result<Option<Section>> {
    let place = format!("{file}:{}", written.line);
    let Some(kind) = SectionKind::ALL.into_iter().find(|kind| kind.name() == written.name) else {
        warnings.push(format!("{place}: there is no section [{}], so it is ignored", written.name));
        return Ok(None);
    };
    let mut section = Section {
        kind,
        place,
        label: None,
        tests: Vec::new(),
        change_kind: None,
        tests_aliases: true,
        of_type: TypeConditions::default(),
    };
    let mut has_subject = false;
    let mut seen = FxHashSet::default();
    for property in &written.properties {
        let Property { key, line, .. } = property;
        if !seen.insert(key) && key != "parameter" {
            warnings.push(format!("{file}:{line}: only the first `{key}` of a section counts"));
            continue;
        }
        let read = if property.items().is_empty() && key != "label" {
            Key::Invalid
        } else {
            read_key(&mut section, property, budget)
                .map_err(|error| error.at_line(*line).in_file(file))?
        };
        match read {
            Key::Sufficient => has_subject = true,
            Key::Narrowing => {}
            Key::Foreign => warnings.push(format!(
                "{file}:{line}: [{}] has no key `{key}`, and applies without it",
                kind.name()
            )),
            Key::Invalid => {
                let fault = format!("`{key}` has no valid value, so its section is ignored");
                warnings.push(format!("{file}:{line}: {fault}"));
                return Ok(None);
            }
        }
    }
    if !has_subject {
        let fault = "no key says what this section is about, so it is ignored";
        warnings.push(format!("{}: {fault}", section.place));
        return Ok(None);
    }
    if section.of_type.kind != Some(TypeKind::Enum) && !section.of_type.enumerators.is_empty() {
        warnings.push(format!("{}: enumerators count only with `type_kind = enum`", section.place));
        section.of_type.enumerators.clear();
    }
    // libabigail tries a type's regular expressions only where the section has no `name`.
    if kind.is_about_types() && section.patterns(Text::Name).any(TextPattern::is_literal) {
        section.tests.retain(|test| test.of != Text::Name || test.pattern.is_literal());
    }
    Ok(Some(section))
}

fn read_key(section: &mut Section, property: &Property, budget: &mut RegexBudget) -> Result<Key> {
    let kind = section.kind;
    let is_about_symbols =
        matches!(kind, SectionKind::SuppressFunction | SectionKind::SuppressVariable);
    let (key, value) = (property.key.as_str(), property.text());
    if let Some((of, suffix)) = tested_text(kind, key) {
        let pattern = match suffix {
            "" if of == Text::Name && kind.is_about_types() => {
                TextPattern::Is(type_spelling::template_name(&value))
            }
            "" => TextPattern::Is(value),
            "_regexp" => TextPattern::Matches(Regex::new(&value, budget)?),
            _ => TextPattern::DoesNotMatch(Regex::new(&value, budget)?),
        };
        // These spellings are symgate's own, and so must not make libabigail's reading wider.
        let is_own = matches!(
            (of, suffix),
            (Text::Soname | Text::FileName, "") | (Text::SymbolVersion, "_not_regexp")
        );
        section.tests.push(Test { of, pattern });
        return Ok(if is_own { Key::Narrowing } else { Key::Sufficient });
    }
    Ok(match key {
        "label" => {
            section.label = Some(value).filter(|label| !label.is_empty());
            if is_about_symbols && section.label.is_some() {
                Key::Sufficient
            } else {
                Key::Narrowing
            }
        }
        // These say how libabigail goes about it, and not what is suppressed.
        "drop" | "drop_artifact" => Key::Narrowing,
        "change_kind" if is_about_symbols => read_change_kind(section, &value),
        "allow_other_aliases" if kind == SectionKind::SuppressFunction => {
            section.tests_aliases = property.is_yes();
            Key::Narrowing
        }
        "parameter" if kind == SectionKind::SuppressFunction => {
            section.tests.push(parameter(&value, budget)?);
            Key::Sufficient
        }
        _ if kind.is_about_types() => read_type_key(section, property, budget)?,
        _ => Key::Foreign,
    })
}

/// With the ending of the key, which says how its value is matched.
fn tested_text(kind: SectionKind, key: &str) -> Option<(Text, &str)> {
    let stem = key.strip_suffix("_not_regexp").or(key.strip_suffix("_regexp")).unwrap_or(key);
    let text = match (stem, kind) {
        ("soname", _) => Text::Soname,
        ("file_name", _) => Text::FileName,
        (_, SectionKind::SuppressFile) => return None,
        ("name", _) => Text::Name,
        ("source_location", _) if kind.is_about_types() && key.ends_with("_not_regexp") => {
            Text::SourceLocation
        }
        _ if kind.is_about_types() => return None,
        ("symbol_name", _) => Text::SymbolName,
        ("symbol_version", _) => Text::SymbolVersion,
        _ if key.ends_with("_not_regexp") => return None,
        ("type_name", SectionKind::SuppressVariable) => Text::TypeName,
        (_, SectionKind::SuppressFunction)
            if ["return_type_name", "return_type_regexp"].contains(&key) =>
        {
            Text::TypeName
        }
        _ => return None,
    };
    Some((text, &key[stem.len()..]))
}

fn read_change_kind(section: &mut Section, value: &str) -> Key {
    let noun = if section.kind == SectionKind::SuppressFunction { "function" } else { "variable" };
    section.change_kind = match &*value.replace(noun, "*") {
        "all" => None,
        "added-*" => Some(ChangeKind::Added),
        "deleted-*" => Some(ChangeKind::Deleted),
        "*-subtype-change" => Some(ChangeKind::Subtype),
        _ => return Key::Invalid,
    };
    Key::Narrowing
}

/// `'0 int`, or `'2 /^tide_/`.
fn parameter(value: &str, budget: &mut RegexBudget) -> Result<Test> {
    let parts = value.strip_prefix('\'').and_then(|rest| rest.split_once([' ', '\t']));
    let Some((Ok(index), ty)) = parts.map(|(index, ty)| (index.parse(), ty.trim())) else {
        return Err(Error::new("expected a parameter such as `'0 int` or `'1 /^tide_/`"));
    };
    let pattern = match ty.strip_prefix('/') {
        Some(rest) => {
            TextPattern::Matches(Regex::new(rest.strip_suffix('/').unwrap_or(rest), budget)?)
        }
        None => TextPattern::Is(ty.to_owned()),
    };
    Ok(Test { of: Text::Parameter(index), pattern })
}

fn read_type_key(
    section: &mut Section,
    property: &Property,
    budget: &mut RegexBudget,
) -> Result<Key> {
    let conditions = &mut section.of_type;
    let (value, items) = (property.text(), property.items());
    match property.key.as_str() {
        "type_kind" => {
            conditions.kind = type_kind(&value);
            return Ok(if conditions.kind.is_some() { Key::Sufficient } else { Key::Invalid });
        }
        "source_location_not_in" => {
            let pattern = TextPattern::IsNotIn(items);
            section.tests.push(Test { of: Text::SourceLocation, pattern });
            return Ok(Key::Sufficient);
        }
        "accessed_through" => {
            conditions.through = match &*value {
                // libabigail then matches the type wherever it is, behind a pointer too.
                "direct" => None,
                "pointer" => Some(Indirection::Pointer),
                "reference" => Some(Indirection::Reference),
                "reference-or-pointer" => Some(Indirection::Either),
                _ => return Ok(Key::Invalid),
            }
        }
        "has_data_member" => conditions.members.extend(items.into_iter().map(TextPattern::Is)),
        "has_data_member_regexp" => {
            conditions.members.push(TextPattern::Matches(Regex::new(&value, budget)?))
        }
        "has_data_member_inserted_at" => {
            conditions
                .insertions
                .push(OffsetRange { from: Offset::parse(&value, budget)?, to: Offset::End });
        }
        "has_data_member_inserted_between" | "has_data_members_inserted_between" => {
            let (pairs, []) = items.as_chunks::<2>() else {
                return Err(Error::new("expected ranges such as {0, end}"));
            };
            for [from, to] in pairs {
                let (from, to) = (Offset::parse(from, budget)?, Offset::parse(to, budget)?);
                conditions.insertions.push(OffsetRange { from, to });
            }
        }
        "has_strict_flexible_array_data_member_conversion" => {
            conditions.becomes_flexible_array = property.is_yes();
        }
        "has_size_change" => conditions.may_change_size = property.is_yes(),
        "changed_enumerators" => {
            conditions.enumerators.extend(items.into_iter().map(TextPattern::Is))
        }
        "changed_enumerators_regexp" => {
            for item in items {
                conditions.enumerators.push(TextPattern::Matches(Regex::new(&item, budget)?));
            }
        }
        _ => return Ok(Key::Foreign),
    }
    Ok(Key::Narrowing)
}

fn type_kind(value: &str) -> Option<TypeKind> {
    Some(match value {
        "class" => TypeKind::Class,
        "struct" => TypeKind::Struct,
        "union" => TypeKind::Union,
        "enum" => TypeKind::Enum,
        "array" => TypeKind::Array,
        "typedef" => TypeKind::Typedef,
        "builtin" => TypeKind::Builtin,
        _ => return None,
    })
}
