//! Reads one file, with the debug roots, headers and other options that the user gave.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::api::ApiReader;
use super::files;
use super::pipeline::read_any;
use super::resolver::DiskResolver;
use super::virtual_path::VirtualPath;
use crate::config::ReadOptions;
use crate::error::{Error, Result};
use crate::model::Library;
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
    /// `None` if no headers were given.
    headers: Option<Headers>,
    /// `None` if no headers are to be compiled.
    api: Option<ApiReader>,
    declarations: Declarations,
}

impl FileReader {
    pub fn new(options: &ReadOptions) -> Result<Self> {
        let mut debug_roots = Vec::new();
        if options.detail == Detail::Types {
            let opened = options.debug.par_iter().map(|path| open_debug_root(path));
            debug_roots = opened.collect::<Result<_>>()?;
        }
        let mut headers = read_headers(&options.headers)?;
        let api = ApiReader::new(&options.api)?;
        if let Some(api) = &api {
            api.add_to(headers.get_or_insert_default());
        }
        Ok(Self {
            detail: options.detail,
            format: options.input_format,
            arch: options.arch.clone(),
            debug_roots,
            headers,
            api,
            declarations: options.declarations.clone(),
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
        self.read_with(bytes, label, path, detail, api)
    }

    fn read_with(
        &self,
        bytes: &[u8],
        label: &str,
        path: Option<&VirtualPath>,
        detail: Detail,
        api: Option<&ApiReader>,
    ) -> Result<Vec<Library>> {
        let resolver = path.map(|input| DiskResolver { input, debug_roots: &self.debug_roots });
        let mut context = Context {
            headers: self.headers.as_ref(),
            arch: self.arch.as_deref(),
            ..Context::bare(file_name(label), detail)
        };
        if let Some(resolver) = &resolver {
            context.resolver = resolver;
        }
        read_any(bytes, self.format, &context, &self.declarations, api)
            .map_err(|error| error.in_file(label))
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
        self.read_with(&bytes, &path.file_name(), Some(path), detail, api).ok()?.pop()
    }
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

fn read_headers(paths: &[PathBuf]) -> Result<Option<Headers>> {
    if paths.is_empty() {
        return Ok(None);
    }
    let mut headers = Headers::default();
    for path in paths {
        add_headers(&mut headers, path)?;
    }
    Ok(Some(headers))
}

/// Adds one header, or all the text files below a folder.
fn add_headers(headers: &mut Headers, path: &Path) -> Result<()> {
    let given = VirtualPath::on_disk(path);
    let files = if path.is_file() { vec![given] } else { given.files_below()? };
    let mut has_any = false;
    for file in files {
        if let Some(bytes) = file.read()
            && is_text(&bytes)
        {
            headers.add(&file.file_name(), &String::from_utf8_lossy(&bytes));
            has_any = true;
        }
    }
    if !has_any {
        return Err(Error::new("it holds no headers").in_file(path.display()));
    }
    Ok(())
}

fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().take(1024).any(|&byte| byte == 0)
}
