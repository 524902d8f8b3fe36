//! `diff --shard` and `join`: one comparison on several machines.

use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Deserialize;

use super::outcome::Outcome;
use crate::error::{Error, Result, damaged};
use crate::input::files;
use crate::report::Report;
use crate::report::json::ShardEntry;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `join` needs of a report.
#[derive(Deserialize)]
struct Document {
    shard: Option<ShardEntry>,
    errors: Vec<String>,
}

/// The outcome as a shard's report holds it. It is for this version of symgate alone.
pub(super) fn pack(number: usize, count: usize, outcome: &Outcome) -> Result<ShardEntry> {
    let mut writer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut writer, outcome).map_err(Error::new)?;
    let packed = writer.into_inner().map_err(Error::new)?.finish().map_err(Error::new)?;
    Ok(ShardEntry { number, count, symgate: VERSION.to_owned(), state: BASE64.encode(packed) })
}

/// The report that one run would have given, from the JSON reports of all its shards.
pub fn join(paths: &[PathBuf]) -> Result<Report> {
    let mut shards = Vec::new();
    for path in paths {
        shards.push((read(path).map_err(|error| error.in_file(path.display()))?, path));
    }
    shards.sort_by_key(|(shard, _)| shard.number);
    let count = shards.first().map_or(0, |(shard, _)| shard.count);

    let mut whole: Option<Outcome> = None;
    for (position, (shard, path)) in shards.iter().enumerate() {
        if shard.count == count && shard.number > position + 1 {
            return Err(missing(position + 1, count));
        }
        let outcome = unpack(shard).map_err(|error| error.in_file(path.display()))?;
        let is_of_same_run = whole.as_ref().is_none_or(|whole| whole.inputs == outcome.inputs);
        if shard.count != count || shard.number != position + 1 || !is_of_same_run {
            return Err(Error::new("it repeats a shard, or is from other inputs or options")
                .in_file(path.display())
                .help("give one report for each shard of one comparison"));
        }
        match &mut whole {
            Some(whole) => whole.merge(outcome),
            None => whole = Some(outcome),
        }
    }
    match whole {
        Some(whole) if shards.len() == count => Ok(whole.into_report()),
        _ => Err(missing(shards.len() + 1, count)),
    }
}

fn missing(number: usize, count: usize) -> Error {
    Error::new(format!("the report of shard {number}/{count} is missing"))
        .help("its libraries would go unchecked; run it again")
}

fn read(path: &Path) -> Result<ShardEntry> {
    let document: Document = serde_json::from_str(&files::read_text(path)?).map_err(|error| {
        Error::new(format!("it is no JSON report: {error}")).help("write it with --format json")
    })?;
    match (document.shard, document.errors.first()) {
        (Some(shard), _) if shard.symgate == VERSION => Ok(shard),
        (Some(shard), _) => Err(Error::new(format!("symgate {} wrote it", shard.symgate))
            .help("join it with that version")),
        (None, Some(error)) => {
            let cause = error.lines().next().unwrap_or_default();
            Err(Error::new(format!(
                "it is not the report of a shard, since its run failed: {cause}"
            )))
        }
        (None, None) => {
            Err(Error::new("it is not the report of a shard").help("write it with diff --shard"))
        }
    }
}

fn unpack(shard: &ShardEntry) -> Result<Outcome> {
    let packed = BASE64.decode(&shard.state).map_err(damaged)?;
    serde_json::from_reader(BufReader::new(GzDecoder::new(&packed[..]))).map_err(damaged)
}
