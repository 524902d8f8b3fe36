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

mod api;
mod baseline;
mod cli;
mod compare;
mod config;
mod error;
mod finding;
#[cfg(fuzzing)]
pub mod fuzz;
mod gate;
mod heuristics;
mod input;
mod limits;
mod model;
mod names;
mod normalize;
mod policy;
mod program;
#[cfg(test)]
mod properties;
mod read;
mod release;
mod report;
mod script;
mod target;
mod text;
mod timings;
mod yaml;

pub use api::Gate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, ErrorKind};
pub use finding::Verdict;
