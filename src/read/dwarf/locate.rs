//! Finds the files that hold a binary's DWARF, and checks that they are the right ones.

use object::{Object, ObjectSection};
use rayon::prelude::*;

use super::sections::{SectionAddresses, Sections, has_debug_info, is_relocatable};
use super::units::Units;
use crate::error::Result;
use crate::model::NoTypes;
use crate::names::name_from_bytes;
use crate::read::{Context, FileRequest, Found};
use crate::text::pluralize;

#[derive(Default)]
pub struct DebugFiles {
    separate: Option<Found>,
    supplement: Option<Found>,
    /// Set when the debug info refers to a supplement that is not there.
    unusable: bool,
    /// What to say if no debug info turns up.
    pub absence: Option<NoTypes>,
}

/// The sections of each file with units of its own, and of the supplement that they share.
#[derive(Default)]
pub struct Loaded<'a> {
    pub files: Vec<Sections<'a>>,
    pub supplement: Option<Sections<'a>>,
}

#[derive(Default)]
pub struct SplitFiles {
    package: Option<Found>,
    /// By the unit that is their skeleton.
    units: Vec<(usize, Found)>,
}

pub struct LoadedSplit<'a> {
    pub package: Option<Sections<'a>>,
    pub units: Vec<(usize, Sections<'a>)>,
}

pub fn debug_files(
    files: &[object::File],
    context: &Context,
    faults: &mut Vec<String>,
) -> DebugFiles {
    let mut found = DebugFiles::default();
    let [file] = files else { return found };
    if !has_debug_info(file) {
        let link = file.gnu_debuglink().ok().flatten();
        if let Some((name, _)) = link {
            let name = name_from_bytes(name);
            found.absence = Some(NoTypes::DebugFileMissing(name));
        }
        found.separate = separate_file(file, link, context, faults);
    }
    let separate = found.separate.as_ref().and_then(|f| object::File::parse(&*f.bytes).ok());
    let referrer = found.separate.as_ref().map_or("", |found| &found.path);
    // `strip` leaves the link behind, where nothing refers to the supplement any more.
    let described = Some(separate.as_ref().unwrap_or(file)).filter(|file| has_debug_info(file));
    if let Some((path, id)) = described.and_then(supplement_link) {
        let wanted = FileRequest::Supplement { build_id: &id, path: &path, referrer };
        found.supplement = context.resolver.find(&wanted).into_iter().find(|candidate| {
            object::File::parse(&*candidate.bytes).is_ok_and(|file| has_id(&file, &id))
        });
        if found.supplement.is_none() {
            found.unusable = true;
            faults.push(format!(
                "its dwz file {path} is missing or from another build: \
                 pass the folder that holds it with --debug"
            ));
        }
    }
    found
}

fn separate_file(
    file: &object::File,
    link: Option<(&[u8], u32)>,
    context: &Context,
    faults: &mut Vec<String>,
) -> Option<Found> {
    let build_id = file.build_id().ok().flatten();
    let name = link.map(|(name, _)| String::from_utf8_lossy(name));
    let mut mismatch = None;
    for candidate in
        context.resolver.find(&FileRequest::DebugFile { build_id, link: name.as_deref() })
    {
        let fault = match object::File::parse(&*candidate.bytes) {
            Err(_) => "is cut or not ELF",
            Ok(debug) if !has_debug_info(&debug) => continue,
            Ok(debug) => match (build_id, link) {
                (Some(id), _) if has_id(&debug, id) => return Some(candidate),
                (Some(_), _) => "has another build id",
                (None, Some((_, crc))) if crc32fast::hash(&candidate.bytes) == crc => {
                    return Some(candidate);
                }
                (None, _) => "has another checksum",
            },
        };
        mismatch.get_or_insert(format!(
            "the debug file {} {fault}: pass the one from this build with --debug",
            candidate.path
        ));
    }
    faults.extend(mismatch);
    None
}

fn has_id(file: &object::File, id: &[u8]) -> bool {
    file.build_id().ok().flatten() == Some(id)
        || debug_sup(file).is_some_and(|(path, checksum)| path.is_empty() && checksum == id)
}

fn supplement_link(file: &object::File) -> Option<(String, Vec<u8>)> {
    match file.gnu_debugaltlink().ok().flatten() {
        Some((path, id)) => Some((String::from_utf8_lossy(path).into_owned(), id.to_vec())),
        None => debug_sup(file).filter(|(path, _)| !path.is_empty()),
    }
}

/// DWARF 5's form of the link: a version, a flag, a file name, and a checksum with its length.
fn debug_sup(file: &object::File) -> Option<(String, Vec<u8>)> {
    let data = file.section_by_name(".debug_sup")?.data().ok()?.get(3..)?;
    let end = data.iter().position(|&byte| byte == 0)?;
    Some((String::from_utf8_lossy(&data[..end]).into_owned(), data.get(end + 2..)?.to_vec()))
}

impl DebugFiles {
    pub fn sections<'a>(&'a self, files: &[object::File<'a>]) -> Result<Loaded<'a>> {
        if self.unusable {
            return Ok(Loaded::default());
        }
        let files = match &self.separate {
            Some(separate) => vec![load(separate)?],
            None if files.iter().any(is_relocatable) => {
                let placed = files.par_iter().zip(SectionAddresses::of(files));
                placed.map(|(file, at)| Sections::load(file, Some(&at))).collect::<Result<_>>()?
            }
            None => {
                let described = files.iter().filter(|file| has_debug_info(file));
                described.map(|file| Sections::load(file, None)).collect::<Result<_>>()?
            }
        };
        Ok(Loaded { files, supplement: self.supplement.as_ref().map(load).transpose()? })
    }
}

fn load(found: &Found) -> Result<Sections<'_>> {
    let sections = || Sections::load(&object::File::parse(&*found.bytes)?, None);
    sections().map_err(|error| error.in_file(&found.path))
}

pub fn split_files(units: &Units, context: &Context, faults: &mut Vec<String>) -> SplitFiles {
    let skeletons = units.skeletons();
    if skeletons.is_empty() {
        return SplitFiles::default();
    }
    let first_object = |wanted: &FileRequest| {
        let mut candidates = context.resolver.find(wanted).into_iter();
        candidates.find(|found| object::File::parse(&*found.bytes).is_ok())
    };
    let mut files =
        SplitFiles { package: first_object(&FileRequest::SplitPackage), units: Vec::new() };
    if files.package.is_some() {
        return files;
    }
    let mut missing = Vec::new();
    for (unit, name, directory) in skeletons {
        match first_object(&FileRequest::SplitUnit { name: &name, directory: directory.as_deref() })
        {
            Some(found) => files.units.push((unit, found)),
            None => missing.push(name),
        }
    }
    if let Some(first) = missing.first() {
        faults.push(format!(
            "its debug info is split, and {} missing ({first}): put the .dwo files or a .dwp \
             beside the library, or pass their folder with --debug",
            pluralize(missing.len(), "file") + if missing.len() == 1 { " is" } else { " are" },
        ));
    }
    files
}

impl SplitFiles {
    pub fn sections(&self) -> Result<LoadedSplit<'_>> {
        let units = self.units.par_iter().map(|(unit, found)| Ok((*unit, load(found)?)));
        Ok(LoadedSplit {
            package: self.package.as_ref().map(load).transpose()?,
            units: units.collect::<Result<_>>()?,
        })
    }
}
