//! One finding of a report.

use std::fmt;

use crate::finding::{self, Subject, SymbolName, Verdict};
use crate::report::wording;

/// One cause, with everything that it affects. It displays as one sentence.
///
/// The [rule](Finding::rule), the [subject](Finding::subject) and the [change](Finding::change)
/// keep their text in later releases. The wording of the rest may improve.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Finding<'a> {
    library: &'a str,
    inner: &'a finding::Finding,
}

/// How much a finding counts, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// It is harmless, or has been let through.
    Compatible,
    /// It is worth a look, and does not fail the gate unless evidence was lost.
    Warning,
    /// Old programs run, but a versioning rule is broken.
    Violation,
    /// A program built against the old library can fail to load, or misbehave.
    Breaking,
}

/// What a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SubjectKind {
    /// An export or an import.
    Symbol,
    /// A version node.
    Node,
    /// A struct, class, union or enum, or a typedef for a callback.
    Type,
    /// The library itself, or one that it needs.
    Library,
    /// A baseline file.
    Baseline,
    /// A waiver of the config.
    Waiver,
    /// A macro, an enumerator or a `const` variable of the headers.
    Constant,
    /// One item of a setting, such as a pattern under `opaque`.
    Setting,
}

impl<'a> Finding<'a> {
    pub(super) fn new(library: &'a str, inner: &'a finding::Finding) -> Self {
        Self { library, inner }
    }

    /// The name of the library that it was found in.
    pub fn library(&self) -> &'a str {
        self.library
    }

    /// The rule's name, such as `symbol-removed`. `symgate explain` lists them.
    pub fn rule(&self) -> &'static str {
        self.inner.rule.name()
    }

    /// Its level once the settings have been applied.
    pub fn level(&self) -> Level {
        match self.inner.level {
            finding::Level::Compatible => Level::Compatible,
            finding::Level::Warning => Level::Warning,
            finding::Level::Violation => Level::Violation,
            finding::Level::Breaking => Level::Breaking,
        }
    }

    /// The verdict if this were the only finding. Unlike the level, it tells a warning that
    /// passes from lost evidence, which is inconclusive.
    pub fn verdict(&self) -> Verdict {
        self.inner.verdict()
    }

    /// The same edit in other variants of a constructor, or in other instances of a template.
    pub fn also(&self) -> impl Iterator<Item = Finding<'a>> + use<'a> {
        let library = self.library;
        self.inner.repeats.iter().map(move |repeat| Self::new(library, repeat))
    }

    /// A symbol as `name@NODE` with its mangled name, a node, a type such as `struct tide`, or a
    /// library.
    pub fn subject(&self) -> &'a str {
        self.inner.subject.key()
    }

    /// Which of those the subject is.
    pub fn subject_kind(&self) -> SubjectKind {
        match self.inner.subject {
            Subject::Symbol(_) => SubjectKind::Symbol,
            Subject::Node { .. } => SubjectKind::Node,
            Subject::Type { .. } => SubjectKind::Type,
            Subject::Constant { .. } => SubjectKind::Constant,
            Subject::Library { .. } => SubjectKind::Library,
            Subject::Baseline { .. } => SubjectKind::Baseline,
            Subject::Waiver { .. } => SubjectKind::Waiver,
            Subject::Setting { .. } => SubjectKind::Setting,
        }
    }

    /// The change as a waiver's `change` takes it.
    pub fn change(&self) -> String {
        self.inner.change.key()
    }

    /// Exactly what changed, line by line, where the subject can change in many ways.
    pub fn details(&self) -> Vec<String> {
        wording::details(&self.inner.change)
    }

    /// The exports under a node, or those that reach a type, as `name@NODE`.
    pub fn symbols(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.inner.symbols.iter().map(SymbolName::spelled)
    }

    /// The source file and the line of the subject, if debug info gives them.
    pub fn location(&self) -> Option<(&'a str, u32)> {
        let location = self.inner.location.as_ref()?;
        Some((&location.file, location.line))
    }

    /// What to do about it; `None` if its level is compatible.
    pub fn repair(&self) -> Option<String> {
        if self.level() == Level::Compatible {
            return None;
        }
        Some(wording::repair(self.inner).into_owned())
    }

    /// Why it does not count at its rule's level, such as a waiver's reason.
    pub fn exemption(&self) -> Option<&'a str> {
        self.inner.exemption.as_ref().map(wording::exemption_reason)
    }
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::text::printable(&wording::sentence(self.inner)))
    }
}

impl fmt::Debug for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finding")
            .field("rule", &self.rule())
            .field("level", &self.level())
            .field("subject", &self.subject())
            .field("change", &self.change())
            .finish_non_exhaustive()
    }
}
