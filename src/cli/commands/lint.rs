//! `symgate lint`

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::flags::{LevelFlags, ReportFlags};
use crate::cli::output::{eprint_line, print};
use crate::config::{CONFIG_FILE, Options, ReadingFlags};
use crate::error::{Error, Result};
use crate::gate::Project;
use crate::gate::lint::Lint;
use crate::report::Format;

#[derive(Args)]
pub struct Arguments {
    /// A library, or a folder or package of them
    library: PathBuf,
    /// The version script that it was linked with
    #[arg(long, value_name = "FILE")]
    version_script: Option<PathBuf>,
    /// Its baseline or last release, which tells what has shipped [default: all of its nodes]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Put new exports into a new node of the script, and show the diff
    #[arg(long, requires = "version_script")]
    fix: bool,
    /// The name of that node [default: the next in the library's pattern]
    #[arg(long, value_name = "NAME", requires = "fix")]
    node: Option<String>,
    #[command(flatten)]
    reporting: ReportFlags,
    #[command(flatten)]
    levels: LevelFlags,
    #[command(flatten)]
    reading: ReadingFlags,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    arguments.reporting.cover(report(arguments))
}

fn report(arguments: &Arguments) -> Result<u8> {
    let mut settings = arguments.reading.settings().with(arguments.levels.settings());
    let config = Path::new(CONFIG_FILE);
    if config.is_file() {
        settings.optional.extend(Project::open(config)?.optional_exports_of(&arguments.library));
    }
    let options = Options::new(settings)?;
    let lint = Lint::open(
        &arguments.library,
        arguments.version_script.as_deref(),
        arguments.baseline.as_deref(),
        options,
    )?;
    // The script may be that of a library which could not be read.
    let fixes = arguments.fix && !lint.has_unread_files();
    if fixes && let Some(plan) = lint.plan_fix(arguments.node.as_deref())? {
        plan.writes.apply()?;
        print(&plan.diff)?;
        eprint_line("link the library again, and lint it once more");
        return Ok(0);
    }
    if arguments.reporting.wants(Format::Diff) {
        return Err(Error::settings("lint has no two baselines to show a diff of")
            .help("--fix shows the change to the script"));
    }
    let mut report = lint.report();
    arguments.reporting.emit(&mut report)?;
    if fixes {
        eprint_line(match arguments.baseline {
            Some(_) => "--fix found no new export to move",
            None => {
                "--fix found no new export to move; \
                 with --baseline FILE it also moves those that were added to shipped nodes"
            }
        });
    }
    Ok(report.exit_code())
}
