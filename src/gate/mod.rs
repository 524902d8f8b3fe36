//! The commands as functions. Each returns a report, or a plan of writes, and none prints: what
//! the user should hear on the way goes to an `Observer`.

pub mod accept;
mod base;
mod baseline_file;
mod build;
pub mod check;
mod checker;
pub mod diff;
pub mod dump;
mod dumps;
pub mod history;
pub mod init;
mod library_check;
pub mod lint;
pub mod merge;
pub mod needs;
mod outcome;
pub mod places;
mod policy_files;
mod project;
pub mod release;
pub mod shard;
mod tags;
mod targets;

use std::path::{Path, PathBuf};

pub use project::{Project, Selection};

use crate::error::Result;
use crate::input::files;

/// Hears of a command's progress. By default, it does nothing about it.
pub trait Observer: Sync {
    /// Something in a file of the user's is ignored.
    fn warning(&self, _text: &str) {}

    fn comparison_started(&self, _libraries: usize) {}

    fn library_compared(&self) {}

    fn comparison_finished(&self) {}
}

/// Files to be replaced, each with its new text. Nothing is written until `apply`.
#[derive(Default)]
pub struct Writes(Vec<(PathBuf, Vec<u8>)>);

impl Writes {
    fn add(&mut self, path: PathBuf, contents: impl Into<Vec<u8>>) {
        self.0.push((path, contents.into()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn paths(&self) -> impl DoubleEndedIterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }

    /// Each file is at all times whole, old or new.
    pub fn apply(&self) -> Result<()> {
        files::replace(&self.0)
    }
}
