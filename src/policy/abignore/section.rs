//! One section of a suppression file, as data.

use super::insertions::OffsetRange;
use crate::names::{Regex, regex_pieces};

pub struct Section {
    pub kind: SectionKind,
    /// Its file and line.
    pub place: String,
    pub label: Option<String>,
    /// All of them have to hold.
    pub tests: Vec<Test>,
    pub change_kind: Option<ChangeKind>,
    /// The tests of names have to hold for each alias of a function.
    pub tests_aliases: bool,
    pub of_type: TypeConditions,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SectionKind {
    SuppressType,
    AllowType,
    SuppressFunction,
    SuppressVariable,
    SuppressFile,
}

/// What a text has to be.
pub struct Test {
    pub of: Text,
    pub pattern: TextPattern,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Text {
    Name,
    SymbolName,
    SymbolVersion,
    Soname,
    FileName,
    /// Of a variable, or of a function's result.
    TypeName,
    /// Counted from 0, without `this`.
    Parameter(usize),
    /// The file that defines a type.
    SourceLocation,
}

pub enum TextPattern {
    Is(String),
    Matches(Regex),
    DoesNotMatch(Regex),
    /// No path that ends with one of these.
    IsNotIn(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChangeKind {
    Added,
    Deleted,
    Subtype,
}

#[derive(Default)]
pub struct TypeConditions {
    pub kind: Option<TypeKind>,
    pub through: Option<Indirection>,
    /// It has each of these members.
    pub members: Vec<TextPattern>,
    pub insertions: Vec<OffsetRange>,
    pub becomes_flexible_array: bool,
    pub may_change_size: bool,
    /// Only such enumerators change their values.
    pub enumerators: Vec<TextPattern>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TypeKind {
    Class,
    Struct,
    Union,
    Enum,
    Array,
    Typedef,
    Builtin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Indirection {
    Pointer,
    Reference,
    Either,
}

impl SectionKind {
    pub const ALL: [Self; 5] = [
        Self::SuppressType,
        Self::AllowType,
        Self::SuppressFunction,
        Self::SuppressVariable,
        Self::SuppressFile,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::SuppressType => "suppress_type",
            Self::AllowType => "allow_type",
            Self::SuppressFunction => "suppress_function",
            Self::SuppressVariable => "suppress_variable",
            Self::SuppressFile => "suppress_file",
        }
    }

    pub fn is_about_types(self) -> bool {
        matches!(self, Self::SuppressType | Self::AllowType)
    }
}

impl Section {
    /// Why a finding passes.
    pub fn reason(&self) -> String {
        let place = match self.kind {
            SectionKind::AllowType => format!("outside what {} allows", self.place),
            _ => format!("suppressed by {}", self.place),
        };
        match &self.label {
            Some(label) => format!("{label} ({place})"),
            None => place,
        }
    }

    /// Those for one kind of text.
    pub fn patterns(&self, of: Text) -> impl Iterator<Item = &TextPattern> {
        self.tests.iter().filter(move |test| test.of == of).map(|test| &test.pattern)
    }

    /// A text that is not known passes no test.
    pub fn accepts(&self, of: Text, text: Option<&str>) -> bool {
        self.patterns(of).all(|pattern| text.is_some_and(|text| pattern.accepts(text)))
    }
}

impl TextPattern {
    pub fn is_literal(&self) -> bool {
        matches!(self, Self::Is(_))
    }

    /// What every text that it accepts contains.
    pub fn pieces(&self) -> Vec<String> {
        match self {
            Self::Is(text) => vec![text.clone()],
            Self::Matches(regex) => regex_pieces(regex.as_str()),
            Self::DoesNotMatch(_) | Self::IsNotIn(_) => Vec::new(),
        }
    }

    pub fn accepts(&self, text: &str) -> bool {
        match self {
            Self::Is(expected) => text == expected,
            Self::Matches(regex) => regex.is_match(text),
            Self::DoesNotMatch(regex) => !regex.is_match(text),
            Self::IsNotIn(ends) => !ends.iter().any(|end| {
                text.strip_suffix(end.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
            }),
        }
    }
}

impl TypeConditions {
    /// Whether any is about what is inside the type.
    pub fn looks_inside(&self) -> bool {
        !self.members.is_empty()
            || !self.insertions.is_empty()
            || self.becomes_flexible_array
            || !self.enumerators.is_empty()
    }
}
