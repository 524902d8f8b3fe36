//! Runs the cases in this folder, whose format README.md describes.
//!
//! Each case is a test that builds two libraries and a program, proves the case's verdict with the
//! system's loader, and then checks that symgate comes to the same verdict.

mod case;
mod check;
mod compile;
mod peer;
mod prove;
#[path = "../support/mod.rs"]
pub mod support;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use libtest_mimic::{Arguments, Completion, Trial};

use crate::case::{Case, Language};
use crate::check::Evidence;
use crate::compile::{Build, Toolchain};
use crate::support::{repository, test_files, tools};

/// Some verdicts rest on this machine's calling convention, or on glibc's loader.
const IS_SUPPORTED_HOST: bool =
    cfg!(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"));

/// The group of cases that the two libraries alone cannot decide.
const NEEDS_HEADERS: &str = "api";

/// The variable with the command of a checker that is scored in place of symgate.
const PEER: &str = "SYMGATE_CASES_PEER";

fn main() -> Result<ExitCode> {
    let toolchain = Toolchain::from_environment()?;
    let mut all = trials(&repository().join("tests/cases"), "", &toolchain)?;
    if let Some(folder) = env::var_os("SYMGATE_MORE_CASES") {
        all.extend(trials(Path::new(&folder), "more::", &toolchain)?);
    }
    if env::var_os("SYMGATE_CASES_CC").is_none() && env::var_os(PEER).is_none() {
        all.extend(abidw_trials(&toolchain)?);
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), all).exit_code())
}

fn trials(folder: &Path, prefix: &str, toolchain: &Toolchain) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for file in test_files(folder, "txt")? {
        let name = format!("{prefix}{}::{}", file.group, file.name);
        let toolchain = toolchain.clone();
        trials.push(tools::trial(name, move || {
            run_case(&file.path, file.group == NEEDS_HEADERS, &toolchain)
                .with_context(|| file.path.display().to_string())
        }));
    }
    Ok(trials)
}

/// For each case in C that the libraries alone decide.
fn abidw_trials(toolchain: &Toolchain) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for file in test_files(&repository().join("tests/cases"), "txt")? {
        let case = Case::parse(&fs::read_to_string(&file.path)?)?;
        if case.language != Language::C || file.group == NEEDS_HEADERS {
            continue;
        }
        let toolchain = toolchain.clone();
        trials.push(tools::trial(format!("abidw::{}::{}", file.group, file.name), move || {
            let recipe = compile::recipe(&case, &toolchain)?;
            if !IS_SUPPORTED_HOST || !tools::is_installed("abidw") {
                return tools::skipped("abidw on x86-64 Linux with glibc");
            }
            if let Some(tool) = recipe.missing_tool() {
                return tools::skipped(&tool);
            }
            check::check_through_abidw(&case, &Build { folder: recipe.build()? })?;
            Ok(Completion::Completed)
        }));
    }
    Ok(trials)
}

fn run_case(path: &Path, needs_headers: bool, toolchain: &Toolchain) -> Result<Completion> {
    let case = Case::parse(&fs::read_to_string(path)?)?;
    if !IS_SUPPORTED_HOST {
        return tools::skipped("x86-64 Linux with glibc");
    }
    let recipe = compile::recipe(&case, toolchain)?;
    if let Some(tool) = recipe.missing_tool() {
        return tools::skipped(&tool);
    }
    let build = Build { folder: recipe.build()? };
    if let Ok(command) = env::var(PEER) {
        peer::score(&command, &case, &build)?;
        return Ok(Completion::Completed);
    }
    prove::prove(&case, &build).context("the loader refutes the case")?;
    if !needs_headers {
        check::check(&case, &build, Evidence::LibrariesAlone).context("symgate is wrong")?;
    }
    if needs_headers || (case.has_section("old.h") && case.has_section("new.h")) {
        check::check(&case, &build, Evidence::Api(toolchain)).context("--api is wrong")?;
    }
    Ok(Completion::Completed)
}
