//! The repository's own tasks: `cargo xtask --help` lists them.

mod abi_diff;
mod bench;
mod ci;
mod codegen;
mod dist;
mod oracle;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Tasks for working on symgate
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Build the example libraries, and check them against baselines/
    AbiDiff(abi_diff::Arguments),
    /// Time symgate beside its peers
    Bench(bench::Arguments),
    /// Run everything that a change must pass
    Ci,
    /// Write the rules' manual and the JSON Schemas into docs/
    Codegen {
        /// Only fail if they are out of date
        #[arg(long)]
        check: bool,
    },
    /// Put the archive, the wheel and the Debian package of a release in target/dist
    Dist,
    /// Hold symgate's verdicts on random edits against what programs do, on seven machines
    Oracle(oracle::Arguments),
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(task: Task) -> Result<ExitCode> {
    match task {
        Task::AbiDiff(arguments) => return Ok(abi_diff::run(&arguments)?.exit_code().into()),
        Task::Bench(arguments) => bench::run(&arguments)?,
        Task::Ci => ci::run()?,
        Task::Codegen { check: true } => codegen::check()?,
        Task::Codegen { check: false } => codegen::write()?,
        Task::Dist => dist::run()?,
        Task::Oracle(arguments) => oracle::run(&arguments)?,
    }
    Ok(ExitCode::SUCCESS)
}
