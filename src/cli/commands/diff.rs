//! `symgate diff`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::flags::{PolicyFlags, ReportFlags};
use crate::cli::terminal::Terminal;
use crate::config::{Options, ReadingFlags, Settings};
use crate::error::{Error, Result};
use crate::gate::Project;
use crate::gate::diff::{self, DiffRequest, OpenInput, Shard};
use crate::read::listing;
use crate::report::Format;

#[derive(Args)]
pub struct Arguments {
    /// What programs were built against: a file, a folder, a package, REV:path, or -
    old: PathBuf,
    /// What they are to run on
    new: PathBuf,
    /// Ask whether NEW can stand in for OLD: ignore the soname and what NEW adds
    #[arg(long)]
    drop_in: bool,
    /// Compare only this library of an input that has several
    #[arg(long, value_name = "SONAME")]
    library: Option<String>,
    /// Compare the names and versions of libraries for different machines
    #[arg(long)]
    any_target: bool,
    /// Compare only one of N parts of the libraries; `symgate join` joins the JSON reports
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Take the settings at the top level of this config
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    reporting: ReportFlags,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    sides: OneSide,
}

#[derive(Args)]
#[command(next_help_heading = "Reading one side")]
struct OneSide {
    /// --api for OLD only
    #[arg(long, value_name = "PATH")]
    old_api: Vec<PathBuf>,
    /// --api for NEW only
    #[arg(long, value_name = "PATH")]
    new_api: Vec<PathBuf>,
    /// --api-exclude for OLD only
    #[arg(long, value_name = "GLOB")]
    old_api_exclude: Vec<String>,
    /// --api-exclude for NEW only
    #[arg(long, value_name = "GLOB")]
    new_api_exclude: Vec<String>,
    /// --cc for OLD only
    #[arg(long, value_name = "COMMAND")]
    old_cc: Option<String>,
    /// --cc for NEW only
    #[arg(long, value_name = "COMMAND")]
    new_cc: Option<String>,
    /// --cflags for OLD only
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    old_cflags: Option<String>,
    /// --cflags for NEW only
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    new_cflags: Option<String>,
    /// --sysroot for OLD only
    #[arg(long, value_name = "DIR")]
    old_sysroot: Option<PathBuf>,
    /// --sysroot for NEW only
    #[arg(long, value_name = "DIR")]
    new_sysroot: Option<PathBuf>,
    /// --headers for OLD only
    #[arg(long, value_name = "DIR")]
    old_headers: Vec<PathBuf>,
    /// --headers for NEW only
    #[arg(long, value_name = "DIR")]
    new_headers: Vec<PathBuf>,
    /// --debug for OLD only
    #[arg(long, value_name = "DIR")]
    old_debug: Vec<PathBuf>,
    /// --debug for NEW only
    #[arg(long, value_name = "DIR")]
    new_debug: Vec<PathBuf>,
    /// --lib-dir for OLD only
    #[arg(long, value_name = "DIR")]
    old_lib_dir: Vec<PathBuf>,
    /// --lib-dir for NEW only
    #[arg(long, value_name = "DIR")]
    new_lib_dir: Vec<PathBuf>,
    /// --input-format for OLD only
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    old_input_format: Option<listing::Format>,
    /// --input-format for NEW only
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    new_input_format: Option<listing::Format>,
}

impl OneSide {
    fn old_settings(&self) -> Settings {
        Settings {
            api: self.old_api.clone(),
            api_exclude: self.old_api_exclude.clone(),
            cc: self.old_cc.clone(),
            sysroot: self.old_sysroot.clone(),
            cflags: self.old_cflags.clone().map(Into::into),
            headers: self.old_headers.clone(),
            debug: self.old_debug.clone(),
            lib_dir: self.old_lib_dir.clone(),
            input_format: self.old_input_format,
            ..Settings::default()
        }
    }

    fn new_settings(&self) -> Settings {
        Settings {
            api: self.new_api.clone(),
            api_exclude: self.new_api_exclude.clone(),
            cc: self.new_cc.clone(),
            sysroot: self.new_sysroot.clone(),
            cflags: self.new_cflags.clone().map(Into::into),
            headers: self.new_headers.clone(),
            debug: self.new_debug.clone(),
            lib_dir: self.new_lib_dir.clone(),
            input_format: self.new_input_format,
            ..Settings::default()
        }
    }
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    match text.split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
        Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => {
            Ok(Shard { number, count })
        }
        _ => Err("expected K/N with K from 1 to N, as in 2/8"),
    }
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    arguments.reporting.cover(report(arguments))
}

fn report(arguments: &Arguments) -> Result<u8> {
    if arguments.old == Path::new("-") && arguments.new == Path::new("-") {
        return Err(Error::settings("only one side can be standard input"));
    }
    let configured = match &arguments.config {
        Some(path) => Project::open(path)?.shared_settings(),
        None => Settings::default(),
    };
    let settings = configured.with(arguments.reading.settings()).with(arguments.policy.settings());
    let old_options = Options::new(settings.clone().with(arguments.sides.old_settings()))?;
    let new_options = Options::new(settings.with(arguments.sides.new_settings()))?;
    let terminal = Terminal::default();
    if arguments.old.is_dir() || arguments.new.is_dir() {
        terminal.progress.start_opening();
    }
    let paths = [&*arguments.old, &*arguments.new];
    let opened = OpenInput::open_both(paths, [&old_options.read, &new_options.read]);
    terminal.progress.finish();
    let (mut old, mut new) = opened?;

    let request = DiffRequest {
        library: arguments.library.clone(),
        drop_in: arguments.drop_in,
        any_target: arguments.any_target,
        shard: arguments.shard,
        keeps_baseline_texts: arguments.reporting.wants(Format::Diff),
    };
    let mut report = diff::diff(&mut old, &mut new, &new_options, &request, &terminal)?;
    arguments.reporting.emit(&mut report)?;
    let status = report.exit_code();
    // The process is about to end, and freeing a large model piece by piece takes a while.
    // The readers have temporary folders to remove.
    std::mem::forget((old.input, new.input, report));
    Ok(status)
}
