//! Which of a project's headers are public, for each of its libraries.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::installs::{Installs, parse};
use super::libraries::BuiltLibrary;
use super::tree::SourceTree;
use crate::error::Result;
use crate::heuristics::header_files::{is_header, is_private_by_path};
use crate::heuristics::project_layout::{is_auxiliary, is_bundled};
use crate::input::{files, glob};
use crate::model::Library;
use crate::names::mangling;
use crate::read::build::makefile::Makefile;
use crate::read::header::HeaderText;

/// How the public headers were told from the others, from the surest way down.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HeaderSource {
    /// The build system installs them.
    Installed,
    /// A command in a makefile copies them to an include folder.
    InstallRecipe,
    /// They lie in a folder called `include`.
    IncludeFolder,
    /// They name exports.
    NamedExports,
    /// They name exports, and the first choice declared none.
    SecondChoice,
}

type Headers = BTreeMap<PathBuf, Rc<HeaderText>>;

pub struct PublicHeaders {
    pub source: HeaderSource,
    pub headers: Headers,
    /// The headers to try if these declare no export. Empty if there is no other choice.
    pub second_choice: Vec<PathBuf>,
}

impl PublicHeaders {
    /// `contents` has the exports of each of `libraries`.
    pub fn of_each(
        libraries: &[BuiltLibrary],
        contents: &[Library],
        installs: &Installs,
        tree: &SourceTree,
    ) -> Result<Vec<Option<Self>>> {
        let exports: Vec<Exports> = contents.iter().map(Exports::of).collect();
        let installed = read_all(installed_headers(installs, tree));
        let all = LazyCell::new(|| {
            let mut paths: Vec<&PathBuf> = tree.files.iter().collect();
            paths.retain(|file| is_header(file) && !is_auxiliary(tree.inner_path(file)));
            read_all(paths.into_iter().cloned())
        });
        let mut of_each = Vec::new();
        for (library, own) in libraries.iter().zip(&exports) {
            let (source, headers) = if installed.is_empty() {
                guess(&all, library, own, tree)?
            } else {
                (HeaderSource::Installed, installed.clone())
            };
            let mut found = Self { source, headers, second_choice: Vec::new() };
            // A header that names only another library's exports is that library's.
            found.headers.retain(|_, text| {
                own.are_named_in(text) || !exports.iter().any(|other| other.are_named_in(text))
            });
            if installed.is_empty() {
                found.add_parts(&all);
            }
            let naming = naming_exports(&found.headers, own);
            if naming.is_empty() && !installed.is_empty() {
                // A rule of the project's own may install the rest.
                found.second_choice = naming_exports(&guess(&all, library, own, tree)?.1, own);
                if !found.second_choice.is_empty() {
                    found.second_choice.extend(found.headers.keys().cloned());
                }
            } else if naming.len() < found.headers.len() {
                found.second_choice = naming;
            }
            of_each.push(if found.headers.is_empty() { None } else { Some(found) });
        }
        Ok(of_each)
    }

    pub fn paths(&self) -> BTreeSet<&Path> {
        self.headers.keys().map(PathBuf::as_path).collect()
    }

    /// Adds those of `others` that its headers include, such as a generated one in the build
    /// folder.
    fn add_parts(&mut self, others: &Headers) {
        let mut by_name: FxHashMap<_, Vec<&PathBuf>> = FxHashMap::default();
        for path in others.keys() {
            by_name.entry(path.file_name()).or_default().push(path);
        }
        let mut pending: Vec<_> = self.headers.clone().into_iter().collect();
        while let Some((includer, text)) = pending.pop() {
            for include in &text.includes {
                let written = Path::new(&include.path);
                let mut fitting = by_name.get(&written.file_name()).cloned().unwrap_or_default();
                fitting.retain(|path| path.ends_with(written));
                let beside = includer.with_file_name(written);
                if fitting.contains(&&beside) {
                    fitting = vec![&beside];
                }
                // `<stdlib.h>` is the system's even if the project has a stand-in for it.
                let may_be_own = include.is_quoted || include.path.contains('/');
                if let [path] = fitting[..]
                    && may_be_own
                    && !path.ends_with("config.h")
                    && self.headers.insert(path.clone(), others[path].clone()).is_none()
                {
                    pending.push((path.clone(), others[path].clone()));
                }
            }
        }
    }
}

fn naming_exports(headers: &Headers, exports: &Exports) -> Vec<PathBuf> {
    let naming = headers.iter().filter(|(_, text)| exports.are_named_in(text));
    naming.map(|(path, _)| path.clone()).collect()
}

fn installed_headers(installs: &Installs, tree: &SourceTree) -> Vec<PathBuf> {
    let mut headers = Vec::new();
    for install in &installs.files {
        // Examples go there.
        let is_documentation = install.destination.iter().any(|folder| folder == "share");
        if is_header(&install.source) && !is_documentation {
            headers.extend(tree.find(&install.source));
        }
    }
    headers.retain(|header| !is_bundled(tree.inner_path(header)));
    headers
}

