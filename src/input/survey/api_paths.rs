//! Names a set of headers in few paths, and so that a header which is added later counts too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::tree::SourceTree;
use crate::heuristics::header_files::{is_header, is_private_by_path};
use crate::heuristics::project_layout::is_compiled;

/// Fewer headers than this in a folder of sources are named one by one.
const WILDCARD_FROM: usize = 4;

/// The values of `api` and of `api-exclude`.
pub fn cover(public: &BTreeSet<&Path>, tree: &SourceTree) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let mixed = mixed_folders(public, tree);
    let mut paths = BTreeSet::new();
    let mut loose: BTreeMap<PathBuf, Vec<&Path>> = BTreeMap::new();
    for &header in public {
        let folders = header.ancestors().skip(1).take_while(|folder| !mixed.contains(folder));
        match folders.last() {
            // A folder in `api` leaves out the headers that are named like private ones.
            Some(top) if !is_private_by_path(header.strip_prefix(top).unwrap_or(header)) => {
                paths.insert(top.to_owned());
            }
            _ => loose.entry(wildcard_for(header)).or_default().push(header),
        }
    }
    let mut excluded = Vec::new();
    for (wildcard, headers) in loose {
        let folder = wildcard.parent().unwrap_or(&wildcard);
        let mut others: Vec<&PathBuf> = tree.below(folder).collect();
        others.retain(|file| wildcard_for(file) == wildcard && !public.contains(file.as_path()));
        if headers.len() >= WILDCARD_FROM.max(2 * others.len())
            && !folder.to_string_lossy().contains(['*', '?', '[', '{'])
            && !others.iter().any(|other| would_exclude_more(other, public, tree))
        {
            excluded.extend(others.into_iter().cloned());
            paths.insert(wildcard);
        } else {
            paths.extend(headers.into_iter().map(Path::to_owned));
        }
    }
    (paths.into_iter().collect(), excluded)
}

/// The folders that hold more than public headers, however deep.
fn mixed_folders<'a>(public: &BTreeSet<&Path>, tree: &'a SourceTree) -> BTreeSet<&'a Path> {
    let mut mixed: BTreeSet<&Path> = tree.root.ancestors().collect();
    mixed.extend(tree.build_folder().into_iter().flat_map(Path::ancestors));
    for file in &tree.files {
        if is_compiled(file) || is_header(file) && !public.contains(file.as_path()) {
            mixed.extend(file.ancestors().skip(1));
        }
    }
    mixed
}

fn wildcard_for(header: &Path) -> PathBuf {
    header.with_file_name("*").with_extension(header.extension().unwrap_or_default())
}

/// A pattern of `api-exclude` matches the end of any path.
fn would_exclude_more(header: &Path, public: &BTreeSet<&Path>, tree: &SourceTree) -> bool {
    let pattern = tree.shown(header);
    public.iter().any(|path| path.ends_with(&pattern))
}
