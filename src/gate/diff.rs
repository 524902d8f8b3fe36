//! `diff`: any two inputs against each other.

use std::path::Path;
use std::sync::Arc;

use super::checker::{Checker, Mode, Side, pairings};
use super::outcome::{Fault, Outcome};
use super::{Observer, shard};
use crate::compare::pairing::Pairing;
use crate::config::{Options, ReadOptions};
use crate::error::Result;
use crate::input::{Input, InputReader, PackageCache};
use crate::names::library_stem;
use crate::policy::WaiverTally;
use crate::release::history;
use crate::report::Report;

/// An input, with the reader for those of its libraries that are read only when compared.
#[derive(Clone)]
pub struct OpenInput {
    pub input: Input,
    pub reader: Arc<InputReader>,
}

#[derive(Default)]
pub struct DiffRequest {
    /// The soname of the one library to compare, of inputs that have several.
    pub library: Option<String>,
    /// Asks only whether NEW can stand in for OLD.
    pub drop_in: bool,
    /// Libraries for different machines are compared by their names.
    pub any_target: bool,
    /// The report can be rendered in the `diff` format.
    pub keeps_baseline_texts: bool,
    pub shard: Option<Shard>,
}

/// One of several parts into which the pairs of libraries are split.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 1 to `count`.
    pub number: usize,
    pub count: usize,
}

impl Shard {
    /// By its name alone, so that a library stays in its shard as others come and go.
    fn has(self, library: &str) -> bool {
        crc32fast::hash(library_stem(library).as_bytes()) as usize % self.count == self.number - 1
    }
}

impl OpenInput {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::with_reader(path, InputReader::new(options)?)
    }

    /// Opens OLD and NEW, at the same time unless that would double a large need of memory.
    pub fn open_both(paths: [&Path; 2], options: [&ReadOptions; 2]) -> Result<(Self, Self)> {
        let packages = PackageCache::default();
        let (old, new) = rayon::join(
            || InputReader::sharing(options[0], &packages),
            || InputReader::sharing(options[1], &packages),
        );
        let (old, new) = (old?, new?);
        if old.has_large_debug_info() && new.has_large_debug_info() {
            return Ok((Self::with_reader(paths[0], old)?, Self::with_reader(paths[1], new)?));
        }
        let (old, new) =
            rayon::join(|| Self::with_reader(paths[0], old), || Self::with_reader(paths[1], new));
        Ok((old?, new?))
    }

    fn with_reader(path: &Path, reader: InputReader) -> Result<Self> {
        Ok(Self { input: reader.open(path)?, reader: Arc::new(reader) })
    }

    pub(super) fn side(&self) -> Side<'_> {
        Side { input: &self.input, reader: &self.reader }
    }
}

/// The inputs lose the libraries that are not asked about, and `old` its history.
pub fn diff(
    old: &mut OpenInput,
    new: &mut OpenInput,
    options: &Options,
    request: &DiffRequest,
    observer: &dyn Observer,
) -> Result<Report> {
    select_counterparts(&mut old.input, &mut new.input, request.library.as_deref())?;
    for library in old.input.loaded_mut() {
        history::forget(library);
    }
    let mode = Mode {
        any_target: request.any_target,
        keeps_baseline_texts: request.keeps_baseline_texts,
        ..Mode::new(observer)
    };
    let checker = Checker::new(options, &new.reader, mode)?;
    let (old, new) = (old.side(), new.side());
    let pairings = pairings(old, new);
    let mut positions = Vec::from_iter(0..pairings.len());
    if let Some(shard) = request.shard {
        positions.retain(|&position| shard.has(name_of(pairings[position], old, new)));
    }
    let chosen = positions.iter().map(|&position| pairings[position]).collect();
    let results = checker.compare_each(chosen, old, new);

    let unread = old.input.unread.iter().chain(&new.input.unread);
    let unread = Vec::from_iter(unread.map(|file| Fault(file.error.clone())));
    if let ([Err(only)], [], 1) = (&results[..], &unread[..], pairings.len()) {
        return Err(only.clone());
    }
    let sections = results.into_iter().map(|result| result.map(|it| it.section).map_err(Fault));
    let mut outcome = Outcome {
        inputs: request.shard.map_or(0, |_| checksum([old, new], options, request)),
        results: positions.into_iter().zip(sections).collect(),
        unread,
        passed_over: [&old.input.passed_over[..], &new.input.passed_over].concat(),
        waivers: WaiverTally::default(),
        levels: options.policy.levels.clone(),
        is_drop_in: request.drop_in,
    };
    checker.policy.tally_waivers(&mut outcome.waivers);
    let Some(Shard { number, count }) = request.shard else { return Ok(outcome.into_report()) };
    let shard = Some(shard::pack(number, count, &outcome)?);
    Ok(Report { shard, ..outcome.into_partial_report() })
}

/// Of all that the shards of one comparison have in common.
fn checksum(sides: [Side; 2], options: &Options, request: &DiffRequest) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let DiffRequest { drop_in, any_target, .. } = request;
    hasher.update(format!("{options:?} {drop_in} {any_target}").as_bytes());
    for Side { input, reader } in sides {
        hasher.update(format!("{:?} {}", reader.options, input.checksum).as_bytes());
        for library in &input.libraries {
            hasher.update(format!("{:?}", library.identity).as_bytes());
            hasher.update(library.bytes().as_deref().unwrap_or_default());
        }
        for file in &input.unread {
            hasher.update(file.name.as_bytes());
        }
    }
    hasher.finalize()
}

fn name_of<'a>(pairing: Pairing, old: Side<'a>, new: Side<'a>) -> &'a str {
    match pairing {
        Pairing::Both { old: index, .. } | Pairing::Removed { old: index } => {
            old.input.libraries[index].name()
        }
        Pairing::Added { new: index } => new.input.libraries[index].name(),
    }
}

/// One library is compared with its counterpart among several; the others are not asked about.
fn select_counterparts(old: &mut Input, new: &mut Input, chosen: Option<&str>) -> Result<()> {
    if let Some(name) = chosen {
        return select_chosen(old, new, name);
    }
    let Some(name) = only_name(old).or(only_name(new)).map(str::to_owned) else {
        return Ok(());
    };
    for input in [old, new] {
        if has_several_names(input) {
            input.select(&name)?;
        }
    }
    Ok(())
}

/// A file of one library stands for the chosen one, whatever its name.
fn select_chosen(old: &mut Input, new: &mut Input, name: &str) -> Result<()> {
    let is_old_a_set = only_name(old).is_none();
    if is_old_a_set {
        old.select(name)?;
    }
    if only_name(new).is_none()
        && let Err(error) = new.select(name)
    {
        // Only OLD can show that the name is not mistyped, and so that the library was removed.
        if !is_old_a_set {
            return Err(error);
        }
        new.libraries.clear();
        new.unread.retain(|file| old.libraries.iter().any(|library| file.may_be(library)));
    }
    Ok(())
}

/// The slices of a universal binary share one name.
fn has_several_names(input: &Input) -> bool {
    input.libraries.windows(2).any(|pair| pair[0].name() != pair[1].name())
}

/// The name of an input's library, if the user named that one and not a folder or a package.
fn only_name(input: &Input) -> Option<&str> {
    if input.is_collection || has_several_names(input) {
        return None;
    }
    Some(input.libraries.first()?.name())
}
