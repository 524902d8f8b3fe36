//! Leaves out what a development package declares for its other libraries.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::headers::Header;
use super::include_graph::IncludeGraph;
use crate::heuristics::sister_headers::{HeaderRole, own_headers};
use crate::model::Location;
use crate::model::declared::Declared;

/// `export_paths` are the scopes and the name of each export. Returns the names of the headers that
/// were left out.
pub fn leave_out(
    declared: &mut Declared,
    headers: &[Header],
    graph: &IncludeGraph,
    export_paths: &[Vec<String>],
) -> Vec<String> {
    let locations = declared.exports.values().filter_map(|export| export.location.as_ref());
    let with_exports: FxHashSet<&Arc<str>> = locations.map(|location| &location.file).collect();
    let mut roles = Vec::new();
    for header in headers {
        let mentions_one =
            export_paths.iter().any(|path| header.text.vocabulary.mentions_innermost(path));
        roles.push(HeaderRole {
            names_an_export: mentions_one || with_exports.contains(&header.name),
            declares_functions: declared.files_with_code.contains(&header.name),
            includes: Vec::new(),
        });
    }
    for (included, includers) in graph.includers.iter().enumerate() {
        for &includer in includers {
            roles[includer].includes.push(included);
        }
    }

    let mut names = Vec::new();
    for (header, is_own) in headers.iter().zip(own_headers(&roles)) {
        if !is_own {
            names.push(header.name.to_string());
        }
    }
    let others: FxHashSet<&str> = names.iter().map(String::as_str).collect();
    declared.constants.retain(|constant| !is_in(&constant.location, &others));
    declared.callbacks.retain(|callback| !is_in(&callback.location, &others));
    for id in declared.types.types.ids() {
        let definition = &mut declared.types.types[id];
        definition.in_headers &= !is_in(&definition.location, &others);
    }
    names
}

fn is_in(location: &Option<Location>, files: &FxHashSet<&str>) -> bool {
    location.as_ref().is_some_and(|location| files.contains(&*location.file))
}
