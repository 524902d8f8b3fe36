//! `symgate join`

use std::path::PathBuf;

use clap::Args;

use crate::cli::flags::ReportFlags;
use crate::error::{Error, Result};
use crate::gate::shard;
use crate::report::Format;

#[derive(Args)]
pub struct Arguments {
    /// The JSON report of each shard
    #[arg(required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reporting: ReportFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    arguments.reporting.cover(report(arguments))
}

fn report(arguments: &Arguments) -> Result<u8> {
    let mut report = shard::join(&arguments.reports)?;
    let has_texts = report.sections.iter().any(|section| section.texts.is_some());
    if arguments.reporting.wants(Format::Diff) && !has_texts {
        return Err(Error::settings("the shards did not keep their baselines")
            .help("ask each for the format `diff` too"));
    }
    arguments.reporting.emit(&mut report)?;
    Ok(report.exit_code())
}