fn read_all(paths: impl IntoIterator<Item = PathBuf>) -> Headers {
    let mut headers = Headers::new();
    for path in paths {
        let text = read_header(&path);
        headers.insert(path, text);
    }
    headers
}

/// One that cannot be read says nothing.
pub fn read_header(path: &Path) -> Rc<HeaderText> {
    match files::read_regular(path) {
        Some(bytes) => Rc::new(HeaderText::of(&String::from_utf8_lossy(&bytes))),
        None => Rc::default(),
    }
}

/// For a build that installs no header, or does not say so. It errs on the side of too many.
fn guess(
    all: &Headers,
    library: &BuiltLibrary,
    exports: &Exports,
    tree: &SourceTree,
) -> Result<(HeaderSource, Headers)> {
    let copied = copied_by_makefiles(library, tree)?;
    let mut headers = Headers::new();
    for source in
        [HeaderSource::InstallRecipe, HeaderSource::IncludeFolder, HeaderSource::NamedExports]
    {
        headers = all.clone();
        headers.retain(|path, text| {
            let inner = tree.inner_path(path);
            let is_at_home = path.starts_with(&library.home) || library.home == tree.root;
            match source {
                HeaderSource::InstallRecipe => copied.contains(path),
                _ if !is_at_home || is_private_by_path(inner) => false,
                HeaderSource::IncludeFolder => inner.iter().any(|folder| folder == "include"),
                _ => exports.are_named_in(text) && !is_called_internal(path),
            }
        });
        if headers.values().any(|text| exports.are_named_in(text)) {
            return Ok((source, headers));
        }
    }
    Ok((HeaderSource::NamedExports, headers))
}

/// `internal.h`, which no project installs under so common a name.
fn is_called_internal(path: &Path) -> bool {
    is_private_by_path(&Path::new(path.file_stem().unwrap_or_default()).join("any.h"))
}

/// The headers that are named in a command which installs into an include folder. The makefiles
/// are those at the top, and in the folders down to the library's.
fn copied_by_makefiles(library: &BuiltLibrary, tree: &SourceTree) -> Result<BTreeSet<PathBuf>> {
    let mut copied = BTreeSet::new();
    for folder in library.file.ancestors() {
        let Some(path) = tree.find(&folder.join("Makefile")) else { continue };
        for word in
            parse(&path, tree, |text| words_of_install_commands(&with_includes(text, folder)))?
        {
            if is_header(Path::new(&word)) {
                let paths = glob::expand(&folder.join(word)).unwrap_or_default();
                copied.extend(paths.iter().filter_map(|path| tree.find(path)));
            } else if Path::new(&word).is_relative()
                && let Ok(whole) = folder.join(word.trim_end_matches('*')).canonicalize()
                && !folder.starts_with(&whole)
            {
                copied.extend(tree.below(&whole).filter(|file| is_header(file)).cloned());
            }
        }
    }
    Ok(copied)
}

/// A makefile may keep its folders in a `config.mk`.
fn with_includes(makefile: &str, folder: &Path) -> String {
    let lines =
        makefile.lines().filter_map(|line| line.trim_start_matches('-').strip_prefix("include "));
    let mut text = String::new();
    for name in BTreeSet::from_iter(lines.flat_map(str::split_whitespace)) {
        if let Some(bytes) = files::read_regular(&folder.join(name)) {
            text.extend([&String::from_utf8_lossy(&bytes), "\n"]);
        }
    }
    text + makefile
}

fn words_of_install_commands(text: &str) -> Result<Vec<String>> {
    let makefile = Makefile::parse(text);
    let mut words = Vec::new();
    for command in &makefile.commands {
        let expanded = makefile.expand(command)?;
        let both = format!("{command} {expanded}").to_lowercase();
        if (both.contains("install") || both.contains("cp ")) && both.contains("include") {
            words.extend(expanded.split([' ', '\t', ';', '"', '\'']).map(str::to_owned));
        }
    }
    Ok(words)
}

/// The scopes and names of a library's exports, by the last name.
struct Exports(FxHashMap<String, Vec<Vec<String>>>);

impl Exports {
    fn of(library: &Library) -> Self {
        let mut by_name: FxHashMap<String, Vec<Vec<String>>> = FxHashMap::default();
        for symbol in library.abi.interface().filter(|it| !mangling::is_standard(&it.name)) {
            let path = symbol.source_path();
            if let Some(name) = path.last() {
                by_name.entry(name.clone()).or_default().push(path);
            }
        }
        Self(by_name)
    }

    fn are_named_in(&self, header: &HeaderText) -> bool {
        let words = header.vocabulary.words.keys();
        let mut paths = words.filter_map(|word| self.0.get(word)).flatten();
        paths.any(|path| header.vocabulary.mentions_innermost(path))
    }
}
