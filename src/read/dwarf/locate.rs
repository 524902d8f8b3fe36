//! Finds a binary's separate debug file and its supplement, and checks that they are the right
//! ones. See "Debugging Information in Separate Files" in the GDB manual, and 7.3.6, "DWARF
//! Supplementary Object Files".

use std::iter;

use object::{Object, ObjectKind, ObjectSection};
use rayon::prelude::*;

use super::sections::{SectionAddresses, Sections, has_debug_info};
use super::units::MainSections;
use crate::error::Result;
use crate::model::NoTypes;
use crate::names::name_from_bytes;
use crate::read::{FileRequest, FileResolver, Found};

/// The files other than the binary itself that hold its debug info.
#[derive(Default)]
pub struct DebugFiles {
    /// The name in `.gnu_debuglink`, if the binary was stripped.
    linked_name: Option<String>,
    separate: Option<Found>,
    supplement: Supplement,
}

/// The file into which dwz moved what several binaries share.
#[derive(Default)]
enum Supplement {
    #[default]
    NotNeeded,
    Found(Found),
    Missing,
}

/// The contents of `.gnu_debuglink`.
#[derive(Clone, Copy)]
struct DebugLink<'a> {
    name: &'a [u8],
    crc: u32,
}

/// The contents of `.gnu_debugaltlink` or `.debug_sup`.
struct SupplementLink {
    /// Empty in the supplement itself.
    path: String,
    id: Vec<u8>,
}

impl DebugFiles {
    /// Looks for what `files` refer to. The objects of an archive have no separate files.
    pub fn find(
        files: &[object::File],
        resolver: &dyn FileResolver,
        faults: &mut Vec<String>,
    ) -> Self {
        let mut found = Self::default();
        let [file] = files else { return found };
        if has_debug_info(file) {
            found.supplement = find_supplement(file, "", resolver, faults);
            return found;
        }
        // `strip` leaves a link to the supplement behind, so only the debug file's own counts.
        let link = file.gnu_debuglink().ok().flatten().map(|(name, crc)| DebugLink { name, crc });
        found.linked_name = link.map(|link| name_from_bytes(link.name));
        found.separate = find_separate(file, link, resolver, faults);
        if let Some(separate) = &found.separate
            && let Ok(debug_file) = object::File::parse(&*separate.bytes)
        {
            found.supplement = find_supplement(&debug_file, &separate.path, resolver, faults);
        }
        found
    }

    /// Loads the debug sections, from `files` themselves if there is no separate file.
    pub fn load<'a>(&'a self, files: &[object::File<'a>]) -> Result<MainSections<'a>> {
        if matches!(self.supplement, Supplement::Missing) {
            return Ok(MainSections::default());
        }
        let files = match &self.separate {
            Some(separate) => vec![Sections::load_found(separate)?],
            None => load_own_sections(files)?,
        };
        let supplement = match &self.supplement {
            Supplement::Found(found) => Some(Sections::load_found(found)?),
            Supplement::NotNeeded | Supplement::Missing => None,
        };
        Ok(MainSections { files, supplement })
    }

    pub fn paths(&self) -> Vec<String> {
        let mut paths = Vec::from_iter(self.separate.as_ref().map(|found| found.path.clone()));
        if let Supplement::Found(found) = &self.supplement {
            paths.push(found.path.clone());
        }
        paths
    }

    /// What to say if no debug info turned up.
    pub fn why_none(&self) -> NoTypes {
        if self.separate.is_some() {
            return NoTypes::DebugFileWithoutDwarf;
        }
        match &self.linked_name {
            Some(name) => NoTypes::DebugFileMissing(name.clone()),
            None => NoTypes::NoDebugInfo,
        }
    }
}

fn load_own_sections<'a>(files: &[object::File<'a>]) -> Result<Vec<Sections<'a>>> {
    if files.iter().any(|file| file.kind() == ObjectKind::Relocatable) {
        let placed = files.par_iter().zip(SectionAddresses::of(files));
        return placed.map(|(file, addresses)| Sections::load(file, Some(&addresses))).collect();
    }
    let described = files.iter().filter(|file| has_debug_info(file));
    described.map(|file| Sections::load(file, None)).collect()
}

