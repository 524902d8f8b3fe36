//! What `--headers` and `--api` name, opened. In a folder of packages, each library has its own.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tempfile::TempDir;

use super::api::ApiReader;
use super::header_tree::HeaderTree;
use super::packages::{PackageCache, PackageSet, write_sysroot};
use super::tree::Tree;
use super::virtual_path::VirtualPath;
use crate::config::{ApiOptions, ReadOptions};
use crate::error::{Error, Result};
use crate::heuristics::header_files::{is_below_include_folder, looks_like_header};
use crate::heuristics::install_folders::is_searched;
use crate::model::{Library, Remark, SettingOutcome, SettingUse};
use crate::read::package::is_text;
use crate::read::{self, Headers, Role};

/// The libraries of one development package mostly come one after another.
const KEPT_OPEN: usize = 4;

#[derive(Default)]
pub struct PublicHeaders {
    /// `None` if none were given.
    pub headers: Option<Headers>,
    /// `None` if none are to be compiled.
    pub api: Option<ApiReader>,
    pub uses: Vec<SettingUse>,
    pub remark: Option<Remark>,
    /// The temporary folder that serves as the sysroot.
    made_sysroot: Option<PathBuf>,
}

pub enum HeaderSource {
    Fixed(Arc<PublicHeaders>),
    ByLibrary(Box<PackageFolders>),
}

/// The options, where one of their paths is a folder of packages.
pub struct PackageFolders {
    headers: Vec<Given>,
    api: Vec<Given>,
    api_options: ApiOptions,
    packages: PackageCache,
    /// All development packages of `api`, since one includes the headers of others.
    sysroot: OnceLock<Result<TempDir>>,
    recent: Mutex<VecDeque<(Choice, Arc<PublicHeaders>)>>,
}

enum Given {
    Path(PathBuf),
    Packages(Arc<PackageSet>),
}

/// The paths for one library.
#[derive(PartialEq)]
struct Choice {
    headers: Vec<PathBuf>,
    api: Vec<PathBuf>,
}

impl HeaderSource {
    pub fn open(options: &ReadOptions, packages: &PackageCache) -> Result<Self> {
        let headers = given(&options.headers, packages)?;
        let api = given(&options.api.paths, packages)?;
        if headers.iter().chain(&api).all(|given| matches!(given, Given::Path(_))) {
            let fixed = PublicHeaders::open(&options.headers, &options.api, packages)?;
            return Ok(Self::Fixed(Arc::new(fixed)));
        }
        Ok(Self::ByLibrary(Box::new(PackageFolders {
            headers,
            api,
            api_options: options.api.clone(),
            packages: packages.clone(),
            sysroot: OnceLock::new(),
            recent: Mutex::default(),
        })))
    }

    /// For the library in `bytes`.
    pub fn of(&self, bytes: &[u8], file: Option<&VirtualPath>) -> Result<Arc<PublicHeaders>> {
        match self {
            Self::Fixed(fixed) => Ok(fixed.clone()),
            Self::ByLibrary(_) if !read::is_binary(bytes) => Ok(Arc::default()),
            Self::ByLibrary(folders) => {
                let mut names = Vec::from_iter(file.map(|file| file.resolved().file_name()));
                if let Ok(Role::Library(Some(soname), _)) = read::role(bytes) {
                    names.push(soname);
                }
                names.dedup();
                folders.open(Choice {
                    headers: choose(&folders.headers, &names, file),
                    api: choose(&folders.api, &names, file),
                })
            }
        }
    }
}

fn given(paths: &[PathBuf], packages: &PackageCache) -> Result<Vec<Given>> {
    let mut given = Vec::new();
    for path in paths {
        match packages.at(path).filter(|_| path.is_dir()) {
            Some(set) => {
                set.unpack()?;
                if set.with_headers().next().is_none() {
                    return Err(
                        Error::new("none of its packages has headers").in_file(path.display())
                    );
                }
                given.push(Given::Packages(set));
            }
            None => given.push(Given::Path(path.clone())),
        }
    }
    Ok(given)
}

/// `names` are those that a link to the library may lead to.
fn choose(given: &[Given], names: &[String], file: Option<&VirtualPath>) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for given in given {
        match given {
            Given::Path(path) => paths.push(path.clone()),
            Given::Packages(set) => {
                // A package's headers are not for its plugins and private libraries.
                let public = file.filter(|file| file.path().parent().is_some_and(is_searched));
                let runtime = public.and_then(VirtualPath::package_metadata);
                paths.extend(set.development_package(names, runtime).map(|file| file.path.clone()));
            }
        }
    }
    paths
}

