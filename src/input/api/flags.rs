//! The flags that a user of the library would compile with: those of `cflags`, or else of the
//! `.pc` files that come with the headers, or else of `compile_commands.json`.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use walkdir::WalkDir;

use super::headers::HeaderSet;
use super::include_graph::IncludeGraph;
use crate::config::ApiOptions;
use crate::error::{Error, Result};
use crate::input::files;
use crate::model::{Abi, Target};
use crate::names::library_stem;
use crate::read::header::Language;

/// Of the flags in other people's files, only these and include folders are passed on. Others could
/// make the compiler load a plugin or write a file.
const HARMLESS_PREFIXES: [&str; 9] = [
    "-D",
    "-U",
    "-std=",
    "-pthread",
    "-march=",
    "-fshort-",
    "-fpack-struct",
    "-fsigned-char",
    "-funsigned-char",
];

#[derive(Clone, Default, PartialEq)]
pub struct Flags {
    words: Vec<String>,
    /// What the relative paths among them start from, if not the current folder.
    pub folder: Option<PathBuf>,
}

pub fn for_library(
    options: &ApiOptions,
    headers: &HeaderSet,
    graph: &IncludeGraph,
    multiarch: &str,
    abi: &Abi,
) -> Result<Flags> {
    // Qt's headers refuse to compile without this.
    let mut flags = Flags { words: vec!["-fPIC".to_owned()], folder: None };
    // The compiler for x86-64 is also the one for its 32-bit machines.
    match abi.target.as_ref().map(Target::name) {
        Some("i386") => flags.words.push("-m32".to_owned()),
        Some("x32") => flags.words.push("-mx32".to_owned()),
        _ => {}
    }
    let sysroot = options.sysroot.as_deref().and_then(|path| path.canonicalize().ok());
    let roots = Roots { headers, sysroot: sysroot.as_deref(), multiarch };

    // The headers' own folders come first, so that an installed copy of them is never taken.
    for folder in &graph.folders {
        flags.add_folder("-I", folder);
    }
    if let Some(cflags) = &options.cflags {
        let Some(words) = shlex::split(&cflags.text) else {
            return Err(Error::settings(format!("a quote is not closed in `{}`", cflags.text)));
        };
        flags.words.extend(words);
        flags.folder = cflags.folder.clone();
    } else if let Some(words) = from_pkg_config(&roots, abi) {
        flags.add_foreign(words, &|folder| roots.locate(folder));
    } else if let Some(command) = from_compile_commands(headers)? {
        let CompileCommand { directory, arguments, .. } = command;
        flags.add_foreign(arguments, &|folder| vec![directory.join(folder)]);
    }
    for folder in ["/usr/include", &format!("/usr/include/{}", roots.multiarch), "/include"] {
        for package in &headers.packages {
            flags.add_folder("-I", &below(package.path(), Path::new(folder)));
        }
        if let Some(sysroot) = &sysroot {
            flags.add_folder("-isystem", &below(sysroot, Path::new(folder)));
        }
    }
    Ok(flags)
}

impl Flags {
    /// gcc and clang default to different standards, and refuse one for the other language.
    pub fn for_language(&self, language: Language) -> Vec<&str> {
        let is_cxx = language == Language::Cxx;
        let mut words = vec![if is_cxx { "-std=gnu++17" } else { "-std=gnu17" }];
        for word in &self.words {
            if !word.starts_with("-std=") || word.contains("++") == is_cxx {
                words.push(word);
            }
        }
        words
    }

    /// Adds a folder that is searched after all others, so that it changes nothing which compiled.
    /// Returns whether it is new.
    pub fn add_last_resort(&mut self, folder: &Path) -> bool {
        let is_new = !self.words.contains(&folder.display().to_string());
        if is_new {
            self.add_folder("-idirafter", folder);
        }
        is_new
    }

    fn add_folder(&mut self, flag: &str, folder: &Path) {
        if let Ok(folder) = folder.canonicalize() {
            self.words.extend([flag.to_owned(), folder.display().to_string()]);
        }
    }

    /// `locate` gives the places of an include folder on this machine.
    fn add_foreign(&mut self, words: Vec<String>, locate: &dyn Fn(&Path) -> Vec<PathBuf>) {
        let mut words = words.into_iter();
        while let Some(mut word) = words.next() {
            if matches!(word.as_str(), "-I" | "-isystem" | "-D" | "-U") {
                word.extend(words.next());
            }
            if let Some(folder) = word.strip_prefix("-I").or(word.strip_prefix("-isystem")) {
                for folder in locate(Path::new(folder)) {
                    self.add_folder("-I", &folder);
                }
            } else if HARMLESS_PREFIXES.iter().any(|prefix| word.starts_with(prefix))
                && !matches!(word.as_str(), "-D" | "-U")
                // CMake defines this only while it builds the library itself.
                && !word.ends_with("_EXPORTS")
            {
                self.words.push(word);
            }
        }
    }
}