/// The debug file of a stripped binary, which lacks DWARF only if no other has it. If there are
/// only wrong ones, the first is a fault.
fn find_separate(
    file: &object::File,
    link: Option<DebugLink>,
    resolver: &dyn FileResolver,
    faults: &mut Vec<String>,
) -> Option<Found> {
    let build_id = file.build_id().ok().flatten();
    let name = link.map(|link| String::from_utf8_lossy(link.name));
    let mut first_fault = None;
    let mut without_dwarf = None;
    let request = FileRequest::DebugFile { build_id, link: name.as_deref() };
    for candidate in candidates(resolver, &request) {
        let mismatch = match object::File::parse(&*candidate.bytes) {
            Err(_) => "is cut or not ELF",
            Ok(debug_file) => {
                let mismatch = mismatch(&debug_file, &candidate.bytes, build_id, link);
                match (mismatch, has_debug_info(&debug_file)) {
                    (None, true) => return Some(candidate),
                    (Some(mismatch), true) => mismatch,
                    // A link may well have the name of the stripped binary itself.
                    (None, false) if !has_code(&debug_file) => {
                        without_dwarf = Some(candidate);
                        continue;
                    }
                    (_, false) => continue,
                }
            }
        };
        if first_fault.is_none() {
            first_fault = Some(format!(
                "the debug file {} {mismatch}: pass the one from this build with --debug",
                candidate.path
            ));
        }
    }
    if without_dwarf.is_none() {
        faults.extend(first_fault);
    }
    without_dwarf
}

/// Nothing is fetched unless those at hand have all been tried.
fn candidates(resolver: &dyn FileResolver, request: &FileRequest) -> impl Iterator<Item = Found> {
    resolver.find(request).into_iter().chain(iter::once_with(|| resolver.fetch(request)).flatten())
}

/// `None` if the debug file is that of the binary with this build id and link.
fn mismatch(
    debug_file: &object::File,
    bytes: &[u8],
    build_id: Option<&[u8]>,
    link: Option<DebugLink>,
) -> Option<&'static str> {
    match (build_id, link) {
        (Some(id), _) if has_id(debug_file, id) => None,
        (Some(_), _) => Some("has another build id"),
        (None, Some(link)) if crc32fast::hash(bytes) == link.crc => None,
        (None, _) => Some("has another checksum"),
    }
}

fn has_code(file: &object::File) -> bool {
    file.section_by_name(".text").is_some_and(|section| section.file_range().is_some())
}

/// `referrer` is the path of `file`, or empty if that is the binary itself.
fn find_supplement(
    file: &object::File,
    referrer: &str,
    resolver: &dyn FileResolver,
    faults: &mut Vec<String>,
) -> Supplement {
    let Some(SupplementLink { path, id }) = supplement_link(file) else {
        return Supplement::NotNeeded;
    };
    let request = FileRequest::Supplement { build_id: &id, path: &path, referrer };
    for candidate in candidates(resolver, &request) {
        if object::File::parse(&*candidate.bytes).is_ok_and(|file| has_id(&file, &id)) {
            return Supplement::Found(candidate);
        }
    }
    faults.push(format!(
        "its dwz file {path} is missing or from another build: \
         pass the folder that holds it with --debug"
    ));
    Supplement::Missing
}

/// Whether `id` is the file's build id, or its checksum as a supplement.
fn has_id(file: &object::File, id: &[u8]) -> bool {
    file.build_id().ok().flatten() == Some(id)
        || debug_sup(file).is_some_and(|link| link.path.is_empty() && link.id == id)
}

fn supplement_link(file: &object::File) -> Option<SupplementLink> {
    if let Ok(Some((path, id))) = file.gnu_debugaltlink() {
        let path = String::from_utf8_lossy(path).into_owned();
        return Some(SupplementLink { path, id: id.to_vec() });
    }
    debug_sup(file).filter(|link| !link.path.is_empty())
}

/// Reads `.debug_sup`: a two-byte version, a flag, a file name, a length, and a checksum.
fn debug_sup(file: &object::File) -> Option<SupplementLink> {
    let data = file.section_by_name(".debug_sup")?.data().ok()?.get(3..)?;
    let path_end = data.iter().position(|&byte| byte == 0)?;
    let path = String::from_utf8_lossy(&data[..path_end]).into_owned();
    Some(SupplementLink { path, id: data.get(path_end + 2..)?.to_vec() })
}
