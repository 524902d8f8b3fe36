//! Folders and packages, which stand for all the libraries in them. Every other file is an error,
//! or is passed over for a reason.

mod members;
mod placement;
mod trees;
mod ways;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use members::refuse_false_library;
pub use trees::Trees;

use super::file_reader::FileReader;
use super::opened::{Input, InputLibrary, UnreadFile};
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::model::{PassedOver, PassedOverAs};
use crate::read::package::is_named_like_package;
use members::Member;
use ways::Ways;

/// Lists the libraries in the trees. Of an ELF file, only the headers are read.
pub fn open(reader: &FileReader, label: String, trees: Trees) -> Result<Input> {
    let ways_out = trees.ways_out();
    let Trees { trees, unread, mut passed_over } = trees;
    passed_over.extend(ways_out);
    let mut input = Input { label, is_collection: true, unread, passed_over, ..Input::default() };
    let ways = Ways::of(&trees);
    for (number, tree) in trees.iter().enumerate() {
        add_tree(&mut input, reader, &ways, number, tree);
    }
    drop_packaged_copies(&mut input);
    placement::mark_those_without_plain_copy(&mut input.libraries);
    if input.libraries.is_empty() {
        return Err(match input.unread.pop() {
            Some(file) => file.error,
            None => no_library(&input),
        });
    }
    Ok(input)
}

fn no_library(input: &Input) -> Error {
    let error = Error::new("it holds no shared library").in_file(&input.label);
    match input.passed_over.iter().find(|file| file.reason == PassedOverAs::PackageInPackage) {
        Some(inner) => error.help(format!("unpack it: symgate does not enter {}", inner.file)),
        None => error,
    }
}

fn add_tree(input: &mut Input, reader: &FileReader, ways: &Ways, number: usize, tree: &Tree) {
    let members: Vec<Result<Member>> =
        tree.files.par_iter().map(|file| members::identify(reader, file)).collect();
    let has_baselines = members.iter().any(|member| matches!(member, Ok(Member::Baselines(_))));
    let mut found = Vec::new();
    for (position, (file, member)) in tree.files.iter().zip(members).enumerate() {
        let member = match member {
            Ok(Member::Other(_)) if has_baselines && members::is_named_like_baseline(file) => {
                Err(Error::new("it is named like a baseline, but is not one")
                    .help("restore it, or move it out of this folder"))
            }
            other => other,
        };
        match member {
            Ok(Member::Libraries(libraries)) => {
                found.extend(libraries.into_iter().map(|library| ((number, position), library)));
            }
            Ok(Member::Baselines(libraries)) => {
                for mut library in libraries {
                    library.identity.folder = tree.folder_of(file).to_owned();
                    input.libraries.push(library);
                }
            }
            Ok(Member::Other(reason)) => input.pass_over(file.label(), reason),
            Ok(Member::Package) => {}
            Err(error) => {
                input.unread.push(UnreadFile::new(file.file_name(), error.in_file(file.label())))
            }
        }
    }
    for link in tree.links.iter().filter(|link| link.file.is_none()) {
        let name = link.path.file_name();
        if link.path.package().is_none() && is_named_like_package(&name) {
            let error = Error::new("it is a link that leads nowhere").in_file(link.path.label());
            input.unread.push(UnreadFile::new(name, error.help("fetch the package")));
        } else {
            input.pass_over(link.path.label(), PassedOverAs::DanglingLink);
        }
    }
    placement::add_placed(input, tree, ways, found);
}

/// A build folder may also hold a package of what was built.
fn drop_packaged_copies(input: &mut Input) {
    let mut loose = FxHashSet::default();
    for library in input.libraries.iter().filter(|library| library.path().is_some()) {
        loose.insert(name_and_machine(library));
    }
    let copies = input.libraries.extract_if(.., |library| {
        library.path().is_none() && loose.contains(&name_and_machine(library))
    });
    let reason = PassedOverAs::Copy;
    input.passed_over.extend(copies.map(|copy| PassedOver { file: copy.label, reason }));
}

fn name_and_machine(library: &InputLibrary) -> (String, Option<String>) {
    let machine = library.identity.target.as_ref().map(|target| target.name().to_owned());
    (library.name().to_owned(), machine)
}
