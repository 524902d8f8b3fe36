//! The result for one library.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::coverage::{Coverage, Side};
use super::subject::SymbolName;
use super::{Finding, Verdict, verdict_of};
use crate::model::{Remark, SettingUse, UnreadHeader};

/// Everything that comparing two versions of one library found.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Comparison {
    pub library: String,
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    pub observations: Vec<Observation>,
    /// The types that NEW was read without, and that count: OLD's roots, and those that programs
    /// still use where NEW has a plainer one.
    pub sought_types: Vec<String>,
    /// What the settings matched on each side.
    pub settings: Vec<SettingUse>,
    pub nodes: Vec<NodeTally>,
    /// The symbols that no program built against OLD can use.
    pub added: Vec<SymbolName>,
    /// A name for the next node of each family, the largest family first.
    pub next_nodes: Vec<String>,
    /// In a report, the worst of the findings that stand under another target.
    pub reported_elsewhere: Option<Verdict>,
}

impl Comparison {
    pub fn named(library: impl Into<String>) -> Self {
        Self { library: library.into(), ..Self::default() }
    }

    pub fn verdict(&self) -> Verdict {
        verdict_of(&self.findings).max(self.reported_elsewhere.unwrap_or(Verdict::Unchanged))
    }
}

/// Something worth knowing about a comparison, which changes no verdict.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Observation {
    /// Only a pattern in NEW vouches for this many exports of OLD.
    MatchedByPattern {
        exports: usize,
    },
    /// This many demangled names were matched without their parameters.
    MatchedLoosely {
        names: usize,
    },
    /// NEW lacks these inline copies or symbols of the linker.
    ToolchainArtifactsGone {
        names: Vec<String>,
    },
    /// NEW is incomplete, and yet has all of OLD's exports.
    IncompleteButSufficient {
        reason: String,
    },
    /// OLD is a baseline without types, and NEW has them.
    TypesNotRecorded,
    OldExportsNothing,
    /// By the rules of musl's loader, and not of glibc's.
    JudgedForMusl,
    PrivateTypesChanged {
        types: Vec<String>,
    },
    Reader {
        side: Side,
        remark: Remark,
    },
    HeaderNotRead {
        side: Side,
        header: UnreadHeader,
    },
    DifferentTargets {
        old: String,
        new: String,
    },
    NoBaselineAtBase {
        revision: String,
    },
    /// The baseline at the base cannot be read. `instead` is the last commit at which it can.
    BaseUnreadable {
        error: String,
        instead: Option<String>,
    },
    /// The baseline marks these as unreleased, and a tagged commit has them.
    ShippedInTag {
        tag: String,
        names: Vec<String>,
    },
    /// Something passes as unreleased, and the clone may lack the tag that shipped it.
    TagsMayBeMissing,
    /// This many findings hold for an earlier target too, and stand there.
    ReportedElsewhere {
        findings: usize,
    },
    /// The oldest release of a library that has all that a program uses, because of `cause`.
    OldestRelease {
        library: String,
        /// `None` if `cause` has not shipped.
        release: Option<String>,
        /// The baseline knows no earlier one.
        is_first_known: bool,
        cause: String,
    },
    /// None of the programs under `used-by` needs the library.
    NoProgramLinks,
    /// How many of a profile's functions are exports of the library, and how many are not.
    Profile {
        file: String,
        seen: usize,
        unmatched: usize,
    },
}

/// What one node, or the exports without one, gained and lost.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct NodeTally {
    pub name: Option<Arc<str>>,
    pub parents: Vec<Arc<str>>,
    pub is_new: bool,
    pub is_gone: bool,
    /// Exports of OLD that programs still find.
    pub kept: usize,
    pub added: usize,
    pub removed: usize,
    pub reversioned: usize,
}

impl NodeTally {
    pub fn exports_in_old(&self) -> usize {
        self.kept + self.removed + self.reversioned
    }
}
