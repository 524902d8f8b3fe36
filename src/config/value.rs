//! The types that a setting can have: how each is written in a config, and how it merges.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::finding::Rule;
use crate::policy::{Action, Waiver};
use crate::read::listing::Format;
use crate::release::advice::Versioning;
use crate::yaml;

pub trait Value {
    /// What serde reads from a config.
    type Written;

    /// `locate` turns a path of the config into one as seen from the current folder.
    fn from_written(written: &Self::Written, locate: &dyn Fn(&str) -> PathBuf) -> Self;

    /// Takes in the value of a more specific place: a library's over the top of the config, and
    /// the command line's over both.
    fn merge(&mut self, specific: Self);
}

/// A value that `init` can write into a config.
pub trait Spell {
    /// As YAML; `None` if it is not set.
    fn spell(&self, spell_path: &dyn Fn(&Path) -> String) -> Option<String>;
}

/// The type of a setting that has one value, written as it is.
pub trait Single: Clone {
    fn to_yaml(&self) -> String;
}

impl Single for bool {
    fn to_yaml(&self) -> String {
        self.to_string()
    }
}

impl Single for String {
    fn to_yaml(&self) -> String {
        yaml::scalar(self).into_owned()
    }
}

impl Single for Format {
    fn to_yaml(&self) -> String {
        self.name()
    }
}

impl Single for Versioning {
    fn to_yaml(&self) -> String {
        if *self == Self::Semver { "semver" } else { "none" }.to_owned()
    }
}

impl<T: Single> Value for Option<T> {
    type Written = Self;

    fn from_written(written: &Self, _: &dyn Fn(&str) -> PathBuf) -> Self {
        written.clone()
    }

    fn merge(&mut self, specific: Self) {
        *self = specific.or(self.take());
    }
}

impl<T: Single> Spell for Option<T> {
    fn spell(&self, _: &dyn Fn(&Path) -> String) -> Option<String> {
        self.as_ref().map(T::to_yaml)
    }
}

impl Value for Option<PathBuf> {
    type Written = Option<String>;

    fn from_written(written: &Option<String>, locate: &dyn Fn(&str) -> PathBuf) -> Self {
        written.as_deref().map(locate)
    }

    fn merge(&mut self, specific: Self) {
        *self = specific.or(self.take());
    }
}

impl Spell for Option<PathBuf> {
    fn spell(&self, spell_path: &dyn Fn(&Path) -> String) -> Option<String> {
        Some(spell_path(self.as_ref()?).to_yaml())
    }
}

/// Flags as a shell would split them.
#[derive(Debug, Clone, PartialEq)]
pub struct CompilerFlags {
    pub text: String,
    /// What the relative paths among them start from, if not the current folder.
    pub folder: Option<PathBuf>,
}

impl From<String> for CompilerFlags {
    fn from(text: String) -> Self {
        Self { text, folder: None }
    }
}

impl Value for Option<CompilerFlags> {
    type Written = Option<String>;

    fn from_written(written: &Option<String>, locate: &dyn Fn(&str) -> PathBuf) -> Self {
        Some(CompilerFlags { text: written.clone()?, folder: Some(locate(".")) })
    }

    fn merge(&mut self, specific: Self) {
        *self = specific.or(self.take());
    }
}

impl Spell for Option<CompilerFlags> {
    fn spell(&self, _: &dyn Fn(&Path) -> String) -> Option<String> {
        Some(self.as_ref()?.text.to_yaml())
    }
}

impl Value for Vec<PathBuf> {
    type Written = List;

    fn from_written(written: &List, locate: &dyn Fn(&str) -> PathBuf) -> Self {
        written.0.iter().map(|path| locate(path)).collect()
    }

    fn merge(&mut self, specific: Self) {
        self.extend(specific);
    }
}

impl Spell for Vec<PathBuf> {
    fn spell(&self, spell_path: &dyn Fn(&Path) -> String) -> Option<String> {
        let paths: Vec<String> = self.iter().map(|path| spell_path(path)).collect();
        paths.spell(spell_path)
    }
}

impl Value for Vec<String> {
    type Written = List;

    fn from_written(written: &List, _: &dyn Fn(&str) -> PathBuf) -> Self {
        written.0.clone()
    }

    fn merge(&mut self, specific: Self) {
        self.extend(specific);
    }
}

impl Spell for Vec<String> {
    fn spell(&self, _: &dyn Fn(&Path) -> String) -> Option<String> {
        const LONGEST_LINE: usize = 80;
        let on_one_line = yaml::list(self);
        if self.is_empty() {
            None
        } else if on_one_line.len() <= LONGEST_LINE {
            Some(on_one_line)
        } else {
            Some(self.iter().map(|item| format!("\n  - {}", item.to_yaml())).collect())
        }
    }
}

/// A list that replaces a default, rather than adding to it.
impl Value for Option<Vec<String>> {
    type Written = Option<List>;

    fn from_written(written: &Option<List>, _: &dyn Fn(&str) -> PathBuf) -> Self {
        written.as_ref().map(|list| list.0.clone())
    }

    fn merge(&mut self, specific: Self) {
        *self = specific.or(self.take());
    }
}

impl Value for BTreeMap<Rule, Action> {
    type Written = Self;

    fn from_written(written: &Self, _: &dyn Fn(&str) -> PathBuf) -> Self {
        written.clone()
    }

    fn merge(&mut self, specific: Self) {
        self.extend(specific);
    }
}

impl Value for Vec<Waiver> {
    type Written = Self;

    fn from_written(written: &Self, _: &dyn Fn(&str) -> PathBuf) -> Self {
        written.clone()
    }

    fn merge(&mut self, specific: Self) {
        self.extend(specific);
    }
}

/// One item, or a list of them.
#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(extend("type" = ["string", "array"]))]
pub struct List(Vec<String>);

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor)
    }
}

struct ListVisitor;

impl<'de> Visitor<'de> for ListVisitor {
    type Value = List;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text or a list")
    }

    fn visit_str<E>(self, text: &str) -> Result<List, E> {
        Ok(List(vec![text.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<List, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(List)
    }
}
