//! One start tag with its attributes.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::XmlVersion;
use quick_xml::events::attributes::Attributes;

/// The cause of a fault in an element, to which the parser adds the line.
pub type Cause = String;

pub struct Element<'a> {
    pub tag: &'a str,
    attributes: Vec<(&'a [u8], Cow<'a, str>)>,
}

impl<'a> Element<'a> {
    /// `text` stands between the brackets, and starts with a tag of `tag_length` bytes.
    pub fn parse(text: &'a str, tag_length: usize) -> Result<Self, Cause> {
        let mut attributes = Vec::with_capacity(12);
        for attribute in Attributes::new(text, tag_length).with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            attributes.push((attribute.key.0, value.map_err(|error| error.to_string())?));
        }
        Ok(Self { tag: &text[..tag_length], attributes })
    }

    pub fn get(&self, key: &str) -> Option<&Cow<'a, str>> {
        let (_, value) = self.attributes.iter().find(|(known, _)| *known == key.as_bytes())?;
        Some(value)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| &**value)
    }

    pub fn required(&self, key: &str) -> Result<Cow<'a, str>, Cause> {
        self.get(key).cloned().ok_or_else(|| format!("this <{}> has no {key}", self.tag))
    }

    pub fn is(&self, key: &str) -> bool {
        self.text(key) == Some("yes")
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>, Cause> {
        let Some(text) = self.text(key) else { return Ok(None) };
        match text.parse() {
            Ok(number) => Ok(Some(number)),
            Err(_) => Err(format!("the {key} of this <{}> is no number", self.tag)),
        }
    }
}
