//! `symgate check`

use std::path::PathBuf;

use clap::Args;

use crate::cli::flags::{PolicyFlags, ProjectFlags, ReportFlags};
use crate::cli::terminal::Terminal;
use crate::config::ReadingFlags;
use crate::error::Result;
use crate::gate::check::{self, CheckRequest};
use crate::report::Format;

#[derive(Args)]
pub struct Arguments {
    /// Libraries of the config [default: all]
    names: Vec<String>,
    /// Also fail if a baseline does not describe the build exactly
    #[arg(long)]
    locked: bool,
    /// Judge against the baselines at this git revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Write a dump of each build into this folder, for `accept --from`
    #[arg(long, value_name = "DIR")]
    dumps: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    reporting: ReportFlags,
    #[command(flatten)]
    policy: PolicyFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    arguments.reporting.cover(report(arguments))
}

fn report(arguments: &Arguments) -> Result<u8> {
    let settings = arguments.reading.settings().with(arguments.policy.settings());
    let request = CheckRequest {
        selection: arguments.project.selection(&arguments.names, settings),
        locked: arguments.locked,
        base: arguments.base.clone(),
        keeps_baseline_texts: arguments.reporting.wants(Format::Diff),
        dumps: arguments.dumps.clone(),
    };
    let mut report = check::check(&request, &Terminal::default())?;
    arguments.reporting.emit(&mut report)?;
    Ok(report.exit_code())
}
