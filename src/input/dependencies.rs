//! The libraries that a library needs. They are read, never loaded or run.

use std::collections::VecDeque;

use super::{Input, InputLibrary, InputReader, Place};
use crate::model::Library;
use crate::names::file_name;
use crate::read::Detail;

impl InputReader {
    /// What `library` needs, directly or not, in the loader's order. Only a library that has one
    /// of the `sought` names is read with its types.
    pub fn dependencies(
        &self,
        input: &Input,
        member: &InputLibrary,
        library: &Library,
        sought: &[&str],
    ) -> Vec<Library> {
        let mut seen = vec![library.abi.label().to_owned()];
        let mut found = Vec::new();
        let wishes = |place: Option<&Place>, library: &Library| {
            let folders = self.search_path(place, library);
            library
                .abi
                .needed()
                .map(move |name| (name.to_owned(), folders.clone()))
                .collect::<Vec<_>>()
        };
        let mut pending = VecDeque::from(wishes(member.place.as_ref(), library));
        while let Some((name, folders)) = pending.pop_front() {
            if seen.contains(&name) {
                continue;
            }
            let fits = |other: &Library| {
                other.abi.target.is_none() || other.abi.target == library.abi.target
            };
            let siblings =
                input.libraries.iter().filter(|other| other.identity.name.as_ref() == Some(&name));
            let siblings = siblings.filter_map(|sibling| sibling.place.clone());
            let mut places =
                siblings.chain(folders.iter().map(|folder| folder.join(file_name(&name))));
            let read =
                |place: Place| Some((self.read_at(&place, Detail::Imports).filter(fits)?, place));
            if let Some((mut dependency, place)) = places.find_map(read) {
                if self.detail == Detail::Types
                    && sought.iter().any(|name| !dependency.abi.versions_of(name).is_empty())
                {
                    dependency = self.read_at(&place, Detail::Types).unwrap_or(dependency);
                }
                // Windows and macOS tie each import to one library, unless that re-exports another.
                let is_searched = library.abi.target.as_ref().is_none_or(|t| t.is_elf())
                    || library.abi.reexports.contains(&name);
                if is_searched {
                    pending.extend(wishes(Some(&place), &dependency));
                    found.push(dependency);
                }
            }
            seen.push(name);
        }
        found
    }

    pub(super) fn read_at(&self, place: &Place, detail: Detail) -> Option<Library> {
        let bytes = place.read().filter(|bytes| crate::read::is_binary(bytes))?;
        self.read(&bytes, &place.file_name(), Some(place), detail).ok()?.pop()
    }

    fn search_path(&self, place: Option<&Place>, library: &Library) -> Vec<Place> {
        let mut folders: Vec<Place> = self.lib_dirs.iter().map(Place::on_disk).collect();
        if let Some(place) = place {
            folders.extend(
                library
                    .imports
                    .runpath
                    .iter()
                    .chain(&library.imports.rpath)
                    .map(|entry| expand_origin(entry, place)),
            );
            folders.extend([place.folder(), place.resolved().folder()]);
        }
        folders
    }
}

/// A folder of a search path, in which `$ORIGIN` is the folder of the binary at `place`.
pub(super) fn expand_origin(entry: &str, place: &Place) -> Place {
    let origin = place.resolved().folder().path.display().to_string();
    place.at(entry.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin))
}
