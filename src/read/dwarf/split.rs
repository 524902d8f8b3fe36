//! Finds the files of split DWARF (7.3.2): a `.dwo` for each unit, or one `.dwp` for all (7.3.5).

use rayon::prelude::*;

use super::sections::Sections;
use super::units::{Skeleton, SplitSections, SplitUnit, UnitId};
use crate::error::Result;
use crate::read::{FileRequest, FileResolver, Found};
use crate::text::pluralize;

/// Where the split units of a binary are.
pub enum SplitFiles {
    Package(Found),
    /// Empty if the debug info is not split.
    Loose(Vec<DwoFile>),
}

/// A `.dwo` file, with the unit that names it.
pub struct DwoFile {
    skeleton: UnitId,
    found: Found,
}

impl SplitFiles {
    /// Looks for a package, and only then for each file. Missing files are a fault.
    pub fn find(
        skeletons: Vec<Skeleton>,
        resolver: &dyn FileResolver,
        faults: &mut Vec<String>,
    ) -> Self {
        if skeletons.is_empty() {
            return Self::Loose(Vec::new());
        }
        if let Some(package) = first_object(resolver, &FileRequest::SplitPackage) {
            return Self::Package(package);
        }
        let mut files = Vec::new();
        let mut missing = Vec::new();
        for Skeleton { unit, dwo_name, directory } in skeletons {
            let directory = directory.as_deref();
            match first_object(resolver, &FileRequest::SplitUnit { name: &dwo_name, directory }) {
                Some(found) => files.push(DwoFile { skeleton: unit, found }),
                None => missing.push(dwo_name),
            }
        }
        if let Some(first) = missing.first() {
            let count = pluralize(missing.len(), "file");
            let verb = if missing.len() == 1 { "is" } else { "are" };
            faults.push(format!(
                "its debug info is split, and {count} {verb} missing ({first}): put the .dwo \
                 files or a .dwp beside the library, or pass their folder with --debug"
            ));
        }
        Self::Loose(files)
    }

    pub fn paths(&self) -> Vec<String> {
        match self {
            Self::Package(found) => vec![found.path.clone()],
            Self::Loose(files) => files.iter().map(|file| file.found.path.clone()).collect(),
        }
    }

    /// Loads their debug sections.
    pub fn load(&self) -> Result<SplitSections<'_>> {
        match self {
            Self::Package(found) => Ok(SplitSections::Package(Sections::load_found(found)?)),
            Self::Loose(files) => {
                let units = files.par_iter().map(DwoFile::load);
                Ok(SplitSections::Loose(units.collect::<Result<_>>()?))
            }
        }
    }
}

impl DwoFile {
    fn load(&self) -> Result<SplitUnit<'_>> {
        Ok(SplitUnit { skeleton: self.skeleton, sections: Sections::load_found(&self.found)? })
    }
}

fn first_object(resolver: &dyn FileResolver, request: &FileRequest) -> Option<Found> {
    resolver.find(request).into_iter().find(|found| object::File::parse(&*found.bytes).is_ok())
}
