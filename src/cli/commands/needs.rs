//! `symgate needs`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::flags::{LevelFlags, ReportFlags};
use crate::config::{CONFIG_FILE, Options, Settings};
use crate::error::Result;
use crate::gate::{self, Project};

#[derive(Args)]
pub struct Arguments {
    /// A program or a library, or a folder or package of them; it is read, never run
    program: PathBuf,
    /// Libraries, folders, sysroots, packages, baselines or listings that it is to load on, or the
    /// program that loads a plugin
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    against: Vec<PathBuf>,
    /// Fail if it requires a version above this one, such as GLIBC_2.28
    #[arg(long, value_name = "NODE")]
    max: Vec<String>,
    /// Take `max-requires` and `rules` from this config [default: symgate.yaml, if it is here]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    reporting: ReportFlags,
    #[command(flatten)]
    levels: LevelFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    arguments.reporting.cover(report(arguments))
}

fn report(arguments: &Arguments) -> Result<u8> {
    let default_config = Path::new(CONFIG_FILE);
    let configured = match &arguments.config {
        Some(path) => Project::open(path)?.shared_settings(),
        None if default_config.is_file() => Project::open(default_config)?.shared_settings(),
        None => Settings::default(),
    };
    let mut settings = configured.with(arguments.levels.settings());
    if !arguments.max.is_empty() {
        settings.max_requires = arguments.max.clone();
    }
    let needs =
        gate::needs::needs(&arguments.program, &arguments.against, &Options::new(settings)?)?;
    arguments.reporting.emit_with(&needs.report, |format, style| needs.render(format, style))?;
    Ok(needs.report.exit_code())
}
