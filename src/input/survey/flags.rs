//! The flags that a user of a library needs for its headers: the macros that the project tells its
//! users to define, a standard newer than the default, and the folders of dependencies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::headers::{PublicHeaders, read_header};
use super::installs::{Installs, parse};
use super::tree::SourceTree;
use crate::error::Result;
use crate::heuristics::project_layout::{is_bundled, is_own_macro};
use crate::read::build::{self, cmake};

/// After C17 and C++17, which `api` compiles with by default.
const NEWER_STANDARDS: [&str; 7] = ["2x", "2a", "20", "2b", "23", "2c", "26"];

/// `None` if the build says nothing of its flags.
pub fn for_users(
    public: &PublicHeaders,
    installs: &Installs,
    tree: &SourceTree,
) -> Result<Option<Vec<String>>> {
    if installs.flags.is_empty() {
        return Ok(None);
    }
    let build_flags: Vec<&String> = installs.flags.iter().flat_map(|(_, flags)| flags).collect();
    let mut flags = match published_macros(installs, tree)? {
        Some(macros) => macros,
        None => tested_macros(&build_flags, public),
    };
    for language in ["-std=c", "-std=gnu", "-std=c++", "-std=gnu++"] {
        let mut newer = NEWER_STANDARDS.iter().map(|year| format!("{language}{year}"));
        flags.extend(newer.find(|flag| build_flags.contains(&flag)));
    }
    for folder in included_folders(public, &include_path(installs), tree) {
        // A folder of the project's own must not hide the system's headers.
        let flag = if tree.is_in_project(&folder) { "-idirafter" } else { "-isystem" };
        flags.extend([flag.to_owned(), folder.display().to_string()]);
    }
    Ok(Some(flags))
}

/// From the pkg-config files and CMake targets that the build installs. `None` if it has neither.
fn published_macros(installs: &Installs, tree: &SourceTree) -> Result<Option<Vec<String>>> {
    let mut published: Option<Vec<String>> = None;
    for install in &installs.files {
        let Some(path) = tree.find(&install.source) else { continue };
        let flags = match path.extension().and_then(|extension| extension.to_str()) {
            Some("pc") => Some(parse(&path, tree, build::pkg_config_flags)?),
            Some("cmake") => parse(&path, tree, |text| Ok(cmake::exported_definitions(text)))?,
            _ => None,
        };
        if let Some(flags) = flags {
            published.get_or_insert_default().extend(flags);
        }
    }
    Ok(published.map(|flags| definitions(flags.iter(), |_| true)))
}

/// The macros of the build that the headers mention, and so may depend on.
fn tested_macros(build_flags: &[&String], public: &PublicHeaders) -> Vec<String> {
    definitions(build_flags.iter().copied(), |name| {
        let mut headers = public.headers.values();
        !is_own_macro(name) && headers.any(|text| text.vocabulary.words.contains_key(name))
    })
}

/// The first `-D` for each macro that is wanted.
fn definitions<'a>(
    flags: impl Iterator<Item = &'a String>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut names = BTreeSet::new();
    let mut definitions = Vec::new();
    for flag in flags {
        let Some(definition) = flag.strip_prefix("-D") else { continue };
        let name = definition.split('=').next().unwrap_or_default();
        if !name.is_empty() && names.insert(name) && is_wanted(name) {
            definitions.push(flag.clone());
        }
    }
    definitions
}

/// Every include folder of the build, in order.
fn include_path(installs: &Installs) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    let mut folders = Vec::new();
    for (start, flags) in &installs.flags {
        for (position, flag) in flags.iter().enumerate() {
            let folder = match flag.strip_prefix("-I").or(flag.strip_prefix("-isystem")) {
                Some("") => flags.get(position + 1).map_or("", String::as_str),
                Some(folder) => folder,
                None => continue,
            };
            if let Ok(real) = start.join(folder).canonicalize()
                && real != Path::new("/usr/include")
                && seen.insert(real.clone())
            {
                folders.push(real);
            }
        }
    }
    folders
}

/// Those of `folders` from which the headers include something, directly or not.
fn included_folders(
    public: &PublicHeaders,
    folders: &[PathBuf],
    tree: &SourceTree,
) -> Vec<PathBuf> {
    let mut pending: Vec<PathBuf> = public.headers.keys().cloned().collect();
    let mut seen: BTreeSet<PathBuf> = pending.iter().cloned().collect();
    let public_names: BTreeSet<_> = public.headers.keys().map(|path| path.file_name()).collect();
    let mut used = BTreeSet::new();
    while let Some(header) = pending.pop() {
        let text = public.headers.get(&header).cloned().unwrap_or_else(|| read_header(&header));
        for include in &text.includes {
            let written = Path::new(&include.path);
            let has_public_name = public_names.contains(&written.file_name());
            if has_public_name && public.headers.keys().any(|path| path.ends_with(written)) {
                continue;
            }
            let mut file = header.with_file_name(written);
            if !include.is_quoted || !file.is_file() {
                // Of the project's own files, a user has only the public headers. The build may
                // have links to those, laid out as they are installed.
                let mut searched = folders.iter().filter(|it| {
                    let is_of_dependency =
                        !tree.is_in_project(it) || is_bundled(tree.inner_path(&it.join(written)));
                    has_public_name || is_of_dependency
                });
                let Some(folder) = searched.find(|it| it.join(written).is_file()) else { continue };
                used.insert(folder);
                file = folder.join(written);
            }
            if let Ok(real) = file.canonicalize()
                && seen.insert(real.clone())
            {
                pending.push(real);
            }
        }
    }
    folders.iter().filter(|folder| used.contains(folder)).cloned().collect()
}
