//! Finds which headers compile together. Real ones refuse to be included directly, depend on their
//! order, exclude one another, or are for another language or system.
//!
//! A group starts with the headers that no other includes, and takes in the rest in passes. Those
//! that fail get a second chance at its end, then in a group of their own, and then in the other
//! language.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::compiler::{INCLUDES_FILE, Job};
use super::headers::HeaderSet;
use super::include_graph::IncludeGraph;
use super::include_search::IncludeSearch;
use crate::error::Result;
use crate::heuristics::header_files::is_cxx_header;
use crate::limits;
use crate::model::UnreadHeader;
use crate::read::header::{Language, Preprocessed, diagnostics};

/// What many headers expect a program to have included. It is not put first, since other headers
/// have to set feature macros before it.
const PRELUDE: [&str; 7] =
    ["stddef.h", "stdarg.h", "stdint.h", "stdio.h", "stdlib.h", "sys/types.h", "time.h"];

pub struct Grouping {
    pub groups: Vec<Group>,
    /// By the index of the header.
    pub unread: BTreeMap<usize, UnreadHeader>,
}

/// Headers that compile together.
pub struct Group {
    pub language: Language,
    /// The lines that include them.
    pub source: String,
    pub preprocessed: String,
}

/// `language` is the one to try first.
pub fn find(
    job: &mut Job,
    headers: &HeaderSet,
    graph: &IncludeGraph,
    includes: &IncludeSearch,
    language: Language,
) -> Result<Grouping> {
    let mut search = Search {
        job,
        headers,
        includes,
        graph,
        pending: (0..headers.public.len()).collect(),
        errors: BTreeMap::new(),
        runs: 0,
    };
    let mut groups = Vec::new();
    let other = if language == Language::C { Language::Cxx } else { Language::C };
    for language in [language, other] {
        search.runs = 0;
        let mut is_first = true;
        while groups.len() < limits::HEADER_GROUPS {
            match search.next_group(language, is_first)? {
                Some(group) => groups.push(group),
                None => break,
            }
            is_first = false;
        }
    }

    let mut unread = BTreeMap::new();
    for &index in &search.pending {
        let header = headers.public[index].name.to_string();
        let error = match search.errors.get(&index) {
            Some(error) => headers.shorten_paths(error),
            None => "it was not tried, as too many others fail or exclude each other".to_owned(),
        };
        let missing_include = diagnostics::missing_include(&error).map(str::to_owned);
        unread.insert(index, UnreadHeader { header, error, missing_include });
    }
    Ok(Grouping { groups, unread })
}

struct Search<'a, 'c> {
    job: &'a mut Job<'c>,
    includes: &'a IncludeSearch<'a>,
    headers: &'a HeaderSet,
    graph: &'a IncludeGraph,
    /// The headers that no group includes yet.
    pending: BTreeSet<usize>,
    /// The first error of each header that failed.
    errors: BTreeMap<usize, String>,
    runs: usize,
}

/// A group in the making.
struct Draft {
    group: Group,
    /// The headers that failed in it.
    rejected: BTreeSet<usize>,
}

impl Search<'_, '_> {
    fn next_group(&mut self, language: Language, is_first: bool) -> Result<Option<Group>> {
        let source = format!("#line 1 \"{INCLUDES_FILE}\"\n");
        let group = Group { language, source, preprocessed: String::new() };
        let mut draft = Draft { group, rejected: BTreeSet::new() };
        if is_first {
            self.fill(&mut draft)?;
        }
        if !is_first || !draft.rejected.is_empty() {
            draft.group.source.extend(PRELUDE.map(include_if_present));
            // Each pass may bring what those before it lacked.
            let mut pending_before = usize::MAX;
            while self.pending.len() < pending_before {
                pending_before = self.pending.len();
                draft.rejected.clear();
                self.fill(&mut draft)?;
            }
        }
        Ok(if draft.group.preprocessed.is_empty() { None } else { Some(draft.group) })
    }

    /// Tries each pending header once, those that include others first.
    fn fill(&mut self, draft: &mut Draft) -> Result<()> {
        while self.runs < limits::COMPILER_RUNS {
            let mut open: BTreeSet<usize> = &self.pending - &draft.rejected;
            open.retain(|&index| self.may_compile(index, draft.group.language));
            if open.is_empty() {
                break;
            }
            let mut candidates: Vec<usize> = open.iter().copied().collect();
            candidates
                .retain(|&index| !self.graph.includers[index].iter().any(|i| open.contains(i)));
            // Headers that include each other in a circle have no top.
            if candidates.is_empty() {
                candidates.extend(self.includes_most(&open));
            }
            candidates.sort_by_key(|&index| self.headers.public[index].path.components().count());
            self.add_those_that_compile(draft, candidates)?;
        }
        Ok(())
    }

