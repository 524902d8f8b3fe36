//! Which of the libraries in a project are to be guarded.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::build::{Build, BuildSystem};
use super::installs::Installs;
use super::tree::SourceTree;
use crate::error::{Error, Result};
use crate::heuristics::install_folders::private_part;
use crate::heuristics::project_layout::{is_auxiliary, is_bundled, is_feature_for_c};
use crate::input::cargo::{self, CargoBuild};
use crate::input::{InputReader, files, glob};
use crate::names::{file_name, has_library_version, is_named_like_library, library_stem};
use crate::read::{self, Detail, Role};
use crate::text::{join, list_truncated, shell_words};

const NAMES_SHOWN: usize = 5;

#[derive(Default)]
pub struct BuiltLibraries {
    pub chosen: Vec<BuiltLibrary>,
    pub left_out: Vec<PathBuf>,
    pub not_built: Vec<String>,
}

pub struct BuiltLibrary {
    pub file: PathBuf,
    pub cargo: Option<String>,
    /// That of its package without which it exports nothing.
    pub feature: Option<String>,
    /// Where its headers are looked for: the folder of its package, or else of the project.
    pub home: PathBuf,
}

/// A shared library, by its real path.
struct Candidate {
    file: PathBuf,
    /// Its soname, or else its file's name.
    name: String,
}

pub fn find(build: &Build, installs: &Installs, tree: &SourceTree) -> Result<BuiltLibraries> {
    if build.system == BuildSystem::Cargo {
        return build_packages(build, tree);
    }
    let mut all = candidates(installs, tree)?;
    let mut built = BuiltLibraries::default();
    let installed = installed_libraries(installs, &all, tree, &mut built.not_built);
    let mut chosen: Vec<Candidate> = all
        .extract_if(.., |library| {
            if installed.is_empty() {
                !is_auxiliary(tree.inner_path(&library.file)) && !is_plugin(library, Path::new(""))
            } else {
                installed.contains(&library.file)
            }
        })
        .collect();
    // Plugins are then what the project is for.
    if chosen.is_empty() && built.not_built.is_empty() {
        chosen = all.extract_if(.., |it| !is_auxiliary(tree.inner_path(&it.file))).collect();
    }
    built.left_out = all.into_iter().map(|library| library.file).collect();
    if chosen.is_empty() {
        return Err(nothing_built(build, &built.left_out, tree));
    }
    refuse_copies(&chosen, tree)?;
    for Candidate { file, .. } in chosen {
        built.chosen.push(BuiltLibrary {
            file,
            cargo: None,
            feature: None,
            home: tree.root.clone(),
        });
    }
    Ok(built)
}

fn build_packages(build: &Build, tree: &SourceTree) -> Result<BuiltLibraries> {
    let mut built = BuiltLibraries::default();
    let has_own = build.packages.iter().any(|it| !is_auxiliary_package(&it.folder, tree));
    for package in &build.packages {
        if has_own && is_auxiliary_package(&package.folder, tree) {
            built.left_out.push(package.folder.clone());
            continue;
        }
        let plain = CargoBuild { package: &package.name, ..CargoBuild::default() };
        let mut file = cargo::build_cdylib(&tree.root, plain)?;
        let mut feature = None;
        if exports_nothing(&file)? {
            feature = package.features.iter().find(|name| is_feature_for_c(name)).cloned();
        }
        if feature.is_some() {
            file = cargo::build_cdylib(
                &tree.root,
                CargoBuild { features: feature.as_slice(), ..plain },
            )?;
        }
        // The only library of a workspace often has its header at the top.
        let home = if build.packages.len() == 1 { &tree.root } else { &package.folder };
        let cargo = Some(package.name.clone());
        built.chosen.push(BuiltLibrary { file, cargo, feature, home: home.clone() });
    }
    Ok(built)
}

fn exports_nothing(library: &Path) -> Result<bool> {
    let input = InputReader::plain(Detail::Symbols)?.open(library)?;
    Ok(input.loaded().all(|library| library.abi.interface().next().is_none()))
}

fn is_auxiliary_package(folder: &Path, tree: &SourceTree) -> bool {
    is_auxiliary(&tree.inner_path(folder).join("Cargo.toml"))
}

/// The shared libraries in the build's folder, or else those that it installs from elsewhere. Each
/// comes once, however many links lead to it.
fn candidates(installs: &Installs, tree: &SourceTree) -> Result<Vec<Candidate>> {
    let in_build = tree.below(tree.build_folder().unwrap_or(&tree.root));
    let mut real_files = real_libraries(in_build.cloned(), tree);
    if real_files.iter().all(|file| is_auxiliary(tree.inner_path(file))) {
        let installed = installs.files.iter().filter_map(|install| tree.find(&install.source));
        real_files.extend(real_libraries(installed, tree));
    }
    let mut candidates = Vec::new();
    for file in real_files {
        let Some(bytes) = files::read_regular(&file) else { continue };
        let is_beside_the_point = is_auxiliary(tree.inner_path(&file));
        match read::role(&bytes) {
            Ok(Role::Library(soname, _)) => {
                candidates.push(Candidate { name: soname.unwrap_or(name_of(&file)), file });
            }
            Err(error) if !is_beside_the_point => {
                return Err(error.in_file(tree.shown(&file).display()));
            }
            _ => {}
        }
    }
    Ok(candidates)
}

