//! An ABI gate for shared libraries. The `symgate` command does the work; this library lets a
//! project's `xtask` run the gate of its `symgate.yaml`:
//!
//! ```no_run
//! use std::process::ExitCode;
//!
//! fn main() -> Result<ExitCode, symgate::Error> {
//!     let gate = symgate::Gate::new("symgate.yaml");
//!     let verdict = match std::env::args().any(|argument| argument == "--accept") {
//!         true => gate.accept(None)?,
//!         false => gate.check()?,
//!     };
//!     Ok(verdict.exit_code().into())
//! }
//! ```

mod baseline;
mod cli;
mod compare;
mod config;
mod error;
#[cfg(fuzzing)]
pub mod fuzz;
mod input;
mod limits;
mod model;
mod names;
mod normalize;
mod policy;
#[cfg(test)]
mod properties;
mod read;
mod report;
mod target;
mod text;
mod timings;
mod yaml;

use std::path::PathBuf;

#[doc(hidden)]
pub use cli::main;
pub use error::{Error, ErrorKind};
pub use policy::Verdict;

/// The libraries of one config, to be checked against their baselines.
#[derive(Debug, Clone)]
pub struct Gate {
    config: PathBuf,
    names: Vec<String>,
    locked: bool,
    base: Option<String>,
}

impl Gate {
    /// The gate that the config at this path describes.
    pub fn new(config: impl Into<PathBuf>) -> Self {
        Self { config: config.into(), names: Vec::new(), locked: false, base: None }
    }

    /// Limits it to the library of this name. Call it once for each.
    #[must_use]
    pub fn library(mut self, name: impl Into<String>) -> Self {
        self.names.push(name.into());
        self
    }

    /// Whether a stale baseline fails too, as with `--locked`.
    #[must_use]
    pub fn locked(self, locked: bool) -> Self {
        Self { locked, ..self }
    }

    /// Judges against the baselines at a git revision, as with `--base`.
    #[must_use]
    pub fn base(self, revision: impl Into<String>) -> Self {
        Self { base: Some(revision.into()), ..self }
    }

    /// Runs `symgate check`, and prints its report.
    pub fn check(&self) -> Result<Verdict, Error> {
        let mut arguments = cli::check::Arguments::default();
        arguments.location.config = Some(self.config.clone());
        (arguments.names, arguments.locked, arguments.base) =
            (self.names.clone(), self.locked, self.base.clone());
        cli::check::run(&arguments).map(|report| report.verdict())
    }

    /// Runs `symgate accept`. The verdict fails if a change needed a reason and had none.
    pub fn accept(&self, reason: Option<&str>) -> Result<Verdict, Error> {
        let mut arguments = cli::accept::Arguments::default();
        arguments.location.config = Some(self.config.clone());
        (arguments.names, arguments.reason) = (self.names.clone(), reason.map(str::to_owned));
        cli::accept::run(&arguments)
    }
}
