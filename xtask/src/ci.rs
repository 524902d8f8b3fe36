//! Everything that a change must pass, with the quick checks first.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::{self, cargo, root};
use crate::{abi_diff, codegen, dist, oracle};

/// The linters of what is not Rust, as command lines.
const LINTERS: [&str; 6] = [
    "shellcheck .ci/install .ci/run action/comment action/install action/pre-commit",
    "find tests/workflows -name *.sh -exec shellcheck --shell=sh {} +",
    "pyflakes3 tests/workflows/ci/comments.py",
    "actionlint",
    "tsc --noEmit --allowJs --strict --target es2022 src/report/html/shared.js src/report/html/script.js",
    "tsc --noEmit --allowJs --strict --target es2022 src/report/html/shared.js src/report/html/history.js",
];

/// The toolchains with which the cases are run again, after the default one.
const MORE_TOOLCHAINS: [&str; 2] = ["clang -O2", "gcc -O0"];

/// Folders of other people's files, which are not ours to ship.
const OUTSIDE_SUITES: [&str; 2] = ["../shared/listings", "../shared/trials/files"];

/// It takes the binary's path, and a suite.
const OUTSIDE_RUNNER: &str = "../shared/listings/run";

pub fn run() -> Result<()> {
    for linter in LINTERS {
        lint(linter)?;
    }
    cargo_step("fmt --all --check")?;
    cargo_step("clippy --locked --workspace --all-targets -- -D warnings")?;
    library_without_terminal()?;

    cargo_step("test --workspace")?;
    for toolchain in MORE_TOOLCHAINS {
        announce(&format!("the cases with {toolchain}"));
        // Without `--workspace`, cargo would build the dependencies again with other features.
        let arguments = ["test", "--quiet", "--workspace", "--test", "cases"];
        workspace::run(cargo().args(arguments).env("SYMGATE_CASES_CC", toolchain))?;
    }

    announce("cargo xtask oracle");
    oracle::run(&oracle::Arguments::for_ci())?;
    announce("cargo xtask codegen --check");
    codegen::check()?;
    announce("cargo xtask abi-diff");
    let verdict = abi_diff::run(&abi_diff::Arguments::default())?;
    ensure!(verdict.exit_code() == 0, "the example libraries do not pass their gate");
    announce("the archive and the Debian package");
    dist::check()?;

    for suite in OUTSIDE_SUITES {
        run_outside_suite(suite)?;
    }
    announce("passed");
    Ok(())
}

fn lint(command_line: &str) -> Result<()> {
    announce(command_line);
    let mut words = command_line.split(' ');
    let command = words.next().unwrap_or_default();
    // `find` only hands its files on.
    let program = words.clone().skip_while(|word| *word != "-exec").nth(1).unwrap_or(command);
    if !workspace::has_tool(program)? {
        return Ok(());
    }
    workspace::run(Command::new(command).args(words).current_dir(root()))
}

/// Tools that only use the library should not have to build the command's dependencies.
fn library_without_terminal() -> Result<()> {
    cargo_step("clippy --package symgate --lib --no-default-features -- -D warnings")?;
    let arguments = "tree --package symgate --no-default-features --edges normal --prefix none";
    let tree = workspace::output_of(cargo().args(arguments.split(' ')))?;
    for line in tree.lines() {
        let is_for_terminal = line.starts_with("clap") || line.starts_with("indicatif");
        ensure!(!is_for_terminal, "without the feature `cli`, the library still needs {line}");
    }
    Ok(())
}

fn cargo_step(arguments: &str) -> Result<()> {
    announce(&format!("cargo {arguments}"));
    workspace::run(cargo().args(arguments.split(' ')))
}

/// No clone has these suites, so their absence is no failure even under `SYMGATE_SKIP_NOTHING`.
fn run_outside_suite(suite: &str) -> Result<()> {
    announce(suite);
    let folder = root().join(suite);
    if !folder.exists() {
        eprintln!("skipped: this suite does not lie beside the checkout");
        return Ok(());
    }
    let mut runner = Command::new(root().join(OUTSIDE_RUNNER));
    workspace::run(runner.arg(workspace::debug_symgate()?).arg("--dir").arg(folder))
}

fn announce(step: &str) {
    eprintln!("\n==> {step}");
}
