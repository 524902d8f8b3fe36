//! What only the public headers can tell of an interface.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Location, Type};

/// The parts of an interface that have no symbol. The types among them are marked
/// `Definition::in_headers`.
#[derive(Debug, Clone, Default)]
pub struct Api {
    /// Sorted by name. The enumerators of a named enum are in its definition.
    pub constants: Vec<Constant>,
    /// Sorted by name.
    pub callbacks: Vec<Callback>,
}

/// A macro, a `const` or `constexpr` variable, or an enumerator of an anonymous enum.
#[derive(Debug, Clone, PartialEq)]
pub struct Constant {
    pub name: String,
    pub value: ConstantValue,
    /// Baselines do not store this.
    pub location: Option<Location>,
}

/// An integer, a floating-point number or a string.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ConstantValue {
    Integer(i128),
    /// Always finite.
    Float(f64),
    Text(String),
}

/// serde derives none that reads an `i128` without a tag.
impl<'de> Deserialize<'de> for ConstantValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let integer = value.as_number().and_then(serde_json::Number::as_i128);
        let number = integer.map(Self::Integer).or(value.as_f64().map(Self::Float));
        let constant = number.or(value.as_str().map(|text| Self::Text(text.to_owned())));
        constant.ok_or_else(|| serde::de::Error::custom("expected a number or text"))
    }
}

/// A typedef for a function, or for a pointer to one.
#[derive(Debug, Clone, PartialEq)]
pub struct Callback {
    pub name: String,
    pub ty: Type,
    /// Baselines do not store this.
    pub location: Option<Location>,
}

/// Why no program that keeps to the headers can use an export.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Internal {
    /// No public header declares it.
    Undeclared,
    /// It is a private member, which no inline code, template or macro mentions.
    Private,
}

impl ConstantValue {
    /// As baselines, reports and waivers have it. Text is in quotes.
    pub fn spelled(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
        }
    }
}
