//! The pieces that a baseline's lines are made of. Writing to a `String` cannot fail.

use std::fmt::{Display, Write};

use serde::Serialize;

use crate::yaml::{list, scalar};

/// Writes `key: value` on a line of its own. The value is YAML already.
pub fn write_line(out: &mut String, indent: &str, key: &str, value: impl Display) {
    let _ = writeln!(out, "{indent}{key}: {value}");
}

/// The name that serde gives a variant, so that writing and reading cannot drift apart.
pub fn variant_name(variant: impl Serialize) -> String {
    serde_json::to_string(&variant).unwrap_or_default().replace('"', "")
}

/// The names of the variants, as a list on one line.
pub fn variant_list(variants: &[impl Serialize]) -> String {
    let names: Vec<String> = variants.iter().map(variant_name).collect();
    list(&names)
}

/// A mapping on one line, such as `{offset: 8, name: depth}`, that is built up field by field.
#[derive(Default)]
pub struct FlowMapping {
    fields: String,
}

impl FlowMapping {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Adds a value that is YAML already: a number, a variant's name or a list.
    pub fn add(&mut self, key: &str, value: impl Display) {
        self.separate();
        let _ = write!(self.fields, "{key}: {value}");
    }

    pub fn add_optional(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(key, value);
        }
    }

    /// Adds any text, in quotes if it needs them.
    pub fn add_text(&mut self, key: &str, text: &str) {
        self.add(key, scalar(text));
    }

    pub fn add_optional_text(&mut self, key: &str, text: Option<&str>) {
        self.add_optional(key, text.map(scalar));
    }

    /// Adds `key: true`, or nothing.
    pub fn add_flag(&mut self, key: &str, is_set: bool) {
        if is_set {
            self.add(key, true);
        }
    }

    /// Adds all fields of another mapping.
    pub fn append(&mut self, other: &Self) {
        if !other.is_empty() {
            self.separate();
            self.fields.push_str(&other.fields);
        }
    }

    /// Writes it after a key, and leaves the line open.
    pub fn write_as_value(&self, out: &mut String) {
        out.extend([" {", &self.fields, "}"]);
    }

    /// Writes it as an item of a list, on a line of its own.
    pub fn write_as_item(&self, out: &mut String, indent: &str) {
        out.extend([indent, "- {", &self.fields, "}\n"]);
    }

    fn separate(&mut self) {
        if !self.is_empty() {
            self.fields.push_str(", ");
        }
    }
}
