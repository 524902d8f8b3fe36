//! What holds for all entries of a unit: its language, its compiler, and whether it has types.

use rustc_hash::FxHashMap;

use super::switches::Switches;
use super::units::UnitId;

#[derive(Debug, Clone, Copy, Default)]
pub struct UnitTraits {
    pub language: Language,
    pub producer: Producer,
    pub switches: Switches,
    /// A unit built with `-g1` describes every function as if it were `void f()`.
    pub has_types: bool,
}

/// `DW_AT_language`, without the version of the language.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Unstated,
    C,
    Cxx,
    Rust,
    Fortran,
    Assembly,
    /// By its name in the DWARF standard.
    Other(&'static str),
}

/// `DW_AT_producer`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Producer {
    /// Type units name no compiler.
    #[default]
    Unstated,
    Gcc,
    Other,
}

impl Language {
    pub fn from_code(code: gimli::DwLang) -> Self {
        match code.static_string().unwrap_or_default().trim_start_matches("DW_LANG_") {
            name if name.contains("plus_plus") => Self::Cxx,
            "C" | "C89" | "C99" | "C11" | "C17" | "C23" | "ObjC" => Self::C,
            "Rust" => Self::Rust,
            "Mips_Assembler" | "Assembly" => Self::Assembly,
            name if name.starts_with("Fortran") => Self::Fortran,
            "" => Self::Other("unknown"),
            name => Self::Other(name),
        }
    }

    /// Whether its compilers follow C in the bounds of arrays and in their hidden parameters.
    pub fn is_like_c(self) -> bool {
        !matches!(self, Self::Fortran | Self::Other(_))
    }
}

impl Producer {
    pub fn from_name(name: &[u8]) -> Self {
        if name.starts_with(b"GNU") { Self::Gcc } else { Self::Other }
    }
}

/// A `DW_TAG_imported_unit` (3.2.5).
pub struct UnitImport {
    pub importer: UnitId,
    pub imported: UnitId,
}

/// dwz moves what units have in common into partial units, which state no language, and which
/// may take all of a unit's types with them. So the two sides complete each other's `traits`,
/// which has an element for each unit.
pub fn share_across_imports(traits: &mut [UnitTraits], imports: &[UnitImport]) {
    pass_types_to_importers(traits, imports);
    pass_language_to_imported(traits, imports);
}

fn pass_types_to_importers(traits: &mut [UnitTraits], imports: &[UnitImport]) {
    let mut importers: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for import in imports {
        importers.entry(import.imported.index()).or_default().push(import.importer.index());
    }
    let mut pending: Vec<usize> = (0..traits.len()).filter(|&u| traits[u].has_types).collect();
    while let Some(unit) = pending.pop() {
        for importer in importers.remove(&unit).unwrap_or_default() {
            if !traits[importer].has_types {
                traits[importer].has_types = true;
                pending.push(importer);
            }
        }
    }
}

fn pass_language_to_imported(traits: &mut [UnitTraits], imports: &[UnitImport]) {
    let mut imported_by: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for import in imports {
        imported_by.entry(import.importer.index()).or_default().push(import.imported.index());
    }
    let mut pending: Vec<usize> =
        (0..traits.len()).filter(|&unit| traits[unit].language != Language::Unstated).collect();
    while let Some(unit) = pending.pop() {
        for imported in imported_by.remove(&unit).unwrap_or_default() {
            if traits[imported].language == Language::Unstated {
                let has_types = traits[imported].has_types || traits[unit].has_types;
                traits[imported] = UnitTraits { has_types, ..traits[unit] };
                pending.push(imported);
            }
        }
    }
}
