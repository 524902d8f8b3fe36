//! All units of a binary in one pool, whichever file they came from, and references between them.

use std::ops::Index;
use std::sync::Arc;

use gimli::{AbbreviationsCacheStrategy, AttributeValue, SectionId, UnitHeader, UnitType};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::sections::{Reader, Sections};

type Dwarf<'a> = gimli::Dwarf<Reader<'a>>;

/// The value of an attribute.
pub type Value<'a> = AttributeValue<Reader<'a>, usize>;

/// Where a debugging information entry is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Die {
    pub unit: UnitId,
    /// From the start of the unit.
    pub offset: u32,
}

/// The position of a unit in the pool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UnitId(u32);

/// The position of a file in the pool. Each unit of a `.dwp` counts as a file.
#[derive(Clone, Copy)]
struct FileId(usize);

/// The pool: compilation units, partial units and type units (3.1).
#[derive(Default)]
pub struct Units<'a> {
    all: Vec<Unit<'a>>,
    /// For each file, the units in its `.debug_info`, in order.
    starts: Vec<Vec<UnitStart>>,
    supplement: Option<FileId>,
    /// The type that each type unit defines, by its signature.
    signatures: FxHashMap<u64, Die>,
}

/// A unit, with the sections that its attributes point into.
pub struct Unit<'a> {
    pub dwarf: Arc<Dwarf<'a>>,
    pub inner: gimli::Unit<Reader<'a>, usize>,
    /// Whose `.debug_info` its references point into.
    file: FileId,
    /// For a split unit, the skeleton that has its table of source files.
    skeleton: Option<UnitId>,
}

struct UnitStart {
    offset: usize,
    unit: UnitId,
}

/// A unit that only names the `.dwo` file with its contents (3.1.2).
pub struct Skeleton {
    pub unit: UnitId,
    pub dwo_name: String,
    /// The folder of the build.
    pub directory: Option<String>,
}

/// The sections of each file with units of its own, and of the supplement that they share.
#[derive(Default)]
pub struct MainSections<'a> {
    pub files: Vec<Sections<'a>>,
    pub supplement: Option<Sections<'a>>,
}

/// The sections of a `.dwp`, or of each `.dwo`.
pub enum SplitSections<'a> {
    Package(Sections<'a>),
    Loose(Vec<SplitUnit<'a>>),
}

/// The sections of a `.dwo`, with the unit that names it.
pub struct SplitUnit<'a> {
    pub skeleton: UnitId,
    pub sections: Sections<'a>,
}

impl<'a> Units<'a> {
    /// Reads the headers of all units. A malformed one is a fault, and ends its file.
    pub fn new(sections: &'a MainSections<'a>, faults: &mut Vec<String>) -> Self {
        let mut units = Self::default();
        let mut supplement = None;
        if let Some(sections) = &sections.supplement {
            let dwarf = shared(sections.dwarf());
            if let Err(error) = units.add_file(&dwarf, None) {
                faults.push(malformed(error));
            }
            units.supplement = Some(FileId(0));
            supplement = Some(dwarf);
        }
        for sections in &sections.files {
            let mut dwarf = sections.dwarf();
            dwarf.sup = supplement.clone();
            if let Err(error) = units.add_file(&shared(dwarf), None) {
                faults.push(malformed(error));
            }
        }
        units
    }

    /// Adds the units that the skeletons stand for.
    pub fn add_split(&mut self, split: &'a SplitSections<'a>, faults: &mut Vec<String>) {
        match split {
            SplitSections::Package(sections) => {
                if let Err(error) = self.add_package(sections) {
                    faults.push(split_fault(error));
                }
            }
            SplitSections::Loose(units) => {
                for SplitUnit { skeleton, sections } in units {
                    let mut dwarf = sections.dwarf();
                    dwarf.make_dwo(&self[*skeleton].dwarf);
                    if let Err(error) = self.add_file(&shared(dwarf), Some(*skeleton)) {
                        faults.push(split_fault(error));
                    }
                }
            }
        }
    }

    fn add_package(&mut self, sections: &'a Sections<'a>) -> gimli::Result<()> {
        // This section is never loaded.
        let empty = sections.get(SectionId::DebugNames);
        let package = gimli::DwarfPackage::load(|id| gimli::Result::Ok(sections.get(id)), empty)?;
        let parent = self.all[0].dwarf.clone();
        for row in 1..=package.tu_index.unit_count() {
            self.add_file(&Arc::new(package.tu_sections(row, &parent)?), None)?;
        }
        for skeleton in self.skeletons() {
            let unit = &self[skeleton.unit];
            let id = unit.inner.dwo_id.ok_or(gimli::Error::MissingSplitUnit)?;
            let dwarf = package.find_cu(id, &unit.dwarf)?.ok_or(gimli::Error::MissingSplitUnit)?;
            self.add_file(&Arc::new(dwarf), Some(skeleton.unit))?;
        }
        Ok(())
    }

