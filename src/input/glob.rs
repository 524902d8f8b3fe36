//! Paths in a config: wildcards, and making a path relative to the config's folder.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use crate::error::{Error, ErrorKind, Result};

/// The files that a pattern matches, each once however many links lead to it. A path with no
/// wildcard is returned as it is, whether or not it exists.
pub fn expand(pattern: &Path) -> Result<Vec<PathBuf>> {
    if pattern.exists() || !pattern.components().any(|part| has_wildcard(&part)) {
        return Ok(vec![pattern.to_owned()]);
    }
    let mut real_paths = BTreeSet::new();
    let mut paths = Vec::new();
    let mut matches = matches(pattern)?;
    // A link such as `build/latest` must not take the place of the folder that it leads to.
    matches.sort_by_key(|found| found.is_behind_link);
    for Match { path, .. } in matches {
        let Ok(real_path) = path.canonicalize() else { continue };
        let is_new = real_paths.insert(real_path);
        if is_new {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return Err(Error::new("no file matches")
            .with_kind(ErrorKind::Io)
            .in_file(pattern.display())
            .help("build the library first"));
    }
    paths.sort();
    Ok(paths)
}

struct Match {
    path: PathBuf,
    /// A wildcard led to it through a link to a folder.
    is_behind_link: bool,
}

/// Walks only below the folders that the pattern spells out, and only as deep as it reaches.
fn matches(pattern: &Path) -> Result<Vec<Match>> {
    let root: PathBuf = pattern.components().take_while(|part| !has_wildcard(part)).collect();
    let tail = pattern.strip_prefix(&root).unwrap_or(pattern);
    let tail_text = tail.to_string_lossy();
    let matcher = matcher_of(tail)
        .map_err(|error| Error::settings(error.kind()).in_file(pattern.display()))?;
    let depth = if tail_text.contains("**") { usize::MAX } else { tail.components().count() };
    // As in a shell, `**` follows no link, which could lead over the whole disk.
    let linked_depth = tail.iter().take_while(|part| *part != "**").count();

    // The root may be empty, which is no folder to walk.
    let start = Path::new(".").join(&root);
    let walk = WalkDir::new(&start).min_depth(1).max_depth(depth).sort_by_file_name();
    let mut walk = walk.follow_links(true).into_iter();
    let mut matches = Vec::new();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                refuse_if_it_hides_a_match(error, &start, tail)?;
                continue;
            }
        };
        if entry.depth() > linked_depth && entry.path_is_symlink() && entry.file_type().is_dir() {
            walk.skip_current_dir();
        }
        if let Ok(below_root) = entry.path().strip_prefix(&start)
            && matcher.is_match(below_root)
        {
            let mut folders = entry.path().ancestors().take(entry.depth()).skip(1);
            let is_behind_link = folders.any(Path::is_symlink);
            matches.push(Match { path: root.join(below_root), is_behind_link });
        }
    }
    Ok(matches)
}

fn matcher_of(pattern: &Path) -> Result<GlobMatcher, globset::Error> {
    let glob = GlobBuilder::new(&pattern.to_string_lossy()).literal_separator(true).build()?;
    Ok(glob.compile_matcher())
}

/// A missing folder, a dangling link and a circle of links hide nothing. Nor does a folder that
/// the pattern does not lead into.
fn refuse_if_it_hides_a_match(error: walkdir::Error, start: &Path, tail: &Path) -> Result<()> {
    let is_denied = error.io_error().is_some_and(|it| it.kind() == io::ErrorKind::PermissionDenied);
    let Some(folder) = error.path().filter(|_| is_denied).map(Path::to_owned) else {
        return Ok(());
    };
    let below_root = folder.strip_prefix(start).unwrap_or(&folder);
    for leading_part in tail.ancestors() {
        if matcher_of(leading_part).is_ok_and(|matcher| matcher.is_match(below_root)) {
            return Err(Error::io("read it", &folder, error.into()));
        }
    }
    Ok(())
}

fn has_wildcard(part: &Component) -> bool {
    part.as_os_str().to_string_lossy().contains(['*', '?', '[', '{'])
}

/// The way from `folder` to `path`, both as seen from the current folder.
pub fn relative_to(path: &Path, folder: &Path) -> PathBuf {
    let path = lexically_absolute(path);
    pathdiff::diff_paths(&path, lexically_absolute(folder)).unwrap_or(path)
}

/// With no `..`, and without asking the disk, where the file may not be yet.
fn lexically_absolute(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut clean = PathBuf::new();
    for part in absolute.components() {
        if part == Component::ParentDir {
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    clean
}
