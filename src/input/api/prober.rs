//! Compiles each group of headers with the questions about it, and reads the answers.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compiler::Job;
use super::groups::Group;
use super::headers::HeaderSet;
use crate::error::{Error, Result};
use crate::model::declared::Declared;
use crate::model::raw::Export;
use crate::model::{Abi, Body, Target};
use crate::read::header::{
    Outline, Preprocessed, Probe, QUESTIONS_FILE, Questions, diagnostics, read_answers,
};
use crate::{limits, timings};

pub struct Prober<'a> {
    pub job: &'a Job<'a>,
    pub headers: &'a HeaderSet,
}

impl Prober<'_> {
    /// `names` are the unqualified names of the `exports`.
    pub fn run(
        &self,
        groups: &[Group],
        abi: &Abi,
        exports: &[Export],
        names: &FxHashSet<String>,
    ) -> Result<Declared> {
        let mut probes = Vec::new();
        for (number, group) in groups.iter().enumerate() {
            probes.push(timings::time("compile headers", || self.probe(number, group, names))?);
        }
        let declared = self.read(&probes, abi, exports)?;
        let has_more = timings::time("compile headers", || {
            self.instantiate_templates(groups, &mut probes, &declared)
        })?;
        if has_more { self.read(&probes, abi, exports) } else { Ok(declared) }
    }

    fn probe(&self, number: usize, group: &Group, names: &FxHashSet<String>) -> Result<Probe> {
        let unit = Preprocessed::parse(&group.preprocessed, |path, is_system_header| {
            self.headers.note_included(Path::new(path), is_system_header)
        });
        let outline = Outline::of(&unit);
        let mut questions = Questions::new(number, group.language, &outline, names);
        let object = self.answer(group, &mut questions)?;
        Ok(Probe { outline, questions, object })
    }

    /// The object for a group and its questions, of which those that do not compile are dropped.
    fn answer(&self, group: &Group, questions: &mut Questions) -> Result<Vec<u8>> {
        for _ in 0..limits::ROUNDS_OF_QUESTIONS {
            let source = format!("{}{}", group.source, questions.source());
            let messages = match self.job.compile(group.language, &source)? {
                Ok(object) => return Ok(object),
                Err(messages) => messages,
            };
            let mut failed = diagnostics::lines_named(&messages, QUESTIONS_FILE);
            if failed.is_empty() {
                failed.extend(first_failing_line(self.job, group, questions)?);
            }
            for name in diagnostics::undeclared_names(&messages) {
                questions.declare_as_type(name);
            }
            let has_dropped = questions.drop_lines(&failed);
            if !has_dropped {
                let error = self.headers.shorten_paths(diagnostics::first_error(&messages));
                return Err(Error::tool(format!("the headers parse, but do not compile: {error}"))
                    .help("give their flags with --cflags, or leave one out with --api-exclude"));
            }
        }
        Err(limits::exceeded("the number of compiler runs", limits::ROUNDS_OF_QUESTIONS))
    }

    fn read(&self, probes: &[Probe], abi: &Abi, exports: &[Export]) -> Result<Declared> {
        let own_names = RefCell::default();
        let (declared, target) = timings::time("read headers", || {
            read_answers(probes, exports, &|path| self.own_name(path, &mut own_names.borrow_mut()))
        })?;
        require_same_target(abi.target.as_ref(), target.as_ref())?;
        Ok(declared)
    }

    /// Each entry of the debug info asks this of its file, and only the disk can resolve a path.
    fn own_name(
        &self,
        path: &str,
        known: &mut FxHashMap<String, Option<Arc<str>>>,
    ) -> Option<Arc<str>> {
        known
            .entry(path.to_owned())
            .or_insert_with(|| self.headers.own_name(Path::new(path)))
            .clone()
    }

    /// A declaration that takes a `Box<int>` does not instantiate it, though every caller does.
    /// Returns whether anything was compiled again.
    fn instantiate_templates(
        &self,
        groups: &[Group],
        probes: &mut [Probe],
        declared: &Declared,
    ) -> Result<bool> {
        let types = &declared.types.types;
        let mut has_compiled = false;
        for (group, probe) in groups.iter().zip(probes) {
            let mut instances = Vec::new();
            for definition in types.definitions() {
                if definition.body == Body::OPAQUE
                    && probe.outline.has_template_of(definition.bare_name())
                {
                    instances.push(definition.bare_name().to_owned());
                }
            }
            if !instances.is_empty() {
                probe.questions.add_instances(instances);
                probe.object = self.answer(group, &mut probe.questions)?;
                has_compiled = true;
            }
        }
        Ok(has_compiled)
    }
}

/// Bisects the questions, for an error that names none. `None` if they all parse.
fn first_failing_line(job: &Job, group: &Group, questions: &Questions) -> Result<Option<usize>> {
    let mut good = 0;
    let mut bad = questions.line_count() + 1;
    while bad - good > 1 {
        let middle = good.midpoint(bad);
        let source = format!("{}{}", group.source, questions.source_of_first(middle));
        match job.check_syntax(group.language, &source)? {
            Ok(()) => good = middle,
            Err(_) => bad = middle,
        }
    }
    Ok(if bad <= questions.line_count() { Some(bad) } else { None })
}

fn require_same_target(library: Option<&Target>, headers: Option<&Target>) -> Result<()> {
    if let (Some(library), Some(headers)) = (library, headers)
        && library != headers
    {
        return Err(Error::settings(format!(
            "it is for {library}, and the compiler for {headers}"
        ))
        .help("give a compiler for its machine with --cc, or the flags for it with --cflags"));
    }
    Ok(())
}
