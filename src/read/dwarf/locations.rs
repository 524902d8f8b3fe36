//! The files and lines where entries are declared (2.14, "Declaration Coordinates").

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::entry::Entry;
use super::units::{Unit, UnitId, Units};
use crate::model::Location;

/// Looks up locations, and remembers the path of each file.
pub struct Locations<'a> {
    units: &'a Units<'a>,
    paths: FxHashMap<FileNumber, Option<Arc<str>>>,
}

/// A row in the table of source files of one unit.
#[derive(PartialEq, Eq, Hash)]
struct FileNumber {
    unit: UnitId,
    number: u64,
}

impl<'a> Locations<'a> {
    pub fn new(units: &'a Units<'a>) -> Self {
        Self { units, paths: FxHashMap::default() }
    }

    /// Where a chain of entries is, going by the first that has a file and the first with a line.
    pub fn location(&mut self, chain: &[Entry<'a>]) -> Option<Location> {
        let file = self.file_of_chain(chain)?;
        let line = chain.iter().find_map(|entry| entry.line)?;
        Some(Location { file, line: line as u32 })
    }

    /// The file of the first entry that has one.
    pub fn file_of_chain(&mut self, chain: &[Entry<'a>]) -> Option<Arc<str>> {
        self.file(chain.iter().find(|entry| entry.file.is_some())?)
    }

    /// The path of the file that declares an entry.
    pub fn file(&mut self, entry: &Entry<'a>) -> Option<Arc<str>> {
        let unit = entry.die.unit;
        let number = entry.file?;
        let path = self.paths.entry(FileNumber { unit, number });
        path.or_insert_with(|| read_path(self.units.with_file_table(unit), number)).clone()
    }

    /// The same, and also from the root if the folder of the build is recorded.
    pub fn paths(&mut self, entry: &Entry<'a>) -> Vec<Arc<str>> {
        let Some(path) = self.file(entry) else { return Vec::new() };
        match self.units.with_file_table(entry.die.unit).inner.comp_dir {
            Some(folder) if !path.starts_with('/') => {
                vec![format!("{}/{path}", folder.to_string_lossy()).into(), path]
            }
            _ => vec![path],
        }
    }
}

/// Reads a path from the header of a unit's line number program (6.2.4).
fn read_path(unit: &Unit, number: u64) -> Option<Arc<str>> {
    let header = unit.inner.line_program.as_ref()?.header();
    // Before DWARF 5, zero means that there is no file.
    if number == 0 && header.version() < 5 {
        return None;
    }
    let file = header.file(number)?;
    let mut path = String::from_utf8_lossy(unit.string(file.path_name())?).into_owned();
    // Directory 0 is the folder of the build, and paths read better without it.
    if file.directory_index() != 0
        && !path.starts_with('/')
        && let Some(directory) = file.directory(header).and_then(|value| unit.string(value))
    {
        path = format!("{}/{path}", String::from_utf8_lossy(directory));
    }
    // clang writes `./a.h` where gcc writes `a.h`.
    Some(path.trim_start_matches("./").into())
}
