//! The gate of a `symgate.yaml`, for a project's `xtask`.

use std::path::PathBuf;

use super::report::{Report, Warnings};
use crate::cli::outcome::accept_all_or_nothing;
use crate::cli::output::print_report;
use crate::cli::terminal::Terminal;
use crate::error::Error;
use crate::finding::Verdict;
use crate::gate::Observer;
use crate::gate::Selection;
use crate::gate::accept::{self, AcceptAll};
use crate::gate::check::{self, CheckRequest};
use crate::report;

/// The libraries of one config, to be checked against their baselines.
///
/// ```no_run
/// use std::process::ExitCode;
///
/// fn main() -> Result<ExitCode, symgate::Error> {
///     let gate = symgate::Gate::new("symgate.yaml");
///     let accepts = std::env::args().any(|argument| argument == "--accept");
///     let verdict = if accepts { gate.accept(None)? } else { gate.check()? };
///     Ok(verdict.exit_code().into())
/// }
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Gate {
    request: CheckRequest,
}

impl Gate {
    /// The gate that the config at this path describes.
    pub fn new(config: impl Into<PathBuf>) -> Self {
        let selection = Selection { config: Some(config.into()), ..Selection::default() };
        Self { request: CheckRequest { selection, ..CheckRequest::default() } }
    }

    /// Limits it to the library of this name. Call it once for each.
    #[must_use]
    pub fn library(mut self, name: impl Into<String>) -> Self {
        self.request.selection.names.push(name.into());
        self
    }

    /// Whether a stale baseline fails too, as with `--locked`.
    #[must_use]
    pub fn locked(mut self, locked: bool) -> Self {
        self.request.locked = locked;
        self
    }

    /// Judges against the baselines at a git revision, as with `--base`.
    #[must_use]
    pub fn base(mut self, revision: impl Into<String>) -> Self {
        self.request.base = Some(revision.into());
        self
    }

    /// Runs `symgate check`, and returns its report. It prints nothing itself.
    pub fn report(&self) -> Result<Report, Error> {
        let request = CheckRequest { keeps_baseline_texts: true, ..self.request.clone() };
        let warnings = Warnings::default();
        let report = check_all(&request, &warnings)?;
        Ok(Report::new(report, warnings))
    }

    /// Runs `symgate check`, and prints its report.
    pub fn check(&self) -> Result<Verdict, Error> {
        let report = check_all(&self.request, &Terminal::default())?;
        print_report(&report)?;
        Ok(report.verdict())
    }

    /// Runs `symgate accept`, which `locked` and `base` do not concern. The verdict fails if a
    /// change needed a reason and had none.
    pub fn accept(&self, reason: Option<&str>) -> Result<Verdict, Error> {
        accept::validate_reason(reason)?;
        let reviewer = AcceptAll { reason: reason.map(str::to_owned) };
        let plan = accept::plan(&self.request.selection, None, &reviewer, &Terminal::default())?;
        accept_all_or_nothing(&plan)
    }
}

/// A library that cannot be checked is an error, and no verdict.
fn check_all(request: &CheckRequest, observer: &dyn Observer) -> Result<report::Report, Error> {
    let report = check::check(request, observer)?;
    match report.errors.first() {
        Some(error) => Err(error.clone()),
        None => Ok(report),
    }
}
