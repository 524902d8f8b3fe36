//! Reads one file, with the debug info, headers and other options that the user gave.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::api::ApiReader;
use super::debug_sources::DebugSources;
use super::packages::PackageCache;
use super::pipeline::read_any;
use super::public_headers::HeaderSource;
use super::resolver::DiskResolver;
use super::sysroot::Root;
use super::virtual_path::VirtualPath;
use crate::config::ReadOptions;
use crate::error::Result;
use crate::model::Library;
use crate::names::file_name;
use crate::normalize::Declarations;
use crate::read::listing::Format;
use crate::read::{self, Context, Detail};

/// The options for reading, with the files that they name already opened.
pub struct FileReader {
    /// How much the user asked for.
    pub detail: Detail,
    format: Option<Format>,
    arch: Option<String>,
    pub(super) debug_sources: DebugSources,
    headers: HeaderSource,
    declarations: Declarations,
    keeps_written_types: bool,
    /// It is kept here so that its folders are listed once.
    pub(super) this_machine: Root<'static>,
}

impl FileReader {
    pub fn new(options: &ReadOptions, packages: &PackageCache) -> Result<Self> {
        Ok(Self {
            detail: options.detail,
            format: options.input_format,
            arch: options.arch.clone(),
            debug_sources: DebugSources::open(options, packages)?,
            headers: HeaderSource::open(options, packages)?,
            declarations: options.declarations.clone(),
            keeps_written_types: options.keeps_written_types,
            this_machine: Root::new(Path::new("/")),
        })
    }

    /// The libraries in the bytes of one file, which errors call `label`. Debug files and includes
    /// are found only if its `path` is given.
    pub fn read(
        &self,
        bytes: &[u8],
        label: &str,
        path: Option<&VirtualPath>,
        detail: Detail,
    ) -> Result<Vec<Library>> {
        // At any other level of detail, the file is read for something else than its ABI.
        let compiles = detail == self.detail;
        self.read_with(bytes, Context::bare(file_name(label), detail), label, path, compiles)
    }

    /// A binary with these types too, whether or not its exports lead to them.
    pub fn read_with_types(&self, path: &VirtualPath, names: &[String]) -> Option<Library> {
        let label = path.file_name();
        let context = Context { sought_types: names, ..Context::bare(&label, Detail::Types) };
        self.read_with(&path.read()?, context, &label, Some(path), false).ok()?.pop()
    }

    /// With `compiles`, the headers of `api` are compiled for it.
    fn read_with(
        &self,
        bytes: &[u8],
        context: Context,
        label: &str,
        path: Option<&VirtualPath>,
        compiles: bool,
    ) -> Result<Vec<Library>> {
        let public = match context.detail {
            Detail::Imports => Arc::default(),
            Detail::Symbols | Detail::Types => self.headers.of(bytes, path)?,
        };
        let api = public.api.as_ref().filter(|_| compiles);
        let debug_sources = &self.debug_sources;
        let resolver =
            path.map(|input| DiskResolver { input, debug_sources, fault: OnceLock::new() });
        let mut context = Context {
            headers: public.headers.as_ref(),
            arch: self.arch.as_deref(),
            keeps_written_types: self.keeps_written_types,
            ..context
        };
        if let Some(resolver) = &resolver {
            context.resolver = resolver;
        }
        let mut libraries = read_any(bytes, self.format, &context, &self.declarations, api)
            .map_err(|error| error.in_file(label))?;
        if let Some(fault) = resolver.and_then(|resolver| resolver.fault.into_inner()) {
            return Err(fault.in_file(label));
        }
        for library in &mut libraries {
            public.shorten_paths(library);
            let evidence = &mut library.evidence;
            evidence.settings.extend(debug_sources.uses(evidence));
            evidence.settings.extend_from_slice(&public.uses);
            evidence.settings.extend(api.into_iter().flat_map(ApiReader::exclusion_uses));
            evidence.remarks.extend(public.remark.clone());
        }
        Ok(libraries)
    }

    /// The binary at a path, if one is there and can be read. For a search, where anything else
    /// means to look further.
    pub fn try_read_binary(&self, path: &VirtualPath, detail: Detail) -> Option<Library> {
        let bytes = path.read()?;
        if !read::is_binary(&bytes) {
            return None;
        }
        // An export that moved to a dependency is still declared by the same headers.
        let compiles = detail == Detail::Types;
        let label = path.file_name();
        let context = Context::bare(&label, detail);
        self.read_with(&bytes, context, &label, Some(path), compiles).ok()?.pop()
    }
}
