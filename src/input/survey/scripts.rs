//! Finds a library's version script by what it says, which works for any build system.

use std::path::PathBuf;

use super::tree::SourceTree;
use crate::heuristics::header_files::is_header;
use crate::heuristics::project_layout::{is_auxiliary, may_be_version_script};
use crate::input::files;
use crate::input::script::read_script;
use crate::model::{Abi, Library};
use crate::names::NameSet;
use crate::script::lint::{LintInput, lint};

pub enum FoundScript {
    Fits(PathBuf),
    /// It has the library's nodes, but `check` would fail on it.
    Disagrees(PathBuf),
    /// The library has nodes, and no file has them all.
    Missing,
    Unversioned,
}

/// The files that are named like a version script, and read as one. Sources come before what the
/// build generates, since `lint --fix` edits them.
pub fn candidates(tree: &SourceTree) -> Vec<(PathBuf, Abi)> {
    let mut paths: Vec<&PathBuf> = tree.files.iter().collect();
    paths.retain(|path| {
        may_be_version_script(path) && !is_header(path) && !is_auxiliary(tree.inner_path(path))
    });
    paths.sort_by_key(|path| {
        let is_template = path.extension().is_some_and(|extension| extension == "in");
        (is_template, tree.build_folder().is_some_and(|folder| path.starts_with(folder)))
    });
    let mut scripts = Vec::new();
    for path in paths {
        if files::read_regular(path).is_some()
            && let Ok(script) = read_script(path, None)
        {
            scripts.push((tree.shown(path), script.abi));
        }
    }
    scripts
}

pub fn of(library: &Library, candidates: &[(PathBuf, Abi)]) -> FoundScript {
    let nodes = &library.abi.nodes;
    let mut found = if nodes.is_empty() { FoundScript::Unversioned } else { FoundScript::Missing };
    for (path, script) in candidates {
        if nodes.iter().any(|node| script.node(&node.name).is_none()) {
            continue;
        }
        // A script without nodes is only known to be this library's if it fits.
        let hides_the_rest = script.patterns.iter().any(|pattern| pattern.local);
        if (hides_the_rest || !nodes.is_empty()) && passes_lint(library, script) {
            return FoundScript::Fits(path.clone());
        }
        if matches!(found, FoundScript::Missing) {
            found = FoundScript::Disagrees(path.clone());
        }
    }
    found
}

fn passes_lint(library: &Library, script: &Abi) -> bool {
    let none = NameSet::default();
    let findings = lint(&LintInput {
        library,
        script: Some(script),
        baseline: None,
        dependencies: &[],
        private_nodes: &none,
        optional: &none,
    });
    !findings.iter().any(|finding| finding.level.fails())
}
