//! The versions that a program requires, and the symbols that cause them.

use schemars::JsonSchema;
use serde::Serialize;

use crate::finding::{Finding, Rule};
use crate::model::{Import, Library, Requirement};
use crate::names::{split_node, version_order};

/// What a binary takes from one library.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Need {
    pub library: String,
    pub versions: Vec<String>,
    /// The newest version of each family.
    pub newest: Vec<NewestVersion>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct NewestVersion {
    pub version: String,
    pub symbols: Vec<String>,
}

pub fn needs(program: &Library) -> Vec<Need> {
    let need = |requirement: &Requirement| {
        let Requirement { library, versions } = requirement;
        let cause = |version: &String| NewestVersion {
            symbols: causes(program, library, version),
            version: version.clone(),
        };
        let newest = requirement.newest_by_family().into_values().map(cause).collect();
        Need { library: library.clone(), versions: versions.clone(), newest }
    };
    program.abi.requires.iter().flatten().map(need).collect()
}

pub(super) fn causes(program: &Library, library: &str, version: &str) -> Vec<String> {
    let is_cause = |import: &&Import| {
        import.version.as_ref().is_some_and(|v| *v.node == *version && *v.library == *library)
    };
    let mut names: Vec<String> =
        program.imports.symbols.iter().filter(is_cause).map(|i| i.name.clone()).collect();
    names.sort();
    names
}

pub(super) fn with_causes(
    finding: Finding,
    program: &Library,
    library: &str,
    version: &str,
) -> Finding {
    Finding {
        symbols: causes(program, library, version).into_iter().map(Into::into).collect(),
        ..finding
    }
}

/// The requirements above a ceiling such as `GLIBC_2.28`, each within its own family.
pub fn above(program: &Library, ceilings: &[String]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for requirement in program.abi.requires.iter().flatten() {
        for version in &requirement.versions {
            let is_below = |ceiling: &&String| {
                split_node(ceiling).0 == split_node(version).0
                    && version_order(version, ceiling).is_gt()
            };
            if let Some(ceiling) = ceilings.iter().find(is_below) {
                let message =
                    format!("is required of {}, above the ceiling {ceiling}", requirement.library);
                let finding = Finding::new(Rule::RequirementTooNew, version, message);
                findings.push(with_causes(finding, program, &requirement.library, version));
            }
        }
    }
    findings
}
