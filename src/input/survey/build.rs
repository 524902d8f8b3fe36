//! Which build system a project has, where its build lies, and how it is made again.

use std::path::{Path, PathBuf};

use super::tree::SourceTree;
use crate::error::{Error, Result};
use crate::heuristics::project_layout::{is_auxiliary, is_bundled};
use crate::input::{cargo, files, glob};
use crate::names::is_named_like_library;
use crate::read::build::{automake, cmake, meson};
use crate::text::join;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BuildSystem {
    CMake,
    Meson,
    Autotools,
    Cargo,
    /// A makefile or a script, or nothing that symgate knows.
    Plain,
}

/// The systems that configure a build folder: a file in that folder, and those of the source.
const MARKERS: [(BuildSystem, &str, &[&str]); 3] = [
    (BuildSystem::CMake, "CMakeCache.txt", &["CMakeLists.txt"]),
    (BuildSystem::Meson, "meson-info/intro-installed.json", &["meson.build"]),
    (BuildSystem::Autotools, "config.status", &["configure.ac", "configure"]),
];

#[derive(Clone)]
pub struct Build {
    pub system: BuildSystem,
    /// As the user would type it; `None` if the build has no folder of its own that is known.
    pub folder: Option<PathBuf>,
    pub(super) packages: Vec<cargo::CdylibPackage>,
}

impl Build {
    /// It takes the files of all other builds out of the tree.
    pub(super) fn find(tree: &mut SourceTree) -> Result<Self> {
        let configured = configured_folders(tree);
        if tree.build_folder().is_none()
            && let Some(folder) = choose(&configured, tree)?
        {
            tree.set_build_folder(&tree.shown(folder))?;
        }
        // A build for several configurations has a folder for each, such as `build/Release`.
        if let Some(part) = tree.build_folder().map(Path::to_owned)
            && let Some(whole) = configured.iter().find(|it| part.starts_with(it))
            && system_in(&part).is_none()
            && !is_auxiliary(&part.strip_prefix(whole).unwrap_or(&part).join("any"))
        {
            tree.files.retain(|file| {
                let is_beside = file.starts_with(whole) && !file.starts_with(&part);
                !(is_beside && is_named_like_library(&file.to_string_lossy()))
            });
            tree.set_build_folder(&tree.shown(whole))?;
        }
        let chosen = tree.build_folder().map(Path::to_owned);
        for other in &configured {
            let holds_chosen = chosen.as_ref().is_some_and(|chosen| chosen.starts_with(other));
            if *other != tree.root && !holds_chosen {
                tree.files.retain(|file| !file.starts_with(other));
            }
        }
        let mut build = Self {
            system: chosen.as_deref().and_then(system_in).unwrap_or(BuildSystem::Plain),
            folder: chosen.map(|folder| tree.shown(&folder)),
            packages: Vec::new(),
        };
        if build.folder.is_none() && Path::new("Cargo.toml").is_file() {
            build.packages = cargo::cdylib_packages(&tree.root)?;
            if !build.packages.is_empty() {
                build.system = BuildSystem::Cargo;
            }
        }
        Ok(build)
    }

    /// The build that the source asks for, where none is configured yet.
    pub fn or_unconfigured(self) -> Self {
        let is_known = self.system != BuildSystem::Plain || Path::new("Makefile").is_file();
        match MARKERS.iter().find(|(_, _, sources)| has_any(Path::new("."), sources)) {
            Some(&(system, ..)) if !is_known => Self { system, ..self },
            _ => self,
        }
    }

    /// The commands that make it in a clean checkout, each as its words. They have the options that
    /// the build folder records as chosen.
    pub fn commands(&self) -> Vec<Vec<String>> {
        let default = if self.system == BuildSystem::Autotools { "." } else { "build" };
        let path = self.folder.clone().unwrap_or(default.into());
        match self.system {
            BuildSystem::CMake => cmake_commands(&path),
            BuildSystem::Meson => meson_commands(&path),
            BuildSystem::Autotools => autotools_commands(&path),
            BuildSystem::Cargo => Vec::new(),
            BuildSystem::Plain => vec![words(&["make"], [])],
        }
    }
}

fn cmake_commands(folder: &Path) -> Vec<Vec<String>> {
    let cache = files::read_text(&folder.join("CMakeCache.txt")).unwrap_or_default();
    let mut options = Vec::new();
    if let Some(source) = cmake::cache_value(&cache, "CMAKE_HOME_DIRECTORY").and_then(subfolder) {
        options.extend(["-S".to_owned(), source]);
    }
    for name in ["BUILD_SHARED_LIBS", "CMAKE_BUILD_TYPE"] {
        options.extend(cmake::cache_value(&cache, name).map(|it| format!("-D{name}={it}")));
    }
    let folder = &*folder.to_string_lossy();
    vec![words(&["cmake", "-B", folder], options), words(&["cmake", "--build", folder], [])]
}

