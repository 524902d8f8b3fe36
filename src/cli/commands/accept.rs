//! `symgate accept`

use std::path::PathBuf;

use clap::Args;

use crate::cli::flags::ProjectFlags;
use crate::cli::outcome::{accept_all_or_nothing, accept_what_was_agreed};
use crate::cli::prompt::Prompter;
use crate::cli::terminal::Terminal;
use crate::config::ReadingFlags;
use crate::error::Result;
use crate::gate::accept::{self, AcceptAll};

#[derive(Args)]
pub struct Arguments {
    /// Libraries of the config [default: all]
    names: Vec<String>,
    /// Why a break or a violation is acceptable; the baseline keeps it
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Take a dump, or a folder of them, in place of the builds
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
    /// Step through the findings, and decide on each
    #[arg(short, long)]
    interactive: bool,
    #[command(flatten)]
    project: ProjectFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    accept::validate_reason(arguments.reason.as_deref())?;
    let selection = arguments.project.selection(&arguments.names, arguments.reading.settings());
    let reason = arguments.reason.clone();
    let from = arguments.from.as_deref();
    let terminal = Terminal::default();
    let verdict = if arguments.interactive {
        accept_what_was_agreed(&accept::plan(&selection, from, &Prompter { reason }, &terminal)?)?
    } else {
        accept_all_or_nothing(&accept::plan(&selection, from, &AcceptAll { reason }, &terminal)?)?
    };
    Ok(verdict.exit_code())
}
