//! Folders and packages, which stand for all the libraries in them.

use std::path::Path;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Input, InputLibrary, InputReader, Place, files, is_linker_script};
use crate::compare::set::Identity;
use crate::error::{Error, Result};
use crate::read::{self, Role};

impl InputReader {
    pub(super) fn collection(&self, label: String, places: Vec<Place>) -> Result<Input> {
        let members_at = |place: &Place| -> Result<Vec<InputLibrary>> {
            let own_label = match place.package {
                Some(_) => format!("{label}:{}", place.path.display()),
                None => place.path.display().to_string(),
            };
            self.members_at(place, &label, &own_label).map_err(|error| error.in_file(&own_label))
        };
        let found: Vec<_> = places.par_iter().map(members_at).collect();
        let mut input = Input { label, is_collection: true, ..Input::default() };
        for (place, members) in places.iter().zip(found) {
            match members {
                Ok(members) => input.libraries.extend(members),
                Err(error) => input.errors.push((place.file_name(), error)),
            }
        }
        if input.libraries.is_empty() {
            let error = Error::new("it holds no shared library").in_file(&input.label);
            return Err(input.errors.pop().map_or(error, |(_, error)| error));
        }
        Ok(input)
    }

    fn members_at(&self, place: &Place, root: &str, label: &str) -> Result<Vec<InputLibrary>> {
        let name = place.file_name();
        let is_named_as_library = name
            .rsplit_once(".so.")
            .is_some_and(|(_, v)| v.split('.').all(|n| n.parse::<u32>().is_ok()));
        let bytes = match place.read() {
            Some(bytes) => bytes,
            None if is_named_as_library || name.ends_with(".so") => files::read(&place.path)?,
            None => return Ok(Vec::new()),
        };
        let folder = folder_within(&place.path, root);
        let read_now = || -> Result<Vec<InputLibrary>> {
            let member = |library| {
                let mut member = InputLibrary::of(library, label.to_owned(), Some(place.clone()));
                member.identity.folder = folder.clone();
                member
            };
            Ok(self
                .read(&bytes, label, Some(place), self.detail)?
                .into_iter()
                .map(member)
                .collect())
        };
        match read::role(&bytes)? {
            Role::Library(soname, target @ Some(_)) => {
                let identity = Identity { name: soname.or(Some(name)), target, folder };
                Ok(vec![InputLibrary {
                    identity,
                    label: label.to_owned(),
                    place: Some(place.clone()),
                    library: None,
                }])
            }
            Role::Library(..) => read_now(),
            Role::Other if name.ends_with(".yaml") && bytes.starts_with(b"# symgate") => read_now(),
            Role::Other
                if is_named_as_library && !read::is_binary(&bytes) && !is_linker_script(&bytes) =>
            {
                Err(Error::new("it is named like a library, but is not one"))
            }
            _ => Ok(Vec::new()),
        }
    }
}

fn folder_within(path: &Path, root: &str) -> String {
    path.strip_prefix(root).unwrap_or(path).parent().unwrap_or(Path::new("")).display().to_string()
}

/// The files below a folder. A link counts only if it leads to a file outside it.
pub fn files_in(folder: &Path) -> Result<Vec<Place>> {
    let root = folder.canonicalize().map_err(|error| Error::io("read it", folder, error))?;
    let mut outside = std::collections::BTreeSet::new();
    let mut places = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| {
            Error::new(format!("cannot read it: {error}")).in_file(folder.display())
        })?;
        let mut leads_outside = || {
            let target =
                entry.path().canonicalize().ok().filter(|t| t.is_file() && !t.starts_with(&root));
            target.is_some_and(|target| outside.insert(target))
        };
        if entry.file_type().is_file() || (entry.path_is_symlink() && leads_outside()) {
            places.push(Place::on_disk(entry.into_path()));
        }
    }
    Ok(places)
}
