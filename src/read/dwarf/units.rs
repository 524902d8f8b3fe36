//! All units of a binary in one pool, whichever file they came from, and references between them.

use std::sync::Arc;

use gimli::{AbbreviationsCacheStrategy, AttributeValue, SectionId, UnitHeader, UnitType};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::locate::{Loaded, LoadedSplit};
use super::sections::{Reader, Sections};

type Dwarf<'a> = gimli::Dwarf<Reader<'a>>;
pub type Value<'a> = AttributeValue<Reader<'a>, usize>;

/// The identity of a debugging information entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Die {
    pub unit: u32,
    pub offset: u32,
}

pub struct Unit<'a> {
    pub dwarf: Arc<Dwarf<'a>>,
    pub inner: gimli::Unit<Reader<'a>, usize>,
    /// Which file's `.debug_info` its references point into.
    file: usize,
    /// For a split unit, the skeleton that has its table of source files.
    skeleton: Option<usize>,
}

#[derive(Default)]
pub struct Units<'a> {
    pub all: Vec<Unit<'a>>,
    /// For each file, where its units start in `.debug_info`.
    starts: Vec<Vec<(usize, u32)>>,
    supplement: Option<usize>,
    signatures: FxHashMap<u64, Die>,
}

pub fn malformed(error: gimli::Error) -> String {
    format!("its debug info is malformed ({error}): build it again")
}

impl<'a> Units<'a> {
    pub fn new(loaded: &'a Loaded<'a>, faults: &mut Vec<String>) -> Self {
        let mut units = Self::default();
        let mut add = |sections: &'a Sections<'a>, supplement: Option<Arc<Dwarf<'a>>>| {
            let mut dwarf = Dwarf::load(|id| sections.get(id)).ok()?;
            dwarf.sup = supplement;
            let dwarf = shared(dwarf);
            units.add_file(&dwarf, None).unwrap_or_else(|error| faults.push(malformed(error)));
            Some(dwarf)
        };
        let supplement = loaded.supplement.as_ref().and_then(|sections| add(sections, None));
        for sections in &loaded.files {
            add(sections, supplement.clone());
        }
        units.supplement = supplement.map(|_| 0);
        units
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    fn add_file(&mut self, dwarf: &Arc<Dwarf<'a>>, skeleton: Option<usize>) -> gimli::Result<()> {
        let file = self.starts.len();
        self.starts.push(Vec::new());
        let headers: Vec<UnitHeader<_>> =
            dwarf.units().chain(dwarf.type_units()).collect::<Result<_, _>>()?;
        let parsed: Vec<_> = headers.into_par_iter().map(|header| dwarf.unit(header)).collect();
        for inner in parsed {
            let mut inner = inner?;
            let index = self.all.len() as u32;
            if inner.section() == SectionId::DebugInfo {
                self.starts[file].push((inner.offset().0, index));
            }
            let mut skeleton = skeleton;
            match inner.type_() {
                UnitType::Type { type_signature, type_offset }
                | UnitType::SplitType { type_signature, type_offset } => {
                    let die = Die { unit: index, offset: type_offset.0 as u32 };
                    self.signatures.entry(type_signature.0).or_insert(die);
                    skeleton = skeleton.filter(|_| inner.line_program.is_none());
                }
                _ => {
                    if let Some(skeleton) = skeleton.map(|index| &self.all[index].inner) {
                        if inner.dwo_id != skeleton.dwo_id {
                            return Err(gimli::Error::MissingSplitUnit);
                        }
                        inner.copy_relocated_attributes(skeleton);
                    }
                }
            }
            self.all.push(Unit { dwarf: dwarf.clone(), inner, file, skeleton });
        }
        Ok(())
    }

    /// The units that only name a `.dwo` file, with that name and the folder of the build.
    pub fn skeletons(&self) -> Vec<(usize, String, Option<String>)> {
        let skeleton = |(index, unit): (usize, &Unit<'a>)| {
            unit.inner.dwo_id?;
            let name = unit.string(unit.inner.dwo_name().ok()??)?;
            let directory = unit.inner.comp_dir.map(|dir| dir.to_string_lossy().into_owned());
            Some((index, String::from_utf8_lossy(name).into_owned(), directory))
        };
        self.all.iter().enumerate().filter_map(skeleton).collect()
    }