    fn includes_most(&self, open: &BTreeSet<usize>) -> Option<usize> {
        open.iter().copied().max_by_key(|&index| self.headers.public[index].text.includes.len())
    }

    fn may_compile(&self, index: usize, language: Language) -> bool {
        let shows_cxx =
            self.errors.get(&index).is_some_and(|error| diagnostics::is_about_cxx(error));
        if language == Language::C && (shows_cxx || is_cxx_header(&self.headers.public[index].path))
        {
            return false;
        }
        // A missing file stays missing, unless it is one of the C++ library's.
        match self.errors.get(&index).and_then(|error| diagnostics::missing_include(error)) {
            Some(missing) => language == Language::Cxx && !missing.ends_with(".h"),
            None => true,
        }
    }

    fn add_those_that_compile(
        &mut self,
        draft: &mut Draft,
        mut candidates: Vec<usize>,
    ) -> Result<()> {
        let language = draft.group.language;
        // The `#line` directive is not counted, and the first candidate is on the next line.
        let first_line = draft.group.source.lines().count();
        while !candidates.is_empty() && self.runs < limits::COMPILER_RUNS {
            self.runs += 1;
            let mut source = draft.group.source.clone();
            source
                .extend(candidates.iter().map(|&index| include(&self.headers.public[index].path)));
            let outcome = match self.job.check_syntax(language, &source)? {
                Ok(()) => self.job.preprocess(language, &source)?,
                Err(messages) => Err(messages),
            };
            let messages = match outcome {
                Ok(preprocessed) => {
                    self.note_included(&preprocessed, &candidates);
                    draft.group = Group { language, source, preprocessed };
                    break;
                }
                Err(messages) => messages,
            };
            if self.add_folder_for_missing_include(&messages) {
                continue;
            }
            let mut failed = BTreeMap::new();
            for (line, error) in diagnostics::errors_by_include(&messages, INCLUDES_FILE) {
                if let Some(&index) = line.checked_sub(first_line).and_then(|at| candidates.get(at))
                {
                    failed.insert(index, error);
                }
            }
            // An error at the end of the input, as for an open brace, is no one header's.
            if failed.is_empty() {
                failed
                    .insert(candidates[candidates.len() - 1], diagnostics::first_error(&messages));
            }
            // After a note on an earlier header, gcc does not say again where a later one is
            // included, so the first may be blamed for a conflict with it. It gets a try by itself.
            if candidates.len() > 1 && failed.len() == candidates.len() {
                failed.remove(&candidates[0]);
            }
            candidates.retain(|index| !failed.contains_key(index));
            for (index, error) in failed {
                draft.rejected.insert(index);
                self.note_error(index, error);
            }
        }
        Ok(())
    }

    /// Returns whether one was found.
    fn add_folder_for_missing_include(&mut self, messages: &str) -> bool {
        let missing = messages.lines().find_map(diagnostics::missing_include);
        match missing.and_then(|include| self.includes.folder_with(include)) {
            Some(folder) => self.job.flags.add_last_resort(&folder),
            None => false,
        }
    }

    /// The first error is the one to report, unless it came of the wrong language. A missing file
    /// says more than any other.
    fn note_error(&mut self, index: usize, error: &str) {
        let known = self.errors.entry(index).or_insert_with(|| error.to_owned());
        if diagnostics::is_about_cxx(known)
            || diagnostics::missing_include(known).is_some()
            || diagnostics::missing_include(error).is_some()
        {
            *known = error.to_owned();
        }
    }

    fn note_included(&mut self, preprocessed: &str, candidates: &[usize]) {
        let paths = Preprocessed::paths(preprocessed).into_iter();
        let real: BTreeSet<PathBuf> =
            paths.filter_map(|path| Path::new(&path).canonicalize().ok()).collect();
        let headers = &self.headers.public;
        self.pending.retain(|index| {
            let is_included =
                headers[*index].path.canonicalize().is_ok_and(|path| real.contains(&path));
            !is_included && !candidates.contains(index)
        });
    }
}

/// The name of a header has no escapes, so one that would end the line cannot be written at all.
fn include(path: &Path) -> String {
    match path.to_str() {
        Some(path) if !path.contains(|c: char| c == '"' || c.is_control()) => {
            format!("#include \"{path}\"\n")
        }
        _ => "#error its path cannot be written in an #include\n".to_owned(),
    }
}

/// A cross compiler may have no C library.
fn include_if_present(name: &str) -> String {
    format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n")
}
