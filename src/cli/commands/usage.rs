//! `symgate usage`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::cli::output::print;
use crate::error::Result;
use crate::input::{Input, InputReader, files};
use crate::model::Profile;
use crate::program::{ProfileMatch, match_profile};
use crate::read::{self, Detail};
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
    let text = files::read_text(path)?;
    let profile = read::usage::read(&text).map_err(|error| error.in_file(path.display()))?;
    let output = match &arguments.library {
        Some(library) => {
            let input = read_symbols(library)?;
            let matches = match_each(&profile, &input);
            match arguments.format {
                Format::Text => usage::libraries_text(&profile, &matches),
                Format::Json => usage::json(&profile, Some(&matches)),
            }
        }
        None => match arguments.format {
            Format::Text => usage::text(&profile, arguments.all),
            Format::Json => usage::json(&profile, None),
        },
    };
    print(&output)?;
    Ok(0)
}

fn read_symbols(path: &Path) -> Result<Input> {
    let reader = InputReader::plain(Detail::Symbols)?;
    let mut input = reader.open(path)?;
    reader.read_all(&mut input)?;
    Ok(input)
}

/// Of several libraries, only those that the profile saw.
fn match_each<'a>(profile: &'a Profile, input: &'a Input) -> Vec<ProfileMatch<'a>> {
    let mut matches: Vec<ProfileMatch> =
        input.loaded().map(|library| match_profile(profile, &library.abi)).collect();
    if matches.len() > 1 {
        matches.retain(|found| !found.seen.is_empty());
    }
    matches
}
