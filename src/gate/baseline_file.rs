//! A baseline file once it is read, and whether it says the same as another.

use std::path::Path;
use std::sync::Arc;

use super::checker::PairResult;
use crate::baseline;
use crate::config::{Options, ReadOptions};
use crate::error::Result;
use crate::finding::{Finding, Observation, Rule};
use crate::input::{Input, InputReader, files};
use crate::model::{Body, Library};
use crate::policy::Action;
use crate::read::Detail;
use crate::read::listing::Format;

/// A baseline file, which describes one library or several.
pub struct Baseline {
    pub text: Arc<str>,
    pub input: Input,
    pub tags: TagEvidence,
}

/// What the tags have shown about a baseline.
#[derive(Default)]
pub struct TagEvidence {
    /// For each of its libraries, or empty if there was no need to look.
    pub libraries: Vec<LibraryEvidence>,
    /// The clone is shallow.
    pub may_be_missing: bool,
}

#[derive(Clone, Default)]
pub struct LibraryEvidence {
    pub findings: Vec<Finding>,
    pub observations: Vec<Observation>,
}

impl Baseline {
    pub fn parse(label: String, text: String, options: &Options) -> Result<Self> {
        let reader = InputReader::new(&ReadOptions {
            input_format: Some(Format::Baseline),
            declarations: options.read.declarations.clone(),
            ..ReadOptions::plain(Detail::Types)
        })?;
        Ok(Self {
            input: reader.open_text(label, &text)?,
            text: text.into(),
            tags: TagEvidence::default(),
        })
    }

    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        Self::parse(path.display().to_string(), files::read_text(path)?, options)
    }

    pub fn read_if_present(path: &Path, options: &Options) -> Result<Option<Self>> {
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        Self::read(path, options).map(Some)
    }

    pub fn is_format_1(&self) -> bool {
        self.input.loaded().any(|library| library.abi.is_format_1)
    }

    /// Whether it leaves format 1 behind when `next` takes its place.
    pub fn is_upgraded_by(&self, next: &[Library]) -> bool {
        self.is_format_1() && !next.iter().any(|library| library.abi.is_format_1)
    }

    /// The library that is the old side of a result.
    pub fn library_of(&self, result: &PairResult) -> Option<&Library> {
        self.input.loaded_at(result.pairing.old_index()?)
    }

    /// Whether it differs from `next` in more than what varies from one toolchain or formatter to
    /// another.
    pub fn differs_from(&self, next: &[Library], options: &Options) -> bool {
        if baseline::write(next) == baseline::write(self.input.loaded()) {
            return false;
        }
        let counts_requirements =
            options.policy.levels.get(&Rule::RequirementRaised) == Some(&Action::Deny);
        let recorded: Vec<Library> =
            self.input.loaded().map(|library| essence(library, counts_requirements)).collect();
        let next: Vec<Library> =
            next.iter().map(|library| essence(library, counts_requirements)).collect();
        baseline::write(&recorded) != baseline::write(&next)
    }
}

fn essence(library: &Library, counts_requirements: bool) -> Library {
    let mut abi = library.abi.clone();
    if let Some(requirements) = &mut abi.requires
        && !counts_requirements
    {
        requirements.clear();
    }
    // These are mappings, whose order means nothing to YAML.
    for id in abi.types.ids() {
        match &mut abi.types[id].body {
            Body::Enum(body) => body.enumerators.sort_by(|a, b| a.name.cmp(&b.name)),
            Body::Record(record) => record.variants.sort_by(|a, b| a.name.cmp(&b.name)),
            Body::Opaque { .. } | Body::Scalar { .. } => {}
        }
    }
    Library::from(abi)
}
