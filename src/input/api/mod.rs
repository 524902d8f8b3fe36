//! `--api`: has the user's compiler compile the public headers, and reads the objects. Nothing that
//! it builds is ever run, and it writes only to a temporary folder.
//!
//! `headers` finds the files and `flags` the flags. `groups` finds which headers compile together,
//! and `prober` compiles each group with the questions of `read::header`.

mod compiler;
mod flags;
mod groups;
mod headers;
mod include_graph;
mod include_search;
mod prober;
mod sisters;

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use crate::config::ApiOptions;
use crate::error::{Error, Result};
use crate::heuristics::installed_headers::Headers;
use crate::input::packages::PackageCache;
use crate::model::declared::{Declared, Vocabulary};
use crate::model::raw::Export;
use crate::model::{Abi, HeaderEvidence, SettingUse};
use crate::names::{file_name, mangling};
use crate::read::header::Language;
use crate::timings;
use compiler::{Compiler, Job};
use flags::Flags;
use groups::Grouping;
use headers::HeaderSet;
use include_graph::IncludeGraph;
use include_search::IncludeSearch;
use prober::Prober;

/// The public headers, and the compiler for them.
pub struct ApiReader {
    options: ApiOptions,
    headers: HeaderSet,
    graph: IncludeGraph,
    /// Of all headers as they are written.
    written: Vocabulary,
    compiler: Compiler,
    groupings: Mutex<Vec<KnownGrouping>>,
}

struct KnownGrouping {
    language: Language,
    /// The libraries by which include folders were chosen.
    needed: Vec<String>,
    first_flags: Flags,
    /// With the include folders that were found on the way.
    final_flags: Flags,
    grouping: Arc<Grouping>,
}

impl KnownGrouping {
    fn holds_for(&self, language: Language, flags: &Flags, needed: &[String]) -> bool {
        let has_found_folders = self.final_flags != self.first_flags;
        self.language == language
            && self.first_flags == *flags
            && (!has_found_folders || self.needed == needed)
    }
}

/// What the headers say about one library.
pub struct CompiledApi {
    pub declared: Declared,
    pub evidence: HeaderEvidence,
}

impl ApiReader {
    /// `None` if the options name no headers.
    pub fn new(options: &ApiOptions, packages: &PackageCache) -> Result<Option<Self>> {
        if options.paths.is_empty() {
            return Ok(None);
        }
        if let Some(sysroot) = &options.sysroot
            && !sysroot.is_dir()
        {
            return Err(Error::settings("there is no such sysroot").in_file(sysroot.display()));
        }
        let headers = HeaderSet::find(options, packages)?;
        let compiler = Compiler::find(options.cc.as_deref())?;
        let graph = IncludeGraph::of(&headers.public);
        let mut written = Vocabulary::default();
        for header in &headers.public {
            written.append(&header.text.vocabulary);
        }
        Ok(Some(Self {
            options: options.clone(),
            headers,
            graph,
            written,
            compiler,
            groupings: Mutex::default(),
        }))
    }

    /// Adds the headers to those that the guesses of `--headers` go by.
    pub fn add_to(&self, headers: &mut Headers) {
        for header in &self.headers.public {
            headers.add(file_name(&header.name), &header.source);
        }
    }

    pub fn exclusion_uses(&self) -> impl Iterator<Item = SettingUse> {
        let matched = &self.headers.matched_exclusions;
        let patterns = self.options.excluded.iter();
        patterns.map(|pattern| SettingUse::new("api-exclude", pattern, matched.contains(pattern)))
    }

    /// Compiles the headers for a library, of which `abi` has all but the symbols.
    pub fn compile(&self, abi: &Abi, exports: &[Export]) -> Result<CompiledApi> {
        let flags = flags::for_library(
            &self.options,
            &self.headers,
            &self.graph,
            &self.compiler.multiarch,
            abi,
        )?;
        let mut job = Job::new(&self.compiler, flags)?;
        let names = ExportNames::of(exports, &self.written);
        let grouping =
            timings::time("compile headers", || self.grouping(&mut job, abi, names.language))?;
        let Grouping { groups, unread } = &*grouping;

        let prober = Prober { job: &job, headers: &self.headers };
        let mut declared = prober.run(groups, abi, exports, &names.unqualified)?;
        declared.vocabulary.merge(&self.written);

        let mut evidence = HeaderEvidence {
            read: self.headers.public.len() - unread.len(),
            taken_for_private: self.headers.taken_for_private.clone(),
            ..HeaderEvidence::default()
        };
        if self.headers.serves_several_libraries {
            evidence.of_other_libraries =
                sisters::leave_out(&mut declared, &self.headers.public, &self.graph, &names.paths);
        }
        for (&index, failure) in unread {
            let words = self.headers.public[index].text.vocabulary.words.keys();
            evidence.unread_words.extend(words.cloned());
            evidence.unread.push(failure.clone());
        }
        // With their macros unexpanded, any word in them may name a namespace or a class.
        declared.vocabulary.scopes.extend(evidence.unread_words.iter().cloned());
        Ok(CompiledApi { declared, evidence })
    }

    /// The libraries of a folder or package mostly have the same one, so it is kept.
    fn grouping(&self, job: &mut Job, abi: &Abi, language: Language) -> Result<Arc<Grouping>> {
        let needed: Vec<String> = abi.needed().map(str::to_owned).collect();
        let mut known = self.groupings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) =
            known.iter().find(|known| known.holds_for(language, &job.flags, &needed))
        {
            job.flags = found.final_flags.clone();
            return Ok(found.grouping.clone());
        }
        job.check_flags(language)?;
        let first_flags = job.flags.clone();
        let includes = IncludeSearch::new(&self.headers, self.options.sysroot.as_deref(), abi);
        let grouping =
            Arc::new(groups::find(job, &self.headers, &self.graph, &includes, language)?);
        let final_flags = job.flags.clone();
        known.push(KnownGrouping {
            language,
            needed,
            first_flags,
            final_flags,
            grouping: grouping.clone(),
        });
        Ok(grouping)
    }
}

/// What the names of a library's exports say about its headers.
struct ExportNames {
    /// The scopes and the name of each.
    paths: Vec<Vec<String>>,
    /// Without scopes and parameters.
    unqualified: FxHashSet<String>,
    /// What to compile a header as, if it may be either.
    language: Language,
}

impl ExportNames {
    fn of(exports: &[Export], headers: &Vocabulary) -> Self {
        let mut names =
            Self { paths: Vec::new(), unqualified: FxHashSet::default(), language: Language::C };
        for Export { symbol, .. } in exports {
            let path = symbol.source_path();
            // A library with a C interface may be written in C++, and export more than it declares.
            if mangling::is_mangled(&symbol.name)
                && !mangling::is_standard(&symbol.name)
                && headers.mentions_innermost(&path)
            {
                names.language = Language::Cxx;
            }
            names.unqualified.extend(path.last().cloned());
            names.paths.push(path);
        }
        names
    }
}
