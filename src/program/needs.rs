//! The versions that a program requires, and the symbols that cause them.

use std::sync::Arc;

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
    let mut needs = Vec::new();
    for requirement in program.abi.requires.as_deref().unwrap_or_default() {
        let library = requirement.library.clone();
        let mut newest = Vec::new();
        for version in requirement.newest_by_family().into_values() {
            let imports = imports_with_version(program, &library, version);
            let symbols = imports.iter().map(|symbol| symbol.name().to_owned()).collect();
            newest.push(NewestVersion { version: version.clone(), symbols });
        }
        needs.push(Need { library, versions: requirement.versions.clone(), newest });
    }
    needs
}

/// The requirements above a ceiling such as `GLIBC_2.28`, each within its own family.
pub fn above(program: &Library, ceilings: &[String]) -> Vec<Finding> {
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
            finding.symbols = imports_with_version(program, library, version);
            findings.push(finding);
        }
    }
    findings
}

fn exceeds(version: &str, ceiling: &str) -> bool {
    split_node(version).0 == split_node(ceiling).0 && version_order(version, ceiling).is_gt()
}

/// The sorted names, without that version, of the imports that ask it of a library.
pub(super) fn imports_with_version(
    program: &Library,
    library: &str,
    node: &str,
) -> Arc<[SymbolName]> {
    let mut names = Vec::new();
    for import in &program.imports.symbols {
        if let Some(version) = &import.version
            && *version.node == *node
            && *version.library == *library
        {
            names.push(SymbolName::of_reference(&import.name, None));
        }
    }
    names.sort();
    names.into()
}