    fn add_file(&mut self, dwarf: &Arc<Dwarf<'a>>, skeleton: Option<UnitId>) -> gimli::Result<()> {
        let file = FileId(self.starts.len());
        self.starts.push(Vec::new());
        let headers: Vec<UnitHeader<_>> =
            dwarf.units().chain(dwarf.type_units()).collect::<Result<_, _>>()?;
        let parsed: Vec<_> = headers.into_par_iter().map(|header| dwarf.unit(header)).collect();
        for inner in parsed {
            self.add_unit(Unit { dwarf: dwarf.clone(), inner: inner?, file, skeleton })?;
        }
        Ok(())
    }

    fn add_unit(&mut self, mut unit: Unit<'a>) -> gimli::Result<()> {
        let id = UnitId(self.all.len() as u32);
        if unit.inner.section() == SectionId::DebugInfo {
            self.starts[unit.file.0].push(UnitStart { offset: unit.inner.offset().0, unit: id });
        }
        if let UnitType::Type { type_signature, type_offset }
        | UnitType::SplitType { type_signature, type_offset } = unit.inner.type_()
        {
            let die = Die { unit: id, offset: type_offset.0 as u32 };
            self.signatures.entry(type_signature.0).or_insert(die);
            if unit.inner.line_program.is_some() {
                unit.skeleton = None;
            }
        } else if let Some(skeleton) = unit.skeleton {
            let skeleton = &self[skeleton].inner;
            if unit.inner.dwo_id != skeleton.dwo_id {
                return Err(gimli::Error::MissingSplitUnit);
            }
            unit.inner.copy_relocated_attributes(skeleton);
        }
        self.all.push(unit);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn ids(&self) -> Vec<UnitId> {
        (0..self.all.len() as u32).map(UnitId).collect()
    }

    /// The first entry of each unit.
    pub fn roots(&self) -> impl Iterator<Item = Die> {
        self.ids()
            .into_iter()
            .map(|unit| Die { unit, offset: self[unit].inner.root_offset().0 as u32 })
    }

    /// The path of each unit's source file: as it is recorded, and from the folder of the build.
    pub fn source_paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for Unit { inner, .. } in &self.all {
            let name = inner.name.map(|name| name.to_string_lossy()).unwrap_or_default();
            if let Some(folder) = inner.comp_dir {
                paths.push(format!("{}/{name}", folder.to_string_lossy()));
            }
            paths.push(name.into_owned());
        }
        paths
    }

    /// The units whose contents are in split files.
    pub fn skeletons(&self) -> Vec<Skeleton> {
        self.ids().into_iter().filter_map(|id| self.as_skeleton(id)).collect()
    }

    fn as_skeleton(&self, id: UnitId) -> Option<Skeleton> {
        let unit = &self[id];
        unit.inner.dwo_id?;
        let dwo_name = unit.string(unit.inner.dwo_name().ok()??)?;
        Some(Skeleton {
            unit: id,
            dwo_name: String::from_utf8_lossy(dwo_name).into_owned(),
            directory: unit.inner.comp_dir.map(|path| path.to_string_lossy().into_owned()),
        })
    }

    /// The unit with the table of source files that this one's `DW_AT_decl_file` indexes.
    pub fn with_file_table(&self, id: UnitId) -> &Unit<'a> {
        &self[self[id].skeleton.unwrap_or(id)]
    }

    /// The entry that an attribute in the given unit refers to (7.5.5, class "reference").
    pub fn resolve(&self, unit: UnitId, value: Value<'a>) -> Option<Die> {
        match value {
            AttributeValue::UnitRef(offset) => {
                Some(Die { unit, offset: offset.0.try_into().ok()? })
            }
            AttributeValue::DebugTypesRef(signature) => self.signatures.get(&signature.0).copied(),
            AttributeValue::DebugInfoRef(offset) => self.die_in_file(self[unit].file, offset.0),
            AttributeValue::DebugInfoRefSup(offset) => self.die_in_file(self.supplement?, offset.0),
            _ => None,
        }
    }

    fn die_in_file(&self, file: FileId, offset: usize) -> Option<Die> {
        let starts = &self.starts[file.0];
        let start = starts[..starts.partition_point(|start| start.offset <= offset)].last()?;
        Some(Die { unit: start.unit, offset: (offset - start.offset).try_into().ok()? })
    }
}

impl<'a> Index<UnitId> for Units<'a> {
    type Output = Unit<'a>;

    fn index(&self, id: UnitId) -> &Unit<'a> {
        &self.all[id.index()]
    }
}

impl UnitId {
    /// For tables that have an entry for each unit.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<'a> Unit<'a> {
    /// The string that an attribute holds or points to.
    pub fn string(&self, value: Value<'a>) -> Option<&'a [u8]> {
        self.dwarf.attr_string(&self.inner, value).ok().map(|text| text.slice())
    }
}

/// The fault for debug info that gimli cannot parse.
pub fn malformed(error: gimli::Error) -> String {
    format!("its debug info is malformed ({error}): build it again")
}

fn split_fault(error: gimli::Error) -> String {
    match error {
        gimli::Error::MissingSplitUnit => {
            "a .dwo or .dwp file is from another build: build it again".to_owned()
        }
        other => malformed(other),
    }
}

/// Readies a file's sections for all its units, which may share their abbreviations.
fn shared(mut dwarf: Dwarf) -> Arc<Dwarf> {
    dwarf.populate_abbreviations_cache(AbbreviationsCacheStrategy::Duplicates);
    Arc::new(dwarf)
}
