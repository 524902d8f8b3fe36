//! The text format of cases and of the rules' examples: lines of `key: value`, and then sections
//! that each begin with a line `-- NAME --`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

/// One parsed text.
#[derive(Default)]
pub struct Document {
    /// The lines before the first section, in order. A key may be repeated.
    pub fields: Vec<Field>,
    /// The text of each section, by its name.
    pub sections: BTreeMap<String, String>,
}

/// A line `key: value`.
pub struct Field {
    /// What stands before the first colon.
    pub key: String,
    /// The rest, without the blanks around it.
    pub value: String,
}

impl Document {
    /// Fails on a line that is no field before the first section, and on a repeated section.
    pub fn parse(text: &str) -> Result<Self> {
        let mut document = Self::default();
        let mut current_section = None;
        for line in text.lines() {
            if let Some(name) = section_name(line) {
                ensure!(!document.sections.contains_key(name), "two sections are named {name}");
                current_section = Some(document.sections.entry(name.to_owned()).or_default());
            } else if let Some(section) = &mut current_section {
                section.push_str(line);
                section.push('\n');
            } else if !line.trim().is_empty() {
                let (key, value) =
                    line.split_once(':').with_context(|| format!("not `key: value`: {line}"))?;
                document.fields.push(Field { key: key.to_owned(), value: value.trim().to_owned() });
            }
        }
        Ok(document)
    }

    /// Every value of a key, in order.
    pub fn values(&self, key: &str) -> Vec<&str> {
        self.fields.iter().filter(|field| field.key == key).map(|field| &*field.value).collect()
    }

    /// The last value of a key.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.values(key).pop()
    }

    /// The value of a key, split into words as a shell would. A missing key has none.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        let value = self.value(key).unwrap_or_default();
        shlex::split(value).with_context(|| format!("`{key}` has an open quote"))
    }

    /// Fails on a key that is not among these.
    pub fn allow_keys(&self, known: &[&str]) -> Result<()> {
        for field in &self.fields {
            ensure!(known.contains(&&*field.key), "unknown key `{}`", field.key);
        }
        Ok(())
    }

    /// The text of a section.
    pub fn section(&self, name: &str) -> Option<&str> {
        self.sections.get(name).map(String::as_str)
    }
}

fn section_name(line: &str) -> Option<&str> {
    let name = line.strip_prefix("-- ")?.strip_suffix(" --")?;
    if name.is_empty() || name.contains(char::is_whitespace) {
        return None;
    }
    Some(name)
}
