//! An ABI gate for shared libraries: their versioned symbols, and their types from DWARF.
//!
//! [`load`] an input, [`compare()`] two, read the [`Report`]'s findings, and [`render`] it:
//!
//! ```no_run
//! use symgate::{Format, Level};
//!
//! let old = symgate::load("baselines/libtide.yaml")?;
//! let new = symgate::load("build/libtide.so")?;
//! let report = symgate::compare(&old, &new)?;
//! for finding in report.findings() {
//!     if finding.level() >= Level::Violation {
//!         println!("{}: {finding}", finding.rule());
//!     }
//! }
//! let comment = symgate::render(&report, Format::Markdown);
//! let next_baseline = new.baseline()?;
//! # Ok::<(), symgate::Error>(())
//! ```
//!
//! [`Gate`] runs the checks of a `symgate.yaml`, as from a project's `xtask`.
//!
//! The default feature `cli` is the `symgate` command. With `default-features = false`, all of the
//! API is there, and clap and indicatif are not built.

// Without the command, some of what only it calls is left over.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod baseline;
mod cli;
mod compare;
mod config;
mod error;
mod finding;
#[cfg(any(test, fuzzing))]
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

pub use api::{
    Finding, Format, Gate, Input, Level, Options, Report, SubjectKind, build_cdylib, compare, load,
    render,
};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, ErrorKind};
pub use finding::Verdict;

/// Compiles the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/reference/rust-api.md")]
struct Manual;