impl PackageFolders {
    fn open(&self, choice: Choice) -> Result<Arc<PublicHeaders>> {
        let recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = recent.iter().find(|(known, _)| *known == choice) {
            return Ok(known.clone());
        }
        drop(recent);

        let mut options = ApiOptions { paths: choice.api.clone(), ..self.api_options.clone() };
        let mut made_sysroot = None;
        if options.sysroot.is_none() && !choice.api.is_empty() {
            made_sysroot = self.sysroot()?.canonicalize().ok();
            options.sysroot.clone_from(&made_sysroot);
        }
        let opened = PublicHeaders::open(&choice.headers, &options, &self.packages)?;
        let mut opened = PublicHeaders { made_sysroot, ..opened };
        if choice.headers.is_empty() && choice.api.is_empty() {
            opened.remark = Some(Remark::NoDevelopmentPackage);
        }
        let opened = Arc::new(opened);
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.push_front((choice, opened.clone()));
        recent.truncate(KEPT_OPEN);
        Ok(opened)
    }

    fn sysroot(&self) -> Result<&Path> {
        let written = self.sysroot.get_or_init(|| {
            let mut files = Vec::new();
            for given in &self.api {
                if let Given::Packages(set) = given {
                    files.extend(set.for_building());
                }
            }
            write_sysroot(&files)
        });
        written.as_ref().map(TempDir::path).map_err(Error::clone)
    }
}

impl PublicHeaders {
    /// Names the headers of other packages as their packages do, and not by a temporary folder.
    pub fn shorten_paths(&self, library: &mut Library) {
        let Some(sysroot) = &self.made_sysroot else { return };
        let folder = format!("{}/", sysroot.display());
        for id in library.abi.types.ids() {
            if let Some(location) = &mut library.abi.types[id].location
                && let Some(inner_path) = location.file.strip_prefix(&folder)
            {
                location.file = inner_path.into();
            }
        }
        for unread in library.evidence.headers.iter_mut().flat_map(|headers| &mut headers.unread) {
            unread.error = unread.error.replace(&folder, "");
        }
    }

    fn open(paths: &[PathBuf], api: &ApiOptions, packages: &PackageCache) -> Result<Self> {
        let mut opened = Self::default();
        let mut headers = Headers::default();
        for path in paths {
            let has_header = add_headers(&mut headers, path, packages)?;
            opened.uses.push(SettingUse::new("headers", path.display().to_string(), has_header));
        }
        // With no header at all, every type would count as private.
        if opened.uses.iter().any(|used| used.outcome == SettingOutcome::Matched) {
            opened.headers = Some(headers);
        }
        opened.api = ApiReader::new(api, packages)?;
        if let Some(api) = &opened.api {
            api.add_to(opened.headers.get_or_insert_default());
        }
        Ok(opened)
    }
}

/// Adds one header, or all those below a folder or in a package. Returns whether there was any.
fn add_headers(headers: &mut Headers, path: &Path, packages: &PackageCache) -> Result<bool> {
    let mut is_named_itself = false;
    let files = if path.is_dir() || !path.exists() {
        let files = HeaderTree::of(path)?.files.into_iter();
        files.map(|file| VirtualPath::on_disk(file.path)).collect()
    } else if let Some(set) = packages.at(path) {
        let mut files = Tree::of(VirtualPath::root_of_package(&set, 0)?)?.files;
        files.retain(|file| is_below_include_folder(file.path()));
        files
    } else {
        is_named_itself = true;
        vec![VirtualPath::on_disk(path)]
    };
    let mut has_text = false;
    let mut has_header = false;
    for file in files {
        let Some(bytes) = file.try_read()?.filter(|bytes| is_text(bytes)) else { continue };
        has_text = true;
        let text = String::from_utf8_lossy(&bytes);
        if is_named_itself || looks_like_header(file.path(), &text) {
            headers.add(&file.file_name(), &text);
            has_header = true;
        }
    }
    if !has_text {
        return Err(Error::new("it holds no headers").in_file(path.display()));
    }
    Ok(has_header)
}