fn meson_commands(folder: &Path) -> Vec<Vec<String>> {
    let info = files::read_text(&folder.join("meson-info/meson-info.json")).unwrap_or_default();
    let given = files::read_text(&folder.join("meson-private/cmd_line.txt")).unwrap_or_default();
    let mut arguments = Vec::from_iter(meson::source_folder(&info).as_deref().and_then(subfolder));
    arguments.extend(meson::setup_options(&given));
    let folder = &*folder.to_string_lossy();
    vec![
        words(&["meson", "setup", folder], arguments),
        words(&["meson", "compile", "-C", folder], []),
    ]
}

/// The way to a folder below the current one.
fn subfolder(path: &str) -> Option<String> {
    let current = Path::new(".").canonicalize().ok()?;
    let real = Path::new(path).canonicalize().ok()?;
    let below = real.strip_prefix(current).ok()?.to_string_lossy().into_owned();
    if below.is_empty() { None } else { Some(below) }
}

fn autotools_commands(folder: &Path) -> Vec<Vec<String>> {
    let status = files::read_text(&folder.join("config.status")).unwrap_or_default();
    let mut options = automake::configure_arguments(&status);
    // The others name this machine's folders and tools.
    options
        .retain(|it| ["--enable-", "--disable-", "--with"].iter().any(|kind| it.starts_with(kind)));
    let mut commands = Vec::new();
    if Path::new("configure.ac").is_file() {
        commands.push(words(&["autoreconf", "--install"], []));
    }
    let shown = &*folder.to_string_lossy();
    if shown == "." {
        commands.extend([words(&["./configure"], options), words(&["make"], [])]);
        return commands;
    }
    let script = glob::relative_to(Path::new("configure"), folder);
    commands.push(words(&["mkdir", "-p", shown], []));
    commands.push(words(&["env", "-C", shown, &script.to_string_lossy()], options));
    commands.push(words(&["make", "-C", shown], []));
    commands
}

fn words(start: &[&str], rest: impl IntoIterator<Item = String>) -> Vec<String> {
    start.iter().map(|word| (*word).to_owned()).chain(rest).collect()
}

fn system_in(folder: &Path) -> Option<BuildSystem> {
    MARKERS.iter().find(|(_, marker, _)| folder.join(marker).is_file()).map(|&(system, ..)| system)
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}

/// Without those that another build has made for its own use.
fn configured_folders(tree: &SourceTree) -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = tree.linked_folders.clone();
    folders.retain(|link| system_in(link).is_some() && !leads_into(link, &tree.root));
    for file in &tree.files {
        for (_, marker, _) in MARKERS {
            if file.ends_with(marker) && !is_bundled(tree.inner_path(file)) {
                let depth = Path::new(marker).iter().count();
                folders.extend(file.ancestors().nth(depth).map(Path::to_owned));
            }
        }
    }
    folders.sort();
    let mut outermost: Vec<PathBuf> = Vec::new();
    for folder in folders {
        let is_nested = outermost.iter().any(|outer| {
            folder.starts_with(outer)
                && (*outer != tree.root || system_in(outer) == system_in(&folder))
        });
        if !is_nested {
            outermost.push(folder);
        }
    }
    outermost
}

fn leads_into(link: &Path, root: &Path) -> bool {
    link.canonicalize().is_ok_and(|real| real.starts_with(root))
}

/// The only one, or the only one that has libraries.
fn choose<'a>(folders: &'a [PathBuf], tree: &SourceTree) -> Result<Option<&'a PathBuf>> {
    if folders.contains(&tree.root)
        && !MARKERS.iter().any(|(_, _, sources)| has_any(&tree.root, sources))
    {
        return Err(Error::new("this is a build folder, and the config belongs with the source")
            .help("run `symgate init --build-dir DIR` at the top of the project"));
    }
    let mut built: Vec<&PathBuf> = folders.iter().collect();
    built.retain(|folder| {
        let mut own_files = tree
            .below(folder)
            .filter(|file| !folders.iter().any(|inner| inner > *folder && file.starts_with(inner)));
        folder.is_symlink() || own_files.any(|file| is_named_like_library(&file.to_string_lossy()))
    });
    if built.len() > 1 {
        let names = join(&built, |folder| tree.shown(folder).display().to_string(), ", ");
        return Err(Error::new(format!("this project has several builds: {names}"))
            .help("name the one to guard with --build-dir DIR"));
    }
    Ok(built.pop().or(folders.first()))
}
