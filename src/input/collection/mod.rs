//! Folders and packages, which stand for all the libraries in them. Every other file is an error,
//! or is passed over for a reason.

mod members;
mod placement;
mod trees;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use trees::Trees;

use super::file_reader::FileReader;
use super::opened::{Input, InputLibrary, UnreadFile};
use super::tree::Tree;
use crate::error::{Error, Result};
use crate::model::{PassedOver, PassedOverAs};
use members::Member;

/// Lists the libraries in the trees. Of an ELF file, only the headers are read.
pub fn open(reader: &FileReader, label: String, trees: Trees) -> Result<Input> {
    let Trees { trees, unread, passed_over } = trees;
    let mut input = Input { label, is_collection: true, unread, passed_over, ..Input::default() };
    for tree in &trees {
        add_tree(&mut input, reader, tree);
    }
    drop_packaged_copies(&mut input);
    if input.libraries.is_empty() {
        return Err(match input.unread.pop() {
            Some(file) => file.error,
            None => Error::new("it holds no shared library").in_file(&input.label),
        });
    }
    Ok(input)
}

fn add_tree(input: &mut Input, reader: &FileReader, tree: &Tree) {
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
                found.extend(libraries.into_iter().map(|library| (position, library)));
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
        input.pass_over(link.path.label(), PassedOverAs::DanglingLink);
    }
    for link in &tree.ways_out {
        input.pass_over(link.label(), PassedOverAs::LinkOutside);
    }
    placement::add_placed(input, tree, found);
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
