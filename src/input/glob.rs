//! Paths in a config: wildcards, and making a path relative to the config's folder.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use globset::GlobBuilder;
use walkdir::WalkDir;

use crate::error::{Error, Result};

fn has_wildcard(part: &Component) -> bool {
    part.as_os_str().to_string_lossy().contains(['*', '?', '[', '{'])
}

/// The files that a pattern matches, each once however many links lead to it.
pub fn expand(pattern: &Path) -> Result<Vec<PathBuf>> {
    if pattern.exists() || !pattern.components().any(|part| has_wildcard(&part)) {
        return Ok(vec![pattern.to_owned()]);
    }
    let root: PathBuf = pattern.components().take_while(|part| !has_wildcard(part)).collect();
    let tail = pattern.strip_prefix(&root).unwrap_or(pattern);
    let glob = GlobBuilder::new(&tail.to_string_lossy()).literal_separator(true).build();
    let matcher = glob
        .map_err(|error| Error::new(error.kind()).in_file(pattern.display()))?
        .compile_matcher();
    let depth =
        if tail.to_string_lossy().contains("**") { usize::MAX } else { tail.components().count() };
    let start = Path::new(".").join(&root);
    let entries = WalkDir::new(&start)
        .min_depth(1)
        .max_depth(depth)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let inner =
        entries.filter_map(|entry| Some(entry.path().strip_prefix(&start).ok()?.to_owned()));
    let mut seen = BTreeSet::new();
    let matched = inner.filter(|path| matcher.is_match(path)).map(|path| root.join(path));
    let paths: Vec<PathBuf> =
        matched.filter(|path| path.canonicalize().is_ok_and(|real| seen.insert(real))).collect();
    if paths.is_empty() {
        return Err(Error::new("no file matches")
            .in_file(pattern.display())
            .help("build the library first"));
    }
    Ok(paths)
}

/// The way from `folder` to `path`, both as seen from the current folder.
pub fn relative_to(path: &Path, folder: &Path) -> PathBuf {
    let parts = |path: &Path| {
        let mut clean = PathBuf::new();
        for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
            if part == Component::ParentDir {
                clean.pop();
            } else {
                clean.push(part);
            }
        }
        clean
    };
    let (path, folder) = (parts(path), parts(folder));
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}
