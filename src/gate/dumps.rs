//! Dumps that stand in for builds: `check --dumps` writes them, and `accept --from` takes them.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Writes;
use super::baseline_file::Baseline;
use super::checker::Mode;
use super::library_check::LibraryCheck;
use super::project::{ConfiguredLibrary, Project, Selection, TARGET_PLACEHOLDER};
use super::targets::{target_of_build, targets_with_baseline};
use crate::baseline;
use crate::config::{Options, Settings};
use crate::error::{Error, Result};
use crate::input::{Input, InputReader, files};
use crate::model::Library;
use crate::names::library_stem;
use crate::release::history;

/// Adds the file `NAME.yaml`, or `TARGET/NAME.yaml`, below `folder`.
pub fn add(writes: &mut Writes, folder: &Path, check: &LibraryCheck) {
    // What could not be read in full must not become a baseline by this way either.
    for built in check.build.loaded() {
        if let Err(error) = baseline::require_sound(built, &check.build.label) {
            return check.mode.observer.warning(&format!("no dump is written: {error}"));
        }
    }
    let folder = folder.join(check.target.as_deref().unwrap_or_default());
    let path = folder.join(format!("{}.yaml", file_stem(check.configured)));
    writes.add(path, baseline::write(check.build.loaded()));
}

fn file_stem(library: ConfiguredLibrary) -> String {
    library.name.replace(['/', '\\'], "_")
}

/// A check for each dump at `path` that is of a selected library.
pub fn checks<'a>(
    path: &Path,
    project: &'a Project,
    selection: &Selection,
    mode: Mode<'a>,
) -> Result<Vec<LibraryCheck<'a>>> {
    let selected = project.select(&selection.names)?;
    let plain = Options::new(Settings::default())?;
    let mut checks: Vec<LibraryCheck> = Vec::new();
    for file in dump_files(path)? {
        let (label, text) = (file.display().to_string(), files::read_text(&file)?);
        let dump = Baseline::parse(label.clone(), text.clone(), &plain)?.input;
        // One file that the user names for one library needs no likeness.
        let library = match selected[..] {
            [only] if file == path && !selection.names.is_empty() => only,
            _ => library_of(&file, &dump, project, &plain)?,
        };
        if !selected.iter().any(|selected| selected.name == library.name) {
            continue;
        }
        let target = match &selection.target {
            Some(target) if file == path => Some(target.clone()),
            _ => {
                let is_below_subfolder = file != path && file.parent() != Some(path);
                target_of(&file, &dump, library, is_below_subfolder, &plain)?
            }
        };
        if target.is_some() && selection.target.is_some() && target != selection.target {
            continue;
        }

        let options = library.options(target.as_deref(), selection)?;
        let mut build = Baseline::parse(label, text, &options)?.input;
        build.loaded_mut().for_each(history::forget);
        let baseline_path = library.baseline_path(target.as_deref());
        if let Some(other) = checks.iter().find(|check| check.baseline_path == baseline_path) {
            if baseline::write(other.build.loaded()) == baseline::write(build.loaded()) {
                continue;
            }
            let (other, baseline) = (&other.build.label, baseline_path.display());
            return Err(Error::new(format!(
                "it differs from {other}, and both are for {baseline}"
            ))
            .in_file(file.display())
            .help("give one of them"));
        }
        let baseline = Baseline::read_if_present(&baseline_path, &options)?;
        let reader = InputReader::plain(options.read.detail)?;
        checks.push(LibraryCheck::new(library, target, options, reader, (build, baseline), mode)?);
    }
    if checks.is_empty() {
        return Err(Error::new("there is no dump of the selected libraries here")
            .in_file(path.display())
            .help("`symgate check --dumps DIR` and `symgate dump` write them"));
    }
    Ok(checks)
}

fn dump_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let file = entry.map_err(|error| Error::io("read it", path, error.into()))?.into_path();
        if file.is_file() && file.extension().is_some_and(|end| end == "yaml" || end == "yml") {
            files.push(file);
        }
    }
    Ok(files)
}

/// By the file's name, or else by the soname in its baseline.
fn library_of<'a>(
    file: &Path,
    dump: &Input,
    project: &'a Project,
    options: &Options,
) -> Result<ConfiguredLibrary<'a>> {
    let stem = file.file_stem().unwrap_or_default();
    if let Some(named) = project.libraries().find(|library| stem == &*file_stem(*library)) {
        return Ok(named);
    }
    let mut alike = Vec::new();
    for library in project.libraries() {
        let baselines = first_libraries(library, options)?;
        if baselines.is_empty() || baselines.iter().any(|(_, old)| has_stem_of(dump, old)) {
            alike.push(library);
        }
    }
    match alike[..] {
        [only] => Ok(only),
        _ => Err(Error::new("cannot tell which library of the config this is a dump of")
            .in_file(file.display())
            .help("name the library, as in `symgate accept NAME --from FILE`")),
    }
}

fn has_stem_of(dump: &Input, old: &Library) -> bool {
    dump.loaded().any(|new| library_stem(new.abi.label()) == library_stem(old.abi.label()))
}

/// By the file's folder, or else by the machine.
fn target_of(
    file: &Path,
    dump: &Input,
    library: ConfiguredLibrary,
    is_below_subfolder: bool,
    options: &Options,
) -> Result<Option<String>> {
    if !library.has_baseline_per_target() {
        return Ok(None);
    }
    let folder = folder_name(file);
    if !library.entry.path.as_ref().is_some_and(|path| path.contains(TARGET_PLACEHOLDER)) {
        return match folder {
            Some(name) if library.baseline_path(Some(&name)).exists() => Ok(Some(name)),
            _ => target_of_build(dump).map(Some),
        };
    }
    let mut baselines = first_libraries(library, options)?;
    if baselines.iter().any(|(target, _)| *target == folder) {
        return Ok(folder);
    }
    // `check` writes a new target into a folder of its name.
    if is_below_subfolder && file.file_stem() == Some(file_stem(library).as_ref()) {
        return Ok(folder);
    }
    baselines.retain(|(_, old)| dump.loaded().any(|new| new.abi.target == old.abi.target));
    match &baselines[..] {
        [(only, _)] => Ok(only.clone()),
        _ => Err(Error::settings("cannot tell which target this is a dump of")
            .in_file(file.display())
            .help("give this file alone, with --target")),
    }
}

fn folder_name(file: &Path) -> Option<String> {
    Some(file.parent()?.file_name()?.to_string_lossy().into_owned())
}

/// The first library of each of its baselines, by target.
fn first_libraries(
    library: ConfiguredLibrary,
    options: &Options,
) -> Result<Vec<(Option<String>, Library)>> {
    let mut found = Vec::new();
    for target in targets_with_baseline(library)? {
        let baseline =
            Baseline::read_if_present(&library.baseline_path(target.as_deref()), options)?;
        if let Some(first) = baseline.as_ref().and_then(|baseline| baseline.input.loaded().next()) {
            found.push((target, first.clone()));
        }
    }
    Ok(found)
}
