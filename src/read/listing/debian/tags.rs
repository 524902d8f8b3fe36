//! The tags in parentheses before a row or an `#include`, such as `(optional|arch=amd64)`.

use crate::read::listing::debian_arch;

/// The tags that apply to a row: its own, and those that it inherits through includes.
#[derive(Default)]
pub struct Tags(Vec<Tag>);

#[derive(Clone)]
struct Tag {
    name: String,
    /// Empty if it has none.
    value: String,
}

impl Tags {
    /// These tags and the `written` ones, which replace any of the same name.
    pub fn with(&self, written: &str) -> Self {
        let mut tags = self.0.clone();
        for tag in written.split('|').filter(|tag| !tag.is_empty()) {
            let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
            tags.retain(|earlier| earlier.name != name);
            tags.push(Tag { name: name.to_owned(), value: value.to_owned() });
        }
        Self(tags)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|tag| tag.name == name)
    }

    /// Whether it has both, in this order.
    pub fn has_before(&self, first: &str, second: &str) -> bool {
        self.0.iter().skip_while(|tag| tag.name != first).any(|tag| tag.name == second)
    }

    /// Whether a row with these tags applies to a Debian architecture.
    pub fn allow(&self, arch: &str) -> bool {
        self.0.iter().all(|tag| debian_arch::allows(arch, &tag.name, &tag.value))
    }
}