    pub fn add_split(&mut self, split: &'a LoadedSplit<'a>, faults: &mut Vec<String>) {
        let packaged = split.package.as_ref().map(|sections| self.add_package(sections));
        let loose = split.units.iter().map(|(skeleton, sections)| {
            let mut dwarf = Dwarf::load(|id| sections.get(id))?;
            dwarf.make_dwo(&self.all[*skeleton].dwarf);
            self.add_file(&shared(dwarf), Some(*skeleton))
        });
        faults.extend(loose.chain(packaged).filter_map(Result::err).map(|error| match error {
            gimli::Error::MissingSplitUnit => {
                "a .dwo or .dwp file is from another build: build it again".to_owned()
            }
            other => malformed(other),
        }));
    }

    fn add_package(&mut self, sections: &'a Sections<'a>) -> gimli::Result<()> {
        let empty = sections.get(SectionId::DebugNames)?;
        let package = gimli::DwarfPackage::load(|id| sections.get(id), empty)?;
        let parent = self.all[0].dwarf.clone();
        for row in 1..=package.tu_index.unit_count() {
            self.add_file(&Arc::new(package.tu_sections(row, &parent)?), None)?;
        }
        for (skeleton, ..) in self.skeletons() {
            let unit = &self.all[skeleton];
            let found = unit.inner.dwo_id.map(|id| package.find_cu(id, &unit.dwarf)).transpose()?;
            let dwarf = found.flatten().ok_or(gimli::Error::MissingSplitUnit)?;
            self.add_file(&Arc::new(dwarf), Some(skeleton))?;
        }
        Ok(())
    }

    pub fn of(&self, die: Die) -> &Unit<'a> {
        &self.all[die.unit as usize]
    }

    /// The entry that an attribute in the given unit refers to.
    pub fn resolve(&self, unit: u32, value: Value<'a>) -> Option<Die> {
        let (file, offset) = match value {
            AttributeValue::UnitRef(offset) => {
                return Some(Die { unit, offset: offset.0.try_into().ok()? });
            }
            AttributeValue::DebugTypesRef(signature) => {
                return self.signatures.get(&signature.0).copied();
            }
            AttributeValue::DebugInfoRef(offset) => (self.all[unit as usize].file, offset.0),
            AttributeValue::DebugInfoRefSup(offset) => (self.supplement?, offset.0),
            _ => return None,
        };
        let starts = &self.starts[file];
        let (start, unit) = starts[starts.partition_point(|s| s.0 <= offset).checked_sub(1)?];
        Some(Die { unit, offset: (offset - start).try_into().ok()? })
    }

    /// The path of a source file as the unit's file table has it.
    pub fn source_file(&self, unit: u32, index: u64) -> Option<String> {
        let unit = &self.all[unit as usize];
        let unit = unit.skeleton.map_or(unit, |skeleton| &self.all[skeleton]);
        let header = unit.inner.line_program.as_ref()?.header();
        if index == 0 && header.version() < 5 {
            return None;
        }
        let text = |value| unit.string(value).map(String::from_utf8_lossy);
        let file = header.file(index)?;
        let name = text(file.path_name())?;
        // Directory 0 is the folder of the build, and paths read better without it.
        let directory = file.directory(header).filter(|_| file.directory_index() != 0);
        let path = match directory.and_then(text) {
            Some(directory) if !name.starts_with('/') => format!("{directory}/{name}"),
            _ => name.into_owned(),
        };
        // clang writes `./a.h` where gcc writes `a.h`.
        Some(path.trim_start_matches("./").to_owned())
    }
}

fn shared(mut dwarf: Dwarf) -> Arc<Dwarf> {
    dwarf.populate_abbreviations_cache(AbbreviationsCacheStrategy::Duplicates);
    Arc::new(dwarf)
}

impl<'a> Unit<'a> {
    pub fn string(&self, value: Value<'a>) -> Option<&'a [u8]> {
        self.dwarf.attr_string(&self.inner, value).ok().map(|text| text.slice())
    }
}
