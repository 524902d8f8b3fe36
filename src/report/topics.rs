//! The pages of the manual, for `symgate explain TOPIC`. An installed symgate has no `docs/`.

use std::path::Path;

use regex::{Captures, Regex};

pub struct Topic {
    /// The name of its file, without `.md`.
    pub name: &'static str,
    markdown: &'static str,
}

macro_rules! topics {
    ($($folder:literal: $($name:literal)*,)*) => {
        &[$($(Topic {
            name: $name,
            markdown: include_str!(concat!("../../docs/", $folder, $name, ".md")),
        },)*)*]
    };
}

pub const TOPICS: &[Topic] = topics! {
    "": "guide" "concepts",
    "how-to/": "install" "adopt" "ci" "releasing" "packages" "history" "recipes" "migrating",
    "reference/": "checks" "headers" "machines" "rules" "config" "suppressions" "baseline" "formats"
        "limits",
};

impl Topic {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOPICS.iter().find(|topic| topic.name == name)
    }

    /// Its Markdown, with the command that shows a page in place of each link to one.
    pub fn text(&self) -> String {
        let link = Regex::new(r"!?\[([^\]]+)\]\(([^)#\s]*)[^)\s]*\)").expect("a valid pattern");
        let text = link.replace_all(self.markdown, |found: &Captures| {
            let (words, file) = (&found[1], Path::new(&found[2]));
            let page = file.file_stem().and_then(|stem| Self::named(&stem.to_string_lossy()));
            match page {
                Some(page) if file.extension().is_some_and(|end| end == "md") => {
                    format!("{words} (`symgate explain {}`)", page.name)
                }
                _ => words.to_owned(),
            }
        });
        text.into_owned()
    }
}

/// Their names, on one line.
pub fn names() -> String {
    TOPICS.iter().map(|topic| topic.name).collect::<Vec<_>>().join(", ")
}
