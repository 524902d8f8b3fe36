//! Parses src/, and checks that its imports keep to the architecture.
//!
//! Code under `#[cfg(test)]` or `#[cfg(fuzzing)]` is exempt.

mod circles;
mod effects;
mod layers;
mod parse;
mod tree;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::tree::Tree;

#[test]
fn a_module_uses_only_those_before_it() {
    assert_no_complaints(&layers::check(&symgate_tree()));
}

#[test]
fn siblings_form_no_circle() {
    assert_no_complaints(&circles::check(&symgate_tree()));
}

#[test]
fn only_the_outer_modules_touch_the_world() {
    assert_no_complaints(&effects::check(&symgate_tree()));
}

#[track_caller]
fn assert_no_complaints(complaints: &[String]) {
    assert!(complaints.is_empty(), "\n{}\n", complaints.join("\n"));
}

fn symgate_tree() -> Tree {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&src) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let name = path.strip_prefix(&src).unwrap().to_str().unwrap().to_owned();
            files.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    Tree::parse(&files)
}
