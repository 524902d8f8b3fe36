//! The repository's own tasks: `cargo xtask --help` lists them.

mod abi_diff;
mod bench;
mod codegen;
mod dist;
mod generated;
mod measure;

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Tasks for working on symgate
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Build the example libraries, and check them against baselines/
    AbiDiff(abi_diff::Arguments),
    /// Time symgate beside its peers
    Bench(bench::Arguments),
    /// Write the rules' manual and the JSON Schemas into docs/
    Codegen {
        /// Only fail if they are out of date
        #[arg(long)]
        check: bool,
    },
    /// Make a release archive in target/dist
    Dist,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::AbiDiff(arguments) => abi_diff::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments).map(|()| 0),
        Task::Codegen { check } => codegen::run(check).map(|()| 0),
        Task::Dist => dist::run().map(|()| 0),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        2
    }))
}

/// The top of the repository. Cargo also says so at run time, which holds for a moved checkout.
fn root() -> std::path::PathBuf {
    let own = std::env::var("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").to_owned());
    Path::new(&own).with_file_name("")
}

fn target_folder() -> std::path::PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

fn c_compiler() -> Command {
    Command::new(std::env::var_os("CC").unwrap_or("cc".into()))
}

/// Runs a command to its end, and returns what it printed.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command
        .stderr(std::process::Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
