//! `symgate usage`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::output::print;
use crate::error::Result;
use crate::input::{InputReader, files};
use crate::policy::Settings;
use crate::policy::sighting::sight;
use crate::read;
use crate::report::usage;

#[derive(Args)]
pub struct Arguments {
    /// The output of perf report or gprof, a VTune or MAQAO table, or an lcov report
    profile: PathBuf,
    /// Show which exports of this library, listing or baseline were in use
    #[arg(long, value_name = "INPUT")]
    library: Option<PathBuf>,
    /// The format to write
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every function
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let path = &arguments.profile;
    let profile = read::usage::read(&files::read_text(path)?)
        .map_err(|error| error.in_file(path.display()))?;
    let loader =
        InputReader::new(&Settings { symbols_only: true, ..Settings::default() }.read_options())?;
    let mut input = arguments.library.as_deref().map(|path| loader.open(path)).transpose()?;
    input.iter_mut().try_for_each(|input| loader.read_all(input))?;
    let sightings = input.as_ref().map(|input| {
        let mut all: Vec<_> =
            input.loaded().map(|library| (library, sight(&profile, library))).collect();
        all.retain(|(_, sighting)| input.libraries.len() == 1 || !sighting.seen.is_empty());
        all
    });
    print(&match (arguments.format, sightings) {
        (Format::Json, sightings) => usage::json(&profile, sightings.as_deref()),
        (Format::Text, None) => usage::text(&profile, arguments.all),
        (Format::Text, Some(all)) => all
            .iter()
            .map(|(library, sighting)| usage::library_text(&profile, library, sighting))
            .collect(),
    })?;
    Ok(0)
}
