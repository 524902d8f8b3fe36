//! Runs the shell scripts in this folder, whose format README.md describes.

#[path = "../support/mod.rs"]
pub mod support;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Completion};

use crate::support::sandbox::Sandbox;
use crate::support::{repository, test_files, tools};

/// The scripts count on GNU's tools and on glibc's loader.
const IS_SUPPORTED_HOST: bool =
    cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"));

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for file in test_files(&repository().join("tests/workflows"), "sh")? {
        let name = format!("{}::{}", file.group, file.name);
        trials.push(tools::trial(name, move || run_script(&file.path)));
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn run_script(path: &Path) -> Result<Completion> {
    if !IS_SUPPORTED_HOST {
        return tools::skipped("x86-64 Linux with glibc");
    }
    let script = fs::read_to_string(path)?;
    let lists = script.lines().filter_map(|line| line.strip_prefix("# needs: "));
    if let Some(tool) = lists.flat_map(str::split_whitespace).find(|t| !tools::is_installed(t)) {
        return tools::skipped(tool);
    }
    let prelude = fs::read_to_string(repository().join("tests/workflows/prelude.sh"))?;
    let outcome = Sandbox::empty().run(&format!("{prelude}\n{script}"));
    ensure!(outcome.status == 0, "{}{}", outcome.out, outcome.err);
    Ok(Completion::Completed)
}
