//! The versions that a program requires, and the symbols that cause them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::finding::change::LoadFault;
use crate::finding::{Finding, Rule, Subject, SymbolName};
use crate::model::Library;
use crate::names::{split_node, version_order};

#[derive(Debug, Serialize, JsonSchema)]
pub struct ProgramNeeds {
    pub program: String,
    pub needs: Vec<Need>,
}

/// What a binary takes from one library.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Need {
    pub library: String,
    pub versions: Vec<String>,
    /// The newest version of each family.
    pub newest: Vec<NewestVersion>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Cause")]
pub struct NewestVersion {
    pub version: String,
    pub symbols: Vec<String>,
}

pub fn needs(program: &Library) -> Vec<Need> {
    let imports = VersionedImports::of(program);
    let mut needs = Vec::new();
    for requirement in program.abi.requires.as_deref().unwrap_or_default() {
        let library = requirement.library.clone();
        let mut newest = Vec::new();
        for version in requirement.newest_by_family().into_values() {
            let names = imports.names(&library, version);
            let symbols = names.iter().map(|symbol| symbol.name().to_owned()).collect();
            newest.push(NewestVersion { version: version.clone(), symbols });
        }
        needs.push(Need { library, versions: requirement.versions.clone(), newest });
    }
    needs
}

/// The requirements above a ceiling such as `GLIBC_2.28`, each within its own family.
pub fn above(program: &Library, ceilings: &[String]) -> Vec<Finding> {
    let imports = VersionedImports::of(program);
    let mut findings = Vec::new();
    for requirement in program.abi.requires.as_deref().unwrap_or_default() {
        let library = &requirement.library;
        for version in &requirement.versions {
            let Some(ceiling) = ceilings.iter().find(|ceiling| exceeds(version, ceiling)) else {
                continue;
            };
            let fault =
                LoadFault::AboveCeiling { library: library.clone(), ceiling: ceiling.clone() };
            let mut finding =
                Finding::new(Rule::RequirementTooNew, Subject::node(version.as_str()), fault);
            finding.symbols = imports.names(library, version);
            findings.push(finding);
        }
    }
    findings
}

fn exceeds(version: &str, ceiling: &str) -> bool {
    split_node(version).0 == split_node(ceiling).0 && version_order(version, ceiling).is_gt()
}

/// A program's imports, by the library and the version that they ask for.
pub(super) struct VersionedImports<'a>(FxHashMap<(&'a str, &'a str), Vec<SymbolName>>);

impl<'a> VersionedImports<'a> {
    pub fn of(program: &'a Library) -> Self {
        let mut names: FxHashMap<(&str, &str), Vec<SymbolName>> = FxHashMap::default();
        for import in &program.imports.symbols {
            if let Some(version) = &import.version {
                let name = SymbolName::of_reference(&import.name, None);
                names.entry((&version.library, &version.node)).or_default().push(name);
            }
        }
        Self(names)
    }

    /// Sorted, and without that version.
    pub fn names(&self, library: &str, node: &str) -> Arc<[SymbolName]> {
        let mut names = self.0.get(&(library, node)).cloned().unwrap_or_default();
        names.sort();
        names.into()
    }
}
