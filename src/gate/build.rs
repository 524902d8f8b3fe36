//! Finds or makes the build of a configured library, and reads it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::project::ConfiguredLibrary;
use crate::error::{Error, ErrorKind, Result};
use crate::input::{Input, InputReader, cargo, files, glob};
use crate::model::Target;

/// The files that a library's `path` names, or that cargo makes of its package now.
pub fn built_paths(configured: ConfiguredLibrary, target: Option<&str>) -> Result<Vec<PathBuf>> {
    let ConfiguredLibrary { project, entry, .. } = configured;
    Ok(match &entry.cargo {
        Some(package) => {
            let build = cargo::CargoBuild {
                package,
                target,
                features: &entry.features,
                without_default_features: entry.default_features == Some(false),
                profile: entry.profile.as_deref(),
            };
            vec![cargo::build_cdylib(files::folder_of(&project.path), build)?]
        }
        None => glob::expand(&project.locate(entry.path.as_deref().unwrap_or_default(), target))?,
    })
}

/// Reads them in full.
pub fn read_build(
    configured: ConfiguredLibrary,
    paths: &[PathBuf],
    reader: &InputReader,
) -> Result<Input> {
    let ConfiguredLibrary { project, entry, .. } = configured;
    let mut build = Input::default();
    for path in paths {
        let path = without_current_folder(path);
        if !path.exists() {
            let help = format!("build it first, or correct its path in {}", project.path.display());
            return Err(Error::new("there is no such file")
                .with_kind(ErrorKind::Io)
                .in_file(path.display())
                .help(help));
        }
        let input = reader.open(path)?;
        build.label = input.label;
        build.libraries.extend(input.libraries);
        build.unread.extend(input.unread);
    }
    if let Some(name) = &entry.library {
        build.select(name)?;
    }
    forget_other_names(&mut build);
    reader.read_all(&mut build)?;
    if paths.len() > 1 {
        refuse_shared_soname(&build)?;
    }
    Ok(build)
}

/// A baseline has to record a new soname, even if a link keeps the old one working.
fn forget_other_names(build: &mut Input) {
    for library in &mut build.libraries {
        let soname = library.name().to_owned();
        if let Some(placement) = library.identity.placement.as_mut().filter(|it| !it.is_plugin) {
            placement.names.retain(|name| *name == soname);
        }
    }
}

/// A wildcard may also match what an earlier build has left, which would then be checked in place
/// of the new one.
fn refuse_shared_soname(build: &Input) -> Result<()> {
    let mut files = FxHashMap::default();
    for (source, library) in build.libraries.iter().zip(build.loaded()) {
        let machine = library.abi.target.as_ref().map(Target::name);
        if let Some(soname) = library.abi.soname()
            && let Some(other) = files.insert((soname, machine), &source.label)
        {
            return Err(Error::new(format!("it has the soname {soname}, and so has {other}"))
                .in_file(&source.label)
                .help(
                    "delete the one that an earlier build left, or narrow the library's `path`",
                ));
        }
    }
    Ok(())
}

/// A path below the current folder reads better without that folder.
fn without_current_folder(path: &Path) -> &Path {
    match std::env::current_dir() {
        Ok(current) => path.strip_prefix(current).unwrap_or(path),
        Err(_) => path,
    }
}