fn real_libraries(files: impl Iterator<Item = PathBuf>, tree: &SourceTree) -> BTreeSet<PathBuf> {
    let named = files.filter(|file| is_named_like_library(&name_of(file)));
    named
        .filter_map(|file| file.canonicalize().ok())
        .filter(|real| tree.is_in_project(real))
        .collect()
}

/// The project's own, without plugins.
fn installed_libraries(
    installs: &Installs,
    candidates: &[Candidate],
    tree: &SourceTree,
    not_built: &mut Vec<String>,
) -> BTreeSet<PathBuf> {
    let by_file: BTreeMap<&Path, &Candidate> =
        candidates.iter().map(|it| (&*it.file, it)).collect();
    let mut installed = BTreeSet::new();
    let mut missing = BTreeSet::new();
    for install in &installs.files {
        let name = name_of(&install.source);
        if !is_named_like_library(&name) || is_bundled(tree.inner_path(&install.source)) {
            continue;
        }
        let Ok(real) = install.source.canonicalize() else {
            missing.insert(library_stem(&name).to_owned());
            continue;
        };
        if by_file.get(&*real).is_some_and(|library| !is_plugin(library, &install.destination)) {
            installed.insert(real);
        }
    }
    // A build for several configurations lists the library once for each.
    for library in candidates {
        missing.remove(library_stem(&name_of(&library.file)));
    }
    not_built.extend(missing);
    installed
}

fn is_plugin(library: &Candidate, destination: &Path) -> bool {
    let is_aside = private_part(destination).is_some_and(|folders| !folders.is_empty());
    let is_linked_by_name =
        library.name.ends_with(".dll") || file_name(&library.name).starts_with("lib");
    !has_library_version(&library.name) && (is_aside || !is_linked_by_name)
}

/// One of them may be stale, and would then be guarded in place of the build.
fn refuse_copies(libraries: &[Candidate], tree: &SourceTree) -> Result<()> {
    let mut by_stem: BTreeMap<String, &Path> = BTreeMap::new();
    for library in libraries {
        let name = name_of(&library.file);
        let Some(other) = by_stem.insert(name.split(".so").take(1).collect(), &library.file) else {
            continue;
        };
        let [first, second] = [other, &library.file].map(|file| tree.shown(file));
        let message =
            format!("{} and {} are builds of one library", first.display(), second.display());
        return Err(Error::new(message).help(
            "delete the stale one, name the folder to look in with --build-dir DIR, or name the \
             library: symgate init FILE --api HEADERS",
        ));
    }
    Ok(())
}

fn nothing_built(build: &Build, left_out: &[PathBuf], tree: &SourceTree) -> Error {
    let mut message = match &build.folder {
        Some(folder) => format!("found no shared library in {}", folder.display()),
        None => "found no shared library below this folder".to_owned(),
    };
    let mut others: Vec<&PathBuf> = left_out.iter().collect();
    let in_build = tree.below(tree.build_folder().unwrap_or(&tree.root));
    others.extend(in_build.filter(|file| file.extension().is_some_and(|end| end == "a")));
    let has_archives = others.len() > left_out.len();
    if !others.is_empty() {
        let names: Vec<String> =
            others.iter().map(|it| tree.shown(it).display().to_string()).collect();
        message += &format!(" to guard, only {}", list_truncated(&names, NAMES_SHOWN));
    }
    let advice = match build.system {
        BuildSystem::CMake if has_archives => "configure with -DBUILD_SHARED_LIBS=ON".to_owned(),
        BuildSystem::Meson if has_archives => "configure with -Ddefault_library=shared".to_owned(),
        BuildSystem::Autotools if has_archives => "configure with --enable-shared".to_owned(),
        BuildSystem::Plain if Path::new("Cargo.toml").is_file() => {
            "put `crate-type = [\"cdylib\"]` under [lib] in Cargo.toml".to_owned()
        }
        _ => {
            let commands = build.clone().or_unconfigured().commands();
            format!(
                "build it first, as with `{}`",
                join(&commands, |words| shell_words(words), " && ")
            )
        }
    };
    Error::new(message).help(format!(
        "{advice}; or name a build elsewhere with --build-dir DIR, or the library itself: symgate \
         init FILE --api HEADERS"
    ))
}

/// The link `libtide.so` that leads to a library, or else a wildcard for its versions.
pub fn lasting_path(file: &Path) -> PathBuf {
    let name = name_of(file);
    let stem = library_stem(&name);
    let extension = if name.ends_with(".dylib") { "dylib" } else { "so" };
    let mut names = vec![format!("{stem}.{extension}")];
    if let Some((start, _)) = name.split_once(".so.") {
        names.extend([format!("{start}.so"), format!("{start}.so.*")]);
    }
    for name in names {
        let path = file.with_file_name(name);
        if let Ok([only]) = glob::expand(&path).as_deref()
            && only.canonicalize().is_ok_and(|real| real == file)
        {
            return path;
        }
    }
    file.to_owned()
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
