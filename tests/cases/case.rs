//! One case file, parsed and validated.

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use crate::support::sections::Document;

const KEYS: &[&str] = &[
    "verdict",
    "about",
    "names",
    "note",
    "abidw",
    "lang",
    "app-flags",
    "flags",
    "old-flags",
    "new-flags",
    "cc",
    "old-cc",
    "new-cc",
    "soname",
    "old-soname",
    "new-soname",
];

const PROGRAM_SECTIONS: &[&str] = &["app.c", "app.cpp", "new-app.c", "new-app.cpp"];

/// For each section of a library: what follows `old` or `new` in its name, and the file it becomes.
const LIBRARY_SECTIONS: &[(&str, &str)] = &[
    (".c", "lib.c"),
    (".cpp", "lib.cpp"),
    (".rs", "lib.rs"),
    (".h", "include/lib.h"),
    (".map", "lib.map"),
    ("-extra.c", "extra.c"),
    ("-extra.cpp", "extra.cpp"),
    ("-dep.c", "dep.c"),
    ("-dep.map", "dep.map"),
];

/// An old library, a new one, a program, and what the change does to that program.
pub struct Case {
    pub verdict: Verdict,
    pub language: Language,
    pub document: Document,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// A program built against the old library misbehaves on the new one.
    Breaking,
    /// It behaves the same.
    Compatible,
    /// It behaves the same, but one built against the new library starts on the old one and dies.
    Violation,
}

/// The language of the two libraries.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Rust,
}

/// One of the two libraries. It displays as the name of its folder, and of its sections.
#[derive(Clone, Copy)]
pub enum Side {
    Old,
    New,
}

impl Case {
    pub fn parse(text: &str) -> Result<Self> {
        let document = Document::parse(text)?;
        document.allow_keys(KEYS)?;
        let verdict = match document.value("verdict").context("`verdict` is missing")? {
            "breaking" => Verdict::Breaking,
            "compatible" => Verdict::Compatible,
            "violation" => Verdict::Violation,
            other => bail!("unknown verdict `{other}`"),
        };
        let language = match document.value("lang").unwrap_or("c") {
            "c" => Language::C,
            "c++" => Language::Cxx,
            "rust" => Language::Rust,
            other => bail!("unknown language `{other}`"),
        };
        let case = Self { verdict, language, document };
        for name in case.document.sections.keys() {
            ensure!(file_of_section(name).is_some(), "unknown section {name}");
        }
        case.ensure_complete()?;
        Ok(case)
    }

    fn ensure_complete(&self) -> Result<()> {
        ensure!(self.document.value("about").is_some(), "`about` is missing");
        if self.verdict != Verdict::Compatible {
            ensure!(!self.names().is_empty(), "`names` is missing");
        }
        let extension = self.language.extension();
        let mut needed = vec![format!("old.{extension}"), format!("new.{extension}")];
        needed.push(self.program_source("app"));
        if self.verdict == Verdict::Violation {
            needed.push(self.program_source("new-app"));
        }
        for name in needed {
            ensure!(self.has_section(&name), "the section {name} is missing");
        }
        Ok(())
    }

    /// What a failing report must mention: at least one spelling from each of these lists.
    pub fn names(&self) -> Vec<Vec<&str>> {
        let entries = self.document.value("names").unwrap_or_default().split_terminator(',');
        entries.map(|entry| entry.trim().split('|').collect()).collect()
    }

    /// The value of `old-KEY` or `new-KEY`, or else of `KEY`.
    pub fn setting(&self, side: Side, key: &str) -> Option<&str> {
        self.document.value(&format!("{side}-{key}")).or(self.document.value(key))
    }

    /// The library's soname, which is also the name of its file.
    pub fn soname(&self, side: Side) -> &str {
        self.setting(side, "soname").unwrap_or("libcase.so.1")
    }

    /// The flags for both libraries, and then those for this one.
    pub fn flags(&self, side: Side) -> Result<Vec<String>> {
        let mut flags = self.document.words("flags")?;
        flags.extend(self.document.words(&format!("{side}-flags"))?);
        Ok(flags)
    }

    /// The section that holds a program. The programs that use a Rust library are in C.
    pub fn program_source(&self, program: &str) -> String {
        match self.language {
            Language::C | Language::Rust => format!("{program}.c"),
            Language::Cxx => format!("{program}.cpp"),
        }
    }

    pub fn has_section(&self, name: &str) -> bool {
        self.document.section(name).is_some()
    }

    /// Whether there is a program to build against the new library and run on the old one.
    pub fn has_new_app(&self) -> bool {
        self.has_section(&self.program_source("new-app"))
    }
}

/// The path in the build to which a section is written, if the format has such a section.
pub fn file_of_section(name: &str) -> Option<String> {
    if PROGRAM_SECTIONS.contains(&name) {
        return Some(name.to_owned());
    }
    for side in [Side::Old, Side::New] {
        for (ending, file) in LIBRARY_SECTIONS {
            if name == format!("{side}{ending}") {
                return Some(format!("{side}/{file}"));
            }
        }
    }
    None
}

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cxx => "cpp",
            Self::Rust => "rs",
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Old => "old",
            Self::New => "new",
        })
    }
}
