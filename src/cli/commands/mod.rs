//! The commands, one to a file. Each turns its arguments into a call of the gate, prints what
//! comes back, and returns the exit status.

mod accept;
mod check;
mod diff;
mod dump;
mod explain;
mod generate;
mod history;
mod init;
mod join;
mod lint;
mod merge;
mod needs;
mod release;
mod usage;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use super::flags::ReportFlags;
use super::output::{eprint_errors, eprint_line};
use crate::error::{Error, Result};
use crate::report::ERROR_EXIT_CODE;
use crate::timings;

const EXIT_STATUS: &str = "\
Exit status:
  0  unchanged or compatible
  1  breaking, or a violation of the versioning rules
  2  bad arguments or input
  3  inconclusive: evidence was lost

Example:
  symgate init && symgate check";

/// An ABI gate for shared libraries
#[derive(Parser)]
#[command(name = "symgate", version, after_help = EXIT_STATUS, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the time that each phase took
    #[arg(long, global = true, help_heading = "Performance")]
    timings: bool,
    /// Use this many threads [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", help_heading = "Performance")]
    jobs: Option<usize>,
}

#[derive(Subcommand)]
enum Command {
    /// Compare any two inputs: libraries, listings, baselines, folders or packages
    #[command(
        after_help = "Examples:\n  symgate diff old/libtide.so new/libtide.so\n  symgate diff v1.0:baselines/libtide.yaml build/libtide.so --format markdown"
    )]
    Diff(Box<diff::Arguments>),
    /// Print what an input exports, as a baseline or in another format
    #[command(
        after_help = "Examples:\n  symgate dump libtide.so -o libtide.yaml\n  symgate dump baselines/libtide.yaml --format debian"
    )]
    Dump(Box<dump::Arguments>),
    /// Write symgate.yaml and first baselines
    #[command(
        after_help = "Examples:\n  symgate init\n  symgate init build/libtide.so --api include\n  symgate init --ci github"
    )]
    Init(Box<init::Arguments>),
    /// Check each configured library against its baseline
    #[command(
        after_help = "Example:\n  symgate check --locked --base origin/main --report html=abi.html"
    )]
    Check(Box<check::Arguments>),
    /// Rewrite baselines; a break needs a new soname or a reason
    #[command(
        after_help = "Example:\n  symgate accept --reason 'tide_debug was never in a header'"
    )]
    Accept(Box<accept::Arguments>),
    /// Record a release, if its number is large enough for what changed
    #[command(after_help = "Example:\n  symgate release 1.3.0 --dry-run")]
    Release(Box<release::Arguments>),
    /// Merge two branches' baselines, as a merge driver of git
    #[command(after_help = "Example:\n  git config merge.symgate.driver 'symgate merge %O %A %B'")]
    Merge(Box<merge::Arguments>),
    /// Show the ABI over many releases
    #[command(
        after_help = "Examples:\n  symgate history\n  symgate history 1.0=t-1.0.deb 1.1=t-1.1.deb --format html -o history.html"
    )]
    History(Box<history::Arguments>),
    /// Join the reports of `diff --shard` into one
    #[command(after_help = "Example:\n  symgate join shard-*.json --report html=abi.html")]
    Join(Box<join::Arguments>),
    /// Check one library against versioning practice and its version script
    #[command(
        after_help = "Example:\n  symgate lint build/libtide.so --version-script tide.map --fix"
    )]
    Lint(Box<lint::Arguments>),
    /// Show the versions that a program requires, and whether it loads on given libraries
    #[command(
        after_help = "Examples:\n  symgate needs build/app --max GLIBC_2.28\n  symgate needs build/app --against sysroot"
    )]
    Needs(Box<needs::Arguments>),
    /// Show the functions that a profile or coverage report saw in use
    #[command(after_help = "Example:\n  symgate usage perf-report.txt --library build/libtide.so")]
    Usage(Box<usage::Arguments>),
    /// Explain a rule, print a page of the manual, or list them all
    #[command(
        after_help = "Examples:\n  symgate explain added-to-released-node\n  symgate explain config"
    )]
    Explain(explain::Arguments),
    /// Print shell completions, a JSON Schema or the rules' manual, or write man pages
    #[command(after_help = "Example:\n  symgate generate completions bash")]
    Generate {
        #[command(subcommand)]
        what: generate::What,
    },
}

/// Runs the command line of this process, as the `symgate` binary does.
pub fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| refuse(&error));
    if arguments.timings {
        timings::enable();
    }
    if let Some(jobs) = arguments.jobs {
        // This fails only if the calling program has set up its own threads, which then serve.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(jobs).build_global();
    }
    let status = match timings::time("total", || run(arguments.command)) {
        Ok(status) => status,
        Err(error) => {
            eprint_errors(&[error]);
            ERROR_EXIT_CODE
        }
    };
    for phase in timings::phases() {
        let milliseconds = phase.time.as_secs_f64() * 1e3;
        eprint_line(&format!("{milliseconds:>9.1} ms  {} ({}x)", phase.name, phase.runs));
    }
    ExitCode::from(status)
}

/// A mistyped flag must not leave the reports of an earlier run either.
fn refuse(error: &clap::Error) -> ! {
    if error.use_stderr() {
        let words = Vec::from_iter(env::args_os().map(|word| word.to_string_lossy().into_owned()));
        let text = error.to_string();
        let cause = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
        let _ = ReportFlags::among(&words).cover::<()>(Err(Error::settings(cause)));
    }
    error.exit()
}

fn run(command: Command) -> Result<u8> {
    match command {
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Dump(arguments) => dump::run(&arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Accept(arguments) => accept::run(&arguments),
        Command::Release(arguments) => release::run(&arguments),
        Command::Merge(arguments) => merge::run(&arguments),
        Command::History(arguments) => history::run(&arguments),
        Command::Join(arguments) => join::run(&arguments),
        Command::Lint(arguments) => lint::run(&arguments),
        Command::Needs(arguments) => needs::run(&arguments),
        Command::Usage(arguments) => usage::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Generate { what } => generate::run(&what, Arguments::command()),
    }
}
