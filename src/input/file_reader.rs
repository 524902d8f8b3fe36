//! Reads one file, with the debug roots, headers and other options that the user gave.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::api::ApiReader;
use super::files;
use super::pipeline::read_any;
use super::resolver::DiskResolver;
use super::sysroot::Root;
use super::virtual_path::VirtualPath;
use crate::config::ReadOptions;
use crate::error::{Error, Result};
use crate::heuristics::header_files::looks_like_header;
use crate::model::{Evidence, InputKind, Library, NoTypes, SettingOutcome, SettingUse};
use crate::names::file_name;
use crate::normalize::Declarations;
use crate::read::listing::Format;
use crate::read::{self, Context, Detail, Headers, package};

/// The options for reading, with the files that they name already opened.
pub struct FileReader {
    /// How much the user asked for.
    pub detail: Detail,
    format: Option<Format>,
    arch: Option<String>,
    debug_roots: Vec<VirtualPath>,
    /// The same, as the user gave them.
    debug_paths: Vec<PathBuf>,
    /// `None` if no headers were given.
    headers: Option<Headers>,
    header_uses: Vec<SettingUse>,
    /// `None` if no headers are to be compiled.
    api: Option<ApiReader>,
    declarations: Declarations,
    keeps_written_types: bool,
    /// It is kept here so that its folders are listed once.
    pub(super) this_machine: Root<'static>,
}

impl FileReader {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let mut debug_roots = Vec::new();
        if options.detail == Detail::Types {
            let opened = options.debug.par_iter().map(|path| open_debug_root(path));
            debug_roots = opened.collect::<Result<_>>()?;
        }
        let mut given_headers = Headers::default();
        let mut header_uses = Vec::new();
        for path in &options.headers {
            let has_header = add_headers(&mut given_headers, path)?;
            header_uses.push(SettingUse::new("headers", path.display().to_string(), has_header));
        }
        // With no header at all, every type would count as private.
        let mut headers = None;
        if header_uses.iter().any(|used| used.outcome == SettingOutcome::Matched) {
            headers = Some(given_headers);
        }
        let api = ApiReader::new(&options.api)?;
        if let Some(api) = &api {
            api.add_to(headers.get_or_insert_default());
        }
        Ok(Self {
            detail: options.detail,
            format: options.input_format,
            arch: options.arch.clone(),
            debug_roots,
            debug_paths: options.debug.clone(),
            headers,
            header_uses,
            api,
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
        let api = if detail == self.detail { self.api.as_ref() } else { None };
        self.read_with(bytes, Context::bare(file_name(label), detail), label, path, api)
    }

    /// A binary with these types too, whether or not its exports lead to them.
    pub fn read_with_types(&self, path: &VirtualPath, names: &[String]) -> Option<Library> {
        let label = path.file_name();
        let context = Context { sought_types: names, ..Context::bare(&label, Detail::Types) };
        self.read_with(&path.read()?, context, &label, Some(path), None).ok()?.pop()
    }

    fn read_with(
        &self,
        bytes: &[u8],
        context: Context,
        label: &str,
        path: Option<&VirtualPath>,
        api: Option<&ApiReader>,
    ) -> Result<Vec<Library>> {
        let resolver = path.map(|input| DiskResolver { input, debug_roots: &self.debug_roots });
        let mut context = Context {
            headers: self.headers.as_ref(),
            arch: self.arch.as_deref(),
            keeps_written_types: self.keeps_written_types,
            ..context
        };
        if let Some(resolver) = &resolver {
            context.resolver = resolver;
        }
        let mut libraries = read_any(bytes, self.format, &context, &self.declarations, api)
            .map_err(|error| error.in_file(label))?;
        for Library { evidence, .. } in &mut libraries {
            evidence.settings.extend(self.debug_uses(evidence));
            evidence.settings.extend_from_slice(&self.header_uses);
            evidence.settings.extend(api.into_iter().flat_map(ApiReader::exclusion_uses));
        }
        Ok(libraries)
    }

    /// Which of the debug roots a binary took a file from.
    fn debug_uses(&self, evidence: &Evidence) -> Vec<SettingUse> {
        let mut uses = Vec::new();
        if evidence.input != InputKind::Binary {
            return uses;
        }
        let lacks_debug_info = matches!(
            evidence.untyped_because,
            Some(NoTypes::NoDebugInfo | NoTypes::DebugFileMissing(_))
        );
        for (root, path) in self.debug_roots.iter().zip(&self.debug_paths) {
            let outcome = if evidence.debug_files.iter().any(|file| holds(root, file)) {
                SettingOutcome::Matched
            } else if lacks_debug_info {
                SettingOutcome::Insufficient
            } else {
                SettingOutcome::Unmatched
            };
            uses.push(SettingUse { key: "debug", item: path.display().to_string(), outcome });
        }
        uses
    }

    /// The binary at a path, if one is there and can be read. For a search, where anything else
    /// means to look further.
    pub fn try_read_binary(&self, path: &VirtualPath, detail: Detail) -> Option<Library> {
        let bytes = path.read()?;
        if !read::is_binary(&bytes) {
            return None;
        }
        // An export that moved to a dependency is still declared by the same headers.
        let api = if detail == Detail::Types { self.api.as_ref() } else { None };
        let label = path.file_name();
        self.read_with(&bytes, Context::bare(&label, detail), &label, Some(path), api).ok()?.pop()
    }
}

/// `file` is a path on disk, or one within a package.
fn holds(root: &VirtualPath, file: &str) -> bool {
    if root.package().is_some() {
        return root.join(file).read().is_some();
    }
    VirtualPath::on_disk(file).resolved().path().starts_with(root.resolved().path())
        || Path::new(file).starts_with(root.path())
}

/// A package is unpacked. A folder or a debug file is left where it is.
fn open_debug_root(path: &Path) -> Result<VirtualPath> {
    if !path.is_dir() {
        let bytes = files::read(path)?;
        if package::is_package(&bytes) {
            return VirtualPath::root_of_package(&bytes)
                .map_err(|error| error.in_file(path.display()));
        }
    }
    Ok(VirtualPath::on_disk(path))
}

/// Adds one header, or all those below a folder. Returns whether there was any.
fn add_headers(headers: &mut Headers, path: &Path) -> Result<bool> {
    let given = VirtualPath::on_disk(path);
    let files = if path.is_file() { vec![given] } else { given.files_below()? };
    let mut has_text = false;
    let mut has_header = false;
    for file in files {
        let Some(bytes) = file.read().filter(|bytes| is_text(bytes)) else { continue };
        has_text = true;
        let text = String::from_utf8_lossy(&bytes);
        if path.is_file() || looks_like_header(file.path(), &text) {
            headers.add(&file.file_name(), &text);
            has_header = true;
        }
    }
    if !has_text {
        return Err(Error::new("it holds no headers").in_file(path.display()));
    }
    Ok(has_header)
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().take(1024).any(|&byte| byte == 0)
}
