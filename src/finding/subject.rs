//! What a finding is about.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::{Callback, Definition, Symbol, TypeKeyword};
use crate::names::demangle::demangle;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Subject {
    Symbol(SymbolName),
    /// A version node.
    Node {
        name: Arc<str>,
    },
    Type {
        /// With its keyword, as in `struct tide`.
        name: String,
        #[schemars(with = "Option<String>")]
        keyword: Option<TypeKeyword>,
    },
    /// A macro, an enumerator or a `const` variable.
    Constant {
        name: String,
    },
    /// By its soname, or by its name in the config.
    Library {
        name: String,
    },
    Baseline {
        path: String,
    },
    /// One item of a setting, as `key: item`.
    Setting {
        name: String,
    },
    /// By the `subject` that the config gives it.
    Waiver {
        pattern: String,
    },
}

impl Subject {
    pub fn node(name: impl Into<Arc<str>>) -> Self {
        Self::Node { name: name.into() }
    }

    pub fn library(name: impl Into<String>) -> Self {
        Self::Library { name: name.into() }
    }

    pub fn of_type(definition: &Definition) -> Self {
        Self::Type { name: definition.name.clone(), keyword: definition.keyword() }
    }

    pub fn of_callback(callback: &Callback) -> Self {
        Self::Type { name: callback.name.clone(), keyword: None }
    }

    /// As waivers and baselines store it, and as a baseline heads its entry.
    pub fn key(&self) -> &str {
        match self {
            Self::Symbol(symbol) => symbol.spelled(),
            Self::Node { name } => name,
            Self::Type { name, .. } | Self::Constant { name } | Self::Library { name } => name,
            Self::Baseline { path } => path,
            Self::Setting { name } => name,
            Self::Waiver { pattern } => pattern,
        }
    }

    pub fn symbol(&self) -> Option<&SymbolName> {
        match self {
            Self::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn type_keyword(&self) -> Option<TypeKeyword> {
        match self {
            Self::Type { keyword, .. } => *keyword,
            _ => None,
        }
    }

    /// Without a symbol's version or a type's keyword.
    pub fn bare_name(&self) -> &str {
        match self {
            Self::Symbol(symbol) => symbol.name(),
            // A shard's report may have been edited, so the name need not have its keyword.
            Self::Type { name, keyword: Some(_) } => {
                name.split_once(' ').map_or(name, |(_, bare)| bare)
            }
            _ => self.key(),
        }
    }
}

/// A symbol's name with its version. It is cheap to clone, since thousands of findings may list
/// the same thousands of symbols.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, JsonSchema)]
#[schemars(with = "SymbolNameParts")]
pub struct SymbolName {
    /// `name`, `name@NODE` or `name@@NODE`.
    spelled: Arc<str>,
    /// A name may hold an `@` of its own, so where it ends is kept and not searched for.
    name_length: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct SymbolNameParts<'a> {
    /// Mangled, as the loader sees it.
    name: Cow<'a, str>,
    node: Option<Cow<'a, str>>,
    /// Whether it is known to be the default version.
    is_default: bool,
}

impl SymbolName {
    pub fn of(symbol: &Symbol) -> Self {
        Self { spelled: symbol.spelled().into(), name_length: symbol.name.len() }
    }

    /// A program's reference, which does not say whether its version is the default.
    pub fn of_reference(name: &str, node: Option<&str>) -> Self {
        let spelled = match node {
            Some(node) => format!("{name}@{node}"),
            None => name.to_owned(),
        };
        Self { spelled: spelled.into(), name_length: name.len() }
    }

    pub fn spelled(&self) -> &str {
        &self.spelled
    }

    pub fn name(&self) -> &str {
        &self.spelled[..self.name_length]
    }

    pub fn node(&self) -> Option<&str> {
        let suffix = self.version_suffix();
        suffix.strip_prefix("@@").or(suffix.strip_prefix('@'))
    }

    /// `@NODE`, `@@NODE`, or nothing.
    pub fn version_suffix(&self) -> &str {
        &self.spelled[self.name_length..]
    }

    /// With the name demangled.
    pub fn readable(&self) -> String {
        match demangle(self.name()) {
            Some(name) => name + self.version_suffix(),
            None => self.spelled().to_owned(),
        }
    }
}

impl Serialize for SymbolName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_default = self.version_suffix().starts_with("@@");
        let (name, node) = (self.name().into(), self.node().map(Cow::from));
        SymbolNameParts { name, node, is_default }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SymbolName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SymbolNameParts { name, node, is_default } = Deserialize::deserialize(deserializer)?;
        let node = node.map(|node| if is_default { format!("@{node}") } else { node.into() });
        Ok(Self::of_reference(&name, node.as_deref()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_that_was_read_back_may_lack_its_keyword() {
        for name in ["struct s", "s"] {
            let subject = Subject::Type { name: name.into(), keyword: Some(TypeKeyword::Struct) };
            assert_eq!(subject.bare_name(), "s");
        }
    }
}
