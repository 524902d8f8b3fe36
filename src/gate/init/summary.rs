//! What a new baseline guards.

use std::path::{Path, PathBuf};

use crate::compare::account::Account;
use crate::finding::Gap;
use crate::model::{HeaderEvidence, Library, NoTypes, Remark};

pub struct BaselineSummary {
    pub path: PathBuf,
    pub exports: usize,
    pub typed_exports: usize,
    /// `None` where no types were asked for.
    pub untyped_because: Option<NoTypes>,
    /// How many structs, unions and enums it has the insides of.
    pub definitions: usize,
    pub gaps: Vec<Gap>,
    /// `None` unless the headers were compiled.
    pub headers: Option<HeaderEvidence>,
    /// The exports that the headers do not offer.
    pub internal_exports: usize,
    pub constants: usize,
    pub remarks: Vec<Remark>,
}

pub fn summarize(path: &Path, library: &Library) -> BaselineSummary {
    let abi = &library.abi;
    let account = if abi.has_types() { Account::of_library(abi) } else { Account::default() };
    BaselineSummary {
        path: path.to_owned(),
        exports: abi.interface().count(),
        typed_exports: account.typed_exports,
        untyped_because: library.evidence.untyped_because.clone(),
        definitions: account.compared.len(),
        gaps: account.into_gaps(),
        headers: library.evidence.headers.clone(),
        internal_exports: abi.interface().filter(|symbol| symbol.internal.is_some()).count(),
        constants: abi.api.as_ref().map_or(0, |api| api.constants.len()),
        remarks: library.evidence.remarks.clone(),
    }
}
