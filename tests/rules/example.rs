//! The examples of one file, each complete with the part that they share.

use anyhow::{Context, Result, bail, ensure};

use crate::support::sections::Document;

/// The libraries that are compiled from sections. Only a history needs more than two.
pub const LIBRARIES: [&str; 4] = ["old", "new", "third", "fourth"];

/// The section with shell commands to run first.
pub const SETUP: &str = "setup.sh";

/// The section with consecutive lines that the report must have.
pub const EXCERPT: &str = "excerpt";

const KEYS: &[&str] = &[
    "about",
    "api",
    "lang",
    "needs",
    "old-flags",
    "new-flags",
    "third-flags",
    "fourth-flags",
    "command",
    "says",
    "ends-a-line",
    "lacks",
];

/// Inputs, a command, and what its report must say.
pub struct Example {
    pub rule: String,
    pub name: String,
    pub kind: Kind,
    pub document: Document,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// The rule must be raised.
    Hit,
    /// It must not be, although the change comes close.
    Miss,
}

pub fn parse_file(rule: &str, text: &str) -> Result<Vec<Example>> {
    // The line break in front lets a file begin with a heading.
    let text = format!("\n{text}");
    let mut parts = text.split("\n== ");
    let shared = parts.next().unwrap_or_default();

    let mut examples: Vec<Example> = Vec::new();
    for part in parts {
        let (heading, own) = part.split_once('\n').unwrap_or((part, ""));
        let example =
            Example::parse(rule, heading, shared, own).with_context(|| format!("== {heading}"))?;
        let name = &example.name;
        ensure!(examples.iter().all(|other| other.name != *name), "two examples are named {name}");
        examples.push(example);
    }
    ensure!(!examples.is_empty(), "it has no line `== hit: NAME ==` or `== miss: NAME ==`");
    Ok(examples)
}

impl Example {
    fn parse(rule: &str, heading: &str, shared: &str, own: &str) -> Result<Self> {
        let heading = heading.strip_suffix(" ==").context("a heading ends in ` ==`")?;
        let (kind, name) = match heading.split_once(": ") {
            Some(("hit", name)) => (Kind::Hit, name),
            Some(("miss", name)) => (Kind::Miss, name),
            _ => bail!("an example is a `hit` or a `miss`"),
        };
        let document = merge(Document::parse(shared)?, Document::parse(own)?)?;
        document.allow_keys(KEYS)?;
        ensure!(matches!(document.value("lang"), None | Some("c" | "c++")), "unknown `lang`");
        ensure!(matches!(document.value("api"), None | Some("yes")), "`api` can only be `yes`");
        Ok(Self { rule: rule.to_owned(), name: name.to_owned(), kind, document })
    }

    pub fn is_cxx(&self) -> bool {
        self.document.value("lang") == Some("c++")
    }

    /// The programs that it needs beyond a C compiler.
    pub fn tools(&self) -> Vec<&str> {
        let mut tools = self.document.values("needs");
        if self.is_cxx() {
            tools.push("c++");
        }
        tools
    }

    /// The command to check: its own, or else a comparison of OLD with NEW.
    pub fn command(&self) -> String {
        match self.document.value("command") {
            Some(command) => command.to_owned(),
            None => format!(
                "symgate diff {} {}",
                self.input("old") + &self.api("old"),
                self.input("new") + &self.api("new")
            ),
        }
    }

    /// The option that has one side's header compiled, if the example asks for that.
    pub fn api(&self, side: &str) -> String {
        match self.document.value("api") {
            Some(_) => format!(" --{side}-api {side}.h"),
            None => String::new(),
        }
    }

    /// Whether its command is the plain comparison of a compiled OLD.
    pub fn is_diff_of_binary(&self) -> bool {
        self.document.value("command").is_none() && self.input("old") == "old.so"
    }

    /// Whether it says anything about the text of the report.
    pub fn has_expectations(&self) -> bool {
        let keys = ["says", "ends-a-line", "lacks"];
        keys.iter().any(|key| self.document.value(key).is_some())
            || self.document.section(EXCERPT).is_some()
    }

    /// The file that stands for `old` or `new`: a baseline, a listing, or else a binary.
    pub fn input(&self, side: &str) -> String {
        for extension in ["yaml", "txt"] {
            let name = format!("{side}.{extension}");
            if self.document.section(&name).is_some() {
                return name;
            }
        }
        format!("{side}.so")
    }
}

/// Adds an example's own part to the shared one. It replaces nothing, so all that a reader sees at
/// the top of a file holds for every example.
fn merge(mut shared: Document, own: Document) -> Result<Document> {
    shared.fields.extend(own.fields);
    for (name, text) in own.sections {
        ensure!(name == SETUP || shared.section(&name).is_none(), "{name} is already shared");
        shared.sections.entry(name).or_default().push_str(&text);
    }
    Ok(shared)
}
