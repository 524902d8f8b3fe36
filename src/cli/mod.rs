//! The terminal: arguments, prompts, progress, printing and exit codes. Results go to standard
//! output, and all else to standard error.

#[cfg(feature = "cli")]
mod adoption;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod flags;
pub mod outcome;
pub mod output;
#[cfg(feature = "cli")]
mod progress;
#[cfg(feature = "cli")]
mod prompt;
pub mod terminal;

#[cfg(feature = "cli")]
pub use commands::main;
