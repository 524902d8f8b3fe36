//! The files of a report as the repository names them, which is what annotations attach to.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::input::git::Repository;
use crate::report::Report;

/// Outside a repository, paths stay as the debug info has them.
pub fn locate(report: &mut Report) {
    let Some(repository) = Repository::with_work_tree(Path::new(".")) else { return };
    let Ok(tracked) = repository.tracked_files() else { return };
    let mut by_name: FxHashMap<_, Vec<&Path>> = FxHashMap::default();
    for path in tracked.iter().map(Path::new) {
        by_name.entry(path.file_name()).or_default().push(path);
    }
    for section in &mut report.sections {
        let mut paths = FxHashMap::default();
        let baseline = section.baseline.as_ref().map(|baseline| &baseline.path);
        for file in baseline.into_iter().chain([&section.new]) {
            if let Some(path) = repository.path_from_top(Path::new(file)) {
                paths.insert(file.clone(), path.display().to_string());
            }
        }
        for location in section.findings().iter().filter_map(|finding| finding.location.as_ref()) {
            let file = Path::new(&*location.file);
            if !paths.contains_key(&*location.file)
                && let Some(candidates) = by_name.get(&file.file_name())
                && let Some(path) = source(&repository, file, Path::new(&section.new), candidates)
            {
                paths.insert(location.file.to_string(), path.display().to_string());
            }
        }
        section.repository_paths = Some(paths);
    }
}

/// `file` starts from where the compiler ran, which is most likely at or above the library.
fn source<'a>(
    repository: &Repository,
    file: &Path,
    library: &Path,
    candidates: &[&'a Path],
) -> Option<&'a Path> {
    for folder in library.ancestors().skip(1) {
        if let Some(path) = repository.path_from_top(&folder.join(file))
            && let Some(found) = candidates.iter().find(|candidate| **candidate == path)
        {
            return Some(found);
        }
    }
    // It was built elsewhere, as in a container.
    let tail: PathBuf = file.components().filter(|c| matches!(c, Component::Normal(_))).collect();
    let mut alike = candidates.iter().filter(|path| path.ends_with(&tail) || tail.ends_with(path));
    let only = alike.next()?;
    if alike.next().is_none() { Some(only) } else { None }
}