/// Where the absolute paths of `.pc` files lead.
struct Roots<'a> {
    headers: &'a HeaderSet,
    sysroot: Option<&'a Path>,
    multiarch: &'a str,
}

impl Roots<'_> {
    fn locate(&self, folder: &Path) -> Vec<PathBuf> {
        let packages = self.headers.packages.iter();
        let mut places: Vec<PathBuf> = packages.map(|root| below(root.path(), folder)).collect();
        places.push(match self.sysroot {
            Some(sysroot) => below(sysroot, folder),
            None => folder.to_owned(),
        });
        places
    }

    /// The folders of `.pc` files that were installed along with the headers.
    fn own_pkg_config_folders(&self) -> Vec<PathBuf> {
        let mut prefixes = BTreeSet::new();
        for header in &self.headers.public {
            let include = header.path.ancestors().find(|folder| folder.ends_with("include"));
            prefixes.extend(include.and_then(Path::parent));
        }
        prefixes.into_iter().flat_map(|prefix| self.pkg_config_folders(prefix)).collect()
    }

    fn pkg_config_folders(&self, prefix: &Path) -> Vec<PathBuf> {
        let multiarch = format!("lib/{}", self.multiarch);
        let folders = [multiarch.as_str(), "lib", "lib64", "share"].into_iter();
        folders.map(|lib| prefix.join(lib).join("pkgconfig")).filter(|path| path.is_dir()).collect()
    }
}

fn below(root: &Path, absolute: &Path) -> PathBuf {
    root.join(absolute.strip_prefix("/").unwrap_or(absolute))
}

/// `None` if no `.pc` file gives any. Every one in a package counts, since every header does.
/// Elsewhere, a prefix is shared with other libraries.
fn from_pkg_config(roots: &Roots, abi: &Abi) -> Option<Vec<String>> {
    let link_flag = format!("-l{}", library_stem(abi.label()).trim_start_matches("lib"));
    let mut search_path = roots.own_pkg_config_folders();
    let mut descriptions = Vec::new();
    for folder in &search_path {
        for entry in WalkDir::new(folder).max_depth(1).sort_by_file_name().into_iter().flatten() {
            let Ok(text) = files::read_text(entry.path()) else { continue };
            let links_library = text.split_whitespace().any(|word| word == link_flag);
            if links_library || !roots.headers.packages.is_empty() {
                descriptions.push((!links_library, entry.into_path()));
            }
        }
    }
    descriptions.sort();
    if let Some(sysroot) = roots.sysroot {
        search_path.extend(roots.pkg_config_folders(&sysroot.join("usr")));
        search_path.extend(roots.pkg_config_folders(sysroot));
    }
    search_path.extend(env::split_paths(&env::var_os("PKG_CONFIG_PATH").unwrap_or_default()));

    let mut words = Vec::new();
    for (is_of_another_library, path) in descriptions {
        let mut command = Command::new("pkg-config");
        command.arg("--cflags").arg(path).stdin(Stdio::null()).env_remove("PKG_CONFIG_SYSROOT_DIR");
        let Ok(output) =
            command.env("PKG_CONFIG_PATH", env::join_paths(&search_path).ok()?).output()
        else {
            break;
        };
        let mut flags = shlex::split(&String::from_utf8_lossy(&output.stdout)).unwrap_or_default();
        if is_of_another_library {
            flags.retain(|flag| !flag.starts_with("-D") && !flag.starts_with("-std="));
        }
        words.extend(flags);
    }
    if words.is_empty() { None } else { Some(words) }
}

/// An entry of a "JSON Compilation Database", as clang's documentation calls it.
#[derive(Deserialize)]
struct CompileCommand {
    directory: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    command: Option<String>,
}

/// The first command that has the headers on its include path, from a database in a folder above
/// them or in its `build`.
fn from_compile_commands(headers: &HeaderSet) -> Result<Option<CompileCommand>> {
    const FOLDERS_SEARCHED: usize = 4;
    if !headers.packages.is_empty() {
        return Ok(None);
    }
    let header = &headers.public[0].path;
    let above = header.ancestors().skip(1).take(FOLDERS_SEARCHED);
    let folders = above.flat_map(|folder| [folder.to_owned(), folder.join("build")]);
    let mut databases = folders.map(|folder| folder.join("compile_commands.json"));
    let Some(path) = databases.find(|path| path.is_file()) else { return Ok(None) };
    let commands: Vec<CompileCommand> =
        serde_json::from_str(&files::read_text(&path)?).map_err(|error| {
            Error::new(error).in_file(path.display()).help("write it again, or give --cflags")
        })?;

    for mut command in commands {
        if let Some(text) = &command.command {
            command.arguments = shlex::split(text).unwrap_or_default();
        }
        let named = command.arguments.iter().map(|word| word.trim_start_matches("-I"));
        let mut folders = named.filter_map(|word| command.directory.join(word).canonicalize().ok());
        if folders.any(|folder| header.starts_with(folder)) {
            return Ok(Some(command));
        }
    }
    Ok(None)
}
